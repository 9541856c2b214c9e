import pytest
from rest_framework.test import APIClient

from tests.support import make_dataset


@pytest.fixture
def members(owner):
    return f"/api/datasets/{make_dataset(owner, 0).pk}/members/"


@pytest.fixture
def ada(django_user_model):
    client = APIClient()
    client.user = django_user_model.objects.create_user("ada")
    client.force_login(client.user)
    return client


def roles(client, members):
    return {member["user"]: member["role"] for member in client.get(members).json()["results"]}


def test_a_member_is_added_changed_and_removed(api, ada, members):
    assert ada.get(members).status_code == 404
    api.post(members, {"user": " Ada ", "role": "viewer"})
    api.post(members, {"user": "ada", "role": "editor"})
    assert roles(ada, members) == {"owner": "owner", "ada": "editor"}
    api.delete(f"{members}{ada.user.pk}/")
    assert ada.get(members).status_code == 404


def test_a_viewer_may_leave(api, ada, members):
    api.post(members, {"user": "ada", "role": "viewer"})
    assert ada.delete(f"{members}{ada.user.pk}/").status_code == 204


def test_an_unknown_name_is_refused(api, members):
    assert "'nobody'" in api.post(members, {"user": "nobody", "role": "viewer"}).json()["detail"]


def test_the_last_owner_can_neither_leave_nor_step_down(api, ada, owner, members):
    assert api.delete(f"{members}{owner.pk}/").status_code == 400
    assert api.post(members, {"user": "owner", "role": "editor"}).status_code == 400
    api.post(members, {"user": "ada", "role": "owner"})
    assert api.delete(f"{members}{owner.pk}/").status_code == 204
    assert roles(ada, members) == {"ada": "owner"}


def test_a_deactivated_owner_does_not_count(api, ada, owner, members):
    api.post(members, {"user": "ada", "role": "owner"})
    ada.user.is_active = False
    ada.user.save()
    assert api.delete(f"{members}{owner.pk}/").status_code == 400
