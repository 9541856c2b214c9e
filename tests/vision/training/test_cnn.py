import numpy as np
import pytest
import torch
from torch.nn.functional import conv2d, max_pool2d

from eyeweb.vision.coarse.cnn import Cnn, central_square
from eyeweb.vision.errors import BadMethod
from eyeweb.vision.training.cnn import CnnLearner
from eyeweb.vision.training.convolution import ConvolvePool
from eyeweb.vision.training.export import to_onnx

rng = np.random.default_rng
BATCH = {"image": rng(0).integers(0, 256, (6, 96, 96), np.uint8), "target": rng(0).uniform(-1, 1, (6, 2, 2))}


def learner():
    return CnnLearner(0.01, torch.device("cpu"), rng(0))


def test_the_network_has_the_parameters_of_table_2():
    assert sum(parameter.numel() for parameter in learner().network.parameters()) == 4_234_816


@pytest.mark.parametrize(("channels", "size", "batch"), [(1, 3, 5), (4, 2, 1), (4, 2, 19)])
def test_the_compiled_convolution_has_torchs_values_and_gradients(channels, size, batch):
    torch.manual_seed(0)
    shapes = (batch, channels, 12, 15), (8, channels, size, size), (8,)
    images, weight, bias = inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
    expected = max_pool2d(conv2d(images, weight, bias), 2).relu()
    found = ConvolvePool.apply(images.permute(1, 2, 3, 0), weight, bias).permute(3, 0, 1, 2)
    upstream = torch.randn_like(expected)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(output, inputs, upstream) for output in (found, expected))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)


def test_the_cpu_pass_learns_as_the_plain_network_does():
    fast, plain, untrained = learner(), learner(), learner()
    plain.on_cpu = None
    for step in range(2):
        errors = [each.step(BATCH, np.arange(6) % 2 == 0, rng(step), 0) for each in (fast, plain)]
        assert errors[0] == pytest.approx(errors[1], rel=0.02)
    for ours, theirs, start in zip(*(each.network.parameters() for each in (fast, plain, untrained)), strict=True):
        assert (ours - theirs).norm() < 0.1 * (theirs - start).norm()


def test_a_mirrored_example_is_the_mirror_image_with_its_eyes_swapped():
    image, eyes = rng(0).integers(0, 256, (286, 384), np.uint8), np.array([[230.0, 110], [160, 120]])
    by_hand = CnnLearner.prepare(image[:, ::-1], np.array([[384 - 160.0, 120], [384 - 230, 110]]))
    errors = [
        learner().step({key: value[None] for key, value in example.items()}, np.array([mirror]), rng(0), 0)
        for example, mirror in ((CnnLearner.prepare(image, eyes), True), (by_hand, False))
    ]
    assert errors[0] == pytest.approx(errors[1], rel=1e-5)


@pytest.mark.parametrize(("shape", "box"), [((286, 384), (96, 46, 288, 238)), ((900, 600), (100, 250, 500, 650))])
def test_the_exported_stage_answers_in_the_original_image(tmp_path, shape, box):
    image, trained = rng(0).integers(0, 256, shape, np.uint8), learner()
    (tmp_path / "model.onnx").write_bytes(trained.export())
    eyes = Cnn(weights=str(tmp_path / "model.onnx")).locate(image).eyes
    example = CnnLearner.prepare(image, eyes)
    assert central_square(shape) == box
    assert trained.error({key: value[None] for key, value in example.items()}) < 0.1


def test_missing_weights_and_those_of_another_stage_are_named(tmp_path):
    (tmp_path / "other.onnx").write_bytes(to_onnx(torch.nn.ReLU(), torch.zeros(1, 3), "image"))
    for weights, cause in (("", "Train it"), (str(tmp_path / "other.onnx"), "another stage")):
        with pytest.raises(BadMethod, match=cause):
            Cnn(weights=weights).locate(BATCH["image"][0])
