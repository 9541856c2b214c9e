import csv
import io
import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.versions import label_table
from eyeweb.runs.models import Run
from eyeweb.runs.predictions import predictions_of
from eyeweb.vision.images import decode_grey
from eyeweb.vision.pipeline import parse_method
from tests.support import add_faces, coordinates, drain, face, make_dataset

METHOD = "viola-jones+timm-barth"


def queue(api, dataset, method=METHOD, **more):
    answer = api.post("/api/runs/", {"dataset": dataset.pk, "method": method, **more}, format="json")
    assert answer.status_code == 201, answer.json()
    return answer.json()["id"]


def finished(api, dataset, method=METHOD, **more):
    run = queue(api, dataset, method, **more)
    drain()
    return run


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def eyes_of(run):
    return predictions_of(Run.objects.get(pk=run)).eyes


def upload(api, dataset, text, name="theirs.csv", **more):
    file = SimpleUploadedFile(name, text.encode())
    return api.post("/api/runs/", {"dataset": dataset.pk, "name": "Theirs", "predictions": file, **more})


def test_a_run_gives_the_librarys_answers(api, dataset):
    run = queue(api, dataset)
    assert api.get(f"/api/runs/{run}/").json()["scores"] is None
    assert api.get(f"/api/runs/{run}/predictions/").status_code == 400
    drain()
    expected = [parse_method(METHOD)(decode_grey(face(seed)[0])).eyes.ravel() for seed in range(6)]
    rows = table(api.get(f"/api/runs/{run}/predictions/"))
    found = [[float(row[key] or "nan") for key in ("left_x", "left_y", "right_x", "right_y")] for row in rows]
    np.testing.assert_array_equal(found, expected)
    answer = api.get(f"/api/runs/{run}/").json()
    assert (answer["status"], answer["scores"]["images"]) == ("done", 6)
    assert answer["scores"]["time_ms"]["total"] > 0


def test_a_slow_method_hands_back_what_it_does_not_reach(api, dataset, monkeypatch):
    whole = finished(api, dataset)
    monkeypatch.setattr("eyeweb.runs.handlers.SLICE_SECONDS", 0)
    sliced = Run.objects.get(pk=finished(api, dataset, again=True))
    assert (sliced.batches.count(), sliced.job.done, sliced.job.total) == (6, 6, 6)
    np.testing.assert_array_equal(eyes_of(sliced.pk), eyes_of(whole))


def test_correcting_a_label_changes_the_scores_without_a_new_run(api, dataset, owner):
    run = finished(api, dataset, "truth(jitter=0)")
    save_label(dataset.images.first(), owner, 1, origin="placed", **coordinates(face(0)[1] + 9))
    accuracy = [
        api.get(f"/api/runs/{run}/", {"version": version}).json()["scores"]["accuracy"]["worst"]["0.05"]
        for version in ("current", "imported")
    ]
    assert accuracy == [5 / 6, 1]
    assert float(table(api.get(f"/api/runs/{run}/errors/"))[0]["worst"]) > 0.1


def test_an_identical_run_is_reused_unless_it_is_to_be_timed_again(api, dataset):
    first = finished(api, dataset)
    assert queue(api, dataset, "viola-jones()+timm-barth(threshold=0.3)") == first
    assert queue(api, dataset, again=True) != first


def test_added_images_leave_a_run_incomplete_until_it_is_topped_up(api, dataset, owner):
    run = finished(api, dataset)
    add_faces(dataset, owner, [6, 7])
    before = api.get(f"/api/runs/{run}/").json()
    assert before["incomplete"]
    assert before["scores"]["missed"] >= 2
    assert api.post(f"/api/runs/{run}/top-up/").status_code == 200
    drain()
    assert not api.get(f"/api/runs/{run}/").json()["incomplete"]
    np.testing.assert_array_equal(eyes_of(run), eyes_of(finished(api, dataset, again=True)))


@pytest.mark.parametrize("method", [METHOD, "truth(jitter=0.1, seed=3)+timm-barth"])
def test_a_manifest_repeats_the_predictions_even_after_a_correction(api, dataset, owner, method):
    run = finished(api, dataset, method)
    manifest = api.get(f"/api/runs/{run}/manifest/").content
    save_label(dataset.images.first(), owner, 1, origin="placed", **coordinates(face(0)[1] + 30))
    again = api.post("/api/runs/", {"dataset": dataset.pk, "manifest": SimpleUploadedFile("m.json", manifest)}).json()
    drain()
    assert again["id"] != run
    np.testing.assert_array_equal(eyes_of(again["id"]), eyes_of(run))


def test_a_manifest_is_refused_where_the_predictions_could_differ(api, dataset, owner):
    manifest = api.get(f"/api/runs/{finished(api, dataset)}/manifest/").json()
    for target, content, cause in [
        (make_dataset(owner, 3), manifest, "does not hold the images"),
        (dataset, manifest | {"code_version": "0.0"}, "used code 0.0"),
        (dataset, [1], "not the manifest"),
    ]:
        file = SimpleUploadedFile("m.json", json.dumps(content).encode())
        assert cause in api.post("/api/runs/", {"dataset": target.pk, "manifest": file}).json()["detail"]


def test_jitter_has_the_stated_size(api, owner):
    dataset = make_dataset(owner, 20)
    truth = label_table(dataset).eyes
    offsets = eyes_of(finished(api, dataset, "truth(jitter=0.1)")) - truth
    assert (offsets / np.linalg.norm(truth[:, 0] - truth[:, 1], axis=1)[:, None, None]).std() == pytest.approx(
        0.1, rel=0.25
    )


@pytest.mark.parametrize(
    ("method", "cause"),
    [("cnn", "Train it"), ('cnn(weights="/etc/hostname")', "no trained model"), ("nothing", "no coarse stage")],
)
def test_a_method_that_cannot_run_is_refused(api, dataset, method, cause):
    answer = api.post("/api/runs/", {"dataset": dataset.pk, "method": method})
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


def test_suites_grids_and_sweeps_are_queued_in_one_step(api, dataset):
    def names(**body):
        return [run["method"] for run in api.post(f"/api/datasets/{dataset.pk}/runs/", body, format="json").json()]

    swept = names(methods=["viola-jones+kothari-mitchell"], parameter="kothari-mitchell.bin_size", values="3, 5")
    assert swept == ["viola-jones+kothari-mitchell(bin_size=3)", "viola-jones+kothari-mitchell"]
    assert len(names(grid=True)) == 3 * 5
    for name, suite in api.get("/api/methods/").json()["suites"].items():
        assert len(names(suite=name)) == len(suite["methods"])


def test_one_wrong_method_queues_none(api, dataset):
    assert api.post(f"/api/datasets/{dataset.pk}/runs/", {"methods": [METHOD, "nothing"]}).status_code == 400
    assert not dataset.runs.exists()


def test_uploaded_predictions_have_their_sides_checked_and_their_gaps_counted(api, dataset):
    swapped = [f"face_{seed:03}.png,{','.join(map(str, face(seed)[1][::-1].ravel()))},2.5" for seed in range(4)]
    rows = ["image,left_x,left_y,right_x,right_y,time_ms", *swapped, swapped[0], "stranger.png,9,9,5,5,1"]
    answer = upload(api, dataset, "\n".join(rows)).json()
    assert (answer["status"], answer["scores"]["missed"], answer["processor"]) == ("done", 2, "self-reported by Theirs")
    assert answer["scores"]["accuracy"]["worst"]["0.025"] == 4 / 6
    assert answer["scores"]["time_ms"] == {"coarse": None, "refine": None, "total": 2.5}
    report = " ".join(answer["report"])
    assert "stranger.png" in report
    assert "line 6" in report


def test_downloaded_predictions_upload_to_the_same_scores(api, dataset):
    run = finished(api, dataset)
    theirs = upload(api, dataset, api.get(f"/api/runs/{run}/predictions/").getvalue().decode()).json()["scores"]
    assert theirs == api.get(f"/api/runs/{run}/").json()["scores"] | {"method": "Theirs"}


def test_predictions_for_other_images_are_refused(api, dataset):
    answer = upload(api, dataset, "image,left_x,left_y,right_x,right_y\nstranger.png,9,9,5,5")
    assert answer.status_code == 400
    assert "theirs.csv" in answer.json()["detail"]
