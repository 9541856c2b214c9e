"""Folders, archives and loose files as one stream of files with clean, relative paths."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from eyeweb.vision import formats, limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import is_image
from eyeweb.vision.reading import archives
from eyeweb.vision.reading.archives import Member
from eyeweb.vision.reading.text import decode, storable

_LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.git/|\.ipynb_checkpoints/|\._|~\$|(\.DS_Store|Thumbs\.db|desktop\.ini)$)", re.I
)
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")


def read(file: Member) -> bytes:
    """Raises `BadInput` with the cause when this one file cannot be had."""
    if file.refusal:
        raise BadInput(file.refusal)
    if not is_image(file.path) and not formats.is_label_file(file.path):
        raise BadInput("Neither an image nor a label file.")
    limits.check_size(file.size, limits.MAX_IMAGE_BYTES if is_image(file.path) else limits.MAX_LABEL_BYTES)
    with archives.naming_damage("The file"), file.open() as stream:
        return stream.read(file.size)


def top_folder(paths: Iterable[str]) -> str:
    """The one folder that holds everything, with its slash, or ""."""
    tops = {path[: path.find("/") + 1] for path in paths}
    return tops.pop() if len(tops) == 1 else ""


def files_at(paths: Sequence[Path], stack: ExitStack) -> Iterator[Member]:
    """Several paths are named from the folder that they share. `stack` closes what lasting files need."""
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path}: No such file or folder.")
    if len(paths) == 1 and not paths[0].is_dir():
        with archives.naming_damage(str(paths[0])):
            stream = stack.enter_context(paths[0].open("rb"))
        return files_in(paths[0].name, stream, paths[0].stat().st_size)
    absolute = list(dict.fromkeys(os.path.abspath(path) for path in paths))  # noqa: PTH100
    root = os.path.commonpath(absolute)
    root = root if Path(root).is_dir() else str(Path(root).parent)
    found = list(dict.fromkeys(name for path in absolute for name in _below(path)))
    return _Walk(limits.MAX_UNPACKED_BYTES).through(
        _on_disk(name, name[len(root) :].lstrip(os.sep), index / len(found)) for index, name in enumerate(found)
    )


def files_in(name: str, stream: IO[bytes], size: int) -> Iterator[Member]:
    """One open file, which may be an archive."""
    if is_image(name) or formats.is_label_file(name):
        yield _cleaned(Member(name, size, partial(_Borrowed, stream), 0))
        return
    try:
        yield from _Walk(size).through(archives.members(stream, size), depth=1)
    except BadInput as error:
        raise type(error)(f"{name}: {error}") from error


@dataclass
class _Borrowed:
    """Lends a stream from its start, without closing it."""

    stream: IO[bytes]

    def __enter__(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    def __exit__(self, *_: object) -> None:
        pass


@dataclass
class _Walk:
    """Counts across nested archives, which must not multiply the limits."""

    packed_bytes: int
    files: int = 0
    unpacked_bytes: int = 0

    def through(self, members: Iterable[Member], depth: int = 0, folder: str = "") -> Iterator[Member]:
        for member in members:
            self.files += 1
            self.unpacked_bytes += member.size if depth else 0
            limits.check_contents(self.files, self.unpacked_bytes, self.packed_bytes)
            file = _cleaned(member, folder)
            if _LITTER.search(file.path):
                continue
            if file.refusal or not file.path.lower().endswith(archives.SUFFIXES):
                yield file
            elif depth >= limits.MAX_NESTING:
                yield file._replace(refusal=f"Archives may lie at most {limits.MAX_NESTING} deep. Unpack this one.")
            else:
                yield from self._nested(file, depth + 1)

    def _nested(self, file: Member, depth: int) -> Iterator[Member]:
        """An inner archive stands for a folder of its name."""
        suffix = next(suffix for suffix in archives.SUFFIXES if file.path.lower().endswith(suffix))
        try:
            with ExitStack() as stack:
                with archives.naming_damage("The archive"):
                    stream = stack.enter_context(file.open())
                    if depth > 1:  # seeking inside a packed member would unpack it again and again
                        packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                        shutil.copyfileobj(packed, stream)
                for inner in self.through(archives.members(stream, file.size), depth, file.path[: -len(suffix)]):
                    yield inner._replace(progress=file.progress, lasting=False, any_thread=False)
        except limits.TooBig:
            raise
        except BadInput as error:
            yield file._replace(refusal=str(error))


def _cleaned(member: Member, folder: str = "") -> Member:
    written = member.path.replace("\\", "/")
    if storable(written) != written:
        written = storable(decode(written.encode(errors="surrogateescape")))
    if _ESCAPES.search(written):
        return member._replace(path=written, refusal="The path leads outside the archive.")
    path = "/".join(part for part in f"{folder}/{written}".split("/") if part not in ("", "."))
    if len(path) > limits.MAX_PATH_LENGTH:
        return member._replace(path=path[:200], refusal=f"The path is longer than {limits.MAX_PATH_LENGTH} characters.")
    return member if path == member.path else member._replace(path=path)


def _below(path: str) -> Iterator[str]:
    """Every file, and every folder that cannot be entered. Links to folders are listed, never followed."""
    pending = [path]
    count = 0
    while pending:
        try:
            with os.scandir(folder := pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield folder
            continue
        if (count := count + len(entries)) > 2 * limits.MAX_FILES:
            raise limits.too_many_files()
        yield from (entry.path for entry in entries if not entry.is_dir(follow_symlinks=False))
        pending += [entry.path for entry in reversed(entries) if entry.is_dir(follow_symlinks=False)]


def _on_disk(location: str, name: str, progress: float) -> Member:
    opener = partial(open, location, "rb")
    if os.path.isfile(location):  # noqa: PTH113  (a Path for each of a million files is slow)
        return Member(name, os.path.getsize(location), opener, progress)  # noqa: PTH202
    return Member(name, 0, opener, progress, refusal="Not a file that can be read. Links to folders are not followed.")
