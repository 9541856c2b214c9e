"""The scores of one method on one set of labels: the same on pages, in the API and from commands."""

import math
from typing import TypedDict

import numpy as np

from eyeweb.vision.geometry import Eyes
from eyeweb.vision.scoring.errors import (
    MEASURES,
    THRESHOLDS,
    Floats,
    accuracy,
    area_under_curve,
    eye_errors,
    image_errors,
)

CROP_SIZE = 400


class Scores(TypedDict):
    method: str
    images: int
    missed: int
    accuracy: dict[str, dict[str, float]]
    auc: dict[str, float]
    mean_error: dict[str, float | None]
    median_error: dict[str, float | None]
    crop_success: float
    time_ms: dict[str, float | None]
    time_p95_ms: dict[str, float | None]


def score(method: str, predicted: Eyes, truth: Eyes, times: Floats | None = None) -> Scores:
    """Score at least one labelled image. `times` is (n, 2): coarse and refine milliseconds, NaN where unknown."""
    by_eye = eye_errors(predicted, truth)
    errors = {str(measure): image_errors(by_eye, measure) for measure in MEASURES}
    answered = np.isfinite(errors["worst"])
    found = {measure: values[answered] for measure, values in errors.items()}
    median_times, slow_times = _time_quantiles(times)
    return Scores(
        method=method,
        images=len(truth),
        missed=int((~answered).sum()),
        accuracy={
            measure: dict(zip(map(str, THRESHOLDS), accuracy(values, THRESHOLDS).tolist(), strict=True))
            for measure, values in errors.items()
        },
        auc={measure: area_under_curve(values) for measure, values in errors.items()},
        mean_error={measure: float(values.mean()) if len(values) else None for measure, values in found.items()},
        median_error={measure: _quantile(np.sort(values), 0.5) for measure, values in found.items()},
        crop_success=crop_success(predicted, truth),
        time_ms=median_times,
        time_p95_ms=slow_times,
    )


def crop_success(predicted: Eyes, truth: Eyes, size: int = CROP_SIZE) -> float:
    """The share of images whose two true centres lie within a quarter of a crop's side of its centre, on each axis."""
    near = (np.abs(predicted - truth) <= size / 4).reshape(-1, 4)
    return float((near[:, 0] & near[:, 1] & near[:, 2] & near[:, 3]).mean())


def stage_times(times: Floats) -> dict[str, Floats]:
    """A first column without a second is an outside method's total, with no stages known."""
    whole = np.isnan(times[:, 1])
    first, second = times.T
    return {"coarse": np.where(whole, np.nan, first), "refine": second, "total": np.where(whole, first, first + second)}


def _time_quantiles(times: Floats | None) -> tuple[dict[str, float | None], dict[str, float | None]]:
    """The median and the 95th percentile of each stage, and of their sum."""
    median: dict[str, float | None] = {}
    slow: dict[str, float | None] = {}
    for stage, values in stage_times(np.empty((0, 2)) if times is None else times).items():
        known = np.sort(values[np.isfinite(values)])
        median[stage], slow[stage] = _quantile(known, 0.5), _quantile(known, 0.95)
    return median, slow


def _quantile(ordered: Floats, share: float) -> float | None:
    """As `np.quantile` gives it. Sorting first is several times quicker than its selection."""
    if not len(ordered):
        return None
    place = share * (len(ordered) - 1)
    low, high = ordered[math.floor(place)], ordered[math.ceil(place)]
    return float(low + (high - low) * (place % 1))
