"""The compiled gradient methods against slow transcriptions of the paper's Algorithms 1 and 2."""

import math
from fractions import Fraction

import cv2
import numpy as np
import pytest

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.geometry import box_around, eye_distance
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.refine import kothari_mitchell
from eyeweb.vision.refine.gradient import Region
from eyeweb.vision.refine.kothari_mitchell import KothariMitchell
from eyeweb.vision.refine.merged import Merged
from eyeweb.vision.refine.timm_barth import MAX_PAIRS, TimmBarth
from eyeweb.vision.scoring.errors import eye_errors
from eyeweb.vision.stages import Estimate
from eyeweb.vision.synthetic import render_face, render_upper_face

REFINERS = [KothariMitchell(), TimmBarth(), TimmBarth(darkness=True, clear_border=True), Merged()]


def strong_gradients(region, threshold_of):
    gy, gx = np.gradient(region.astype(float))
    magnitude = np.hypot(gx, gy)
    strong = (magnitude >= threshold_of(magnitude)) & (magnitude > 0)
    return [(int(x), int(y), gx[y, x], gy[y, x]) for y, x in np.argwhere(strong)]


def algorithm_1(region, size):
    """Cuts each ray at every wall between bins, in exact arithmetic, and votes once for each piece."""
    votes = np.zeros([math.ceil(side / size) for side in region.shape], int)
    for column, row, gx, gy in strong_gradients(region, lambda magnitude: np.sqrt(np.mean(magnitude**2))):
        x, y, dx, dy = Fraction(column + 0.5), Fraction(row + 0.5), Fraction(-gx), Fraction(-gy)
        walls = range(0, (max(votes.shape) + 1) * size, size)
        cuts = {(wall - start) / step for start, step in ((x, dx), (y, dy)) if step for wall in walls}
        cuts = sorted({Fraction(0)} | {cut for cut in cuts if cut > 0})
        for near, far in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
            i, j = (y + dy * (near + far) / 2) // size, (x + dx * (near + far) / 2) // size
            if 0 <= i < votes.shape[0] and 0 <= j < votes.shape[1]:
                votes[i, j] += 1
    return votes


def algorithm_2(region):
    sums = np.zeros(region.shape)
    rows, columns = np.indices(region.shape)
    for x, y, gx, gy in strong_gradients(region, lambda magnitude: magnitude.mean() + 0.3 * magnitude.std()):
        length = np.hypot(x - columns, y - rows)
        length[y, x] = 1
        product = ((x - columns) * gx + (y - rows) * gy) / length / math.hypot(gx, gy)
        sums += np.where(product > 0, product**2, 0)
    return sums


def grey_face(seed):
    face = render_face(seed)
    return cv2.cvtColor(face.image, cv2.COLOR_BGR2GRAY), face.eyes


def eye_region(image, eyes, scale=1.0):
    distance = eye_distance(eyes) * scale
    x0, y0, x1, y1 = box_around(eyes[0] + 3, 0.9 * distance, 0.7 * distance, image.shape)
    return image[y0:y1, x0:x1].copy()


def search(refiner, pixels):
    return refiner.search(Region(pixels, (0, 0), 50))


@pytest.mark.parametrize(("seed", "bin_size"), [(0, 5), (1, 3), (2, 1), (3, 8)])
def test_kothari_mitchell_casts_the_votes_of_algorithm_1(seed, bin_size):
    region = eye_region(*grey_face(seed), scale=0.5)
    votes = algorithm_1(region, bin_size)
    found = search(KothariMitchell(bin_size=bin_size), region)
    assert np.array_equal(found.map, votes)
    assert votes[int(found.centre[1] // bin_size), int(found.centre[0] // bin_size)] == votes.max()


@pytest.mark.parametrize("seed", range(3))
def test_timm_barth_scores_a_small_region_as_algorithm_2_does(seed):
    region = eye_region(*grey_face(seed), scale=0.8)
    np.testing.assert_allclose(search(TimmBarth(), region).map, algorithm_2(region), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_timm_barth_finds_the_maximum_of_algorithm_2_in_a_large_region(seed):
    frame = render_upper_face(seed, size=(290, 200))
    region = eye_region(frame.image, frame.eyes)
    found = search(TimmBarth(), region)
    assert region.size * found.edges.shape[1] > MAX_PAIRS
    row, column = np.unravel_index(algorithm_2(region).argmax(), region.shape)
    assert found.centre == (column + 0.5, row + 0.5)


def discs(eyes, radius, shape):
    rows, columns = np.indices(shape) + 0.5
    distance = np.min([np.hypot(columns - x, rows - y) for x, y in eyes], axis=0)
    return (40 + 160 * np.clip((distance - radius) / 2 + 0.5, 0, 1)).astype(np.uint8)


@pytest.mark.parametrize("scale", [1, 5])
@pytest.mark.parametrize(("refiner", "tolerance"), list(zip(REFINERS, [3.5, 0.75, 0.75, 0.3], strict=True)))
def test_planted_discs_are_found_in_image_coordinates(refiner, tolerance, scale):
    eyes = np.array([[101.3, 42.8], [48.6, 40.2]]) * scale
    image = discs(eyes, 5 * scale, (90 * scale, 150 * scale))
    refined = refiner.refine(image, Estimate(eyes + np.array([2, -1.5]) * scale, 0.5))
    assert np.abs(refined.eyes - eyes).max() < tolerance * scale
    assert refined.confidence == 0.5


def test_darkness_prefers_the_darker_of_two_discs():
    faint, dark = (discs([centre], radius, (40, 60)) for centre, radius in (((20.5, 20.5), 9), ((47.5, 20.5), 5)))
    region = np.minimum(np.interp(faint, (40, 200), (150, 250)), np.interp(dark, (40, 200), (0, 250))).astype(np.uint8)
    assert search(TimmBarth(), region).centre[0] < 30 < search(TimmBarth(darkness=True), region).centre[0]


def test_clear_border_passes_over_a_maximum_on_the_border():
    region = np.minimum(discs([(0.5, 20.5)], 16, (40, 60)), discs([(45.5, 20.5)], 2, (40, 60)))
    assert search(TimmBarth(), region).centre[0] < 10
    assert search(TimmBarth(clear_border=True), region).centre[0] > 30


def test_merged_is_more_accurate_than_either_parent_on_rendered_faces():
    images, truth = zip(*(grey_face(seed) for seed in range(40)), strict=True)
    starts = np.array(truth) + np.random.default_rng(0).normal(0, 2.5, (40, 2, 2))

    def mean_error(refiner):
        refined = [refiner.refine(image, Estimate(start)).eyes for image, start in zip(images, starts, strict=True)]
        return eye_errors(np.array(refined), np.array(truth)).max(axis=1).mean()

    assert mean_error(Merged()) < min(0.04, mean_error(TimmBarth()), mean_error(KothariMitchell()))


@pytest.mark.parametrize("refiner", REFINERS)
def test_a_start_with_nothing_to_go_by_is_kept(refiner):
    flat = np.full((100, 100), 90, np.uint8)
    noise = np.random.default_rng(0).integers(0, 256, (100, 100), np.uint8)
    for image, eyes in ((flat, [[70, 40], [30, 40]]), (noise, [[900, 40], [800, 40]]), (noise, [[5, 5], [5.1, 5]])):
        start = Estimate(np.array(eyes, float))
        assert np.array_equal(refiner.refine(image, start).eyes, start.eyes)
        assert not any(evidence.map.any() for evidence in refiner.explain(image, start))


@pytest.mark.parametrize("refiner", REFINERS)
def test_any_start_in_any_image_gives_finite_eyes(refiner):
    rng = np.random.default_rng(0)
    for _ in range(200):
        image = rng.integers(0, 256, np.exp(rng.uniform(0, 6, 2)).astype(int), np.uint8)
        start = rng.uniform(-0.5, 1.5, (2, 2)) * image.shape[::-1] * rng.choice([0.05, 1, 1, 1e6])
        assert np.isfinite(refiner.refine(image, Estimate(start)).eyes).all()


@pytest.mark.parametrize("refiner", [KothariMitchell(), TimmBarth(), Merged()])
def test_the_evidence_peaks_at_the_answer_and_its_edges_ring_the_disc(refiner):
    eyes = np.array([[202.5, 87.5], [97.5, 82.5]])
    image, start = discs(eyes, 10, (180, 300)), Estimate(eyes + 4)
    for eye, (box, edges, scores) in zip(eyes, refiner.explain(image, start), strict=True):
        cell = np.subtract(box[2:], box[:2]) / scores.shape[::-1]
        peak = box[:2] + (np.array(np.unravel_index(scores.argmax(), scores.shape)[::-1]) + 0.5) * cell
        assert np.abs(peak - eye).max() <= 5
        assert np.abs(edges[:, :2] - 10 * edges[:, 2:] - eye).mean() < 2


def test_only_a_sample_of_the_edges_votes_in_a_huge_region(monkeypatch):
    monkeypatch.setattr(kothari_mitchell, "MAX_VOTES", 10_000)
    found = search(KothariMitchell(), discs([(122.5, 92.5)], 60, (200, 300)))
    assert found.edges.shape[1] <= 100
    assert found.centre == (122.5, 92.5)


@pytest.mark.parametrize("stage", ["kothari-mitchell(bin_size=0)", "timm-barth(region_width=50)", "merged(reach=9)"])
def test_parameters_out_of_range_are_refused(stage):
    with pytest.raises(BadMethod):
        parse_method(f"viola-jones+{stage}")
