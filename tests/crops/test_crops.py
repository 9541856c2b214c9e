import csv
import io
import zipfile

import cv2
import h5py
import numpy as np
import pytest
from django.core.files.storage import default_storage

from eyeweb.crops import lifecycle
from eyeweb.crops.models import CropExport
from eyeweb.datasets.labels import save_label
from eyeweb.datasets.models import Membership, Role
from eyeweb.runs.models import Source
from eyeweb.runs.predictions import store_run
from eyeweb.runs.rows import Predictions
from eyeweb.vision import limits
from tests.support import drain, face, make_dataset


def start(api, dataset, **body):
    answer = api.post(f"/api/datasets/{dataset.pk}/crops/", body)
    assert answer.status_code == 201, answer.json()
    return answer.json()["id"]


def download(api, pk):
    drain()
    return io.BytesIO(b"".join(api.get(f"/api/crops/{pk}/file/").streaming_content))


@pytest.fixture
def run(dataset, owner):
    """Exact but for one eye that is 30 px off, one that is missing, and a whole image without an answer."""
    predictions = Predictions(6)
    predictions.eyes[:5] = [face(seed)[1] for seed in range(5)]
    predictions.eyes[0, 0] += 30
    predictions.eyes[1, 0] = np.nan
    return store_run(dataset, owner, "<b>mine</b>", Source.UPLOAD, predictions)


def test_a_zip_holds_the_pixels_about_each_label_as_it_was_at_the_start(api, dataset, owner, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHUNK_PIXELS", 400_000)
    save_label(dataset.images.get(position=2), owner, 1, excluded=True)
    pk = start(api, dataset, size=40)
    assert CropExport.objects.get().job.chunks.count() > 1
    assert api.get(f"/api/crops/{pk}/file/").status_code == 400
    save_label(dataset.images.last(), owner, 1, right_x=3)
    archive = zipfile.ZipFile(download(api, pk))
    rows = list(csv.DictReader(archive.read("manifest.csv").decode().splitlines()))
    assert [row["image"] for row in rows[::2]] == [f"face_00{seed}.png" for seed in (0, 1, 3, 4, 5)]
    x0, y0 = np.round(face(5)[1][1] - 20).astype(int)
    image, crop = (
        cv2.imdecode(np.frombuffer(data, np.uint8), 1) for data in (face(5)[0], archive.read(rows[-1]["file"]))
    )
    assert np.array_equal(crop, image[y0 : y0 + 40, x0 : x0 + 40])
    preview = api.get(f"/api/images/{dataset.images.last().pk}/crop/", {"x0": x0, "y0": y0, "size": 40})
    assert preview.content == archive.read(rows[-1]["file"])


def test_a_run_is_cropped_where_it_found_an_eye(api, dataset, run):
    pk = start(api, dataset, run=run.pk, to="hdf5")
    with h5py.File(download(api, pk)) as file:
        assert file["crops"].shape == (9, 400, 400, 3)
        assert file["manifest"][2].tolist()[:2] == (b"face_001.png", b"right")
    assert api.get(f"/api/crops/{pk}/").json()["crop_count"] == 9


@pytest.mark.parametrize(("size", "success"), [(400, "66.7 %"), (100, "50.0 %")])
def test_the_page_gives_crop_success_for_the_size_chosen(api, dataset, run, size, success):
    page = api.get(f"/datasets/{dataset.pk}/crops/", {"run": run.pk, "size": size}).text
    assert success in page
    assert "No left eye found" in page
    assert "<b>mine" not in page


def test_exports_that_cannot_be_made_are_refused(api, dataset, run, owner, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    unlabelled = make_dataset(owner, count=1, labelled=False)
    for target, body, cause in (
        (unlabelled, {}, "no eyes to crop"),
        (unlabelled, {"run": run.pk}, "no finished run"),
        (dataset, {"size": 5000}, "size"),
        (dataset, {}, "limit of 1 MB"),
    ):
        assert cause in api.post(f"/api/datasets/{target.pk}/crops/", body).json()["detail"]
    assert "No eyes to crop yet" in api.get(f"/datasets/{unlabelled.pk}/crops/").text


def test_only_editors_export_and_delete(api, dataset, owner, django_user_model):
    pk, guest = start(api, dataset, size=16), django_user_model.objects.create_user("guest")
    drain()
    folder = CropExport.objects.get().folder
    readable = [f"/api/datasets/{dataset.pk}/crops/", f"/api/crops/{pk}/file/", f"/datasets/{dataset.pk}/crops/"]
    readable.append(f"/api/images/{dataset.images.first().pk}/crop/?x0=0&y0=0&size=8")
    api.force_login(guest)
    assert {api.get(url).status_code for url in readable} == {404}
    Membership.objects.create(dataset=dataset, user=guest, role=Role.VIEWER)
    assert {api.get(url).status_code for url in readable} == {200}
    assert api.post(readable[0]).status_code == api.delete(f"/api/crops/{pk}/").status_code == 403
    api.force_login(owner)
    assert api.delete(f"/api/crops/{pk}/").status_code == 204
    assert not default_storage.exists(folder)
