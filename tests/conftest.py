import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from rest_framework.test import APIClient

from tests.server import Server
from tests.support import make_dataset


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def api(owner):
    """A client for pages and REST alike, signed in as `owner`."""
    client = APIClient()
    client.force_login(owner)
    return client


@pytest.fixture
def dataset(owner):
    return make_dataset(owner)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One installation for all tests that leave it running. Each uploads datasets of its own."""
    with Server(tmp_path_factory.mktemp("server"), "--no-demo", "--workers", "2") as running:
        running.sign_up()
        yield running


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, server):
    """A signed-in tab. A script error, or a breach of the content security policy, fails the test."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
    context.add_cookies(server.cookies)
    errors = []
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield context.new_page()
    context.close()
    assert not errors
