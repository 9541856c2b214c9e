import numpy as np
import pytest

from eyeweb.jobs.models import Job
from eyeweb.labeling.closeups import closeups
from tests.labeling.support import relabel
from tests.support import add_faces, make_dataset


@pytest.mark.parametrize(
    ("status", "words"),
    [("running", "Importing"), ("needs_input", "has a question"), ("failed", "not an archive"), (None, "No images")],
)
def test_an_empty_gallery_says_why(api, owner, status, words):
    dataset = make_dataset(owner, 0)
    if status:
        Job.objects.create(dataset=dataset, owner=owner, kind="import", status=status, error="not an archive")
    assert words in api.get(f"/datasets/{dataset.pk}/").text
    assert "No images to label" in api.get(f"/datasets/{dataset.pk}/label/").text
    for url in ("/datasets/{}/versions/", "/datasets/{}/findings/", "/api/datasets/{}/images/?order=suspect"):
        assert api.get(url.format(dataset.pk)).status_code == 200


def test_a_dataset_without_labels_invites_labelling(api, owner):
    page = api.get(f"/datasets/{make_dataset(owner, 2, labelled=False).pk}/?view=eyes").text
    assert "Start labelling" in page
    assert "Suggest for all" in page


def test_the_editor_and_the_export_get_the_filter_but_not_the_page(api, dataset):
    page = api.get(f"/datasets/{dataset.pk}/?search=face&show=labelled&page=1&view=eyes").text
    for target in ("label", "export"):
        assert f'href="/datasets/{dataset.pk}/{target}/?show=labelled&amp;search=face"' in page
    assert "Export these" not in api.get(f"/datasets/{dataset.pk}/?show=faulty").text


def test_the_order_menu_becomes_a_plain_query(api, dataset):
    moved = api.get(f"/datasets/{dataset.pk}/", {"sort": "order=error&run=3", "tag": "", "show": "edited"})
    assert moved.url == f"/datasets/{dataset.pk}/?show=edited&order=error&run=3"


def test_a_page_takes_the_same_queries_however_many_images_it_shows(api, owner, dataset, django_assert_max_num_queries):
    add_faces(dataset, owner, [0] * 20)
    for view in ("faces", "eyes"):
        with django_assert_max_num_queries(15):
            api.get(f"/datasets/{dataset.pk}/?view={view}")


@pytest.mark.parametrize("shift", [(0, 0), (-200, -160), (9000, 0)])
def test_a_closeup_puts_the_label_at_its_centre_even_off_the_image(api, owner, dataset, shift):
    relabel(dataset, owner, 0, dataset.images.first().eyes + shift)
    image = dataset.images.first()
    for closeup, eye in zip(closeups(image, image.eyes), image.eyes[::-1], strict=True):
        box = np.array(closeup.url.split("box=")[1].split("&")[0].split(","), float).reshape(2, 2)
        corner, size = np.reshape(closeup.frame, (2, 2))
        assert box[0] - corner / size * (box[1] - box[0]) == pytest.approx(eye, rel=1e-4, abs=0.05)
        assert api.get(closeup.url).status_code == 200
