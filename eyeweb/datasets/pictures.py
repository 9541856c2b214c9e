"""Images as browsers can show them. True pixels pass through the one decoder, so a page shows what methods see."""

import threading
import time
from contextlib import suppress
from weakref import WeakValueDictionary

import cv2
import numpy as np

from eyeweb.datasets.models import Image
from eyeweb.datasets.storage import read_file, read_original, write_file
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Box
from eyeweb.vision.images import Pixels, decode_colour

PREVIEW_SIZE = 1280
REDUCTIONS = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}

_decoders = threading.Semaphore(2)  # a large photo takes 70 MB, and a gallery asks for many at once
_in_use: WeakValueDictionary[str, "_Original"] = WeakValueDictionary()
_in_use_lock = threading.Lock()


class _Original:
    """Requests for parts of one image that overlap in time share one decoding, which is freed with the last of them."""

    def __init__(self, image: Image) -> None:
        self._image, self._lock = image, threading.Lock()
        self._pixels: Pixels | None = None

    def pixels(self) -> Pixels:
        with self._lock:
            if self._pixels is None:
                with _decoders:
                    self._pixels = decode_colour(read_original(self._image))
            return self._pixels


def _shared(image: Image) -> _Original:
    with _in_use_lock:
        return _in_use.setdefault(image.dataset.original(image.sha256), _Original(image))


def true_pixels(image: Image) -> Pixels:
    """Shared with other requests: read them, never write to them."""
    return _shared(image).pixels()


def expect_requests(image: Image) -> None:
    """Start to decode a large image now, while the browser loads the page that will ask for it."""

    def hold(original: _Original) -> None:
        with suppress(OSError, BadInput):  # the request itself will say what is wrong
            original.pixels()
            time.sleep(1)

    if max(image.width, image.height) > 2 * PREVIEW_SIZE:
        threading.Thread(target=hold, args=[_shared(image)], daemon=True).start()


def picture(image: Image, box: Box | None, size: int | None) -> tuple[bytes, str]:
    """The encoded picture and its media type: true pixels as PNG, or a JPEG when it must shrink to fit `size`."""
    whole = Box(0, 0, image.width, image.height)
    box = box or whole
    scale = min(1, size / max(box.x1 - box.x0, box.y1 - box.y0)) if size else 1
    original = _shared(image)
    if scale == 1:
        return cv2.imencode(".png", original.pixels()[box.y0 : box.y1, box.x0 : box.x1])[1].tobytes(), "image/png"
    preview_scale = PREVIEW_SIZE / max(image.width, image.height)
    if not scale <= preview_scale < 0.5:
        pixels = original.pixels()
    elif box == whole and size == PREVIEW_SIZE:
        return _preview(image, original), "image/jpeg"
    else:
        pixels = decode_colour(_preview(image, original))
    x0, y0, x1, y1 = (round(edge * pixels.shape[1] / image.width) for edge in box)
    x0, y0 = min(x0, pixels.shape[1] - 1), min(y0, pixels.shape[0] - 1)
    part = pixels[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]
    return _jpeg(part, scale * image.width / pixels.shape[1]), "image/jpeg"


def _preview(image: Image, original: _Original) -> bytes:
    """A stored small copy, so that a large photo is decoded once and not for every thumbnail."""
    name = f"{image.dataset.folder}/previews/{image.sha256}.jpg"
    try:
        return read_file(name)
    except FileNotFoundError:
        pixels = _reduced(image)
        pixels = original.pixels() if pixels is None else pixels
        data = _jpeg(pixels, PREVIEW_SIZE / max(pixels.shape))
        write_file(name, data)
        return data


def _reduced(image: Image) -> Pixels | None:
    """A JPEG can be decoded straight to a fraction of its size, in a fraction of the time and memory."""
    data = read_original(image)
    if not data.startswith(b"\xff\xd8"):
        return None
    factor = next(each for each in REDUCTIONS if max(image.width, image.height) >= each * PREVIEW_SIZE)
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), REDUCTIONS[factor])
    upright = pixels is not None and pixels.shape[:2] == (-(-image.height // factor), -(-image.width // factor))
    return np.asarray(pixels) if upright else None


def _jpeg(pixels: Pixels, scale: float) -> bytes:
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    # Averaging is slow at ratios that are not whole, and a slight shrink needs none.
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
    return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 88))[1].tobytes()
