"""Small views of an image, for the networks. Points are complex numbers, x + iy, so one product turns and scales."""

from typing import NamedTuple, cast

import cv2
import numpy as np

from eyeweb.vision.geometry import Eyes, Grey

MOST_SAMPLES = 4
"""Along each side of a view's pixel. With this cap, a view costs about the same whatever the size of the image."""


class View(NamedTuple):
    """Where a view lies in the image: its centre, and the steps that its pixels take to the right and down."""

    centre: complex
    across: complex
    down: complex

    def to_image(self, offset: complex) -> complex:
        """The point that lies `offset` pixels of the view from its centre."""
        return self.centre + offset.real * self.across + offset.imag * self.down

    def from_image(self, point: complex) -> complex:
        away = (point - self.centre).conjugate()
        area = (self.across.conjugate() * self.down).imag
        return complex((away * self.down).imag, -(away * self.across).imag) / area

    def matrix(self, width: int, height: int) -> np.ndarray:
        """From the view's pixels to the image's, as OpenCV counts them: from the centre of the first."""
        centre, across, down = self
        first = centre - (across * (width - 1) + down * (height - 1) + 1 + 1j) / 2
        return np.array(((across.real, down.real, first.real), (across.imag, down.imag, first.imag)))

    def sample(self, image: Grey, width: int, height: int) -> Grey:
        """The view's pixels. Beyond the image, its border is repeated."""
        samples = min(max(round(abs(self.across)), 1), MOST_SAMPLES)
        size = width * samples, height * samples
        matrix = View(self.centre, self.across / samples, self.down / samples).matrix(*size)
        fine = cv2.warpAffine(image, matrix, size, None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)
        return cast(Grey, fine if samples == 1 else cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA))


def shrink(image: Grey, width: int, height: int) -> Grey:
    """The whole image at another size. It reads only a grid of the pixels, and averages those."""
    samples = MOST_SAMPLES if image.shape[1] > 2 * MOST_SAMPLES * width else 2
    fine = cv2.resize(image, (width * samples, height * samples))
    return cast(Grey, cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA))


def as_points(eyes: Eyes) -> tuple[complex, complex]:
    left, right = eyes.tolist()
    return complex(*left), complex(*right)


def as_eyes(left: complex, right: complex) -> Eyes:
    return np.array(((left.real, left.imag), (right.real, right.imag)))
