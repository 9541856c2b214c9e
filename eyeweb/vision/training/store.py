"""Where a training keeps its state: any mapping of names to bytes, whose writes are whole or not at all."""

import os
from collections.abc import Iterator, MutableMapping
from pathlib import Path

Store = MutableMapping[str, bytes]


class FolderStore(Store):
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __getitem__(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, data: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{name}.{os.getpid()}.part"
        draft.write_bytes(data)
        draft.replace(self.folder / name)

    def __delitem__(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def __contains__(self, name: object) -> bool:
        return (self.folder / str(name)).exists()

    def __iter__(self) -> Iterator[str]:
        return (file.name for file in self.folder.glob("*"))

    def __len__(self) -> int:
        return sum(1 for _ in self)
