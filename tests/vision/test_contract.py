"""What every stage promises, whether built in, installed, or the example in docs/plug-ins.md."""

import itertools
import math
import re
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from eyeweb.vision import registry
from eyeweb.vision.geometry import LEFT, RIGHT, eye_distance
from eyeweb.vision.images import as_grey
from eyeweb.vision.learned import Learned
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import KINDS, stage_class, stage_names
from eyeweb.vision.stages import Coarse, Estimate, Refiner
from eyeweb.vision.synthetic import render_face, render_upper_face

GUIDE = Path(__file__).parents[2] / "docs" / "plug-ins.md"
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE.read_text(), re.DOTALL))
ENTRY_POINTS = tomllib.loads(BLOCKS["toml"])["project"]["entry-points"]


def runnable(kind):
    stages = {name: stage_class(kind, name) for name in stage_names(kind)}
    ready = [name for name, stage in stages.items() if not issubclass(stage, Learned) or stage.shipped]
    return ready + list(ENTRY_POINTS[f"eyeweb.{kind}"])


COARSE, REFINERS = map(runnable, KINDS)
ODD_IMAGES = [
    np.zeros((1, 1), np.uint8),
    np.full((60, 80), 255, np.uint8),
    *(np.random.default_rng(0).integers(0, 256, shape, np.uint8) for shape in [(3, 900), (300, 2), (61, 83)]),
]


@pytest.fixture(scope="module", autouse=True)
def documented_plug_in(tmp_path_factory):
    """Laid out as pip would install it."""
    site = tmp_path_factory.mktemp("site")
    (site / "dark_eyes.py").write_text(BLOCKS["python"])
    (info := site / "dark_eyes-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: dark-eyes\nVersion: 1.0\n")
    lines = [f"[{group}]\n{name} = {target}" for group in ENTRY_POINTS for name, target in ENTRY_POINTS[group].items()]
    (info / "entry_points.txt").write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        registry._plug_ins.cache_clear()
        yield
    registry._plug_ins.cache_clear()
    parse_method.cache_clear()
    sys.modules.pop("dark_eyes", None)


@pytest.fixture(scope="module")
def faces():
    rendered = render_face(3), render_upper_face(3, size=(492, 256))
    return [face._replace(image=as_grey(face.image)) for face in rendered]


def check(answer):
    assert (answer.eyes.shape, answer.eyes.dtype) == ((2, 2), np.float64)
    assert not np.isinf(answer.eyes).any()
    assert math.isnan(answer.confidence) or 0 <= answer.confidence <= 1


def refiner(name):
    return stage_class("refine", name)()


@pytest.mark.parametrize(("kind", "base"), list(zip(KINDS, (Coarse, Refiner), strict=True)))
def test_every_stage_describes_itself_and_has_defaults(kind, base):
    assert set(ENTRY_POINTS[f"eyeweb.{kind}"]) <= set(stage_names(kind))
    for name in stage_names(kind):
        stage = stage_class(kind, name)
        assert isinstance(stage(), base)
        assert stage.__doc__
        assert all(field.description for field in stage.model_fields.values()), name


@pytest.mark.parametrize("name", COARSE + ["+".join(pair) for pair in itertools.product(COARSE, REFINERS)])
def test_every_combination_answers_the_same_twice_with_left_on_the_images_right(name, faces):
    method = parse_method(name)
    assert method.name == name
    for face in faces:
        image = face.image.copy()
        answer = method(image)
        check(answer)
        assert np.array_equal(image, face.image)
        if np.isfinite(answer.eyes).all():
            assert answer.eyes[LEFT, 0] > answer.eyes[RIGHT, 0]
            assert np.array_equal(answer.eyes, method(image).eyes)
            return
    pytest.fail("It found neither a whole face nor an upper face.")


@pytest.mark.parametrize("name", COARSE)
def test_a_coarse_stage_takes_any_image(name):
    for image in ODD_IMAGES:
        check(parse_method(name).coarse.locate(image))


@pytest.mark.parametrize("name", REFINERS)
def test_a_refiner_takes_any_image_and_any_start_and_leaves_the_start_alone(name):
    starts = [[50, 30], [20, 30]], [[1, 1], [0.99, 1]], [[-500, -500], [-560, -500]], [[900, 20], [-900, 40]]
    stage = refiner(name)
    for image, start in itertools.product(ODD_IMAGES, starts):
        eyes = np.array(start, float)
        check(stage.refine(image, Estimate(eyes)))
        assert eyes.tolist() == start


@pytest.mark.parametrize("name", REFINERS)
def test_a_refiner_improves_a_start_that_is_a_little_off(name, faces):
    image, eyes, _ = faces[1]
    start = eyes + 0.07 * eye_distance(eyes)
    refined = refiner(name).refine(image, Estimate(start)).eyes
    assert np.linalg.norm(refined - eyes) < np.linalg.norm(start - eyes)


def test_a_plug_ins_parameters_are_written_like_any_others():
    assert parse_method("heatmap-net+darkest-spot(reach=0.2)").refiner.reach == 0.2
