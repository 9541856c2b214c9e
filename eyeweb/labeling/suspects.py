"""How strongly the finished runs speak against each label.

Each run is a witness. Its answer usually lies near the true centre, within a spread measured on the dataset itself,
and is now and then far off, more often where its confidence is low. An eye's suspicion is the log-likelihood ratio
between the answer that best explains all the witnesses and the label. So precise, confident methods that agree with
each other count for much, and a lone blunder counts for little. Weak methods fail on the same hard eyes, so their
agreement is worth less than it seems: a witness's weight falls steeply as its bad errors grow past the best one's.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import label_table
from eyeweb.runs.models import Run, Source, finished_runs
from eyeweb.runs.predictions import predictions_of, predictions_of_all
from eyeweb.runs.rows import Predictions
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.notation import read_stages

Singles = NDArray[np.float32]

MAX_WITNESSES = 4
SAMPLE = 2000
LEAST_SPREAD = 0.01
"""In eye distances, like those below. Labels accepted from a method would otherwise make it look infallible."""
BLUNDER = 0.25
"""An error past this is a blunder, and blunders are spread this widely."""


class Manner(NamedTuple):
    """How a run errs on this dataset. Rounded, so that correcting a few labels seldom changes it."""

    tail: float
    """The 95th percentile of its errors."""
    spread: float
    blunders: float
    offset: tuple[float, ...]
    """Its habitual offset from the labels, for each of the four coordinates."""


class Witness:
    """Arrays have images on their last axis, after eye and coordinate, and are single precision, for speed."""

    def __init__(self, predictions: Predictions, manner: Manner, least_tail: float) -> None:
        eyes = _by_coordinate(predictions.eyes)
        eyes[..., predictions.trained_on] = np.nan  # it would only repeat the label that it learnt
        self.unit = np.maximum(np.hypot(*(eyes[0] - eyes[1])), 1)
        self.eyes = eyes - np.array(manner.offset, np.float32).reshape(2, 2, 1) * self.unit
        self.spread, self.weight = manner.spread, (least_tail / manner.tail) ** 4
        confidence = np.nan_to_num(predictions.confidence, nan=1.0)
        self.trust = np.clip((1 - manner.blunders) * confidence, 0.02, 0.99).astype(np.float32)

    def support(self, points: Singles) -> Singles:
        """Shape (2, n): the log-likelihood of its answers, were `points` the true centres. 0 where it has none."""
        squared = np.square((self.eyes - points) / self.unit).sum(axis=1)
        density = self.trust * _student(squared, self.spread) + (1 - self.trust) * _student(squared, BLUNDER)
        return np.where(np.isnan(self.unit), 0, self.weight * np.log(np.maximum(density, np.float32(1e-30))))


def suspicion(dataset: Dataset) -> Singles:
    """By position, for the more suspect eye: 0 where no run has an answer, NaN where there is no label."""
    labels = label_table(dataset)
    scored = np.flatnonzero(labels.scored)
    sample = scored[:: len(scored) // SAMPLE + 1]
    runs = judging_runs(dataset) if len(sample) else []
    manners = [manner_of(each.eyes[sample], labels.eyes[sample]) for each in predictions_of_all(runs)]
    witnesses, best = _panel(_independent(list(zip(runs, manners, strict=True))))
    if not witnesses:
        return np.where(labels.scored, np.float32(0), np.float32(np.nan))
    ratio = best - _support(witnesses, _by_coordinate(labels.eyes))
    return np.where(labels.scored, np.maximum(*ratio), np.nan)


def judging_runs(dataset: Dataset) -> list[Run]:
    return [run for run in finished_runs(dataset) if run.source != Source.TRUTH]


def manner_of(predicted: Eyes, truth: Eyes) -> Manner:
    residuals = (predicted - truth) / np.linalg.norm(truth[:, 0] - truth[:, 1], axis=1)[:, None, None]
    residuals = residuals[np.isfinite(residuals).all(axis=(1, 2))]
    if not len(residuals):
        return Manner(BLUNDER, BLUNDER, 0.5, (0, 0, 0, 0))
    # On a handful of labels, the median offset might be the very mistake that we are looking for.
    offset = np.round(np.median(residuals, axis=0) * 200) / 200 if len(residuals) >= 20 else np.zeros((2, 2))
    errors = np.linalg.norm(residuals - offset, axis=2)
    spread = np.clip(np.median(errors) / 1.3, LEAST_SPREAD, BLUNDER)  # the median radius of `_student` is 1.3 spreads
    tail = np.clip(np.quantile(errors, 0.95), 3 * LEAST_SPREAD, BLUNDER)
    blunders = round(float((errors > BLUNDER).mean()), 2)
    return Manner(_rounded(tail), _rounded(spread), blunders, tuple(offset.ravel().tolist()))


def _rounded(value: float) -> float:
    return float(1.1 ** round(np.log(value) / np.log(1.1)))


def _independent(runs: list[tuple[Run, Manner]]) -> tuple[tuple[Run, Manner], ...]:
    """The most precise runs. Those that end in the same stage make the same mistakes, so only their best is heard."""
    best: dict[str, tuple[Run, Manner]] = {}
    for run, manner in sorted(runs, key=lambda pair: (pair[1], -pair[0].pk)):
        best.setdefault(read_stages(run.name)[-1][0] if run.source == Source.METHOD else run.name, (run, manner))
    return tuple(best.values())[:MAX_WITNESSES]


@cached(
    LRUCache(4),
    lambda runs: tuple((run.dataset.key, run.dataset.image_count, run.pk, run.covered, manner) for run, manner in runs),
    threading.Lock(),
)
def _panel(runs: Sequence[tuple[Run, Manner]]) -> tuple[list[Witness], Singles]:
    """The witnesses, and their joint support for the best of their own answers. Neither depends on any one label."""
    witnesses = [Witness(predictions_of(run), manner, runs[0][1].tail) for run, manner in runs]
    supports = [_support(witnesses, witness.eyes) for witness in witnesses] or [np.zeros(0, np.float32)]
    return witnesses, np.fmax.reduce(supports)


def _support(witnesses: list[Witness], points: Singles) -> Singles:
    return np.sum([witness.support(points) for witness in witnesses], axis=0)


def _student(squared: Singles, spread: float) -> Singles:
    """Student's t in the plane, with 4 degrees of freedom, less a constant factor."""
    falling = 1 / (1 + squared / (4 * spread**2))
    return np.asarray(falling * falling * falling / spread**2)


def _by_coordinate(eyes: Eyes) -> Singles:
    return np.ascontiguousarray(eyes.transpose(1, 2, 0), np.float32)
