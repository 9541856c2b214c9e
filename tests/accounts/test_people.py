from datetime import timedelta
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db.models import F
from rest_framework.test import APIClient

from eyeweb.accounts.people import account_named, first_account, one_time_link

PASSWORD = "seven pale herons"


@pytest.fixture
def administrator(owner, api):
    owner.is_staff = True
    owner.save()
    return api


@pytest.fixture
def ada(django_user_model):
    return django_user_model.objects.create_user("ada", password=PASSWORD)


def follow(link, name="", password=PASSWORD):
    """Open a one-time link in a fresh browser, and fill in its form if it shows one."""
    browser = APIClient()
    form = browser.get(link, follow=True)
    if form.context["validlink"]:
        browser.post(form.request["PATH_INFO"], {"username": name, "password1": password, "password2": password})
    return browser


def sign_in(name, password=PASSWORD, **extra):
    browser = APIClient()
    browser.answer = browser.post("/login/", {"username": name, "password": password}, **extra)
    return browser


def signed_in(client):
    return client.get("/api/jobs/").status_code == 200


def with_token(token):
    return APIClient(headers={"Authorization": f"Token {token}"})


def test_the_first_link_makes_an_administrator(db):
    assert follow(one_time_link(first_account()), "grace").get("/api/people/").json()["count"] == 1


def test_the_first_token_claims_the_first_account(db):
    assert account_named("grace").is_staff
    assert not account_named("ada").is_staff


def test_an_invitation_works_once(administrator):
    link = administrator.post("/api/people/").json()["link"]
    newcomer = follow(link, "grace")
    assert signed_in(newcomer)
    assert newcomer.get("/api/people/").status_code == 403
    assert not signed_in(follow(link, "mallory"))


@pytest.mark.parametrize(("name", "password"), [("owner", PASSWORD), ("Owner", PASSWORD), ("grace", "password")])
def test_a_taken_name_or_a_weak_password_leaves_the_invitation_open(administrator, name, password):
    link = administrator.post("/api/people/").json()["link"]
    assert not signed_in(follow(link, name, password))
    assert signed_in(follow(link, "grace"))


def test_an_invitation_can_be_withdrawn_but_an_account_cannot_be_deleted(administrator, ada):
    invitation = administrator.post("/api/people/").json()
    assert administrator.delete(f"/api/people/{invitation['id']}/").status_code == 204
    assert not signed_in(follow(invitation["link"], "grace"))
    assert administrator.delete(f"/api/people/{ada.pk}/").status_code == 400


def test_a_link_expires(ada, settings):
    link = one_time_link(ada)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert not signed_in(follow(link))


def test_a_reset_keeps_the_name_and_ends_old_sessions(administrator, ada):
    old = sign_in("ada")
    follow(administrator.post(f"/api/people/{ada.pk}/link/").json()["link"], "renamed", "nine grey gulls")
    assert signed_in(sign_in("ada", "nine grey gulls"))
    assert not signed_in(old)


def test_the_command_prints_a_reset_link(ada):
    call_command("password_link", "ada", stdout=(printed := StringIO()))
    assert signed_in(follow(printed.getvalue().strip()))
    with pytest.raises(CommandError, match="No active account"):
        call_command("password_link", "nobody")


def test_changing_a_password_needs_the_current_one_and_signs_others_out(ada):
    here, elsewhere = sign_in("ada"), sign_in("ada")
    for current, password, code in [("wrong", "nine grey gulls", 400), (PASSWORD, "short", 400)]:
        assert here.post("/api/account/password/", {"current": current, "password": password}).status_code == code
    assert here.post("/api/account/password/", {"current": PASSWORD, "password": "nine grey gulls"}).status_code == 204
    assert (signed_in(here), signed_in(elsewhere)) == (True, False)


def test_a_token_can_be_replaced_and_revoked(api):
    old, new = (api.post("/api/account/token/").json()["token"] for _ in range(2))
    assert (signed_in(with_token(old)), signed_in(with_token(new))) == (False, True)
    assert new not in api.get("/account/").text
    api.delete("/api/account/token/")
    assert not signed_in(with_token(new))


def test_deactivating_closes_every_way_in(administrator, ada):
    browser = sign_in("ada")
    script, link = with_token(browser.post("/api/account/token/").json()["token"]), one_time_link(ada)
    assert administrator.patch(f"/api/people/{ada.pk}/", {"is_active": "false"}).json()["is_active"] is False
    assert not any(map(signed_in, [browser, script, sign_in("ada"), follow(link)]))
    administrator.patch(f"/api/people/{ada.pk}/", {"is_active": "true"})
    assert signed_in(sign_in("ada"))


def test_changing_one_thing_about_a_person_leaves_the_other(administrator, ada):
    changed = administrator.patch(f"/api/people/{ada.pk}/", {"is_staff": "true"}).json()
    assert changed["is_staff"] and changed["is_active"]


def test_an_administrator_cannot_remove_themselves(administrator, owner):
    assert administrator.patch(f"/api/people/{owner.pk}/", {"is_staff": "false"}).status_code == 400


def test_guessing_is_throttled_for_a_while_and_only_at_the_guessers_address(ada):
    assert [sign_in("ada", "guess").answer.status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert not signed_in(sign_in("ada", HTTP_X_FORWARDED_FOR="192.0.2.9"))
    assert signed_in(sign_in("ada", REMOTE_ADDR="192.0.2.1"))
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(seconds=100))
    assert not signed_in(sign_in("ada", "guess"))  # which must not prolong the wait
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(seconds=30))
    assert signed_in(sign_in("ada"))


def test_behind_a_proxy_the_address_is_the_one_that_the_proxy_saw(ada, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for claimed in range(5):
        sign_in("ada", "guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{claimed}, 192.0.2.66")
    assert not signed_in(sign_in("ada", HTTP_X_FORWARDED_FOR="192.0.2.66"))
    assert signed_in(sign_in("ada", HTTP_X_FORWARDED_FOR="192.0.2.1"))


def test_a_session_cannot_change_anything_without_the_csrf_token(ada):
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(ada)
    assert browser.post("/api/account/token/").status_code == 403
