import numpy as np
import pytest

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.notation import read_stages, write_stage
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.stages import Estimate


@pytest.mark.parametrize(
    ("written", "spelling"),
    [
        (" Viola-Jones + kothari-mitchell( bin_size = 3 , ) ", "viola-jones+kothari-mitchell(bin_size=3)"),
        ("viola-jones()+kothari-mitchell(bin_size=5)", "viola-jones+kothari-mitchell"),
        ("haar-ensemble(in_face=yes, preset=fast)", 'haar-ensemble(preset="fast", in_face=true)'),
    ],
)
def test_a_method_has_one_spelling(written, spelling):
    assert parse_method(written).name == parse_method(spelling).name == spelling


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("timm-barth", "no coarse stage called 'timm-barth'"),
        ("viola-jones+timm-barth(size=3)", "no parameter 'size'"),
        ("viola-jones+kothari-mitchell(bin_size=0)", "bin_size: Input should be greater"),
        ("viola-jones(min_face=nan)", "min_face"),
        ("viola-jones(min_face=0.2, min_face=0.3)", "given twice"),
        ("viola-jones+merged+merged", "Cannot read"),
        ("viola-jones(" + "a=1, " * 150, "Cannot read"),
        ("a" * 1001, "1000 characters"),
    ],
)
def test_a_wrong_method_is_refused_with_its_cause(written, cause):
    with pytest.raises(BadMethod, match=cause):
        parse_method(written)


def test_any_text_survives_as_a_parameter():
    values = {"weights": 'C:\\my (best), "new" + é.onnx'}
    assert read_stages(write_stage("cnn", values)) == [("cnn", values)]


def test_a_lone_coarse_point_is_passed_on_unrefined():
    lone = np.array([[30.25, 20.75], [np.nan, np.nan]])
    found = parse_method("viola-jones+timm-barth").refine(np.zeros((50, 50), np.uint8), Estimate(lone))
    assert (found.left, found.right) == ((30.25, 20.75), None)
