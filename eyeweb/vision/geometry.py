"""Points and regions.

Coordinates are floats in the upright image's pixels, from its top-left corner: the first pixel's centre is (0.5, 0.5).
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
"""An image of shape (height, width)."""

Eyes = NDArray[np.float64]
"""Shape (..., 2, 2): the person's left eye, then their right, each as (x, y). NaN is no answer."""

LEFT, RIGHT = 0, 1
SIDES = ("left", "right")


class Box(NamedTuple):
    """Whole pixels; the far edges are exclusive, as in a slice."""

    x0: int
    y0: int
    x1: int
    y1: int


def no_eyes(*count: int) -> Eyes:
    return np.full((*count, 2, 2), np.nan)


def eye_distance(eyes: Eyes) -> float:
    """The distance within one pair, or NaN when an eye is missing."""
    return math.dist(*eyes.tolist())


def mirrored(eyes: Eyes, width: float) -> Eyes:
    """The eyes of the mirror image, where left and right change places."""
    return eyes[..., ::-1, :] * (-1, 1) + (width, 0)


def box_around(centre: NDArray[np.float64], width: float, height: float, shape: tuple[int, ...]) -> Box:
    """A box about `centre`, clipped to an image of `shape`. It is empty when it lies outside."""
    x, y = centre.tolist()
    x0, x1 = (min(max(round(edge), 0), shape[1]) for edge in (x - width / 2, x + width / 2))
    y0, y1 = (min(max(round(edge), 0), shape[0]) for edge in (y - height / 2, y + height / 2))
    return Box(x0, y0, x1, y1)
