import pytest
from playwright.sync_api import expect

from tests.browser.editing import all_saved, images, label, labelled_zip, moved_by, open_editor, press, wait_for_image
from tests.server import PASSWORD, USER, Server, until
from tests.support import face, faces_zip


@pytest.fixture
def faces(server):
    return server.upload(faces_zip(4))


def copies_zip(count):
    """Many images, at the cost of rendering one."""
    return labelled_zip((f"{number:02}.png", *face(0)[:2]) for number in range(count))


def cut_off(page):
    page.route("**/api/images/*/label/", lambda route: route.abort())


def test_unsent_saves_survive_a_reload(page, server, faces):
    first, second, *_ = images(server, faces)
    open_editor(page, faces)
    cut_off(page)
    press(page, "ArrowRight", "Enter", "p")
    wait_for_image(page, first["path"])
    press(page, "ArrowRight", "Enter")
    expect(page.locator("#saving")).to_have_text("2 changes waiting")
    page.wait_for_url(f"**/?image={second['id']}")
    page.reload()
    wait_for_image(page, second["path"])
    expect(page.locator("#saving")).to_have_text("2 changes waiting")
    page.unroute_all()
    all_saved(page)
    assert moved_by(server, first, revision=3) == [2, 0]


def test_a_change_without_enter_survives_closing_the_tab_while_offline(page, server, faces):
    first, *_ = images(server, faces)
    open_editor(page, faces)
    page.context.set_offline(True)
    press(page, "ArrowDown")
    later = page.context.new_page()
    page.close(run_before_unload=True)
    until(lambda: later.evaluate("1") and page.is_closed())
    page.context.set_offline(False)
    later.goto(f"/datasets/{faces}/")
    assert moved_by(server, first, revision=2) == [0, 1]


def test_a_skipped_change_comes_back_as_a_draft(page, server, faces):
    first, *_ = images(server, faces)
    open_editor(page, faces)
    press(page, "ArrowDown", "s")
    page.goto(f"/datasets/{faces}/")
    page.get_by_role("link", name="Finish them in the editor").click()
    wait_for_image(page, first["path"])
    assert label(server, first)["revision"] == 1
    press(page, "Enter")
    assert moved_by(server, first, revision=2) == [0, 1]


def test_a_save_whose_answer_was_lost_is_not_a_conflict(page, server, faces):
    first, *_ = images(server, faces)
    open_editor(page, faces)
    page.route("**/api/images/*/label/", lambda route: route.fetch() and route.abort(), times=1)
    press(page, "ArrowRight", "Enter")
    expect(page.locator("#saving")).to_have_text("1 change waiting")
    all_saved(page)
    assert moved_by(server, first, revision=2) == [1, 0]


def test_saves_wait_out_an_expired_login(page, server, faces):
    first, *_ = images(server, faces)
    open_editor(page, faces)
    page.context.clear_cookies()
    press(page, "ArrowRight", "Enter")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Username").fill(USER)
    opened.value.get_by_label("Password").fill(PASSWORD)
    press(opened.value, "Enter")
    all_saved(page)
    assert moved_by(server, first) == [1, 0]


def test_saves_wait_out_a_restart(browser, tmp_path):
    with Server(tmp_path, "--no-demo", "--workers", "1") as server, browser.new_context(base_url=server.url) as context:
        context.add_cookies(server.sign_up())
        page, dataset = context.new_page(), server.upload(faces_zip(2))
        first, _ = images(server, dataset)
        open_editor(page, dataset)
        server.stop()
        press(page, "ArrowRight", "Enter")
        expect(page.get_by_text("The server cannot be reached")).to_be_visible()
        server.start()
        all_saved(page)
        wait_for_image(page, "face_001.png")
        assert moved_by(server, first) == [1, 0]


@pytest.mark.parametrize(
    ("choice", "shift", "revision"), [("Keep theirs", [0, 1], 2), ("Save mine over it", [2, 0], 3)]
)
def test_a_stale_save_shows_both_versions(page, server, faces, choice, shift, revision):
    first, *_ = images(server, faces)
    other = page.context.new_page()
    for tab in (other, page):
        open_editor(tab, faces)
    cut_off(page)
    # The second save edits revision 2, which is also the number that the other tab's save gets.
    press(page, "ArrowRight", "Enter", "p", "ArrowRight", "Enter")
    press(other, "ArrowDown", "Enter")
    all_saved(other)
    page.unroute_all()
    dialog = page.get_by_role("dialog", name="face_000.png was changed")
    expect(dialog.locator(".mark")).to_have_count(4)
    press(page, "Enter", "Escape")
    expect(dialog).to_be_visible()
    assert moved_by(server, first) == [0, 1]
    dialog.get_by_role("button", name=choice).click()
    all_saved(page)
    assert moved_by(server, first, revision=revision) == shift


def test_fifty_quick_presses_land_on_image_51_with_no_edit_misplaced(page, server):
    dataset = server.upload(copies_zip(55))
    before = images(server, dataset)
    open_editor(page, dataset)
    press(page, "ArrowRight", *"n" * 50)
    wait_for_image(page, before[50]["path"])
    expect(page.locator("#place")).to_have_text("51 of 55")
    press(page, "ArrowDown", "Enter")
    all_saved(page)
    assert [image["position"] for image in images(server, dataset) if image["revision"] > 1] == [0, 50]
    assert (moved_by(server, before[0]), moved_by(server, before[50])) == ([1, 0], [0, 1])


def test_two_people_on_one_queue_get_different_images(page, browser, server):
    dataset = server.upload(copies_zip(8))
    with browser.new_context(base_url=server.url) as context:
        colleague = context.new_page()
        colleague.goto(server.api.post("/api/people/").json()["link"])
        for field, value in {"username": "colleague", "password1": PASSWORD, "password2": PASSWORD}.items():
            colleague.fill(f"[name={field}]", value)
        colleague.get_by_role("button", name="Continue").click()
        colleague.wait_for_url("/")
        server.api.post(f"/api/datasets/{dataset}/members/", json={"user": "colleague", "role": "editor"})
        seen = {page: [], colleague: []}
        for tab in seen:
            with tab.expect_response("**/sheets/*"):
                open_editor(tab, dataset)
        while working := [tab for tab in seen if tab.locator("#finished").is_hidden()]:
            for tab in working:
                seen[tab].append(tab.locator("#path").text_content())
                with tab.expect_response("**/sheets/*"):
                    press(tab, "Enter")
                tab.wait_for_timeout(200)  # to move on, if the other had claimed this image first
                wait_for_image(tab)
    assert all(seen.values())
    assert sorted(seen[page] + seen[colleague]) == [image["path"] for image in images(server, dataset)]
