import numpy as np
import pytest

from eyeweb.vision.registry import DEFAULT_METHOD
from tests.labeling.support import eyes_of, listed, relabel, run_with
from tests.support import add_faces, drain, face, make_dataset


def test_filters_choose_images(api, owner, dataset):
    add_faces(dataset, owner, [6, 7], labelled=False)
    relabel(dataset, owner, 2, left_state="closed")
    relabel(dataset, owner, 7, excluded=True)
    api.patch(f"/api/images/{dataset.images.get(position=4).pk}/", {"add_tags": ["glasses"]}, format="json")
    assert listed(api, dataset, "show=unlabelled") == [6]
    assert listed(api, dataset, "show=edited") == [2, 7]
    assert listed(api, dataset, "show=excluded") == [7]
    assert listed(api, dataset, "tag=glasses") == [4]
    assert listed(api, dataset, "search=E_003") == [3]
    assert listed(api, dataset, "search=%25") == []


def test_a_runs_misses_come_first_then_its_largest_errors(api, owner, dataset):
    eyes = eyes_of(dataset)
    eyes[4, 0] += 20
    eyes[1, 1] += 5
    eyes[5] = np.nan
    run = run_with(dataset, owner, eyes)
    relabel(dataset, owner, 0, excluded=True)
    assert listed(api, dataset, f"order=error&run={run.pk}") == [5, 4, 1, 2, 3, 0]


@pytest.mark.parametrize("query", ["order=error", "show=disputed", "order=best", "run=999", "labelling=9", "run=1e99"])
def test_a_query_that_cannot_be_met_is_refused(api, dataset, query):
    for url in ("/api/datasets/{}/images/", "/datasets/{}/", "/datasets/{}/label/"):
        assert api.get(f"{url.format(dataset.pk)}?{query}").status_code == 400


def test_the_run_of_another_dataset_is_not_found(api, owner, dataset):
    other = make_dataset(owner)
    run = run_with(other, owner, eyes_of(other))
    assert api.get(f"/api/datasets/{dataset.pk}/images/?order=error&run={run.pk}").status_code == 400


def test_faults_are_called_out_without_any_run(api, owner, dataset):
    add_faces(dataset, owner, [0, 1])
    eyes = eyes_of(dataset)
    relabel(dataset, owner, 3, eyes[3, ::-1])
    relabel(dataset, owner, 5, eyes[5] + (0, 5000))
    relabel(dataset, owner, 7, eyes[7] + 1)
    assert listed(api, dataset, "show=faulty") == [1, 3, 5, 7]
    assert listed(api, dataset, "order=suspect")[:2] == [3, 5]
    page = api.get(f"/datasets/{dataset.pk}/?show=faulty").text
    assert [page.count(words) for words in ("swapped", "off the image", "identical image")] == [1, 1, 2]
    assert "4 labels with faults" in api.get(f"/datasets/{dataset.pk}/findings/").text


def test_upside_down_faces_are_not_called_swapped(api, owner, dataset):
    for position, eyes in enumerate(eyes_of(dataset)[:5]):
        relabel(dataset, owner, position, eyes[::-1])
    assert listed(api, dataset, "show=faulty") == [5]


def test_suggesting_for_all_labels_nothing(api, owner):
    dataset = make_dataset(owner, 3, labelled=False)
    assert listed(api, dataset, "show=unconfirmed") == []
    assert api.post(f"/api/datasets/{dataset.pk}/suggestions/").status_code == 202
    drain()
    assert listed(api, dataset, "show=unconfirmed") == listed(api, dataset, "show=unlabelled") == [0, 1, 2]
    assert not dataset.revisions.exists()
    sheet = api.get(f"/datasets/{dataset.pk}/label/").context["setup"]["records"][0]
    assert sheet["suggestion"] == api.get(f"/api/images/{sheet['id']}/suggestion/").json()
    assert sheet["suggestion"]["method"] == DEFAULT_METHOD


def test_a_rough_click_snaps_to_the_pupil(api, dataset):
    truth = face(0)[1]
    left, right = (truth + np.array([4, -3])).tolist()
    found = api.get(f"/api/images/{dataset.images.first().pk}/snap/", {"left": left, "right": right}).json()
    assert np.linalg.norm([found["left"], found["right"]] - truth, axis=1).max() < 2.5


def test_the_editor_opens_on_an_image_that_has_left_its_queue(api, owner, dataset):
    add_faces(dataset, owner, [6, 7], labelled=False)
    setup = api.get(f"/datasets/{dataset.pk}/label/?show=unlabelled&image={dataset.images.get(position=2).pk}")
    assert (setup.context["setup"]["positions"], setup.context["setup"]["index"]) == ([2, 6, 7], 0)
