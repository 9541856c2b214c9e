from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from eyeweb.vision.coarse import haar_ensemble
from eyeweb.vision.coarse.haar_ensemble import CASCADES, HaarEnsemble
from eyeweb.vision.coarse.viola_jones import ViolaJones
from eyeweb.vision.errors import BadMethod
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.scoring.errors import eye_errors
from eyeweb.vision.scoring.summary import crop_success
from eyeweb.vision.synthetic import render_face, render_upper_face

FRAME = np.zeros((1024, 1968), np.uint8)
TRUE_SCALE = (1968 / 196, 1024 / 102)


@pytest.fixture(scope="module")
def face():
    rendered = render_face(0)
    return cv2.cvtColor(rendered.image, cv2.COLOR_BGR2GRAY), rendered.eyes


def error(stage, image, truth):
    return eye_errors(stage.locate(image).eyes[None], truth[None]).max()


@pytest.mark.parametrize("scale", [1, 8])
def test_viola_jones_places_the_eyes_at_any_size(face, scale):
    assert error(ViolaJones(), cv2.resize(face[0], None, fx=scale, fy=scale), face[1] * scale) < 0.2


def test_viola_jones_takes_the_largest_face_and_finds_a_small_one_alone(face):
    small = cv2.resize(face[0], None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    scene = np.full((360, 680), 128, np.uint8)
    scene[:144, :192] = small
    assert error(ViolaJones(), scene, face[1] * 0.4) < 0.25
    scene[:, 200:] = face[0]
    assert error(ViolaJones(), scene, face[1] + (200, 0)) < 0.2


def test_threads_may_share_a_stage(face):
    images = [face[0], face[0][40:, 60:], face[0][:, ::-1]] * 4
    with ThreadPoolExecutor(3) as pool:
        together = [estimate.eyes for estimate in pool.map(ViolaJones().locate, images)]
    np.testing.assert_array_equal(together, [ViolaJones().locate(image).eyes for image in images[:3]] * 4)


@pytest.mark.parametrize("stage", [ViolaJones(), HaarEnsemble(preset="fast"), HaarEnsemble(in_face=True)])
@pytest.mark.parametrize("shape", [(1, 1), (3, 9000), (9000, 3), (200, 300)])
def test_a_blank_image_of_any_shape_gets_no_answer(stage, shape):
    assert np.isnan(stage.locate(np.full(shape, 128, np.uint8)).eyes).all()


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_the_ensemble_crops_an_upper_face(preset):
    frame = render_upper_face(0)
    assert crop_success(HaarEnsemble(preset=preset).locate(frame.image).eyes[None], frame.eyes[None]) == 1


def test_the_ensemble_works_on_a_whole_scene_inside_the_face(face):
    assert error(HaarEnsemble(preset="fast", in_face=True), *face) < 0.2


@pytest.fixture
def cascades(monkeypatch):
    """Boxes to answer with, as (centre x, centre y, side), by cascade. `asked` lists the calls."""

    def detect(cascade, image, *parameters):
        boxes["asked"].append((cascade, image.shape, *parameters))
        return np.array(boxes.get(cascade, []), float).reshape(-1, 3)

    boxes = {"asked": []}
    monkeypatch.setattr(haar_ensemble, "detect", detect)
    return boxes


def test_the_ensemble_averages_each_side_and_stops_once_both_are_found(cascades):
    cascades.update(eye=[(40, 50, 40), (50, 54, 50)], eye_tree_eyeglasses=[(150, 48, 44)], lefteye_2splits=[(1, 1, 40)])
    np.testing.assert_allclose(HaarEnsemble(stop="found").locate(FRAME).eyes / TRUE_SCALE, [[150, 48], [45, 52]])
    assert cascades["asked"] == [(name, (102, 196), 1.005, 3, 37, 59) for name in CASCADES[:2]]


def test_never_stopping_adds_the_one_sided_cascades_moved_down(cascades):
    cascades.update(eye=[(40, 50, 40), (150, 50, 40)], lefteye_2splits=[(152, 44, 50)])
    np.testing.assert_allclose(HaarEnsemble(stop="never").locate(FRAME).eyes / TRUE_SCALE, [[151, 52], [40, 50]])


def test_by_default_a_second_box_on_one_side_calls_in_the_other_cascades(cascades):
    cascades.update(eye=[(40, 50, 40), (150, 50, 40)], eye_tree_eyeglasses=[(40, 53, 40)])
    np.testing.assert_allclose(HaarEnsemble().locate(FRAME).eyes / TRUE_SCALE, [[150, 50], [40, 50]])
    cascades["eye"].append((40, 20, 40))
    np.testing.assert_allclose(HaarEnsemble().locate(FRAME).eyes / TRUE_SCALE, [[150, 50], [40, 41]])


def test_one_eye_found_is_kept_and_passed_on_unrefined(cascades):
    cascades.update(eye=[(40, 50, 40)])
    answer = parse_method("haar-ensemble+timm-barth")(FRAME)
    assert answer.left is None
    assert answer.right == pytest.approx(np.multiply((40, 50), TRUE_SCALE))


@pytest.mark.parametrize(
    "method",
    [
        "haar-ensemble(scale_factor=1.0001)",
        "haar-ensemble(p=3)",
        "viola-jones(min_face=0)",
    ],
)
def test_parameters_that_could_hang_or_find_nothing_are_refused(method):
    with pytest.raises(BadMethod):
        parse_method(method)
