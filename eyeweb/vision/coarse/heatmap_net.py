"""A small network that marks the point between a face's eyes, and from there points to both of them.

One cell gives both eyes, so a pair never comes from two faces.
"""

import math
from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from eyeweb.vision.geometry import Grey, no_eyes
from eyeweb.vision.learned import Learned
from eyeweb.vision.resampling import View, as_eyes, shrink
from eyeweb.vision.stages import Coarse, Estimate

STRIDE = 8
SPAN = 16
"""The distance between the eyes, in the network's pixels, at which its output for their size is 0."""
SIDES = (100, 56, 224)
"""The image is searched at the area of each of these squares in turn, until a face is sure."""
LONGEST_SIDE = 1024
CANDIDATE, SURE = 0.12, 0.9
MOST_CANDIDATES = 4
CLOSE_SIDE, CLOSE_SPAN = 64, 20
"""A doubtful face is looked at again: level, alone, and at the size that the network knows best."""


class Face(NamedTuple):
    middle: complex
    span: complex
    """From the right eye to the left."""
    score: float

    def overlaps(self, other: "Face") -> bool:
        return abs(self.middle - other.middle) < 0.7 * max(abs(self.span), abs(other.span))


class HeatmapNet(Learned, Coarse):
    """A small network that finds the eyes of the largest face, from whole scenes to close-ups."""

    shipped: ClassVar[str] = "heatmap-net.onnx"
    trained_on: ClassVar[tuple[str, ...]] = ("MTFL",)

    threshold: float = Field(0.7, ge=0, le=SURE)
    """Below this confidence there is no answer."""

    def locate(self, image: Grey) -> Estimate:
        found: list[Face] = []
        for side in SIDES:
            faces = self._search(image, side)[:MOST_CANDIDATES]
            # The finest search finds faces that are too small in it to be placed well.
            enough = SURE if side < max(SIDES) else math.inf
            found += [face if face.score >= enough else self._look_closer(image, face) for face in faces]
            if any(face.score >= SURE for face in found):
                break
        faces = distinct([face for face in found if face.score >= self.threshold])
        if not faces:
            return Estimate(no_eyes(), 0.0)
        middle, span, score = max(faces, key=lambda face: abs(face.span))
        return Estimate(as_eyes(middle + span / 2, middle - span / 2), score)

    def _search(self, image: Grey, side: int) -> list[Face]:
        height, width = image.shape
        scale = min(side / math.sqrt(width * height), LONGEST_SIDE / max(width, height)) / STRIDE
        columns, rows = STRIDE * max(round(width * scale), 1), STRIDE * max(round(height * scale), 1)
        whole = View(complex(width, height) / 2, width / columns, 1j * height / rows)
        return self._faces(shrink(image, columns, rows), whole)

    def _look_closer(self, image: Grey, face: Face) -> Face:
        step = face.span / CLOSE_SPAN
        view = View(face.middle + 0.3j * face.span, step, step * 1j)
        faces = self._faces(view.sample(image, CLOSE_SIDE, CLOSE_SIDE), view)
        return next(filter(face.overlaps, faces), face._replace(score=0.0))

    def _faces(self, pixels: Grey, view: View) -> list[Face]:
        return read_faces(self.network.run(None, {"image": pixels[None, None]})[0][0], view)


def read_faces(cells: np.ndarray, view: View) -> list[Face]:
    """The candidates, best first, in the output for one view. A cell holds a logit, x, y, log size and roll."""
    rows, columns = np.nonzero(cells[0] > math.log(CANDIDATE / (1 - CANDIDATE)))
    first = (1 + 1j - complex(cells.shape[2], cells.shape[1])) / 2
    votes = cells[:, rows, columns].T.tolist()
    faces = []
    for row, column, (logit, x, y, size, roll) in zip(rows.tolist(), columns.tolist(), votes, strict=True):
        middle = view.to_image(STRIDE * (first + complex(column + x, row + y)))
        span = SPAN * math.exp(size) * (math.cos(roll) * view.across + math.sin(roll) * view.down)
        faces.append(Face(middle, span, 1 / (1 + math.exp(-logit))))
    return distinct(faces)


def distinct(faces: list[Face]) -> list[Face]:
    """The best answer for each face, best first."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if not any(map(face.overlaps, kept)):
            kept.append(face)
    return kept
