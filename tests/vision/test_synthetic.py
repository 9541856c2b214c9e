import cv2
import numpy as np
import pytest

from eyeweb.vision.geometry import LEFT, RIGHT, eye_distance
from eyeweb.vision.synthetic import render_face, render_upper_face


def test_a_seed_gives_the_same_face_again_and_another_seed_does_not():
    face = render_face(1)
    assert face.image.shape == (360, 480, 3)
    assert np.array_equal(face.image, render_face(1).image)
    assert not np.array_equal(face.image, render_face(2).image)
    assert face.eyes[LEFT, 0] > face.eyes[RIGHT, 0]


def test_a_subject_keeps_their_glasses_under_every_seed():
    wears = [{"glasses" in render_face(seed, subject).tags for seed in (0, 1)} for subject in range(6)]
    assert {frozenset(seen) for seen in wears} == {frozenset([True]), frozenset([False])}


@pytest.mark.parametrize("seed", range(4))
def test_upper_face_labels_are_the_centres_of_the_pupils(seed):
    frame = render_upper_face(seed, size=(984, 512))
    assert frame.image.shape == (512, 984)
    distance = eye_distance(frame.eyes)
    assert 0.42 <= distance / 984 <= 0.58
    for x, y in frame.eyes:
        # A row below the glint crosses the dark pupil symmetrically.
        row = cv2.getRectSubPix(frame.image, (int(0.12 * distance), 1), (x - 0.5, y + 0.018 * distance))[0]
        dark = np.flatnonzero(row < row.min() + 12)
        assert abs((dark[0] + dark[-1] + 1 - len(row)) / 2) < 0.005 * distance
