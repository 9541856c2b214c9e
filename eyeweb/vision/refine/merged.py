"""Algorithms 1 and 2 in one map. Regions are resized to one scale, so the time hardly depends on the image."""

import cv2
import numpy as np
from pydantic import Field

from eyeweb.vision.compiled import compiled
from eyeweb.vision.refine.edges import Edges, Plane, find_edges, normalised
from eyeweb.vision.refine.gradient import Finding, GradientRefiner, Region
from eyeweb.vision.refine.kothari_mitchell import cast_votes
from eyeweb.vision.refine.timm_barth import darkness

EYE_DISTANCE = 52
"""The scale, in pixels, at which regions are searched."""
BIN_SIZE = 3
THRESHOLD = 0.3


class Merged(GradientRefiner):
    """Kothari and Mitchell's votes choose the spot, and Timm and Barth's score finds the centre. Needs no training."""

    reach: float = Field(0.13, ge=0.03, le=0.5)
    """Only edges this near a candidate score for it, in eye distances. An iris has a radius of about 0.1."""
    lid_discount: float = Field(0.7, ge=0, le=1)
    """How much less a horizontal edge counts than a vertical one. Lids and brows are horizontal."""
    spread: float = Field(0.12, ge=0.02, le=10)
    """How far the rough centre is expected to be from the truth, as a standard deviation in eye distances."""

    def search(self, region: Region) -> Finding | None:
        # A tiny face gains nothing from being enlarged much, and regions are rounded to its few pixels.
        scale = min(EYE_DISTANCE / region.eye_distance, 4)
        full = region.pixels.shape[::-1]
        width, height = (max(round(side * scale), 2) for side in full)
        interpolation = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
        pixels = np.asarray(cv2.resize(region.pixels, (width, height), interpolation=interpolation), np.uint8)
        back_x, back_y = full[0] / width, full[1] / height
        edges = find_edges(pixels, 1.0, THRESHOLD, 0.0)
        if not edges.size:
            return None
        distance = region.eye_distance * scale
        scores = near_scores(normalised(edges), height, width, self.reach * distance, self.lid_discount)
        scores *= darkness(pixels) * _votes(edges, height, width)
        likely = _with_prior(scores, region.start[0] / back_x, region.start[1] / back_y, self.spread * distance)
        if not likely.any():
            return None
        # The rough centre chooses the hill, but must not drag its top.
        x, y = _centroid(scores, *divmod(int(likely.argmax()), width))
        edges[0] *= back_x
        edges[1] *= back_y
        return Finding((x * back_x, y * back_y), edges, likely)


def _votes(edges: Edges, height: int, width: int) -> Plane:
    """The root of Algorithm 1's votes, at every pixel."""
    votes = cast_votes(edges, -(-height // BIN_SIZE), -(-width // BIN_SIZE), BIN_SIZE)
    roots = cv2.resize(np.sqrt(votes, dtype=np.float32), None, fx=BIN_SIZE, fy=BIN_SIZE)
    return np.asarray(roots, np.float32)[:height, :width]


@compiled
def near_scores(edges: Edges, height: int, width: int, reach: float, lid_discount: float) -> Plane:
    """Algorithm 2's score, from the unit gradients within `reach` of each pixel."""
    radius = int(reach)
    side = 2 * radius + 1
    toward = np.zeros((2, side, side), np.float32)
    for i in range(side):
        for j in range(side):
            length = np.hypot(radius - i, radius - j)
            if 0 < length <= reach:
                toward[0, i, j], toward[1, i, j] = (radius - j) / length, (radius - i) / length
    scores = np.zeros((height + side, width + side), np.float32)
    for e in range(edges.shape[1]):
        x, y, gx, gy = np.uint64(edges[0, e]), np.uint64(edges[1, e]), edges[2, e], edges[3, e]
        weight = np.float32(1 - lid_discount * abs(gy))
        for i in range(np.uint64(side)):
            for j in range(np.uint64(side)):
                outward = toward[0, i, j] * gx + toward[1, i, j] * gy
                outward = outward if outward > 0 else np.float32(0)
                scores[y + i, x + j] += weight * outward * outward
    return scores[radius : radius + height, radius : radius + width].copy()


@compiled
def _with_prior(scores: Plane, x: float, y: float, sigma: float) -> Plane:
    weighted = scores.copy()
    across = np.exp(-0.5 * ((np.arange(scores.shape[1]) + 0.5 - x) / sigma) ** 2)
    for row in range(scores.shape[0]):
        weighted[row] *= across * np.exp(-0.5 * ((row + 0.5 - y) / sigma) ** 2)
    return weighted


@compiled
def _centroid(scores: Plane, row: int, column: int) -> tuple[float, float]:
    """The centroid of the top of the hill at this pixel."""
    floor = 0.5 * scores[row, column]
    total = sum_x = sum_y = 0.0
    for y in range(max(row - 3, 0), min(row + 4, scores.shape[0])):
        for x in range(max(column - 3, 0), min(column + 4, scores.shape[1])):
            weight = max(scores[y, x] - floor, 0)
            total, sum_x, sum_y = total + weight, sum_x + weight * x, sum_y + weight * y
    return sum_x / total + 0.5, sum_y / total + 0.5
