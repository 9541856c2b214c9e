"""What a gradient method saw in one eye's region, for drawing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.geometry import Box


class Evidence(NamedTuple):
    box: Box
    edges: NDArray[np.float64]
    """Shape (n, 4): x and y in the image, then the unit gradient (gx, gy), which points from dark to light."""
    map: NDArray[np.float64]
    """The votes or scores, in equal cells that cover the box. All zero where the region has no edges."""
