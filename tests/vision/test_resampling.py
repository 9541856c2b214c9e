import cmath

import numpy as np
import pytest

from eyeweb.vision.resampling import View, shrink


def spot(point, shape, width):
    y, x = np.indices(shape) + 0.5
    return np.round(255 * np.exp(-(np.abs(x + 1j * y - point) ** 2) / width**2)).astype(np.uint8)


def centroid(image):
    y, x = np.indices(image.shape) + 0.5
    return np.average(x + 1j * y, weights=image)


@pytest.mark.parametrize("seed", range(12))
def test_a_view_shows_a_point_where_its_geometry_says(seed):
    rng = np.random.default_rng(seed)
    step = cmath.rect(rng.uniform(0.5, 6), rng.uniform(-3, 3))
    view = View(complex(*rng.uniform(190, 210, 2)), step * rng.choice((1, -1)), step * 1j)
    offset = complex(*rng.uniform(-5, 5, 2))
    point = view.to_image(offset)
    assert view.from_image(point) == pytest.approx(offset)
    patch = view.sample(spot(point, (400, 400), 3 * abs(step)), 40, 32)
    assert abs(centroid(patch) - (20 + 16j) - offset) < 0.03


@pytest.mark.parametrize("scale", [1.5, 3.3, 12])
def test_shrinking_keeps_a_point_in_place(scale):
    small = shrink(spot((21.3 + 17.8j) * scale, (round(40 * scale), round(60 * scale)), 4 * scale), 60, 40)
    assert abs(centroid(small) - (21.3 + 17.8j)) < 0.03
