"""Which labels a score is about: a label version and a subset of the images."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from rest_framework import serializers

from eyeweb.datasets.filters import filter_images
from eyeweb.datasets.models import Dataset, EyeState
from eyeweb.datasets.versions import CURRENT, IMPORTED, LabelTable, label_table
from eyeweb.vision.geometry import Eyes
from eyeweb.web.rest import validated


class Choice(NamedTuple):
    version: str = CURRENT
    tag: str = ""
    subject: str = ""
    split: str = ""
    state: str = ""


class ChoiceQuery(serializers.Serializer):
    version = serializers.CharField(default=CURRENT, help_text="`current`, `imported` or a version's name.")
    tag = serializers.CharField(default="", allow_blank=True)
    subject = serializers.CharField(default="", allow_blank=True)
    split = serializers.CharField(default="", allow_blank=True)
    state = serializers.ChoiceField(
        EyeState.values, default="", allow_blank=True, help_text="Both eyes open, or at least one closed or hidden."
    )


def read_choice(query: Mapping[str, str]) -> Choice:
    choice = Choice(**validated(ChoiceQuery, query))
    return choice._replace(version=IMPORTED) if choice.version == "as imported" else choice


@dataclass(frozen=True)
class Selection:
    labels: LabelTable
    subset: NDArray[np.bool_]
    """By position, whether labelled or not."""
    positions: NDArray[np.intp]
    """Of the images that count."""
    truth: Eyes

    @property
    def excluded(self) -> int:
        return int((self.subset & self.labels.excluded).sum())


@cached(LRUCache(16), lambda dataset, choice: (dataset.key, dataset.clock, choice), threading.Lock())
def select(dataset: Dataset, choice: Choice) -> Selection:
    labels, subset = label_table(dataset, choice.version), np.ones(dataset.image_count, bool)
    if choice.tag or choice.subject or choice.split:
        images = filter_images(dataset, choice._asdict()).filter(position__lt=dataset.image_count)
        subset[:] = False
        subset[list(images.values_list("position", flat=True))] = True
    if choice.state:
        # Imports seldom carry eye states, so a version that lacks them would leave nothing to compare with.
        in_state = (labels if choice.version != IMPORTED else label_table(dataset)).states == choice.state
        subset &= in_state.all(axis=1) if choice.state == EyeState.OPEN else in_state.any(axis=1)
    positions = np.flatnonzero(subset & labels.scored)
    return Selection(labels, subset, positions, labels.eyes[positions])


def subjects_of(dataset: Dataset, selection: Selection) -> NDArray[np.intp] | None:
    """A number for the subject of each selected image, or None if none is known. An image without one is its own."""
    numbers: dict[str, int] = {}
    named = dataset.images.exclude(subject="").filter(position__lt=dataset.image_count).order_by()
    rows = [
        (position, numbers.setdefault(name, -1 - len(numbers)))
        for position, name in named.values_list("position", "subject")
    ]
    if not rows:
        return None
    subjects, known = np.arange(dataset.image_count), np.array(rows)
    subjects[known[:, 0]] = known[:, 1]
    return np.unique(subjects[selection.positions], return_inverse=True)[1]
