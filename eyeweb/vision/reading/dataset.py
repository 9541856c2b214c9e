"""A dataset on disk."""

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

from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.images import Size, decode_grey
from eyeweb.vision.labels import Label, Sample
from eyeweb.vision.reading import sources
from eyeweb.vision.reading.inventory import Inventory, checked, fetched
from eyeweb.vision.reading.pairs import Choices, Pair
from eyeweb.vision.reading.report import Report
from eyeweb.vision.reading.settling import settle

Progress = Callable[[float], object]
"""Told the share of the work that is done."""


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
    inventory = Inventory()
    readers: dict[str, Callable[[], bytes]] = {}
    with ExitStack() as stack:
        spool = stack.enter_context(tempfile.TemporaryFile())  # for images that would be slow to reach again
        for file in sources.files_at([Path(path)], stack):
            inventory.add(found := checked(fetched(file)))
            if found.sha256 and file.path not in readers:
                readers[file.path] = partial(sources.read, file) if file.lasting else _spooled(spool, found.data)
            progress(file.progress)
        inventory.require_an_image(str(path))
        dataset = _assembled(inventory, readers, choices)
        weakref.finalize(dataset, stack.pop_all().close)
    return dataset


def _spooled(spool: IO[bytes], data: bytes) -> Callable[[], bytes]:
    start, size = spool.tell(), spool.write(data)

    def read() -> bytes:
        spool.seek(start)
        return spool.read(size)

    return read


def _assembled(inventory: Inventory, readers: dict[str, Callable[[], bytes]], choices: Choices) -> Dataset:
    inventory.report_duplicates({})
    top = inventory.top
    sizes = {path.removeprefix(top): found.size for path, found in inventory.images.items()}
    labels = settle(inventory.collection, sizes, choices, top)
    samples = [Sample(path, *size, labels.get(path) or Label()) for path, size in sorted(sizes.items()) if size]
    return Dataset(
        samples, inventory.collection.report, {path.removeprefix(top): read for path, read in readers.items()}
    )
