"""The scores of one method on one set of labels: the same on pages, in the API and from commands."""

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
    median_times, slow_times = time_quantiles(times)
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
        median_error={measure: float(np.median(values)) if len(values) else None for measure, values in found.items()},
        crop_success=crop_success(predicted, truth),
        time_ms=median_times,
        time_p95_ms=slow_times,
    )


def crop_success(predicted: Eyes, truth: Eyes, size: int = CROP_SIZE) -> float:
    """The share of images whose two true centres lie within a quarter of a crop's side of its centre, on each axis."""
    near = (np.abs(predicted - truth) <= size / 4).reshape(-1, 4)
    return float((near[:, 0] & near[:, 1] & near[:, 2] & near[:, 3]).mean())


def time_quantiles(times: Floats | None) -> tuple[dict[str, float | None], dict[str, float | None]]:
    """The median and the 95th percentile of each stage, and of their sum."""
    stages = ("coarse", "refine", "total")
    total = np.empty(0) if times is None else times[:, 0] + times[:, 1]
    timed = np.isfinite(total)
    if times is None or not timed.any():
        return dict.fromkeys(stages), dict.fromkeys(stages)
    median, slow = np.percentile([times[timed, 0], times[timed, 1], total[timed]], (50, 95), axis=1).tolist()
    return dict(zip(stages, median, strict=True)), dict(zip(stages, slow, strict=True))
