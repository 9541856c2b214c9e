import pytest

from tests.labeling.support import eyes_of, relabel
from tests.support import add_faces, face


def differences(api, dataset, **query):
    rows = api.get(f"/api/datasets/{dataset.pk}/differences/", query).json()["results"]
    return [(row["path"][5:8], row["kinds"]) for row in rows]


def test_two_versions_differ_by_what_was_done_between_them(api, owner, dataset):
    eyes = eyes_of(dataset)
    add_faces(dataset, owner, [6], labelled=False)
    relabel(dataset, owner, 1, eyes[1] + 1)
    assert api.post(f"/api/datasets/{dataset.pk}/versions/", {"name": "paper & <co>"}).status_code == 201
    relabel(dataset, owner, 2, left_state="closed")
    relabel(dataset, owner, 3, excluded=True)
    relabel(dataset, owner, 4, eyes[4] + 9)
    relabel(dataset, owner, 5, eyes[5])
    relabel(dataset, owner, 6, face(6)[1])
    assert differences(api, dataset, after="paper & <co>") == [("001", ["moved"])]
    later = [("004", ["moved"]), ("002", ["eye state"]), ("003", ["excluded"]), ("006", ["labelled"])]
    assert differences(api, dataset, before="paper & <co>") == later
    page = api.get(f"/datasets/{dataset.pk}/versions/").text
    assert "5 images · 2 moved · 1 labelled" in page
    assert "<co>" not in page


@pytest.mark.parametrize("name", ["first", "Current", "as imported", "", "x" * 101])
def test_a_name_that_is_taken_or_unfit_is_refused(api, dataset, name):
    url = f"/api/datasets/{dataset.pk}/versions/"
    api.post(url, {"name": "first"})
    assert api.post(url, {"name": name}).json()["detail"].startswith("name: ")
    assert [version["name"] for version in api.get(url).json()["results"]] == ["first"]


def test_an_unknown_version_is_refused_with_the_choices(api, dataset):
    assert "current, imported" in api.get(f"/api/datasets/{dataset.pk}/differences/?before=x").json()["detail"]
