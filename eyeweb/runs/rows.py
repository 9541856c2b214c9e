"""How predictions are laid out: one row of little-endian doubles for each image. This is a stored format."""

import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.geometry import Eyes
from eyeweb.vision.scoring.errors import Floats

DOUBLE = np.dtype("<f8")
COLUMNS = 12  # eyes (4), coarse eyes (4), confidence, coarse ms, refine ms, and 1 if the method was trained on it


class Predictions:
    """Views of those rows, indexed by image position. NaN is no answer, or not known."""

    def __init__(self, count: int) -> None:
        self.rows = np.full((count, COLUMNS), np.nan, DOUBLE)
        self.eyes: Eyes = self.rows[:, 0:4].reshape(count, 2, 2)
        self.coarse: Eyes = self.rows[:, 4:8].reshape(count, 2, 2)
        self.confidence: Floats = self.rows[:, 8]
        self.times: Floats = self.rows[:, 9:11]

    @property
    def trained_on(self) -> NDArray[np.bool_]:
        return self.rows[:, 11] == 1
