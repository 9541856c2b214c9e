"""Walks every route, with every method, as every kind of visitor."""

import re
import shutil
from urllib.parse import parse_qs

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import get_resolver, reverse
from rest_framework.test import APIClient

from eyeweb.datasets.models import Dataset
from tests.accounts.routes import ARGUMENTS, RULES, Who
from tests.operations.sample import MARKUP, PRIVATE, make_sample

pytestmark = pytest.mark.django_db

METHODS = ("get", "post", "put", "patch", "delete")
MEMBERS = (Who.VIEWER, Who.EDITOR, Who.OWNER)
FROM_ANOTHER_HOST = re.compile(r"""(?:\bsrc|\baction|<link[^>]*\bhref)=["']?(?:https?:)?//""")


def routes(patterns=None):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        yield from routes(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]


def methods_of(route):
    """A plain function is a page, and pages only show."""
    view = getattr(route.callback, "view_class", None)
    return {name for name in METHODS if hasattr(view, name) and name in view.http_method_names} if view else {"get"}


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    """The sample's ids, and a user of each standing. It is rolled back after this module."""
    with django_db_blocker.unblock(), transaction.atomic():
        users = {who: User.objects.create_user(f"{PRIVATE}-{who.name.lower()}") for who in MEMBERS}
        users[Who.USER] = User.objects.create_user("outsider")
        users[Who.ADMINISTRATOR] = User.objects.create_user("administrator", is_staff=True)
        owner, bystander = visitor(users[Who.OWNER]), User.objects.create_user("bystander")
        ids = make_sample(owner) | {"people": bystander.pk, "user": bystander.pk, "uidb64": "MQ", "token": "a-b"}
        for user, role in [(users[Who.VIEWER], "viewer"), (users[Who.EDITOR], "editor"), (bystander, "viewer")]:
            owner.post(f"/api/datasets/{ids['datasets']}/members/", {"user": user.username, "role": role})
        yield ids | {"image": ids["images"]}, users
        transaction.set_rollback(True)


def visitor(user):
    client = APIClient(raise_request_exception=False)
    if user:
        client.force_login(user)
    return client


def visit(route, method, user, ids):
    """The answer and its body. Whatever the call changed in the database is undone."""
    kind = re.search(r"([a-z]+)/<int:pk>", str(route.pattern))
    url = reverse(
        route.name, kwargs={name: ids[kind[1] if name == "pk" else name] for name in route.pattern.regex.groupindex}
    )
    with transaction.atomic():
        arguments = parse_qs(ARGUMENTS.get((route.name, method), "").format(**ids))
        answer = getattr(visitor(user), method)(url, arguments)
        body = b"".join(answer).decode(errors="replace")
        transaction.set_rollback(True)
    return answer, body


def refusal(who, needed, route):
    """The status with which `who` is turned away, or None."""
    if needed == Who.ANYONE:
        return None
    if who == Who.ANYONE:
        return 401 if str(route.pattern).startswith("api/") else 302
    if needed == Who.ADMINISTRATOR:
        return None if who == needed else 403
    if needed in MEMBERS and who not in MEMBERS:
        return 404
    return 403 if who < needed else None


def test_every_route_has_a_rule_for_each_of_its_methods():
    assert {route.name: methods_of(route) for route in routes()} == {name: set(rule) for name, rule in RULES.items()}
    assert len(list(routes())) == len(RULES)


@pytest.mark.parametrize("route", [route for route in routes() if route.name in RULES], ids=lambda route: route.name)
def test_a_route_keeps_its_rule(world, route, tmp_path):
    ids, users = world
    folder = settings.MEDIA_ROOT / Dataset.objects.get(pk=ids["datasets"]).folder
    for method, needed in RULES[route.name].items():
        for who in Who:
            if method == "delete":
                shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
            answer, body = visit(route, method, users.get(who), ids)
            if method == "delete":
                shutil.copytree(tmp_path, folder, dirs_exist_ok=True)
            case = f"{method} as {who.name}: {body[:300]}"
            if status := refusal(who, needed, route):
                assert answer.status_code == status, case
            else:
                assert answer.status_code in ([200] if method == "get" else [200, 201, 202, 204, 302, 400]), case
            if who not in MEMBERS and not (who == Who.ADMINISTRATOR and route.name in ("account", "api-people")):
                assert PRIVATE not in body, case
                assert "Specks" not in body or route.name == "public-leaderboard", case
            if "text/html" in answer.get("Content-Type", ""):
                assert MARKUP[:5] not in body, case
                assert not FROM_ANOTHER_HOST.search(body), case
                assert re.match(r"default-src 'self';(?!.*script-src)", answer["Content-Security-Policy"]), case


def test_a_published_leaderboard_shows_numbers_and_no_faces(world):
    page = visitor(None).get(f"/public/{world[0]['key']}/").text
    assert "Theirs &lt;b" in page
    assert "100.0" in page
    assert not re.findall(rf"{PRIVATE}|\.png|\.zip|/api/|/images/|data:image", page)
