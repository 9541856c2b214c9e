"""Labels that are wrong whatever any method says."""

import threading
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import label_table
from eyeweb.vision.geometry import LEFT, RIGHT, Eyes


class Fault(IntFlag):
    SWAPPED = 1
    OFF_IMAGE = 2
    TWIN_DIFFERS = 4


WORDS = {
    Fault.SWAPPED: "Sides look swapped",
    Fault.OFF_IMAGE: "Point off the image",
    Fault.TWIN_DIFFERS: "An identical image has another label",
}


class Files(NamedTuple):
    """What never changes about the images, by position."""

    sizes: NDArray[np.float64]
    twins: NDArray[np.intp]
    """The position of the first image with the same bytes."""


def in_words(faults: int) -> list[str]:
    return [words for fault, words in WORDS.items() if faults & fault]


@cached(LRUCache(16), lambda dataset: (dataset.key, dataset.clock), threading.Lock())
def faults_of(dataset: Dataset) -> NDArray[np.uint8]:
    """The `Fault` flags of each image, by position. An excluded image has none."""
    labels, files = label_table(dataset), _files(dataset)
    eyes, scored = labels.eyes, labels.scored
    faults = np.zeros(len(eyes), np.uint8)
    faults[_against_the_majority(eyes, scored)] |= Fault.SWAPPED.value
    faults[((eyes < 0) | (eyes > files.sizes[:, None])).reshape(-1, 4) @ np.ones(4, bool)] |= Fault.OFF_IMAGE.value
    faults[_unlike_a_twin(eyes, scored, files.twins)] |= Fault.TWIN_DIFFERS.value
    return faults * scored


def _against_the_majority(eyes: Eyes, scored: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By majority, since in a dataset of upside-down faces every left eye is on the image's left."""
    crossed = eyes[:, LEFT, 0] < eyes[:, RIGHT, 0]
    return ~crossed if 2 * np.count_nonzero(crossed & scored) > np.count_nonzero(scored) > 2 else crossed


def _unlike_a_twin(eyes: Eyes, scored: NDArray[np.bool_], twins: NDArray[np.intp]) -> NDArray[np.bool_]:
    copies = np.flatnonzero(scored & (np.bincount(twins)[twins] > 1))
    example = np.empty_like(twins)
    example[twins[copies]] = copies  # any one labelled member of each group
    disagrees = np.zeros(len(eyes), bool)
    differs = (eyes[copies] != eyes[example[twins[copies]]]).reshape(-1, 4) @ np.ones(4, bool)
    disagrees[twins[copies[differs]]] = True
    return disagrees[twins]


@cached(LRUCache(16), lambda dataset: (dataset.key, dataset.image_count), threading.Lock())
def _files(dataset: Dataset) -> Files:
    rows = list(dataset.images.filter(position__lt=dataset.image_count).values_list("width", "height", "sha256"))
    first: dict[str, int] = {}
    twins = [first.setdefault(row[2], position) for position, row in enumerate(rows)]
    return Files(np.array([row[:2] for row in rows], float).reshape(-1, 2), np.array(twins, np.intp))
