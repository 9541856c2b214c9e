import json

import pytest
from rest_framework.test import APIClient

from eyeweb.datasets.models import Membership, Role
from tests.support import make_dataset

MOVED = {"left": [200.25, 100.5], "right": [140.125, 101.0]}


@pytest.fixture
def image(dataset):
    return dataset.images.first()


def put(api, image, **body):
    return api.put(f"/api/images/{image.pk}/label/", body, format="json")


def history(api, image):
    return api.get(f"/api/images/{image.pk}/history/").json()["results"]


def test_images_are_listed_with_their_labels(api, dataset, image):
    page = api.get(f"/api/datasets/{dataset.pk}/images/?page_size=4").json()
    first = page["results"][0]
    assert (first["id"], first["path"], first["label"]["revision"]) == (image.pk, "face_000.png", 1)
    assert [first["label"]["left"], first["label"]["right"]] == image.eyes.tolist()
    assert [each["path"] for each in api.get(page["next"]).json()["results"]] == ["face_004.png", "face_005.png"]


def test_an_unlabelled_image_has_a_null_label_and_takes_revision_0(api, owner):
    dataset = make_dataset(owner, 1, labelled=False)
    assert api.get(f"/api/datasets/{dataset.pk}/images/").json()["results"][0]["label"] is None
    saved = put(api, dataset.images.get(), **MOVED, revision=0).json()
    assert (saved["left"], saved["revision"], saved["origin"]) == (MOVED["left"], 1, "placed")


def test_every_save_adds_a_revision_with_its_author_and_origin(api, image):
    put(api, image, **MOVED, revision=1)
    steps = [(each["revision"], each["origin"], each["author"]) for each in history(api, image)]
    assert steps == [(2, "placed", "owner"), (1, "imported", "owner")]


@pytest.mark.parametrize("revision", [0, 1, 3])
def test_a_stale_save_is_refused_and_shown_the_newer_label(api, image, revision):
    put(api, image, **MOVED, revision=1)
    refused = put(api, image, left=[9, 9], right=[1, 1], revision=revision)
    assert refused.status_code == 409
    assert refused.json()["label"]["left"] == MOVED["left"]
    assert len(history(api, image)) == 2


def test_fields_that_are_left_out_carry_over(api, image):
    put(api, image, left_state="closed", excluded=True, reason="blurred", revision=1)
    saved = put(api, image, **MOVED, revision=2).json()
    assert (saved["left_state"], saved["excluded"], saved["reason"]) == ("closed", True, "blurred")
    as_form = api.put(f"/api/images/{image.pk}/label/", {"right_state": "hidden", "revision": 3}).json()
    assert (as_form["left"], as_form["excluded"], as_form["reason"]) == (MOVED["left"], True, "blurred")


def test_a_label_counts_as_accepted_until_a_point_moves(api, image):
    put(api, image, **MOVED, method="merged", revision=1)
    assert put(api, image, left_state="closed", revision=2).json()["method"] == "merged"
    moved = put(api, image, left=[201, 100], revision=3).json()
    assert (moved["origin"], moved["method"]) == ("placed", "")


def test_reverting_adds_a_revision_that_repeats_the_old_one(api, image):
    put(api, image, **MOVED, excluded=True, revision=1)
    reverted = put(api, image, revert_to=1, revision=2).json()
    assert [reverted["left"], reverted["right"]] == image.eyes.tolist()
    assert (reverted["revision"], reverted["excluded"]) == (3, False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"left": [5, 5], "right": [5, 5]}, "coincide"),
        ({"left": ["NaN", 5]}, "left"),
        ({"left": ["Infinity", 5]}, "left"),
        ({"left": [1e300, 5]}, "left"),
        ({"left": [1, 2, 3]}, "left"),
        ({"left": "here"}, "left"),
        ({"left": None}, "both eyes"),
        ({"left_state": "winking"}, "left_state"),
        ({"revert_to": 7}, "no revision 7"),
        ({}, "left and right"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(api, image, change, cause):
    refused = put(api, image, **change, revision=1)
    assert refused.status_code == 400
    assert cause in refused.json()["detail"]
    assert len(history(api, image)) == 1


@pytest.mark.parametrize("body", ['{"left": [NaN, 1], "right": [2, 2], "revision": 1}', "[]", json.dumps(MOVED)])
def test_a_bad_body_is_refused(api, image, body):
    assert api.put(f"/api/images/{image.pk}/label/", body, content_type="application/json").status_code == 400


def test_tags_from_two_people_add_up(api, image):
    url = f"/api/images/{image.pk}/"
    api.patch(url, {"add_tags": ["glasses", "dark"], "subject": "Ada"}, format="json")
    changed = api.patch(url, {"add_tags": ["beard", "glasses"], "remove_tags": ["dark"]}, format="json").json()
    assert (changed["tags"], changed["subject"], changed["revision"]) == (["beard", "glasses"], "Ada", 1)


def test_a_viewer_reads_but_does_not_write_and_an_outsider_sees_nothing(django_user_model, dataset, image):
    guest, client = django_user_model.objects.create_user("guest"), APIClient()
    client.force_login(guest)
    reads = [f"/api/images/{image.pk}/{part}" for part in ("", "label/", "history/", "opinions/")]
    reads += [f"/datasets/{dataset.pk}/{part}" for part in ("", "label/", "versions/", "findings/")]
    assert {client.get(url).status_code for url in reads} == {404}
    Membership.objects.create(dataset=dataset, user=guest, role=Role.VIEWER)
    assert {client.get(url).status_code for url in reads} == {200}
    writes = [
        put(client, image, **MOVED, revision=1),
        client.patch(f"/api/images/{image.pk}/", {"subject": "x"}),
        client.put(f"/api/datasets/{dataset.pk}/claims/"),
        *(client.post(f"/api/datasets/{dataset.pk}/{part}/") for part in ("versions", "suggestions", "labellings")),
    ]
    assert {answer.status_code for answer in writes} == {403}
