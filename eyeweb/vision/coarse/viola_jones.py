"""Viola and Jones (2001), "Rapid object detection using a boosted cascade of simple features"."""

import numpy as np
from pydantic import Field

from eyeweb.vision.coarse.cascades import detect, rescaled
from eyeweb.vision.geometry import Grey, no_eyes
from eyeweb.vision.stages import Coarse, Estimate

LONGEST_SIDE = 640
LARGE_FACE = 0.245
EYES_FROM_CENTRE = np.array([[0.2, -0.11], [-0.2, -0.11]])
"""In face widths: at 0.7 and 0.3 of the box's width, and 0.39 of its height."""


class ViolaJones(Coarse):
    """Finds the face with a Haar cascade, and places the eyes by its proportions."""

    scale_factor: float = Field(1.1, ge=1.02, le=2)
    """The ratio between one face size that is tried and the next. Nearer 1 is slower and misses less."""
    min_neighbours: int = Field(2, ge=1, le=50)
    """How many other detections must agree with a face."""
    min_face: float = Field(0.1, ge=0.04, le=1)
    """The width of the smallest face to look for, as a share of the image's shorter side."""

    def locate(self, image: Grey) -> Estimate:
        small, back = rescaled(image, min(LONGEST_SIDE / max(image.shape), 1))
        # Small sizes take nearly all of the time, and matter only where there is no large face.
        for share in sorted({max(LARGE_FACE, self.min_face), self.min_face}, reverse=True):
            smallest = round(share * min(small.shape))
            faces = detect("frontalface_alt", small, self.scale_factor, self.min_neighbours, smallest)
            # A face near the limit has lost its smaller detections, and so comes out too large.
            if faces[:, 2].max(initial=0) >= 1.3 * smallest:
                break
        if not len(faces):
            return Estimate(no_eyes())
        x, y, side = faces[faces[:, 2].argmax()]
        return Estimate((EYES_FROM_CENTRE * side + (x, y)) * back)
