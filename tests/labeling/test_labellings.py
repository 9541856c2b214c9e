import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.labeling.support import eyes_of, listed, relabel
from tests.support import add_faces


def upload(api, dataset, text, name="theirs.csv"):
    return api.post(f"/api/datasets/{dataset.pk}/labellings/", {"file": SimpleUploadedFile(name, text.encode())})


@pytest.fixture
def theirs(api, dataset):
    """It leaves out the last image, disputes two, and has a row for an image that is not here."""
    eyes = eyes_of(dataset)[:5]
    eyes[1, 0] += 6
    eyes[3, 1] += 12
    rows = [f"face_{number:03}.png,{','.join(map(str, each.ravel()))}" for number, each in enumerate(eyes)]
    return upload(api, dataset, "\n".join(["image,left_x,left_y,right_x,right_y", *rows, "other.png,9,1,2,1"])).json()


def test_agreement_is_over_the_images_that_both_label(api, dataset, theirs):
    agreement = theirs["agreement"]
    assert (agreement["images"], agreement["disputed"]) == (5, 2)
    assert (agreement["accuracy"]["worst"]["0.05"], agreement["accuracy"]["best"]["0.05"]) == (0.6, 1)
    assert any("other.png" in remark for remark in theirs["report"])
    assert dataset.revisions.count() == 6


def test_the_disputed_images_are_a_queue_that_shrinks_as_they_are_settled(api, owner, dataset, theirs):
    query = f"show=disputed&order=error&labelling={theirs['id']}"
    assert listed(api, dataset, query) == [3, 1]
    opinion = api.get(f"/api/images/{dataset.images.get(position=3).pk}/opinions/").json()[0]
    relabel(dataset, owner, 3, [opinion["left"], opinion["right"]])
    add_faces(dataset, owner, [6])
    assert listed(api, dataset, query) == [1]
    assert "1 disputed image" in api.get(f"/labellings/{theirs['id']}/").text


def test_nothing_in_common_is_said_plainly(api, owner, dataset, theirs):
    for position in range(5):
        relabel(dataset, owner, position, excluded=True)
    assert "Nothing to compare" in api.get(f"/labellings/{theirs['id']}/").text
    assert api.delete(f"/api/labellings/{theirs['id']}/").status_code == 204
    assert api.get(f"/api/datasets/{dataset.pk}/labellings/").json()["results"] == []


def test_a_file_without_labels_is_refused_by_name(api, dataset):
    refused = upload(api, dataset, "Dear colleague,", "letter.txt")
    assert (refused.status_code, "letter.txt" in refused.json()["detail"]) == (400, True)
    assert not dataset.labellings.exists()
