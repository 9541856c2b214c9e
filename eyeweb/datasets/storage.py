"""The file store: a folder by default, or any other Django storage."""

import shutil
import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from eyeweb.datasets.models import Image


class AtomicFolder(FileSystemStorage):
    """Overwrites, and never shows half a file: a killed worker's chunk is simply done again."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        target = Path(self.path(name))
        partial = target.with_name(f".{uuid.uuid4().hex}")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if hasattr(content, "temporary_file_path"):
                shutil.move(content.temporary_file_path(), partial)
            else:
                with partial.open("wb") as file:
                    file.writelines(content.chunks())
            partial.replace(target)
        except OSError:
            partial.unlink(missing_ok=True)
            raise
        return name


def read_file(name: str) -> bytes:
    with default_storage.open(name) as file:
        return file.read()


def write_file(name: str, data: bytes) -> None:
    default_storage.save(name, ContentFile(data))


def read_original(image: Image) -> bytes:
    return read_file(image.dataset.original(image.sha256))


def delete_folder(name: str) -> None:
    if isinstance(default_storage, FileSystemStorage):
        shutil.rmtree(default_storage.path(name), ignore_errors=True)
        return
    folders, files = default_storage.listdir(name)
    for file in files:
        default_storage.delete(f"{name}/{file}")
    for folder in folders:
        delete_folder(f"{name}/{folder}")
