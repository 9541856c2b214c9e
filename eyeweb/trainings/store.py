from collections.abc import Iterator

from django.core.files.storage import default_storage

from eyeweb.datasets.storage import read_file, write_file
from eyeweb.vision.training.store import Store


class StorageStore(Store):
    """A training's state in the file store, where the workers of any machine reach it."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def __getitem__(self, name: str) -> bytes:
        try:
            return read_file(f"{self.folder}/{name}")
        except FileNotFoundError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, data: bytes) -> None:
        write_file(f"{self.folder}/{name}", data)

    def __delitem__(self, name: str) -> None:
        default_storage.delete(f"{self.folder}/{name}")

    def __contains__(self, name: object) -> bool:
        return default_storage.exists(f"{self.folder}/{name}")

    def __iter__(self) -> Iterator[str]:
        return iter(default_storage.listdir(self.folder)[1])

    def __len__(self) -> int:
        return sum(1 for _ in self)
