"""The normalised error of Jesorsky, Kirchberg and Frischholz (2001), and accuracy curves from it."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyeweb.vision.geometry import Eyes

Floats = NDArray[np.float64]
Measure = Literal["worst", "average", "best"]

MEASURES: tuple[Measure, ...] = ("worst", "average", "best")
THRESHOLDS = (0.025, 0.05, 0.1, 0.15, 0.2, 0.25)

# Whole-pixel labels often put an error exactly on a threshold; rounding must not decide which side it falls.
TOLERANCE = 1e-9


def eye_errors(predicted: Eyes, truth: Eyes) -> Floats:
    """Shape (n, 2): each eye's distance to the truth over the true eye distance. No answer is infinite."""
    errors = np.sqrt(_squared_length(predicted - truth) / _squared_length(truth[:, 0] - truth[:, 1])[:, None])
    errors[np.isnan(errors)] = np.inf
    return errors


def image_errors(errors: Floats, measure: Measure) -> Floats:
    """Shape (n,): one error for each image, from those of its two eyes."""
    left, right = errors[:, 0], errors[:, 1]
    if measure == "average":
        return (left + right) / 2
    return np.maximum(left, right) if measure == "worst" else np.minimum(left, right)


def within(errors: Floats, threshold: float) -> NDArray[np.bool_]:
    return errors <= threshold + TOLERANCE


def accuracy(errors: Floats, thresholds: ArrayLike) -> Floats:
    """The share of all images whose error is at most each threshold."""
    return np.searchsorted(np.sort(errors), np.add(thresholds, TOLERANCE), side="right") / len(errors)


def area_under_curve(errors: Floats) -> float:
    """The exact area under the accuracy curve up to the last threshold, as a share of the most it can be."""
    return float(1 - np.minimum(errors, THRESHOLDS[-1]).mean() / THRESHOLDS[-1])


def _squared_length(vectors: Floats) -> Floats:
    return np.square(vectors[..., 0]) + np.square(vectors[..., 1])
