import cv2
import numpy as np
import pytest

from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import mirrored
from eyeweb.vision.packing import stacked
from eyeweb.vision.training.outcome import DROPPED, TEST
from eyeweb.vision.training.settings import choose_settings
from eyeweb.vision.training.splits import assign_parts, describe, plan_fits

EYES = np.array([[60.0, 40], [36, 41]])


def pictures(count):
    return [cv2.resize(tiny, (96, 96)) for tiny in np.random.default_rng(0).integers(0, 256, (count, 6, 6), np.uint8)]


def split(examples, protocol, subjects=(), **chosen):
    settings = choose_settings("cnn", protocol, **chosen)
    parts = assign_parts(stacked([describe(*example) for example in examples]), subjects, settings)
    return parts, plan_fits(parts, settings)


def recompressed(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_GRAYSCALE)


@pytest.mark.parametrize("protocol", ["images", "subjects", "paper"])
@pytest.mark.parametrize(
    "copy",
    [
        lambda image: (image, EYES + 3),
        lambda image: (image[:, ::-1], EYES + 3),
        lambda image: (recompressed(image[:, ::-1]), mirrored(EYES, 96)),
        lambda image: (cv2.resize(image, (192, 192)), EYES * 2),
    ],
    ids=["relabelled", "mirrored", "mirrored JPEG", "enlarged"],
)
def test_copies_stay_on_one_side(protocol, copy):
    images = pictures(30)
    examples = [(image, EYES) for image in images] + [copy(image) for image in images]
    parts, _ = split(examples, protocol, [str(index) for index in range(60)])
    assert np.array_equal(parts[:30], parts[30:])
    assert len(set(parts)) >= 5


def test_a_subject_is_in_one_fold_and_the_folds_are_even():
    subjects = np.repeat(list("abcdefg"), [12, 8, 6, 4, 3, 2, 1])
    parts, fits = split([(image, EYES) for image in pictures(36)], "subjects", subjects, folds=3)
    assert np.bincount(parts).tolist() == [12, 12, 12]
    assert all(set(subjects[fit.train]).isdisjoint(subjects[fit.unseen]) for fit in fits)
    assert len(fits[-1].train) == 36


def test_the_papers_protocol_gives_the_papers_counts():
    examples = [(image, EYES - 30 * (index < 32)) for index, image in enumerate(pictures(1521))]
    parts, fits = split(examples, "paper")
    assert np.flatnonzero(parts == DROPPED).tolist() == list(range(32))
    assert (parts == TEST).sum() == 69
    assert [len(fit.train) for fit in fits] == [1278] * 10 + [1420]
    assert sorted(np.concatenate([fit.unseen for fit in fits])) == list(range(1521))
    assert all(set(fit.train).isdisjoint([*fit.unseen, *fit.validation]) for fit in fits)


def test_the_seed_decides_the_split():
    examples = [(image, EYES) for image in pictures(30)]
    first, again, other = (split(examples, "images", seed=seed)[0].tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_too_few_subjects_are_refused():
    with pytest.raises(BadInput, match="5 folds need as many subjects, and there are 2"):
        split([(image, EYES) for image in pictures(10)], "subjects", list("ab") * 5)
