"""The members of a zip or a tar, in one forward pass. Nothing is ever extracted under a member's own name."""

import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.text import decode

SUFFIXES = (".tar.gz", ".tar.bz2", ".tar.xz", ".zip", ".tar", ".tgz", ".tbz2", ".tbz", ".txz")
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)
LINK = "Links and special files are not followed."

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_MAX_INDEX_BYTES_A_FILE = 300
_MAX_TAR_HEADER_BYTES = 2**20


class Member(NamedTuple):
    path: str
    size: int
    open: Callable[[], Any]
    progress: float
    """The share of the source that lies before it."""
    lasting: bool = True
    """Whether it can still be opened cheaply after later members."""
    refusal: str = ""
    any_thread: bool = False
    """Whether another thread may read it while the source moves on."""


def members(file: IO[bytes], size: int) -> Iterator[Member]:
    """By content, as archives are often misnamed."""
    file.seek(0)
    head = file.read(262)
    file.seek(0)
    with naming_damage("The archive"):
        yield from _of_zip(file) if head[:2] == b"PK" and head[257:] != b"ustar" else _of_tar(file, size)


@contextmanager
def naming_damage(subject: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (*DAMAGE, NotImplementedError, RecursionError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise BadInput(f"{subject} cannot be read: {error.strerror}.") from error
        raise BadInput(f"{subject} is truncated or damaged ({error}).") from error


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    # ZipFile holds its whole index in memory, so the index's length is checked first.
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and (end[4] > 2 * limits.MAX_FILES or end[5] > max(limits.MAX_FILES * _MAX_INDEX_BYTES_A_FILE, 2**20)):
        raise limits.too_many_files()
    return zipfile.ZipFile(file)


def _of_zip(file: IO[bytes]) -> Iterator[Member]:
    archive = open_zip(file)
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    limits.check_contents(len(entries), sum(entry.file_size for entry in entries), file.seek(0, os.SEEK_END))
    for index, entry in enumerate(entries):
        name = entry.filename
        if not (entry.flag_bits & _UTF8_NAME or name.isascii()):  # macOS writes UTF-8 without saying so
            name = decode(name.encode("cp437"), legacy="cp437")
        opener = partial(_open_entry, archive, entry)
        yield Member(name, entry.file_size, opener, index / len(entries), refusal=_zip_refusal(entry), any_thread=True)


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # Reading takes this lock by itself. Opening does not, and in Python 3.12 it may seek from another thread's place.
    with archive._lock:  # type: ignore[attr-defined]
        return archive.open(entry)


def _zip_refusal(entry: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(entry.external_attr >> 16):
        return LINK
    if entry.flag_bits & _ENCRYPTED:
        return "The file is encrypted. Pack it without a password."
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without a bound
        return "The zip uses a rare compression method. Pack it with the usual one, Deflate."
    return ""


class _StrictHeader(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:  # tarfile would take it for the end, and lose the rest silently
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.size < 0 or (self.type in b"LKxgX" and self.size > _MAX_TAR_HEADER_BYTES):
            raise tarfile.ReadError("a header has an impossible size")
        return super()._proc_member(archive)  # type: ignore[misc]


def _of_tar(file: IO[bytes], size: int) -> Iterator[Member]:
    try:
        archive = tarfile.open(fileobj=file, tarinfo=_StrictHeader, encoding="utf-8")  # noqa: SIM115
    except tarfile.ReadError:
        raise BadInput("Not an image, a label file, or a zip or tar archive; or its start is damaged.") from None
    headers = 0
    while entry := archive.next():
        archive.members.clear()  # type: ignore[attr-defined]
        headers += 1
        limits.check_contents(headers // 2, archive.offset, size)  # folders get as many again as files
        if not entry.isdir():
            opener, refusal = partial(archive.extractfile, entry), "" if entry.isfile() else LINK
            yield Member(entry.name, entry.size, opener, file.tell() / size, archive.fileobj is file, refusal)
