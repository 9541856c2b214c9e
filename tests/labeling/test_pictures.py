import hashlib
import io

import numpy as np
import pytest
from PIL import Image as Pillow

from eyeweb.datasets.models import Image
from eyeweb.datasets.storage import write_file
from eyeweb.vision.images import decode_colour


def photo(dataset, orientation, kind="JPEG"):
    """A large image with one bright corner, and its upright pixels."""
    pixels, buffer, exif = np.zeros((701, 2803, 3), np.uint8), io.BytesIO(), Pillow.Exif()
    pixels[:200, :500] = 40, 160, 250
    exif[0x0112] = orientation
    Pillow.fromarray(pixels).save(buffer, kind, exif=exif)
    upright, sha256 = decode_colour(buffer.getvalue()), hashlib.sha256(buffer.getvalue()).hexdigest()
    write_file(dataset.original(sha256), buffer.getvalue())
    height, width, _ = upright.shape
    return Image.objects.create(dataset=dataset, position=9, width=width, height=height, sha256=sha256), upright


@pytest.mark.parametrize(("orientation", "kind"), [*((each, "JPEG") for each in range(1, 9)), (6, "PNG")])
def test_a_preview_is_turned_as_the_true_pixels_are(api, dataset, orientation, kind):
    image, upright = photo(dataset, orientation, kind)
    for size in (1280, 320):
        small = decode_colour(api.get(f"{image.picture_url}&size={size}").content)
        assert max(small.shape) == size
        for y, x in [(2, 2), (2, -3), (-3, 2), (-3, -3)]:
            assert small[y, x].tolist() == pytest.approx(upright[y, x].tolist(), abs=12)


def test_a_part_that_fits_is_the_true_pixels(api, dataset):
    image, upright = photo(dataset, 6)
    part = decode_colour(api.get(f"{image.picture_url}&box=400,450,600,550&size=2048").content)
    assert np.array_equal(part, upright[450:550, 400:600])


def test_a_sliver_at_the_far_edge_is_a_picture_too(api, dataset):
    image, _ = photo(dataset, 1)
    assert decode_colour(api.get(f"{image.picture_url}&box=2802,0,2803,701&size=100").content).shape[:2] == (100, 1)
