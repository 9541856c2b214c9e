"""Magnified eyes for pages that only show them. One picture holds both, so a face costs one request."""

import math
from typing import NamedTuple

import numpy as np

from eyeweb.datasets.models import Image
from eyeweb.vision.geometry import LEFT, RIGHT, SIDES, Box, Eyes, box_around, eye_distance

SPAN = (0.48, 0.36)
"""What a close-up shows, in eye distances."""
PICTURE_SIZE = 400
UNITS = 96
"""The width of the drawing, as templates/labeling/closeup.html has it."""


class Closeup(NamedTuple):
    """In the drawing's units, with the eye at (0, 0)."""

    side: str
    url: str
    frame: tuple[float, ...]
    """Where the picture lies: x, y, width and height."""
    other: tuple[float, ...] | None


def closeups(image: Image, eyes: Eyes, other: Eyes | None = None) -> list[Closeup]:
    """Both eyes as they appear in an upright face, perhaps with a second opinion. None for an unlabelled image."""
    distance = eye_distance(eyes)
    if math.isnan(distance):
        return []
    span = np.multiply(SPAN, max(distance, 8))
    width, height = np.abs(eyes[LEFT] - eyes[RIGHT]) + span + 2
    box = box_around(eyes.mean(axis=0), width, height, (image.height, image.width))
    if box.x0 == box.x1 or box.y0 == box.y1:
        box = Box(0, 0, image.width, image.height)
    url = f"{image.picture_url}&box={','.join(map(str, box))}&size={PICTURE_SIZE}"
    scale, size = UNITS / span[0], (box.x1 - box.x0, box.y1 - box.y0)

    def drawn(*lengths: float) -> tuple[float, ...]:
        return tuple(round(float(length * scale), 2) for length in lengths)

    return [
        Closeup(
            SIDES[side],
            url,
            drawn(*(box[:2] - eyes[side]), *size),
            drawn(*(other[side] - eyes[side])) if other is not None and np.isfinite(other[side]).all() else None,
        )
        for side in (RIGHT, LEFT)
    ]
