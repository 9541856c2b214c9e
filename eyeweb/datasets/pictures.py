"""Images as browsers can show them. They pass through the one decoder, so a page shows the pixels that methods see."""

import cv2
import numpy as np
from numpy.typing import NDArray

from eyeweb.datasets.models import Image
from eyeweb.datasets.storage import read_file, read_original, write_file
from eyeweb.vision.geometry import Box
from eyeweb.vision.images import decode_colour

PREVIEW_SIZE = 1280


def picture(image: Image, box: Box | None, size: int | None) -> tuple[bytes, str]:
    """The encoded picture and its media type: true pixels as PNG, or a JPEG when it must shrink to fit `size`."""
    box = box or Box(0, 0, image.width, image.height)
    scale = min(1, size / max(box.x1 - box.x0, box.y1 - box.y0)) if size else 1
    if scale == 1:
        pixels = decode_colour(read_original(image))[box.y0 : box.y1, box.x0 : box.x1]
        return cv2.imencode(".png", pixels)[1].tobytes(), "image/png"
    preview_scale = PREVIEW_SIZE / max(image.width, image.height)
    pixels = _preview(image, preview_scale) if scale <= preview_scale < 0.5 else decode_colour(read_original(image))
    x0, y0, x1, y1 = (round(edge * pixels.shape[1] / image.width) for edge in box)
    return _jpeg(
        pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)], scale * image.width / pixels.shape[1]
    ), "image/jpeg"


def _preview(image: Image, scale: float) -> NDArray[np.uint8]:
    """A stored small copy, so that a large photo is decoded once and not for every thumbnail."""
    name = f"{image.dataset.folder}/previews/{image.sha256}.jpg"
    try:
        data = read_file(name)
    except FileNotFoundError:
        data = _jpeg(decode_colour(read_original(image)), scale)
        write_file(name, data)
    return decode_colour(data)


def _jpeg(pixels: NDArray[np.uint8], scale: float) -> bytes:
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 88))[1].tobytes()
