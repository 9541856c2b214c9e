import cv2
import numpy as np
import pytest

from eyeweb.vision.errors import BadInput
from eyeweb.vision.fingerprints import fingerprint, training_images
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.synthetic import render_face
from eyeweb.vision.training.outcome import CURVES, MODEL, PLAN, RESULTS, TEST, make_plan, read_outcome
from eyeweb.vision.training.session import Session
from eyeweb.vision.training.settings import choose_settings
from eyeweb.vision.training.store import FolderStore

COUNT = 12


@pytest.fixture(scope="module")
def faces():
    rendered = [render_face(seed) for seed in range(COUNT)]
    return [cv2.cvtColor(face.image, cv2.COLOR_BGR2GRAY) for face in rendered], [
        face.eyes.tolist() for face in rendered
    ]


def session(faces, store, seconds=60, protocol="paper", **chosen):
    settings = choose_settings("cnn", protocol, **{"folds": 2, "epochs": 2, "fold_epochs": 1, "batch_size": 8} | chosen)
    plan = make_plan(settings, [f"{i}.png" for i in range(COUNT)], faces[1], [""] * COUNT)
    return Session(plan, store, faces[0].__getitem__, seconds)


@pytest.fixture(scope="module")
def trained(faces, tmp_path_factory):
    store = FolderStore(tmp_path_factory.mktemp("training"))
    list(session(faces, store, epochs=25).slices())
    return store


def test_training_learns_and_leaves_only_its_results(trained):
    outcome = read_outcome(trained)
    assert set(trained) == {PLAN, CURVES, RESULTS, MODEL}
    assert [len(curve["validation"]) for curve in outcome.curves.values()] == [1, 1, 25]
    assert outcome.curves["final"]["training"][-1] < 0.7 * outcome.curves["final"]["training"][0]
    assert all((each.times[:, 0] > 0).all() for each in outcome.predictions.values())


def test_the_test_images_are_answered_by_the_model_kept_which_never_saw_them(trained, faces):
    outcome, method = read_outcome(trained), parse_method(f'cnn(weights="{trained.folder / MODEL}")+timm-barth')
    seen = [fingerprint(image[:, ::-1]) in training_images(method) for image in faces[0]]
    assert seen == (outcome.parts >= 0).tolist()
    for index, image in enumerate(faces[0]):
        same = np.allclose(method(image).coarse, outcome.predictions["cnn+timm-barth"].coarse[index])
        assert same != seen[index]
    assert TEST in outcome.parts


def test_a_new_process_for_every_step_gives_the_very_same_model(faces):
    whole, sliced, shares = {}, {}, []
    list(session(faces, whole).slices())
    while progress := next(session(faces, sliced, seconds=0).slices(), None):
        shares.append(progress.share)
    assert len(shares) > 2 * COUNT + 6
    assert shares == sorted(shares)
    assert (sliced[MODEL], sliced[CURVES]) == (whole[MODEL], whole[CURVES])
    assert np.array_equal(*(read_outcome(store).predictions["cnn"].eyes for store in (whole, sliced)))


def test_a_store_never_mixes_two_trainings(trained, faces):
    with pytest.raises(BadInput, match="other settings"):
        session(faces, trained, seed=1)


def test_folds_by_subject_need_subjects(faces):
    with pytest.raises(BadInput, match=r"12 have none, such as 0\.png"):
        session(faces, {}, protocol="subjects")


def test_divergence_is_reported_and_leaves_no_model(faces):
    store = {}
    with pytest.raises(BadInput, match="Lower the learning rate"):
        list(session(faces, store, learning_rate=1, fold_epochs=50).slices())
    assert MODEL not in store
