"""The one decoder: every part of the product sees the same upright, 8-bit pixels.

Pillow reads the header, so a huge image is refused before any pixel is allocated. OpenCV, which is faster and copies
less, decodes plain and deep pixels; Pillow decodes palettes, alpha, CMYK and HEIC.
"""

import io
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Grey

Pixels = NDArray[np.uint8]
"""Shape (height, width) for grey, or (height, width, 3) in BGR order."""

Size = tuple[int, int]
"""Width, then height."""

SUFFIXES = frozenset("jpg jpeg jpe jfif png pgm ppm pnm pbm bmp tif tiff webp heic heif".split())  # noqa: SIM905

_FORMATS = {b"\xff\xd8": "JPEG", b"\x89P": "PNG", b"BM": "BMP", b"II": "TIFF", b"MM": "TIFF", b"RI": "WEBP"}
_ORIENTATION = 0x0112
_UPRIGHT: dict[int, Callable[[Any], Any]] = {
    2: lambda pixels: cv2.flip(pixels, 1),
    3: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_180),
    4: lambda pixels: cv2.flip(pixels, 0),
    5: cv2.transpose,
    6: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE),
    7: lambda pixels: cv2.flip(cv2.transpose(pixels), -1),
    8: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE),
}

Image.MAX_IMAGE_PIXELS = None  # limits.MAX_PIXELS takes its place
cv2.utils.logging.setLogLevel(0)  # failures are raised with their cause, and need no line on stderr


class BadImage(BadInput):
    """The message gives the cause; the caller knows the file's name."""


def is_image(name: str) -> bool:
    _, dot, suffix = name.rpartition(".")
    return bool(dot) and suffix.lower() in SUFFIXES


def decode_grey(data: bytes) -> Grey:
    return _decode(_open(data), data, grey=True)


def decode_colour(data: bytes) -> Pixels:
    """BGR, or grey when the file is."""
    image = _open(data)
    return _decode(image, data, grey=Image.getmodebase(image.mode) == "L" and image.mode != "P")


def checked_size(data: bytes) -> Size:
    """The upright size of an image that decodes to its end."""
    image = _open(data)
    # An eighth of the size still reads every byte of a JPEG.
    if image.format == "JPEG" and _with_opencv(data, cv2.IMREAD_REDUCED_GRAYSCALE_8) is not None:
        return image.size[::-1] if _orientation(image) in (5, 6, 7, 8) else image.size
    height, width = _decode(image, data, grey=True).shape
    return width, height


def as_grey(pixels: NDArray[Any]) -> Grey:
    """Grey pixels from an array of any depth: grey, BGR or BGRA."""
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if (
        pixels.ndim < 2
        or pixels.shape[2:] not in ((), (3,), (4,))
        or not pixels.size
        or pixels.dtype.kind not in "buif"
    ):
        raise BadImage(f"An image is numbers of shape (height, width) or (height, width, 3), not {pixels.shape}.")
    pixels = np.ascontiguousarray(_visible(pixels))
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))


def _open(data: bytes) -> Image.Image:
    if not data:
        raise BadImage("The file is empty.")
    try:
        image = Image.open(io.BytesIO(data), formats=[_format(data)])
    except UnidentifiedImageError:
        raise BadImage("Not a JPEG, PNG, PGM, PPM, BMP, TIFF, WebP or HEIC image, or its header is damaged.") from None
    except Exception as error:  # Pillow's plug-ins raise anything on a damaged header
        raise BadImage(f"The image's header is damaged ({error}).") from error
    if image.width * image.height > limits.MAX_PIXELS:
        size = f"{image.width} x {image.height}"
        raise BadImage(f"The image is {size} pixels, past the limit of {limits.MAX_PIXELS / 1e6:g} megapixels.")
    return image


def _format(data: bytes) -> str:
    """By content, as files are often misnamed. Naming one format keeps Pillow's other parsers away from uploads."""
    if data[4:8] == b"ftyp":
        from pillow_heif import register_heif_opener

        register_heif_opener()
        return "HEIF"
    return _FORMATS.get(data[:2], "PPM")


def _decode(image: Image.Image, data: bytes, grey: bool) -> Pixels:
    try:
        pixels = None
        if _suits_opencv(image) and (image.format != "PNG" or _chunks_fit(data)):
            depth = 0 if image.format == "JPEG" else cv2.IMREAD_ANYDEPTH
            pixels = _with_opencv(data, depth | (cv2.IMREAD_GRAYSCALE if grey else cv2.IMREAD_COLOR))
        if pixels is None:  # Pillow also has the words for what is wrong with a broken file
            pixels = _with_pillow(image, grey)
    except Exception as error:
        raise BadImage(f"The image is truncated or damaged ({error}).") from error
    turn = _UPRIGHT.get(_orientation(image))
    return turn(_visible(pixels)) if turn else _visible(pixels)


def _suits_opencv(image: Image.Image) -> bool:
    if image.format == "TIFF":  # Pillow reads more kinds, but cuts deep colour to its top 8 bits
        tags = image.getexif()
        return image.mode == "RGB" and 16 in np.atleast_1d(tags.get(0x0102, 8)) and tags.get(_ORIENTATION, 1) == 1
    return image.format != "HEIF" and image.mode in ("L", "RGB", "I", "I;16") and not image.has_transparency_data


def _chunks_fit(png: bytes) -> bool:
    """OpenCV allocates whatever length a chunk claims, so one damaged byte could cost gigabytes."""
    start = 8
    while start < len(png) and png[start + 4 : start + 8] != b"IEND":
        start += 12 + int.from_bytes(png[start : start + 4])
    return start < len(png) and not any(png[start : start + 4])


def _with_opencv(data: bytes, flags: int) -> NDArray[Any] | None:
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
    except cv2.error:
        return None


def _with_pillow(image: Image.Image, grey: bool) -> NDArray[Any]:
    image.load()
    if image.mode[0] in "IF":
        return np.array(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("L")) if grey else cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation that is still to be applied. The TIFF and HEIC decoders apply their own."""
    if "exif" not in image.info or image.format in ("TIFF", "HEIF"):
        return 1
    exif = Image.Exif()  # `getexif` would also obey XMP, which browsers ignore
    try:
        exif.load(image.info["exif"])
        return int(exif.get(_ORIENTATION, 1))
    except Exception:  # damaged metadata does not spoil the pixels
        return 1


def _visible(pixels: NDArray[Any]) -> Pixels:
    """8 bits from the bits in use, so that a 12-bit sensor in a 16-bit file is not nearly black."""
    if pixels.dtype == np.uint8:
        return pixels
    values = np.nan_to_num(pixels.astype(np.float32), copy=False, posinf=0, neginf=0)
    values -= min(float(values.min()), 0)
    top = float(values.max())
    white = 1 if top <= 1 and pixels.dtype.kind in "bf" else 2 ** max(int(top).bit_length(), 8) - 1
    values *= 255 / white
    return np.rint(values, out=values).clip(0, 255, out=values).astype(np.uint8)
