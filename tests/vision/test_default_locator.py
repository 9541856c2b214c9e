import subprocess
import sys
import zipfile

import cv2
import numpy as np
import pytest
import skimage.data

from eyeweb.vision.geometry import eye_distance, mirrored
from eyeweb.vision.images import as_grey, decode_grey
from eyeweb.vision.learned import SHIPPED
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.vision.synthetic import render_face, render_upper_face
from tests.shared import LONDON, shared

locate = parse_method(DEFAULT_METHOD)


@pytest.fixture(scope="module")
def faces():
    return [(as_grey(face.image), face.eyes) for face in map(render_face, range(12))]


def error(image, truth):
    return np.linalg.norm(locate(image).eyes - truth, axis=1).max() / eye_distance(truth)


def framed(image, eyes, size, share, roll=0):
    turn = cv2.getRotationMatrix2D((0, 0), roll, share * size[0] / eye_distance(eyes))[:, :2]
    shift = np.divide(size, 2) - turn @ eyes.mean(axis=0)
    matrix = np.column_stack([turn, shift + turn @ (0.5, 0.5) - 0.5])
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE), eyes @ turn.T + shift


def test_it_finds_rendered_pupils(faces):
    frames = [render_upper_face(seed, size=(984, 512))[:2] for seed in range(4)]
    errors = [error(*face) for face in faces + frames]
    assert np.max(errors) < 0.05
    assert np.median(errors) < 0.012


def test_it_finds_real_pupils():
    with zipfile.ZipFile(shared(LONDON)) as london:
        for name in sorted(name for name in london.namelist() if name.endswith(".jpg"))[::3]:
            truth = np.loadtxt(london.open(name.replace(".jpg", ".tem")), skiprows=1, max_rows=2)[::-1]
            assert error(decode_grey(london.read(name)), truth) < 0.03


@pytest.mark.parametrize(
    ("size", "share", "roll"),
    [
        ((1200, 900), 0.04, 0),
        ((720, 1280), 0.04, 0),
        ((640, 480), 0.6, 0),
        ((90, 90), 0.3, 0),
        ((4000, 3000), 0.1, 0),
        ((640, 480), 0.15, 45),
        ((640, 480), 0.15, -45),
    ],
)
def test_any_size_and_roll(faces, size, share, roll):
    assert all(error(*framed(*face, size, share, roll)) < 0.1 for face in faces[:4])


@pytest.mark.parametrize(("gain", "black"), [(0.15, 0), (0.25, 190)])
def test_dark_and_washed_out_images(faces, gain, black):
    assert all(error(cv2.convertScaleAbs(image, alpha=gain, beta=black), eyes) < 0.1 for image, eyes in faces)


@pytest.mark.parametrize("place", [0, 1])
def test_of_two_faces_it_answers_for_the_larger(faces, place):
    for first, second in zip(faces[:4], faces[4:], strict=False):
        (large, eyes), (small, _) = framed(*first, (240, 360), 0.3), framed(*second, (240, 360), 0.2)
        assert error(np.hstack([large, small][:: 1 - 2 * place]), eyes + np.array([240 * place, 0])) < 0.1


@pytest.mark.parametrize("name", ["brick", "coffee", "grass", "moon", "page", "rocket"])
def test_no_face_no_answer(name):
    answer = locate(as_grey(getattr(skimage.data, name)()))
    assert (answer.left, answer.right, answer.confidence) == (None, None, 0)


def test_mirroring_the_image_mirrors_the_answer(faces):
    moves = [error(cv2.flip(image, 1), mirrored(locate(image).eyes, image.shape[1])) for image, _ in faces]
    assert np.median(moves) < 0.01


def test_covering_an_eye_lowers_the_confidence(faces):
    for image, eyes in faces[:4]:
        covered = cv2.circle(image.copy(), eyes[0].astype(int).tolist(), round(0.3 * eye_distance(eyes)), 90, -1)
        assert locate(covered).confidence < locate(image).confidence - 0.05


def test_the_weights_are_small_and_run_without_the_heavy_libraries():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 2_000_000
    script = (
        f"import sys; from eyeweb.vision.pipeline import parse_method; parse_method('{DEFAULT_METHOD}').warm_up();"
        "print(*{'torch', 'numba', 'scipy', 'onnxruntime'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["onnxruntime"]
