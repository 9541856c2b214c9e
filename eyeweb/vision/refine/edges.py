"""The strong gradients of a region, on which all the gradient methods work."""

import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.compiled import compiled
from eyeweb.vision.geometry import Grey

Plane = NDArray[np.float32]
"""Shape (height, width)."""

Edges = NDArray[np.float32]
"""Shape (4, n): rows of x, y, gx and gy, in the region's coordinates. Rows are contiguous so that loops vectorise."""


@compiled
def gradients(region: Grey) -> tuple[Plane, Plane, Plane]:
    """gx, gy and their magnitude, by central differences and one-sided ones at the border, as in `numpy.gradient`."""
    height, width = region.shape
    gx = np.empty((height, width), np.float32)
    gy = np.empty((height, width), np.float32)
    half = np.float32(0.5)
    for y in range(height):
        above, row, below = region[max(y - 1, 0)], region[y], region[min(y + 1, height - 1)]
        share = half if 0 < y < height - 1 else np.float32(1)
        for x in range(width):
            gy[y, x] = (np.float32(below[x]) - np.float32(above[x])) * share
        for x in range(width - 2):
            gx[y, x + 1] = (np.float32(row[x + 2]) - np.float32(row[x])) * half
        gx[y, 0] = np.float32(row[1]) - np.float32(row[0])
        gx[y, -1] = np.float32(row[-1]) - np.float32(row[-2])
    return gx, gy, np.sqrt(gx * gx + gy * gy)


@compiled
def find_edges(region: Grey, means: float, deviations: float, root_mean_squares: float) -> Edges:
    """The gradients that reach a threshold, which is this weighted sum of three statistics of their magnitudes."""
    gx, gy, magnitude = gradients(region)
    flat = magnitude.ravel()
    total = squares = 0.0
    for i in range(flat.size):
        total += np.float64(flat[i])
        squares += np.float64(flat[i]) ** 2
    mean, power = total / flat.size, squares / flat.size
    threshold = means * mean + deviations * np.sqrt(max(power - mean**2, 0)) + root_mean_squares * np.sqrt(power)
    # A zero gradient has no direction, and rounding must not drop one that equals the threshold.
    threshold = max(threshold * (1 - 1e-7), 0.25)

    # Writing every pixel and advancing only past the strong ones avoids a branch that cannot be predicted.
    strong = np.empty(flat.size + 1, np.uint32)
    count = np.uint64(0)
    for i in range(flat.size):
        strong[count] = i
        count += np.uint64(flat[i] >= threshold)
    edges = np.empty((4, np.int64(count)), np.float32)
    width = np.uint32(region.shape[1])
    for i in range(edges.shape[1]):
        y, x = strong[i] // width, strong[i] % width
        edges[0, i], edges[1, i], edges[2, i], edges[3, i] = x + 0.5, y + 0.5, gx[y, x], gy[y, x]
    return edges


@compiled
def normalised(edges: Edges) -> Edges:
    """The same edges with gradients of length 1."""
    unit = edges.copy()
    for i in range(edges.shape[1]):
        length = np.sqrt(edges[2, i] ** 2 + edges[3, i] ** 2)
        unit[2, i] /= length
        unit[3, i] /= length
    return unit


def thinned(edges: Edges, most: int) -> Edges:
    """At most `most` of the edges, spread evenly."""
    step = -(-edges.shape[1] // most)
    return edges if step <= 1 else np.ascontiguousarray(edges[:, ::step])
