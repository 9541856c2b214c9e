"""Which images each model learns from and is tested on. Copies of an image, mirrored or not, always stay together."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from eyeweb.vision.coarse.cnn import central_square, to_targets
from eyeweb.vision.errors import BadInput
from eyeweb.vision.fingerprints import fingerprint
from eyeweb.vision.geometry import Eyes, Grey, mirrored
from eyeweb.vision.packing import Arrays
from eyeweb.vision.training.outcome import DROPPED, TEST
from eyeweb.vision.training.settings import Settings

Integers = NDArray[np.int64]

PAPER_TEST_SHARE = 69 / 1489

THUMBNAIL = (16, 16)
SAME_GREY, SAME_PLACE = 2.5, 0.005
"""How far the thumbnail and the eyes, as a share of the image, may differ in a resized or recompressed copy."""


class Fit(NamedTuple):
    """One network to train."""

    name: str
    epochs: int
    train: Integers
    validation: Integers
    unseen: Integers
    """The images that this network answers for. Each image is in exactly one fit's."""


def describe(image: Grey, eyes: Eyes) -> Arrays:
    """What `assign_parts` needs to know of one image."""
    thumbnail = cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA) / SAME_GREY
    place = eyes / image.shape[::-1]
    views = ((thumbnail, place), (thumbnail[:, ::-1], mirrored(place, 1)))
    return {
        "fingerprint": np.array(fingerprint(image), "S"),
        "likeness": np.array([np.append(grey, points / SAME_PLACE) for grey, points in views], np.float32),
        "in_crop": np.abs(to_targets(eyes, central_square(image.shape))).max() <= 1,
    }


def assign_parts(described: Arrays, subjects: Sequence[str], settings: Settings) -> Integers:
    """The fold of each image, or TEST or DROPPED."""
    groups = _groups(described, subjects if settings.by_subject else None)
    sizes = np.bincount(groups)
    waiting = np.random.default_rng(settings.seed).permutation(len(sizes))
    parts = np.zeros(len(sizes), np.int64)
    if settings.protocol == "paper":
        parts[groups[~described["in_crop"]]] = DROPPED
        waiting = waiting[parts[waiting] == 0]
        room = max(round(sizes[waiting].sum() * PAPER_TEST_SHARE), sizes[waiting].min(initial=len(groups)))
        for group in waiting:
            if sizes[group] <= room:
                parts[group], room = TEST, room - sizes[group]
        waiting = waiting[parts[waiting] == 0]
    if len(waiting) < settings.folds:
        kind = {"images": "distinct images", "paper": "images with both eyes in the crop"}
        needed = kind.get(settings.protocol, settings.protocol)
        raise BadInput(f"{settings.folds} folds need as many {needed}, and there are {len(waiting)} to share out.")
    loads = np.zeros(settings.folds, np.int64)
    for group in waiting[np.argsort(-sizes[waiting], kind="stable")]:
        parts[group] = loads.argmin()
        loads[parts[group]] += sizes[group]
    return parts[groups]


def plan_fits(parts: Integers, settings: Settings) -> list[Fit]:
    where = np.flatnonzero
    fits = [
        Fit(f"fold-{k + 1}", settings.fold_epochs, where((parts >= 0) & (parts != k)), held := where(parts == k), held)
        for k in range(settings.folds)
    ]
    final = Fit("final", settings.epochs, where(parts >= 0), where(parts == TEST), where(parts < 0))
    return [*fits, final] if settings.epochs else fits


def _groups(described: Arrays, subjects: Sequence[str] | None) -> Integers:
    """A number for each image, shared by those that a chain of copies or subjects joins."""
    count = len(described["fingerprint"])
    links = [_first_equal(described["fingerprint"]), *_look_alikes(described["likeness"])]
    if subjects is not None:
        links.append(_first_equal(np.array(subjects)))
    ends = np.tile(np.arange(count), len(links)), np.concatenate(links)
    return connected_components(coo_array((np.ones(len(ends[0])), ends), (count, count)), directed=False)[1]


def _first_equal(values: NDArray[np.generic]) -> Integers:
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def _look_alikes(likeness: NDArray[np.float32], most: int = 16) -> Integers:
    """Rows of links from each image to one that it, or its mirror image, looks just like; or else to itself."""
    count = len(likeness)
    _, nearest = KDTree(likeness[:, 0]).query(likeness, k=most, p=np.inf, distance_upper_bound=1)
    links = nearest.reshape(count, -1).T
    return np.where(links < count, links, np.arange(count))
