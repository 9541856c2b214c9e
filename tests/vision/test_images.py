import io
import random
from contextlib import suppress

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from eyeweb.vision import locate
from eyeweb.vision.images import BadImage, as_grey, checked_size, decode_colour, decode_grey
from tests.shared import shared
from tests.support import face

pillow_heif.register_heif_opener()

RAMP = np.add.outer(np.arange(48) * 1, np.arange(64) * 3).astype(np.uint8)
KINDS = ["JPEG", "PNG", "PPM", "BMP", "TIFF", "WEBP", "HEIF"]


def saved(kind, mode="L", **options):
    buffer = io.BytesIO()
    Image.fromarray(RAMP).convert(mode).save(buffer, kind, **options)
    return buffer.getvalue()


def looks_like(pixels, expected):
    return pixels.shape == expected.shape and np.abs(pixels.astype(int) - expected).mean() < 2


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, mode) for kind in KINDS for mode in ("L", "RGB")]
    + [
        ("JPEG", "CMYK"),
        ("TIFF", "CMYK"),
        ("PNG", "RGBA"),
        ("PNG", "LA"),
        ("PNG", "P"),
        ("BMP", "P"),
        ("WEBP", "RGBA"),
    ],
)
def test_every_kind_gives_the_same_pixels(kind, mode):
    data = saved(kind, mode)
    assert looks_like(decode_grey(data), RAMP)
    assert looks_like(as_grey(decode_colour(data)), RAMP)
    assert checked_size(data) == (64, 48)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_deep_images_are_scaled_to_be_visible(suffix, bits):
    assert looks_like(decode_grey(cv2.imencode(suffix, RAMP.astype(np.uint16) << bits - 8)[1].tobytes()), RAMP)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_once(kind, orientation):
    upright = Image.fromarray(RAMP)
    upright.getexif()[0x0112] = orientation
    data = saved(kind, "RGB", exif=upright.getexif().tobytes())
    expected = np.array(ImageOps.exif_transpose(upright))
    assert looks_like(decode_grey(data), expected)
    assert checked_size(data) == expected.shape[::-1]


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_image_is_refused(kind):
    data = saved(kind, "RGB")
    with pytest.raises(BadImage, match="damaged"):
        checked_size(data[: len(data) * 4 // 5])


def test_one_missing_byte_is_noticed():
    with pytest.raises(BadImage, match="truncated"):
        checked_size(shared("samples/broken/one-byte-short.pgm").read_bytes())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_image_that_passes_the_check_also_decodes(kind):
    chance, whole = random.Random(kind), saved(kind, "RGB")
    for _ in range(60):
        data = bytearray(whole)
        data[chance.randrange(min(len(data), 300))] = chance.randrange(256)
        size = None
        with suppress(BadImage):
            size = checked_size(bytes(data))
        assert size is None or decode_grey(bytes(data)).shape[::-1] == size


def test_a_png_chunk_that_claims_gigabytes_never_reaches_opencv(monkeypatch):
    data = bytearray(saved("PNG", "RGB"))
    data[data.index(b"IDAT") - 4] = 0x70
    monkeypatch.setattr(cv2, "imdecode", lambda *_: pytest.fail("it would allocate what the chunk claims"))
    assert checked_size(bytes(data)) == (64, 48)


def test_locate_takes_a_path_bytes_or_pixels(tmp_path):
    data, eyes, _ = face(0)
    (file := tmp_path / "face.png").write_bytes(data)
    for source in (file, str(file), data, decode_grey(data), cv2.imread(str(file))):
        assert np.abs(locate(source).eyes - eyes).max() < 8
    file.write_bytes(data[:100])
    with pytest.raises(BadImage, match=r"face\.png: "):
        locate(file)
