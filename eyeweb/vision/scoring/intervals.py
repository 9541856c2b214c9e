"""95 % intervals for accuracies and their paired differences.

Photos of one person succeed or fail together, so where subjects are known they are what is resampled. A bootstrap
collapses when every subject scores alike, so its interval is never allowed inside the one for independent images.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = 1.959963984540054
RESAMPLES = 2000
MOST_RESAMPLED = 1000  # with more subjects than this, the bootstrap's normal limit stands in for it

Hits = NDArray[np.bool_]
Subjects = NDArray[np.intp] | None
"""For each image, its subject's number from 0 with none left out."""


class Interval(NamedTuple):
    low: float
    high: float


def accuracy_interval(hits: Hits, subjects: Subjects = None) -> Interval:
    """Wilson's score interval, widened by resampling subjects."""
    count, successes = len(hits), int(np.count_nonzero(hits))
    centre = (successes + Z**2 / 2) / (count + Z**2)
    spread = Z * math.sqrt(successes * (count - successes) / count + Z**2 / 4) / (count + Z**2)
    low, high = _widened(Interval(centre - spread, centre + spread), hits, subjects)
    return Interval(max(low, 0.0), min(high, 1.0))


def difference_interval(first: Hits, second: Hits, subjects: Subjects = None) -> Interval:
    """For the first accuracy less the second on the same images: Agresti and Min's interval, widened likewise."""
    differences = first.astype(np.int8) - second
    count, net = len(differences) + 2, int(differences.sum())
    spread = Z * math.sqrt(np.count_nonzero(differences) + 1 - net**2 / count)
    low, high = _widened(Interval((net - spread) / count, (net + spread) / count), differences, subjects)
    return Interval(max(low, -1.0), min(high, 1.0))


def _widened(interval: Interval, values: Hits | NDArray[np.int8], subjects: Subjects) -> Interval:
    if subjects is None:
        return interval
    sums, sizes = np.bincount(subjects, values), np.bincount(subjects).astype(float)
    if len(sizes) <= MOST_RESAMPLED:
        draws = _draws(len(sizes))
        means = np.sort(draws @ sums.astype(np.float32) / (draws @ sizes.astype(np.float32)))
        low, high = means[RESAMPLES // 40], means[-1 - RESAMPLES // 40]
    else:
        mean = sums.sum() / len(values)
        spread = Z * math.sqrt(np.square(sums - mean * sizes).sum()) / len(values)
        low, high = mean - spread, mean + spread
    return Interval(min(interval.low, float(low)), max(interval.high, float(high)))


@lru_cache(maxsize=4)
def _draws(subjects: int) -> NDArray[np.float32]:
    """How often each subject is drawn in each resample. Seeded, so that a link always shows the same intervals."""
    return np.random.default_rng(0).multinomial(subjects, np.full(subjects, 1 / subjects), RESAMPLES).astype(np.float32)
