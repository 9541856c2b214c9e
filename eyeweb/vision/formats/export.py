"""Labels as a stream of bytes: one file, or a zip when there are images or a file for each."""

import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from posixpath import splitext
from typing import NamedTuple

from eyeweb.vision.formats import FORMATS, table
from eyeweb.vision.labels import NOWHERE, Sample
from eyeweb.vision.reading.collection import SIDES_FILE, SIDES_TEXT

TOP_FOLDER = "dataset"  # import takes one top folder off, so paths come back as they were
PIECE_BYTES = 2**18

Files = Iterator[tuple[str, Iterable[bytes]]]


class Export(NamedTuple):
    suffix: str
    pieces: Iterator[bytes]


def export(samples: Sequence[Sample], to: str, read_image: Callable[[Sample], bytes] | None = None) -> Export:
    kind = FORMATS[to]
    if read_image or kind.one_file_an_image:
        return Export(".zip", _zipped(_files(samples, to, read_image)))
    return Export(splitext(kind.written_as)[1], _encoded(kind.code.write(samples)))


def _files(samples: Sequence[Sample], to: str, read_image: Callable[[Sample], bytes] | None) -> Files:
    kind = FORMATS[to]
    yield SIDES_FILE, [SIDES_TEXT.encode()]
    if kind.one_file_an_image:
        stems = Counter(splitext(sample.path)[0].casefold() for sample in samples)
        for sample in samples:
            stem = splitext(sample.path)[0]
            if sample.label.labelled:
                name = kind.written_as.replace("*", stem if stems[stem.casefold()] == 1 else sample.path)
                yield name, [kind.code.write_one(sample).encode()]
        # Such files hold only points.
        if rest := [replace(s, label=replace(s.label, points=NOWHERE)) for s in samples if s.label.details()]:
            yield "details.csv", _encoded(table.write(rest))
    else:
        yield kind.written_as, _encoded(kind.code.write(samples))
    if read_image:
        yield from ((sample.path, [read_image(sample)]) for sample in samples)


def _encoded(texts: Iterator[str]) -> Iterator[bytes]:
    while batch := list(islice(texts, 2000)):
        yield "".join(batch).encode()


class _Pipe(bytearray):
    """A file that cannot seek, which makes zipfile write in one pass."""

    def write(self, data: bytes) -> int:
        self.extend(data)
        return len(data)

    def flush(self) -> None:
        pass


def _zipped(files: Files) -> Iterator[bytes]:
    pipe, now = _Pipe(), time.localtime()[:6]
    with zipfile.ZipFile(pipe, "w") as archive:  # type: ignore[call-overload]
        for name, pieces in files:
            entry = zipfile.ZipInfo(f"{TOP_FOLDER}/{name}", now)
            entry.external_attr = 0o644 << 16
            with archive.open(entry, "w") as member:
                for piece in pieces:
                    member.write(piece)
            if len(pipe) >= PIECE_BYTES:
                yield bytes(pipe)
                pipe.clear()
    yield bytes(pipe)
