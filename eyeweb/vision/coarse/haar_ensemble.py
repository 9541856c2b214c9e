"""The ensemble of four eye cascades for upper-face frames. docs/papers.md says how the paper is read."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from eyeweb.vision.coarse.cascades import detect, rescaled
from eyeweb.vision.coarse.viola_jones import ViolaJones
from eyeweb.vision.geometry import LEFT, RIGHT, Eyes, Grey, box_around, eye_distance, no_eyes
from eyeweb.vision.stages import Coarse, Estimate

CASCADES = ("eye", "eye_tree_eyeglasses", "lefteye_2splits", "righteye_2splits")
SCALE_FACTORS = {"paper": 1.005, "fast": 1.05}
MAX_ASPECT = 2
"""A frame taller than this many widths is shrunk further, which bounds the time."""
BAND = (2.0, 1.04)
"""The width and height, in eye distances, that give a face's eye band the proportions of the paper's frames."""


class HaarEnsemble(Coarse):
    """Averages the boxes of four Haar eye cascades. Made for frames of the upper face."""

    trained_on: ClassVar[tuple[str, ...]] = ("BioID", "FERET", "VALID")  # the two 2splits cascades

    preset: Literal["paper", "fast"] = "paper"
    """The paper's scale factor of 1.005, or a coarser one that is over ten times as fast."""
    in_face: bool = False
    """Look in the eye band of a detected face. Whole scenes need this."""
    stop: Literal["clear", "found", "never"] = "clear"
    """When to skip the remaining cascades: once each side has exactly one box, once it has any, or never."""
    scale_factor: float | None = Field(None, ge=1.005, le=2)
    """The ratio between one eye size that is tried and the next, in place of the preset's."""
    min_neighbours: int = Field(3, ge=1, le=50)
    """How many other detections must agree with an eye."""
    width: int = Field(196, ge=100, le=1000)
    """The width in pixels to which the frame is resized."""
    p: float = Field(5.16, ge=2, le=8)
    """The smallest box is the frame's width over p."""
    q: float = Field(3.3, ge=2, le=8)
    """The largest box is the frame's width over q."""
    j: float = Field(5.0, ge=1, le=100)
    """The boxes of the two one-sided cascades move down by their width over j."""

    @model_validator(mode="after")
    def _sizes_in_order(self) -> Self:
        if self.q >= self.p:
            raise ValueError("q must be less than p")
        return self

    def locate(self, image: Grey) -> Estimate:
        return Estimate(self._in_face(image) if self.in_face else self._in_frame(image))

    def _in_face(self, image: Grey) -> Eyes:
        rough = ViolaJones().locate(image).eyes
        distance = eye_distance(rough)
        if not distance > 0:
            return no_eyes()
        x0, y0, x1, y1 = box_around(rough.mean(axis=0), BAND[0] * distance, BAND[1] * distance, image.shape)
        return self._in_frame(image[y0:y1, x0:x1]) + np.array([x0, y0])

    def _in_frame(self, frame: Grey) -> Eyes:
        small, back = rescaled(frame, self.width / max(frame.shape[1], frame.shape[0] / MAX_ASPECT))
        return np.array([side.mean(axis=0) if len(side) else (np.nan, np.nan) for side in self._centres(small)]) * back

    def _centres(self, small: Grey) -> list[Eyes]:
        """The centres of the boxes on each side of the midline, from as many cascades as it takes."""
        scale_factor = self.scale_factor or SCALE_FACTORS[self.preset]
        sizes = int(self.width / self.p), int(self.width / self.q)
        centres = np.empty((0, 2))
        for cascade in CASCADES:
            boxes = detect(cascade, small, scale_factor, self.min_neighbours, *sizes)
            if cascade.endswith("2splits"):
                boxes[:, 1] += boxes[:, 2] / self.j
            centres = np.vstack([centres, boxes[:, :2]])
            sides = np.where(centres[:, 0] < small.shape[1] / 2, RIGHT, LEFT)
            found = LEFT in sides and RIGHT in sides
            if found and (self.stop == "found" or (self.stop == "clear" and len(centres) == 2)):
                break
        return [centres[sides == side] for side in (LEFT, RIGHT)]
