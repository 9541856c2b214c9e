"""A dataset on disk."""

import hashlib
import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.images import Size, checked_size, decode_grey, is_image
from eyeweb.vision.labels import Label, Sample
from eyeweb.vision.reading import sources
from eyeweb.vision.reading.collection import Collection
from eyeweb.vision.reading.pairs import Choices, Pair
from eyeweb.vision.reading.report import Report
from eyeweb.vision.reading.settling import settle

Progress = Callable[[float], object]
"""Told the share of the work that is done."""

SAME_PATH = "Another file has the same path, and came first."


@dataclass
class Dataset:
    samples: list[Sample]
    """Every image that decodes, by path."""
    report: Report
    _readers: dict[str, Callable[[], bytes]]

    def __len__(self) -> int:
        return len(self.samples)

    def __iter__(self) -> Iterator[Sample]:
        return iter(self.samples)

    @property
    def scored(self) -> list[Sample]:
        """Those with a label, and not excluded."""
        return [sample for sample in self.samples if sample.label.labelled and not sample.label.excluded]

    @property
    def sizes(self) -> dict[str, Size]:
        return {sample.path: (sample.width, sample.height) for sample in self.samples}

    def read(self, sample: Sample) -> bytes:
        return self._readers[sample.path]()

    def grey(self, sample: Sample) -> Grey:
        return decode_grey(self.read(sample))


def eyes_of(labels: list[Label]) -> Eyes:
    return np.array([label.points for label in labels], dtype=float).reshape(-1, 2, 2)


def load_dataset(
    path: str | os.PathLike[str],
    eyes: Pair | None = None,
    sides: str = "auto",
    origin: str = "corner",
    progress: Progress = lambda share: None,
) -> Dataset:
    """Read a folder or an archive, and check every image. `eyes` are two point numbers, for points without names."""
    choices = Choices(eyes, sides, origin)
    with ExitStack() as stack:
        scan = _Scan(stack.enter_context(tempfile.TemporaryFile()))
        for file in sources.files_at([Path(path)], stack):
            scan.add(file)
            progress(file.progress)
        dataset = scan.dataset(str(path), choices)
        weakref.finalize(dataset, stack.pop_all().close)
    return dataset


class _Scan:
    def __init__(self, spool: IO[bytes]) -> None:
        self.spool = spool  # for images that would be slow to reach again, as in a compressed tar
        self.collection = Collection()
        self.paths: list[str] = []
        self.sizes: dict[str, Size | None] = {}
        self.readers: dict[str, Callable[[], bytes]] = {}
        self.first_with: dict[bytes, str] = {}

    def add(self, file: sources.Member) -> None:
        if not file.refusal:
            self.paths.append(file.path)
        try:
            if is_image(file.path):
                self._add_image(file)
            else:
                self.collection.add(file.path, sources.read(file))
        except BadInput as error:
            self.collection.report.add(file.path, error)

    def _add_image(self, file: sources.Member) -> None:
        if file.path in self.sizes:
            raise BadInput(SAME_PATH)
        self.sizes[file.path] = None
        data = sources.read(file)
        self.sizes[file.path] = checked_size(data)
        if file.lasting:
            self.readers[file.path] = partial(sources.read, file)
        else:
            self.readers[file.path] = partial(self._spooled, self.spool.tell(), self.spool.write(data))
        if (first := self.first_with.setdefault(hashlib.sha256(data).digest(), file.path)) != file.path:
            self.collection.report.add(file.path, duplicate_of(first))

    def _spooled(self, start: int, size: int) -> bytes:
        self.spool.seek(start)
        return self.spool.read(size)

    def dataset(self, name: str, choices: Choices) -> Dataset:
        report = self.collection.report
        if not self.readers:
            raise BadInput(f"{name}: {no_images(report)}")
        top = sources.top_folder(self.paths)
        sizes = {path.removeprefix(top): size for path, size in self.sizes.items()}
        labels = settle(self.collection, sizes, choices, top)
        samples = [Sample(path, *size, labels.get(path) or Label()) for path, size in sorted(sizes.items()) if size]
        return Dataset(samples, report, {path.removeprefix(top): reader for path, reader in self.readers.items()})


def duplicate_of(path: str) -> str:
    return f"A duplicate of {path}. Both came in."


def no_images(report: Report) -> str:
    return "There is no image that can be read." + (f" {report.problems[0]}" if report.problems else "")
