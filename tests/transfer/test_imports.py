from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from rest_framework.test import APIClient

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.models import Dataset
from eyeweb.datasets.storage import read_original
from eyeweb.jobs.execution import execute
from eyeweb.transfer import cursor, planning, scanning
from eyeweb.transfer.models import Import
from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from tests.files import HEADER, image, tarred, written
from tests.support import drain, face

FILES = {f"set/{n}.png": image() for n in range(5)} | {f"set/{n}.eye": f"6{n} 30 20 30" for n in range(5)}


def stored(dataset):
    return [file for file in Path(default_storage.path(dataset.folder)).rglob("*") if file.is_file()]


def left_xs(dataset):
    return {image.path: image.left_x for image in dataset.images.all()}


def unnamed_points():
    """Three faces with a nose, the two pupils and a chin, as every x and then every y."""
    files, rows = {}, []
    for seed in range(3):
        files[f"{seed}.png"], ((lx, ly), (rx, ry)), _ = face(seed)
        rows.append(" ".join(map(str, [f"{seed}.png", rx + 30, rx, lx, rx + 30, ry + 40, ry, ly, ry + 80])))
    return files | {"points.txt": "\n".join(rows)}


def test_an_upload_becomes_a_dataset_with_a_report(api, upload):
    task = upload(FILES | {"set/bad.png": "x"}, name="Mine")
    dataset = api.get(f"/api/datasets/{task.dataset_id}/").json()
    assert (dataset["name"], dataset["status"], dataset["image_count"]) == ("Mine", "done", 5)
    assert api.get("/api/datasets/").json()["results"] == [dataset]
    assert left_xs(task.dataset) == {f"{n}.png": 60 + n for n in range(5)}
    assert read_original(task.dataset.images.first()) == FILES["set/0.png"]
    [problem] = api.get(f"/api/imports/{task.pk}/problems/").json()["results"]
    assert problem["file"] == "set/bad.png"
    assert "set/bad.png" in api.get(task.get_absolute_url()).text
    assert len(stored(task.dataset)) == 5 + 1  # the originals and the report: the upload is gone


def test_slices_and_batches_give_the_same_dataset_on_any_worker(upload, monkeypatch):
    monkeypatch.setattr(scanning, "SECONDS", 0)
    monkeypatch.setattr(planning, "BATCH", 2)
    task = upload(tarred(FILES, "gz"), "faces.tgz", finish=False)
    done = []
    while chunk := task.job.chunks.first():
        execute(chunk.pk, uuid4())
        task.job.refresh_from_db()
        done.append(task.job.done)
        if len(done) % 3 == 0:
            cursor.release(task)
    assert len(done) > 12 and done == sorted(done) and done[-1] == task.job.total
    assert list(task.dataset.images.values_list("position", "left_x")) == [(n, 60 + n) for n in range(5)]


def test_a_file_that_kills_the_worker_is_found_and_left_out(upload, monkeypatch):
    def checked(found, check=scanning.checked):
        if found.path == "set/2.png" and not found.problem:
            raise SystemExit
        return check(found)

    monkeypatch.setattr(scanning, "checked", checked)
    task = upload(FILES, finish=False)
    while task.job.chunks.update(state="waiting"):
        try:
            drain()
        except SystemExit:
            continue
    task = Import.objects.get()
    assert (task.job.status, task.image_count) == ("done", 4)
    assert str(task.problems()[0]) == "set/2.png: Reading this file crashed or hung the worker."


def test_loose_files_are_one_import(api):
    files = [SimpleUploadedFile("a.png", image()), SimpleUploadedFile("a.eye", b"60 30 20 30")]
    assert api.post("/api/datasets/", {"file": files}).status_code == 201
    drain()
    assert left_xs(Dataset.objects.get()) == {"a.png": 60}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"words", "faces.zip: Not an image"), ({"a.png": "x"}, "a.png: Not a")]
)
def test_an_upload_with_no_image_fails_with_its_cause(api, upload, content, cause):
    task = upload(content)
    assert api.get(f"/api/datasets/{task.dataset_id}/").json()["status"] == "failed"
    assert cause in task.job.error
    assert "See why" in api.get(task.dataset.get_absolute_url()).text


def test_unnamed_points_wait_for_an_answer_and_come_with_a_proposal(api, upload):
    task = upload(unnamed_points())
    dataset = api.get(f"/api/datasets/{task.dataset_id}/").json()
    assert (dataset["status"], dataset["image_count"]) == ("needs_input", 0)
    assert dataset["latest_import"]["question"]["proposal"] == [1, 2]
    url = f"/api/imports/{task.pk}/answer/"
    assert [api.post(url, {"eyes": eyes}).status_code for eyes in ("", "1,4", "1,2", "1,2")] == [400, 400, 200, 400]
    drain()
    assert task.dataset.images.first().eyes.tolist() == face(0)[1].tolist()


def test_the_eyes_may_be_given_at_once_or_the_points_left_out(api, upload):
    assert upload(unnamed_points(), eyes="1,2").label_count == 3
    task = upload(unnamed_points())
    api.post(f"/api/imports/{task.pk}/answer/", {"skip_unnamed": True})
    drain()
    assert list(left_xs(task.dataset).values()) == [None] * 3


def test_later_labels_become_revisions_under_any_correction(upload, owner):
    dataset = upload(FILES).dataset
    save_label(dataset.images.get(path="0.png"), owner, 1, left_x=55, origin="placed")
    rows = f"{HEADER}0.png,70,30,20,30\n1.png,71,30,20,30\n2.png,62,30,20,30"
    task = upload(rows.encode(), "more.csv", into=dataset)
    histories = [list(image.revisions.values_list("left_x", "origin")) for image in dataset.images.all()[:3]]
    assert histories == [
        [(60, "imported"), (55, "placed"), (70, "imported"), (55, "placed")],
        [(61, "imported"), (71, "imported")],
        [(62, "imported")],
    ]
    assert list(left_xs(dataset).values())[:3] == [55, 71, 62]
    assert (task.label_count, task.corrections_kept) == (2, 1)


def test_later_images_never_replace_earlier_ones(upload):
    dataset = upload(FILES).dataset
    assert upload(FILES, into=dataset).image_count == 0
    upload({"more/0.png": image(), "more/0.eye": "80 30 20 30"}, into=dataset)
    task = upload({"1.png": image(), "1.eye": "81 30 20 30", "9.png": image()}, into=dataset)
    assert left_xs(dataset) == {f"{n}.png": 60 + n for n in range(5)} | {"more/0.png": 80, "9.png": None}
    assert "another image at this path" in task.problems()[0].cause
    assert list(dataset.images.values_list("position", flat=True)) == list(range(7))


def test_a_later_table_adds_subjects_and_keeps_the_labels(upload):
    dataset = upload(FILES).dataset
    upload(b"image,subject,tags\n0.png,ann,dark", "subjects.csv", into=dataset)
    first = dataset.images.first()
    assert (first.subject, first.tags.get().name, first.left_x, first.revision) == ("ann", "dark", 60, 1)


def test_one_import_at_a_time(api, upload):
    task = upload(FILES, finish=False)
    answer = api.post(f"/api/datasets/{task.dataset_id}/imports/", {"file": SimpleUploadedFile("a.png", image())})
    assert answer.status_code == 400 and "not finished" in answer.json()["detail"]


def test_a_dropped_connection_leaves_no_dataset(api):
    body = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.tar"\r\n\r\n' + tarred(FILES)[:3000]
    answer = api.generic("POST", "/api/datasets/", body, "multipart/form-data; boundary=x")
    assert answer.status_code == 400
    assert not Dataset.objects.exists()


@pytest.mark.parametrize(("url", "size"), [("/api/datasets/", limits.MAX_UPLOAD_BYTES + 10**7), ("/login/", 10**7)])
def test_an_oversized_body_is_refused_unread(url, size):
    answer = APIClient().generic("POST", url, b"x", CONTENT_LENGTH=str(size))
    assert answer.status_code == 413 and "past the limit" in answer.json()["detail"]


def test_renaming_and_deleting(api, upload):
    dataset = upload(FILES).dataset
    url = f"/api/datasets/{dataset.pk}/"
    assert api.patch(url, {"name": "New"}).json()["name"] == "New"
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404 and not stored(dataset)


def test_import_dataset_takes_a_folder_on_the_server(owner, tmp_path):
    folder = written(tmp_path / "faces", unnamed_points())
    with pytest.raises(BadInput, match="--eyes I,J"):
        call_command("import_dataset", folder)
    call_command("import_dataset", folder, "--eyes", "1,2", "--owner", "owner")
    dataset = Dataset.objects.get()
    assert (dataset.name, dataset.memberships.get().user, dataset.revisions.count()) == ("faces", owner, 3)
