"""Kothari and Mitchell (1996), "Detection of eye locations in unconstrained visual images": Algorithm 1."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from eyeweb.vision.compiled import compiled
from eyeweb.vision.refine.edges import Edges, find_edges, thinned
from eyeweb.vision.refine.gradient import Finding, GradientRefiner, Region

MAX_VOTES = 30_000_000
"""Past this, which takes eyes some 700 px apart by default, an even sample of the edges votes."""


class KothariMitchell(GradientRefiner):
    """Each strong gradient votes along the ray towards its dark side. Robust, but only as precise as a bin."""

    bin_size: int = Field(5, ge=1, le=200)
    """The side of a bin, in pixels."""
    threshold: float = Field(1.0, ge=0, le=10)
    """The weakest gradient that votes, as a multiple of the root mean square of the magnitudes."""

    def search(self, region: Region) -> Finding | None:
        height, width = region.pixels.shape
        rows, columns = -(-height // self.bin_size), -(-width // self.bin_size)
        edges = thinned(find_edges(region.pixels, 0.0, 0.0, self.threshold), MAX_VOTES // (rows + columns))
        if not edges.size:
            return None
        votes = cast_votes(edges, rows, columns, self.bin_size)
        row, column = divmod(int(votes.argmax()), columns)
        return Finding((self._middle(column, width), self._middle(row, height)), edges, votes)

    def _middle(self, index: int, extent: int) -> float:
        """The middle of the part of a bin that lies in the region."""
        return (index * self.bin_size + min((index + 1) * self.bin_size, extent)) / 2


@compiled
def cast_votes(edges: Edges, rows: int, columns: int, bin_size: int) -> NDArray[np.int32]:
    """How many rays cross each bin. A ray starts at an edge and runs against its gradient."""
    votes = np.zeros((rows, columns), np.int32)
    for i in range(edges.shape[1]):
        # In half pixels and half grey levels all is whole, so a ray through a corner is told exactly.
        x, y, gx, gy = int(2 * edges[0, i]), int(2 * edges[1, i]), int(2 * edges[2, i]), int(2 * edges[3, i])
        side = 2 * bin_size
        column, row = x // side, y // side
        step_x, to_wall_x = (-1, x % side) if gx > 0 else (1, side - x % side)
        step_y, to_wall_y = (-1, y % side) if gy > 0 else (1, side - y % side)
        # Negative when the ray meets the next column before the next row.
        lead = to_wall_x * abs(gy) - to_wall_y * abs(gx)
        while np.uint64(column) < np.uint64(columns) and np.uint64(row) < np.uint64(rows):
            votes[np.uint64(row), np.uint64(column)] += 1
            across, down = lead <= 0, lead >= 0
            column += step_x * across
            row += step_y * down
            lead += side * abs(gy) * across - side * abs(gx) * down
    return votes
