"""The images behind a figure: where a run fails, and where one run beats another."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eyeweb.datasets.models import Image
from eyeweb.runs.models import Run
from eyeweb.runs.scores import Result, result_of
from eyeweb.runs.selection import Choice, select, subjects_of
from eyeweb.vision.errors import BadInput
from eyeweb.vision.scoring.errors import THRESHOLDS, Floats, Measure, within
from eyeweb.vision.scoring.intervals import Interval, difference_interval

MOST_POINTS = 3000


def worst_first(result: Result, measure: Measure, above: float | None) -> NDArray[np.intp]:
    errors = result.errors(measure)
    order = np.argsort(-errors, kind="stable")
    return order if above is None else order[~within(errors[order], above)]


def images_at(run: Run, positions: NDArray[np.intp]) -> list[Image]:
    found = {image.position: image for image in run.dataset.images.filter(position__in=positions.tolist())}
    return [found[position] for position in positions.tolist()]


def signed_errors(result: Result) -> dict[str, list[list[float]]]:
    """For each eye, x and y of the answer less the truth, in eye distances. Large runs are thinned evenly."""
    step = -(-len(result.truth) // MOST_POINTS)
    truth = result.truth[::step]
    offsets = (result.eyes[::step] - truth) / np.linalg.norm(truth[:, 0] - truth[:, 1], axis=1)[:, None, None]
    answered = np.isfinite(offsets).all(axis=2)
    return {side: offsets[answered[:, eye], eye].T.round(4).tolist() for eye, side in enumerate(("left", "right"))}


class Difference(NamedTuple):
    threshold: float
    first: float
    second: float
    interval: Interval
    only_first: int
    only_second: int

    @property
    def difference(self) -> float:
        return self.first - self.second

    @property
    def tied(self) -> bool:
        return self.interval.low <= 0 <= self.interval.high


class Comparison:
    """Two runs on the images that neither was trained on."""

    def __init__(self, first: Run, second: Run, choice: Choice, measure: Measure) -> None:
        selection = select(first.dataset, choice)
        self.results = [result_of(run, choice) for run in (first, second)]
        common = self.results[0].unseen & self.results[1].unseen
        if not common.any():
            raise BadInput("These two runs have no labelled image in common.")
        self.positions, self.truth = selection.positions[common], selection.truth[common]
        self.errors: list[Floats] = [result.errors(measure)[common[result.unseen]] for result in self.results]
        subjects = subjects_of(first.dataset, selection)
        self.subjects = None if subjects is None else np.unique(subjects[common], return_inverse=True)[1]

    def differences(self) -> list[Difference]:
        return [self._at(threshold) for threshold in THRESHOLDS]

    def wins(self, winner: int, most: int) -> NDArray[np.intp]:
        """Where run 0 or 1 is closer, by the widest margin first. Past one eye distance, all errors count alike."""
        margins = np.minimum(self.errors[1 - winner], 1) - np.minimum(self.errors[winner], 1)
        order = np.argsort(-margins, kind="stable")[:most]
        return order[margins[order] > 0]

    def _at(self, threshold: float) -> Difference:
        first, second = (within(errors, threshold) for errors in self.errors)
        interval = difference_interval(first, second, self.subjects)
        only = int((first & ~second).sum()), int((second & ~first).sum())
        return Difference(threshold, float(first.mean()), float(second.mean()), interval, *only)


def finite(value: Any) -> float | None:
    """JSON has no infinity."""
    return float(value) if np.isfinite(value) else None
