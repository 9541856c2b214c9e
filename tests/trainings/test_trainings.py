from uuid import uuid4

import numpy as np
import pytest
from django.core.files.storage import default_storage

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.models import Membership, Role
from eyeweb.jobs.execution import execute
from eyeweb.runs.models import Run, Source, TrainedModel
from eyeweb.runs.predictions import predictions_of
from eyeweb.runs.queueing import queue_run
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import Choice
from eyeweb.trainings import handlers
from eyeweb.trainings.models import Training
from tests.support import add_faces, coordinates, drain, face, make_dataset

QUICK = {"stage": "cnn", "epochs": 2, "folds": 2, "batch_size": 4}


def start(api, dataset, **changes):
    answer = api.post(f"/api/datasets/{dataset.pk}/trainings/", QUICK | changes)
    assert answer.status_code == 201, answer.json()
    return Training.objects.get(pk=answer.json()["id"])


def finish(training):
    drain()
    finished = Training.objects.get(pk=training.pk)
    assert finished.job.status == "done", finished.job.error
    return finished


def test_a_training_gives_a_model_curves_and_out_of_fold_runs(api, dataset):
    training = finish(start(api, dataset))
    answer = api.get(f"/api/trainings/{training.pk}/").json()
    assert answer["model"] == f'cnn(weights="model-{training.model_id}")'
    assert api.get(f"/api/datasets/{dataset.pk}/trainings/").json()["results"] == [answer]
    assert list(api.get(f"/api/trainings/{training.pk}/curves/").json()) == ["fold-1", "fold-2", "final"]
    assert len(b"".join(api.get(f"/api/trainings/{training.pk}/model/").streaming_content)) > 4 * 4_234_816
    for run in Run.objects.filter(pk__in=answer["runs"]):
        scores = result_of(run, Choice()).scores
        assert (run.source, scores["images"], scores["missed"]) == (Source.OUT_OF_FOLD, 6, 0)
    assert len(answer["runs"]) == 4
    for page in (f"/datasets/{dataset.pk}/trainings/", f"/trainings/{training.pk}/"):
        assert f"model-{training.model_id}" in api.get(page).text


def test_a_trained_model_is_a_stage_and_is_not_scored_on_what_it_saw(api, dataset, owner):
    model = finish(start(api, dataset)).model
    other = make_dataset(owner, count=0)
    add_faces(other, owner, [4, 5, 6])
    run = queue_run(other, owner, f"{model}+merged")
    drain()
    result = result_of(Run.objects.get(pk=run.pk), Choice())
    assert (result.trained_on, result.positions.tolist()) == (2, [2])


def test_cancelling_resuming_and_editing_labels_do_not_change_the_model(api, dataset, owner, monkeypatch):
    straight = finish(start(api, dataset))
    stopped = start(api, dataset)
    with monkeypatch.context() as patch:
        patch.setattr(handlers, "SLICE_SECONDS", 0)
        for _ in range(8):
            execute(stopped.job.chunks.get().pk, uuid4())
    assert api.get(f"/api/trainings/{stopped.pk}/").json()["note"].startswith("Fold 1 of 2")
    assert api.post(f"/api/jobs/{stopped.job_id}/cancel/").json()["done"] > 0
    save_label(dataset.images.first(), owner, 1, left_x=1)
    api.post(f"/api/jobs/{stopped.job_id}/retry/")
    assert finish(stopped).model.sha256 == straight.model.sha256


def test_unlabelled_and_excluded_images_are_neither_learned_nor_later_counted_as_misses(api, dataset, owner):
    add_faces(dataset, owner, [6], labelled=False)
    save_label(dataset.images.first(), owner, 1, excluded=True)
    training = finish(start(api, dataset))
    save_label(dataset.images.last(), owner, 0, **coordinates(face(6)[1]))
    run = training.runs.first()
    assert np.isfinite(predictions_of(run).eyes[:, 0, 0]).tolist() == [False, *[True] * 5, False]
    assert result_of(run, Choice()).scores["missed"] == 0


def test_known_subjects_make_folds_by_subject_the_default(api, dataset):
    assert start(api, dataset).settings["protocol"] == "images"
    dataset.images.update(subject="a")
    training = start(api, dataset)
    drain()
    assert "2 folds need as many subjects" in api.get(f"/api/trainings/{training.pk}/").json()["error"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"stage": "merged"}, "stage"),
        ({"epochs": 10**9}, "epochs"),
        ({"learning_rate": "nan"}, "learning_rate"),
        ({"folds": 7}, "there are 6"),
        ({"protocol": "subjects"}, "6 have none"),
    ],
)
def test_wrong_settings_are_refused_before_any_job_starts(api, dataset, changes, cause):
    answer = api.post(f"/api/datasets/{dataset.pk}/trainings/", QUICK | changes)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    assert not dataset.jobs.exists()


def test_deleting_takes_the_runs_the_model_and_the_files(api, dataset):
    training = start(api, dataset)
    assert api.delete(f"/api/trainings/{training.pk}/").status_code == 400
    file = finish(training).model.file
    assert api.delete(f"/api/trainings/{training.pk}/").status_code == 204
    assert not any(model.objects.exists() for model in (Run, TrainedModel, Training))
    assert not default_storage.exists(file)
    assert not default_storage.exists(training.store.folder)


def test_viewers_look_and_outsiders_find_nothing(api, dataset, django_user_model):
    training, guest = start(api, dataset), django_user_model.objects.create_user("guest")
    api.force_login(guest)
    lists = [f"/api/datasets/{dataset.pk}/{name}/" for name in ("trainings", "reproduction")]
    readable = [*lists, f"/trainings/{training.pk}/", f"/api/trainings/{training.pk}/curves/"]
    assert {api.get(url).status_code for url in readable} == {404}
    Membership.objects.create(dataset=dataset, user=guest, role=Role.VIEWER)
    assert {api.get(url).status_code for url in readable} == {200}
    assert {api.post(url, QUICK).status_code for url in lists} == {403}
    assert api.delete(f"/api/trainings/{training.pk}/").status_code == 403


def test_the_reproduction_shows_the_papers_tables_beside_ours(api, owner):
    dataset = make_dataset(owner, count=14)
    for image in dataset.images.all():
        dataset.images.filter(pk=image.pk).update(subject=f"person {image.position % 7}")
    url = f"/api/datasets/{dataset.pk}/reproduction/"
    assert api.post(url, {"epochs": 1, "fold_epochs": 1}).json()["tables"] == []
    drain()
    answer = api.get(url).json()
    assert [training["status"] for training in answer["trainings"]] == ["done", "done"]
    assert [table["title"][:7] for table in answer["tables"][:4]] == ["Out of ", "Table 3", "Table 4", "Table 5"]
    assert answer["tables"][3]["rows"]["e ≤ 0.10"][0]["paper"] == 91.3
    assert "paper 91.3" in api.get(f"/datasets/{dataset.pk}/reproduction/").text
