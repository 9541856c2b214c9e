import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from eyeweb.vision.geometry import box_around, mirrored
from eyeweb.vision.scoring.errors import accuracy, area_under_curve, eye_errors
from eyeweb.vision.scoring.intervals import accuracy_interval, difference_interval
from eyeweb.vision.scoring.summary import score

seeded = settings(derandomize=True, max_examples=40, deadline=None)
seeds = st.integers(0, 2**32)
TRUTH = np.array([[[200.0, 100.0], [100.0, 100.0]]] * 4)


def random_case(seed, count=30):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(0, 500, (count, 2, 2))
    return truth + rng.normal(0, 15, truth.shape), truth, rng


def test_scores_match_a_case_worked_by_hand():
    offsets = [[[0, 0], [0, 0]], [[3, 4], [0, 2]], [[0, 12], [6, 0]], [[math.nan, math.nan], [1, 0]]]
    # Errors by eye: (0, 0), (0.05, 0.02), (0.12, 0.06), (inf, 0.01).
    scores = score("m", TRUTH + offsets, TRUTH, np.array([[1.0, 0.5], [2, 0.5], [3, 0.5], [9, 0]]))
    assert (scores["images"], scores["missed"]) == (4, 1)
    assert scores["accuracy"]["worst"] == {
        "0.025": 0.25,
        "0.05": 0.5,
        "0.1": 0.5,
        "0.15": 0.75,
        "0.2": 0.75,
        "0.25": 0.75,
    }
    assert scores["accuracy"]["average"]["0.1"] == 0.75
    assert scores["accuracy"]["best"]["0.025"] == 0.75
    assert scores["mean_error"]["worst"] == pytest.approx(0.17 / 3)
    assert scores["median_error"]["worst"] == pytest.approx(0.05)
    assert scores["auc"]["worst"] == pytest.approx((0.25 + 0.20 + 0.13 + 0) / 4 / 0.25)
    assert scores["time_ms"] == {"coarse": 2.5, "refine": 0.5, "total": 3.0}
    assert scores["crop_success"] == 0.75


def test_a_method_that_never_answers_has_no_mean_error():
    scores = score("m", TRUTH * math.nan, TRUTH)
    assert (scores["missed"], scores["mean_error"]["worst"], scores["auc"]["best"]) == (4, None, 0)
    assert scores["time_ms"]["total"] is None


@seeded
@given(seeds)
def test_errors_do_not_change_with_scale_rotation_shift_or_mirroring(seed):
    predicted, truth, rng = random_case(seed)
    angle = rng.uniform(0, 2 * math.pi)
    turn = rng.uniform(0.1, 10) * np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    errors = eye_errors(predicted, truth)
    assert eye_errors(predicted @ turn + 7, truth @ turn + 7) == pytest.approx(errors)
    assert eye_errors(mirrored(predicted, 640), mirrored(truth, 640)) == pytest.approx(errors[:, ::-1])


@seeded
@given(seeds)
def test_the_area_is_the_integral_of_the_curve(seed):
    errors = eye_errors(*random_case(seed)[:2]).max(axis=1)
    assert area_under_curve(errors) == pytest.approx(accuracy(errors, np.linspace(0, 0.25, 20001)).mean(), abs=1e-4)


@seeded
@given(*[st.floats(-500, 500)] * 2, *[st.floats(0, 500)] * 2)
def test_a_box_never_leaves_the_image(x, y, width, height):
    box = box_around(np.array([x, y]), width, height, (120, 160))
    assert 0 <= box.x0 <= box.x1 <= 160
    assert 0 <= box.y0 <= box.y1 <= 120


@pytest.mark.parametrize(("hits", "count"), [(63, 69), (0, 10), (10, 10), (1437, 1521)])
def test_independent_images_get_wilsons_interval(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert accuracy_interval(np.arange(count) < hits) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("subjects", [20, 3000])
def test_subjects_that_succeed_or_fail_whole_count_once_each(subjects):
    of_image = np.repeat(np.arange(subjects), 25)
    expected = stats.binom.ppf([0.025, 0.975], subjects, 0.7) / subjects
    assert accuracy_interval(of_image < 0.7 * subjects, of_image) == pytest.approx(expected, abs=1.01 / subjects)


def test_resampling_agrees_with_scipy_on_subjects_of_unequal_size():
    rng = np.random.default_rng(1)
    subjects = np.repeat(np.arange(23), rng.integers(5, 120, 23))
    hits = rng.random(len(subjects)) < rng.beta(3, 1, 23)[subjects]
    sums = (np.bincount(subjects, hits), np.bincount(subjects))
    expected = stats.bootstrap(sums, lambda a, b: a.sum() / b.sum(), paired=True, method="percentile", rng=0)
    assert accuracy_interval(hits, subjects) == pytest.approx(tuple(expected.confidence_interval), abs=0.012)


def test_a_perfect_score_still_has_an_interval():
    assert accuracy_interval(np.ones(40, bool), np.arange(40) // 4).low < 0.92


def test_the_paired_interval_matches_a_case_worked_by_hand():
    # 12 images only the first gets, 3 only the second, of 100. With half an image added to each cell:
    # 9 / 102 +- 1.96 * sqrt(16 - 81 / 102) / 102.
    images = np.arange(100)
    assert difference_interval(images < 62, (images >= 12) & (images < 65)) == pytest.approx(
        (0.01331, 0.16317), abs=1e-5
    )


def test_the_paired_test_separates_equal_methods_one_time_in_twenty():
    rng = np.random.default_rng(0)
    intervals = [difference_interval(*(rng.random((2, 300)) < 0.8)) for _ in range(2000)]
    assert np.mean([low > 0 or high < 0 for low, high in intervals]) == pytest.approx(0.05, abs=0.015)
