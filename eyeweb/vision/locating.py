"""The eyes in one image."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.images import BadImage, as_grey, decode_grey
from eyeweb.vision.pipeline import Prediction, parse_method
from eyeweb.vision.registry import DEFAULT_METHOD


def locate(image: str | os.PathLike[str] | bytes | NDArray[Any], method: str = DEFAULT_METHOD) -> Prediction:
    """`image` is a path, a file's bytes, or pixels: grey, or colour in OpenCV's order, BGR."""
    if isinstance(image, bytes):
        return parse_method(method)(decode_grey(image))
    if not isinstance(image, str | os.PathLike):
        return parse_method(method)(as_grey(np.asarray(image)))
    try:
        return locate(Path(image).read_bytes(), method)
    except BadImage as error:
        raise BadImage(f"{image}: {error}") from error
