"""Painting by formula: a feature is drawn on a flat layer, as a function of that layer's own coordinates."""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Field = NDArray[np.floating]
"""One value for each pixel of a layer."""


class Layer:
    """The pixels that a rectangle covers. `placement` is the 2x3 map from the layer's coordinates to the canvas's.

    A canvas is (channels, height, width), from 0 to 1, with three channels (BGR) or one (red, which infrared is like).
    """

    def __init__(self, canvas: Field, placement: Field, extent: tuple[float, float, float, float]) -> None:
        x0, y0, x1, y1 = extent
        corners = placement @ [[x0, x1, x0, x1], [y0, y0, y1, y1], [1, 1, 1, 1]]
        left, top = np.clip(corners.min(axis=1), 0, canvas.shape[:0:-1]).astype(int).tolist()
        right, bottom = np.clip(corners.max(axis=1) + 1, 0, canvas.shape[:0:-1]).astype(int).tolist()
        self.pixels = canvas[:, top:bottom, left:right]
        columns = np.arange(left, right, dtype=np.float32) + 0.5
        rows = np.arange(top, bottom, dtype=np.float32)[:, None] + 0.5
        (a, b, c), (d, e, f) = cv2.invertAffineTransform(placement).tolist()
        self.x: Field = a * columns + (b * rows + c)
        self.y: Field = d * columns + (e * rows + f)
        self.pixel = math.hypot(d, e)

    def within(self, depth: Field, softness: float = 0.0) -> Field:
        """The cover of a shape, from the distance inside its outline. The edge is at least a pixel wide."""
        return np.clip(depth / (softness + self.pixel) + 0.5, 0, 1)

    def stroke(self, offset: Field, width: float) -> Field:
        """The cover of a line, from the distance to it. One that is thinner than a pixel fades."""
        spread = math.hypot(width, self.pixel * 0.6)
        return bell(offset / spread) * (width / spread)

    def blob(self, x: float, y: float, width: float, height: float) -> Field:
        return bell((self.x - x) / width) * bell((self.y - y) / height)

    def paint(self, colour: ArrayLike, cover: Field, light: Field | float = 1.0) -> None:
        channels = np.broadcast_to(colour, 3)[-len(self.pixels) :].tolist()
        for plane, value in zip(self.pixels, channels, strict=True):
            plane += (value * light - plane) * cover

    def darken(self, amount: Field) -> None:
        self.pixels *= 1 - amount


def bell(value: Field) -> Field:
    return np.exp(-np.minimum(value * value, 30))  # the limit keeps slow denormal numbers out


def length(x: Field, y: Field) -> Field:
    return np.sqrt(x * x + y * y)


def clouds(rng: np.random.Generator, shape: tuple[int, ...], cells: int) -> Field:
    """Smooth noise of about unit strength, with `cells` bumps along each side."""
    coarse = rng.standard_normal((cells, cells), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)
