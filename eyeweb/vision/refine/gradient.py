"""What the gradient methods share: a region about each rough eye, searched on its own."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from eyeweb.vision.geometry import Box, Grey, box_around, eye_distance
from eyeweb.vision.refine.edges import Edges, normalised
from eyeweb.vision.refine.evidence import Evidence
from eyeweb.vision.stages import Estimate, Refiner


class Region(NamedTuple):
    pixels: Grey
    start: tuple[float, float]
    """The rough centre, in the region's coordinates."""
    eye_distance: float


class Finding(NamedTuple):
    """In the region's coordinates."""

    centre: tuple[float, float]
    edges: Edges
    map: NDArray[np.floating] | NDArray[np.integer]


class GradientRefiner(Refiner):
    region_width: float = Field(0.9, ge=0.1, le=2)
    """The width of the region searched about each eye, in eye distances."""
    region_height: float = Field(0.7, ge=0.1, le=2)
    """Its height, in eye distances."""

    def search(self, region: Region) -> Finding | None:
        """The eye's centre in a region of at least 2x2 pixels, or None where there is nothing to go by."""
        raise NotImplementedError

    def refine(self, image: Grey, start: Estimate) -> Estimate:
        eyes = start.eyes.astype(np.float64)
        for side, (box, finding) in enumerate(self._findings(image, start)):
            if finding:
                eyes[side] = box.x0 + finding.centre[0], box.y0 + finding.centre[1]
        return Estimate(eyes, start.confidence)

    def explain(self, image: Grey, start: Estimate) -> list[Evidence]:
        """What `refine` goes by, for the left eye and then the right."""
        return [
            Evidence(box, normalised(finding.edges).T + np.array([box.x0, box.y0, 0.0, 0.0]), finding.map.astype(float))
            if finding
            else Evidence(box, np.empty((0, 4)), np.zeros((1, 1)))
            for box, finding in self._findings(image, start)
        ]

    def _findings(self, image: Grey, start: Estimate) -> Iterator[tuple[Box, Finding | None]]:
        distance = eye_distance(start.eyes)
        for eye in start.eyes:
            box = box_around(eye, self.region_width * distance, self.region_height * distance, image.shape)
            pixels = image[box.y0 : box.y1, box.x0 : box.x1].copy()
            region = Region(pixels, (eye[0] - box.x0, eye[1] - box.y0), distance)
            yield box, self.search(region) if min(pixels.shape) >= 2 else None
