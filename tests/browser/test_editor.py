import pytest
from playwright.sync_api import expect

from eyeweb.vision.registry import DEFAULT_METHOD
from tests.browser.editing import all_saved, eye, images, label, moved_by, open_editor, press, wait_for_image
from tests.support import face, faces_zip


@pytest.fixture
def faces(server):
    return server.upload(faces_zip(4))


def test_the_keyboard_alone_nudges_sets_states_tags_and_excludes(page, server, faces):
    first, second, third, _ = images(server, faces)
    open_editor(page, faces)
    press(page, "ArrowRight", "Shift+ArrowRight", "Alt+ArrowUp", "Tab", "ArrowDown", "ArrowDown", "Control+z", "c", "t")
    page.keyboard.type("glasses")
    press(page, "Enter", "Enter")
    wait_for_image(page, second["path"])
    press(page, "Enter")
    wait_for_image(page, third["path"])
    press(page, "x")
    page.get_by_label("Reason for excluding").fill("blurred")
    press(page, "Enter", "Enter", "?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Nudge by 0.05 px")
    all_saved(page)
    assert (moved_by(server, first), moved_by(server, first, "left")) == ([1.25, -0.05], [0, 1])
    now = images(server, faces)
    assert (now[0]["label"]["left_state"], now[0]["tags"], now[0]["revision"]) == ("closed", ["glasses"], 2)
    assert now[1]["revision"] == 1, "an image that is right gets no revision"
    assert (now[2]["excluded"], now[2]["label"]["reason"]) == (True, "blurred")


def test_undo_reaches_the_image_before_and_history_reverts(page, server, faces):
    first, second, *_ = images(server, faces)
    open_editor(page, faces)
    press(page, "ArrowLeft", "ArrowLeft", "Enter")
    wait_for_image(page, second["path"])
    press(page, "Control+z")
    wait_for_image(page, first["path"])
    press(page, "Control+z", "Control+y", "Enter", "p")
    assert moved_by(server, first, revision=3) == [-1, 0]
    page.get_by_role("button", name="Revert to revision 1").click()
    assert moved_by(server, first, revision=4) == [0, 0]
    expect(page.locator("#history li")).to_have_count(4)


def test_a_slow_suggestion_outlives_a_refresh_of_the_queue(page, server):
    dataset, held = server.upload(faces_zip(1, labelled=False)), []
    page.route("**/suggestion/", lambda route: held.append(route))
    with page.expect_response(lambda response: "/sheets/" in response.url):
        page.goto(f"/datasets/{dataset}/label/")
    page.wait_for_timeout(200)
    held[0].continue_()
    expect(page.get_by_text("Unconfirmed suggestion")).to_be_visible()


def test_a_suggestion_becomes_a_label_only_by_enter(page, server):
    dataset = server.upload(faces_zip(4, labelled=False))
    passed, accepted, half, undone = images(server, dataset)
    open_editor(page, dataset)
    expect(page.get_by_text("Unconfirmed suggestion")).to_be_visible()
    for image, keys in [
        (passed, ["n"]),
        (accepted, ["Enter"]),
        (half, ["ArrowUp", "n"]),
        (undone, ["Enter", "Control+z", "n"]),
    ]:
        wait_for_image(page, image["path"])
        press(page, *keys)
    expect(page.get_by_text("End of the queue")).to_be_visible()
    all_saved(page)
    assert [image["label"] and image["label"]["method"] for image in images(server, dataset)] == [
        None,
        DEFAULT_METHOD,
        None,
        None,
    ]
    page.get_by_role("button", name="1 draft").click()
    wait_for_image(page, half["path"])
    press(page, "Enter")
    assert label(server, half, 1)["origin"] == "placed"


def test_two_clicks_on_the_face_label_it_in_either_order_and_snap_finds_the_pupil(page, server):
    dataset = server.upload(faces_zip(1, labelled=False))
    page.route("**/suggestion/", lambda route: route.fulfill(json={"left": None, "right": None, "method": "none"}))
    open_editor(page, dataset)
    press(page, "Enter")
    expect(page.get_by_role("alert").filter(has_text="Place both eyes")).to_be_visible()
    _, truth, (height, width, _) = face(0)
    box = page.get_by_label("Whole face").bounding_box()
    for x, y in (truth + 3 - (width / 2, height / 2)) * box["height"] / height:
        page.mouse.click(box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y)
    rough = page.get_by_label("Left x").input_value()
    page.get_by_label("Snap left").click()
    expect(page.get_by_label("Left x")).not_to_have_value(rough)
    expect(eye(page, "left")).to_be_focused()
    press(page, "Enter")
    saved = label(server, images(server, dataset)[0], 1)
    assert saved["right"] == pytest.approx(truth[1] + 3, abs=0.2)
    assert saved["left"] == pytest.approx(truth[0], abs=2)


def test_the_look_is_kept_but_predictions_start_hidden(page, server, faces):
    run = server.api.post("/api/runs/", json={"dataset": faces, "method": "viola-jones"}).json()
    server.finished(f"/api/runs/{run['id']}/")
    open_editor(page, faces)
    press(page, "b", "f", "m")
    expect(page.locator(".eye.left .opinion")).to_have_text("viola-jones")
    page.reload()
    wait_for_image(page)
    expect(eye(page, "left")).to_have_css("filter", "brightness(1.15) contrast(1)")
    expect(page.get_by_label("Smooth")).not_to_be_checked()
    expect(page.get_by_label("Predictions")).not_to_be_checked()
    expect(page.locator(".opinion")).to_have_count(0)
