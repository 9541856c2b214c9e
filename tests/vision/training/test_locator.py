import random

import cv2
import numpy as np
import onnxruntime
import pytest
import torch

from eyeweb.vision.geometry import eye_distance
from eyeweb.vision.images import as_grey
from eyeweb.vision.learned import SHIPPED
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.refine.patch_net import read_votes
from eyeweb.vision.synthetic import render_face
from eyeweb.vision.training.locator import __main__ as command
from eyeweb.vision.training.locator import patches, quantised, scenes
from eyeweb.vision.training.locator.faces import render
from eyeweb.vision.training.locator.negatives import find_decoys
from eyeweb.vision.training.locator.network import Chain
from eyeweb.vision.training.outcome import MODEL, Plan
from eyeweb.vision.training.session import Session
from eyeweb.vision.training.settings import choose_settings


@pytest.fixture(scope="module")
def faces():
    return [face._replace(image=as_grey(face.image)) for face in map(render_face, range(24))]


def shipped(stage):
    chain = Chain(command.STAGES[stage][0])
    quantised.load(chain, (SHIPPED / f"{stage}.onnx").read_bytes())
    return chain


def test_torch_and_the_stage_find_the_same_pupils_with_the_shipped_weights():
    rng = np.random.default_rng(0)
    images, pupils = patches.cut([render(rng) for _ in range(16)], [0, 1] * 8, rng)
    chain = shipped("patch-net")
    output = onnxruntime.InferenceSession(quantised.export(chain)).run(None, {"image": images[:, None]})[0]
    by_stage = np.abs(np.array(read_votes(output)[0]) - pupils.numpy() @ (1, 1j))
    by_torch = patches.misses(chain(torch.from_numpy(images).float()), pupils)[0].numpy(force=True)
    assert np.median(by_stage) < 0.6
    assert np.abs(by_stage - by_torch).mean() < 0.1


def test_the_shipped_weights_fit_the_scenes_that_training_composes():
    rng = np.random.default_rng(0)
    rendered = [render(rng) for _ in range(8)]
    lesson = scenes.Scenes(rendered, rendered)
    trained, blank = shipped("heatmap-net"), Chain(scenes.LAYERS)
    assert lesson.loss(trained, np.random.default_rng(1)) < 0.25 * lesson.loss(blank, np.random.default_rng(1))


def test_decoys_are_found_but_never_on_the_labelled_face():
    face = render(np.random.default_rng(0))
    blank, trained = Chain(scenes.LAYERS), shipped("heatmap-net")
    assert list(find_decoys(blank, [face] * 4, random.Random(0)))
    assert len(list(find_decoys(trained, [face._replace(left=0, right=0, drawn=True)] * 20, random.Random(0)))) > 5
    for decoy in find_decoys(trained, [face] * 20, random.Random(0)):
        assert abs(decoy.left - face.left) + abs(decoy.right - face.right) > 0.5 * abs(face.left - face.right)


def test_the_retraining_command_reads_mtfls_layout_and_resumes(faces, tmp_path, monkeypatch, capsys):
    names, eyes = [f"{index}.jpg" for index in range(8)], np.array([face.eyes for face in faces[:8]])
    for name, face in zip(names, faces, strict=False):
        cv2.imwrite(str(tmp_path / name), face.image)
    (tmp_path / "training.txt").write_text("".join(f"{name}{' 1' * 14}\n" for name in names))
    landmarks = np.broadcast_to(eyes[:, None, :, None], (8, 4, 2, 5, 2))
    np.savez(tmp_path / "teacher.npz", paths=names, points=eyes, landmarks=landmarks, boxes=np.full((8, 2, 4), np.nan))
    monkeypatch.setattr(command, "SAVE_EVERY", 1)
    for stage in command.STAGES:
        models = set()
        for steps in (1, 2):
            command.train(stage, tmp_path, tmp_path, steps)
            models.add((tmp_path / f"{stage}.onnx").read_bytes())
        assert len(models) == 2
        assert [line.split()[2] for line in capsys.readouterr().out.splitlines()] == ["1,", "2,"]
    parse_method("+".join(f'{stage}(weights="{tmp_path / stage}.onnx")' for stage in command.STAGES)).warm_up()


def test_fine_tuning_learns_labels_that_all_lean_one_way(faces, tmp_path):
    labels = [face.eyes + np.array([0.025, 0.03]) * eye_distance(face.eyes) for face in faces]
    settings = choose_settings("patch-net", "images", folds=2, epochs=40, fold_epochs=1, batch_size=8)
    names, eyes = [f"{index}.png" for index in range(18)], [label.tolist() for label in labels[:18]]
    store = {}
    plan = Plan(settings=settings, images=names, eyes=eyes, subjects=[""] * 18)
    list(Session(plan, store, lambda index: faces[index].image, 60).slices())
    (file := tmp_path / "tuned.onnx").write_bytes(store[MODEL])

    def miss(name):
        return np.abs([parse_method(name)(face.image).eyes for face in faces[18:]] - np.array(labels[18:])).mean((0, 1))

    assert (miss(f'heatmap-net+patch-net(weights="{file}")') < 0.5 * miss("heatmap-net+patch-net")).all()
