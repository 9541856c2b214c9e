"""Timm and Barth (2011), "Accurate eye centre localisation by means of gradients": Algorithm 2.

Scoring every pixel against every edge is quadratic in the region's area. A large region is therefore scored on a grid,
and searched ever more finely about its best points, with exact scores and down to single pixels.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from eyeweb.vision.compiled import compiled
from eyeweb.vision.geometry import Grey
from eyeweb.vision.refine.edges import Edges, Plane, find_edges, normalised, thinned
from eyeweb.vision.refine.gradient import Finding, GradientRefiner, Region

MAX_PAIRS = 5_000_000
"""Up to this many pixels times edges, every pixel is scored."""
GRID_POINTS = 1000
GRID_EDGES = 3000
BEAM = 16
"""How many of the best points so far have their neighbours scored, at each step of the search."""
MAX_CLIMB = 20
BORDER_LEVEL = 0.9


class TimmBarth(GradientRefiner):
    """Finds the point from which the most gradients point away. Precise, but brows and glasses can mislead it."""

    threshold: float = Field(0.3, ge=-3, le=10)
    """The weakest gradient that counts, in standard deviations above the mean magnitude."""
    darkness: bool = False
    """Weight each candidate by how dark it is, as Timm and Barth's own paper does."""
    clear_border: bool = False
    """Pass over maxima that touch the region's border, as Timm and Barth's own paper does."""

    def search(self, region: Region) -> Finding | None:
        pixels = region.pixels
        edges = normalised(find_edges(pixels, 1.0, self.threshold, 0.0))
        if not edges.size:
            return None
        weights = darkness(pixels) if self.darkness else np.ones(pixels.shape, np.float32)
        exhaustive = pixels.size * edges.shape[1] <= MAX_PAIRS
        step = 1 if exhaustive else math.ceil(math.sqrt(pixels.size / GRID_POINTS))
        scores = score_grid(edges if exhaustive else thinned(edges, GRID_EDGES), weights, step)
        allowed = inner_maxima(scores) if self.clear_border else scores
        best = int(allowed.argmax()) if exhaustive else climb(edges, weights, allowed, step)
        y, x = divmod(best, pixels.shape[1])
        return Finding((x + 0.5, y + 0.5), edges, scores)


def darkness(pixels: Grey) -> Plane:
    return np.subtract(255, cv2.GaussianBlur(pixels, (5, 5), 0), dtype=np.float32)


def inner_maxima(scores: Plane) -> Plane:
    """The local maxima that no path of high scores joins to the border, with zeros elsewhere. All scores if none."""
    peaks = scores == cv2.dilate(scores, np.ones((3, 3), np.uint8))
    high = np.pad(scores[1:-1, 1:-1] >= BORDER_LEVEL * scores.max(), 1, constant_values=True)
    _, parts = cv2.connectedComponents(high.astype(np.uint8)[: len(scores), : scores.shape[1]])
    inner = scores * (peaks & (parts != parts[0, 0]))
    return inner if inner.any() else scores


@compiled
def score_at(edges: Edges, column: int, row: int) -> np.float32:
    """The sum over unit gradients of max(0, d . g)^2, where d is the unit vector from this pixel to the edge."""
    x, y, total = np.float32(column + 0.5), np.float32(row + 0.5), np.float32(0)
    for i in range(edges.shape[1]):
        dx, dy = edges[0, i] - x, edges[1, i] - y
        outward = dx * edges[2, i] + dy * edges[3, i]
        outward = outward if outward > 0 else np.float32(0)
        # The tiny term changes only the pixel's own edge, from 0 / 0 to 0.
        total += outward * outward / (dx * dx + dy * dy + np.float32(1e-12))
    return total


@compiled
def _grid_point(index: int, step: int, extent: int) -> int:
    return min(index * step + step // 2, extent - 1)


@compiled
def score_grid(edges: Edges, weights: Plane, step: int) -> Plane:
    """The weighted score at the middle of each cell of `step` pixels."""
    height, width = weights.shape
    scores = np.empty((-(-height // step), -(-width // step)), np.float32)
    for row in range(scores.shape[0]):
        for column in range(scores.shape[1]):
            x, y = _grid_point(column, step, width), _grid_point(row, step, height)
            scores[row, column] = weights[y, x] * score_at(edges, x, y)
    return scores


@compiled
def _best(scores: NDArray[np.float32]) -> NDArray[np.int64]:
    """Where the few highest scores are, best first."""
    left = scores.copy()
    best = np.empty(min(BEAM, len(left)), np.int64)
    for rank in range(len(best)):
        best[rank] = left.argmax()
        left[best[rank]] = -1
    return best


@compiled
def climb(edges: Edges, weights: Plane, grid: Plane, step: int) -> int:
    """The flat index of the best pixel, by a beam search from the best cells of `grid`."""
    height, width = weights.shape
    beam = [
        _grid_point(cell // grid.shape[1], step, height) * width + _grid_point(cell % grid.shape[1], step, width)
        for cell in _best(grid.ravel())
        if grid.flat[cell] > 0 or cell == grid.argmax()
    ]
    seen = np.zeros(height * width, np.bool_)
    points, scores = [0][:0], [np.float32(0)][:0]
    for _ in range(MAX_CLIMB):
        step, known = (step + 1) // 2, len(points)
        for point in beam:
            for y in range(point // width - step, point // width + step + 1, step):
                for x in range(point % width - step, point % width + step + 1, step):
                    column, row = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
                    if not seen[row * width + column]:
                        seen[row * width + column] = True
                        points.append(row * width + column)
                        scores.append(weights[row, column] * score_at(edges, column, row))
        if step == 1 and len(points) == known:
            break
        beam = [points[i] for i in _best(np.array(scores))]
    return beam[0]
