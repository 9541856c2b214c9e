"""A small network that finds the pupil in a patch around each eye."""

import math
from typing import ClassVar

import numpy as np

from eyeweb.vision.geometry import Grey
from eyeweb.vision.learned import Learned
from eyeweb.vision.resampling import View, as_eyes, as_points
from eyeweb.vision.stages import Estimate, Refiner

WIDTH, HEIGHT = 40, 32
DISTANCE = 54
"""The distance between the eyes, in pixels of a patch."""
STRIDE = 8
CELLS = (np.mgrid[:HEIGHT:STRIDE, :WIDTH:STRIDE][::-1].reshape(2, -1).T + (STRIDE - np.array((WIDTH, HEIGHT))) / 2).T
"""The x and y of each cell of the network's output, from the patch's centre."""
SETTLED = 0.1
"""After a longer move than this, in eye distances, the patch was badly placed and is cut again."""
MOST_PASSES = 3
TOLERANCE = 0.05
"""The confidence estimates the chance that both eyes are this close, in eye distances."""


class PatchNet(Learned, Refiner):
    """A small network that finds the pupil in a level patch around each eye."""

    shipped: ClassVar[str] = "patch-net.onnx"
    trained_on: ClassVar[tuple[str, ...]] = ("MTFL",)

    def refine(self, image: Grey, start: Estimate) -> Estimate:
        left, right = as_points(start.eyes)
        confidence = 1.0 if math.isnan(start.confidence) else start.confidence
        for _ in range(MOST_PASSES):
            views = eye_views(left, right)
            patches = np.array([[view.sample(image, WIDTH, HEIGHT)] for view in views])
            moves, spreads = read_votes(self.network.run(None, {"image": patches})[0])
            left, right = map(View.to_image, views, moves)
            if max(map(abs, moves)) < SETTLED * DISTANCE:
                break
        return Estimate(as_eyes(left, right), confidence * math.prod(map(_chance_within_tolerance, spreads)))


def eye_views(left: complex, right: complex) -> tuple[View, View]:
    """The right eye's view is mirrored, so that the network always has the temple on its right."""
    step = (left - right) / DISTANCE
    return View(left, step, step * 1j), View(right, -step, step * 1j)


def read_votes(output: np.ndarray) -> tuple[list[complex], list[float]]:
    """Each patch's pupil and expected spread, in its pixels. Every cell votes: weight, x, y and log spread."""
    cells = output.reshape(len(output), 4, -1)
    weights = np.exp(cells[:, 0], dtype=float)
    weights /= weights.sum(axis=1, keepdims=True)
    means = (cells @ weights[:, :, None])[:, :, 0].tolist()
    moves = [
        complex(*anchor) + STRIDE * complex(x, y)
        for anchor, (_, x, y, _) in zip((weights @ CELLS.T).tolist(), means, strict=True)
    ]
    return moves, [math.exp(mean[3]) for mean in means]


def _chance_within_tolerance(spread: float) -> float:
    """Under the density that the network is trained to fit, which falls as exp(-error / spread) in the plane."""
    reach = TOLERANCE * DISTANCE / spread
    return 1 - (1 + reach) * math.exp(-reach)
