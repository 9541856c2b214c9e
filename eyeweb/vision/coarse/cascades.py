"""OpenCV's Haar cascades."""

import threading
from pathlib import Path

import cv2
import numpy as np
from cv2.data import haarcascades
from numpy.typing import NDArray

from eyeweb.vision.geometry import Grey

# Stages are timed on one thread, and workers and commands already use a core each.
cv2.setNumThreads(1)

# A classifier keeps the image that it is scanning, so threads cannot share one.
_loaded = threading.local()


def detect(
    cascade: str, image: Grey, scale_factor: float, neighbours: int, smallest: int, largest: int = 0
) -> NDArray[np.float64]:
    """Shape (n, 3): the centre (x, y) and the side of each square found. A `largest` of 0 sets no limit."""
    if not hasattr(_loaded, cascade):
        setattr(_loaded, cascade, cv2.CascadeClassifier(str(Path(haarcascades, f"haarcascade_{cascade}.xml"))))
    found = getattr(_loaded, cascade).detectMultiScale(
        image, scale_factor, neighbours, minSize=(smallest, smallest), maxSize=(largest, largest)
    )
    x, y, width, height = np.reshape(found, (-1, 4)).T
    return np.column_stack([x + width / 2, y + height / 2, width])


def rescaled(image: Grey, scale: float) -> tuple[Grey, NDArray[np.float64]]:
    """The image at about `scale`, and the true (x, y) factors that lead back, which rounding makes differ."""
    full = image.shape[::-1]
    size = [max(round(side * scale), 1) for side in full]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA)), np.divide(full, size)
