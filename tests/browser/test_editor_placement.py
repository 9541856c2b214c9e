"""Where a point lands is checked against the pixels on the screen, not against the editor's own arithmetic."""

import cv2
import numpy as np
import pytest

from tests.browser.editing import all_saved, eye, images, label, labelled_zip, open_editor, press

PIXELS = {"small.png": ((200, 150), (121, 70), (81, 72)), "large.png": ((3000, 2000), (1601, 900), (1441, 903))}
"""Each image is black but for one red pixel near each label: its size, then the left pixel and the right."""


@pytest.fixture(scope="module")
def chart(server):
    files = []
    for name, (size, left, right) in PIXELS.items():
        pixels = np.zeros((*size[::-1], 3), np.uint8)
        pixels[left[::-1]] = pixels[right[::-1]] = 0, 0, 255
        files.append((name, cv2.imencode(".png", pixels)[1].tobytes(), np.subtract([left, right], 2.3)))
    return server.upload(labelled_zip(files), "Chart")


@pytest.fixture
def tab(browser, server):
    contexts = []

    def new_tab(**options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        contexts[-1].add_cookies(server.cookies)
        return contexts[-1].new_page()

    yield new_tab
    for context in contexts:
        context.close()


def start(page, server, chart, name):
    image = next(each for each in images(server, chart) if each["path"] == name)
    left, right = np.subtract(PIXELS[name][1:], 2.3).tolist()
    server.api.put(
        f"/api/images/{image['id']}/label/", json={"left": left, "right": right, "revision": image["revision"]}
    )
    open_editor(page, chart, f"?image={image['id']}")
    return image


def red_on_screen(page, side):
    """The centre of the red pixel in a screenshot, in CSS pixels."""
    ratio, box = page.evaluate("devicePixelRatio"), eye(page, side).bounding_box()
    # At these ratios, multiples of 4 are whole screen pixels too.
    clip = {"x": box["x"] // 4 * 4, "y": box["y"] // 4 * 4, "width": box["width"], "height": box["height"]}
    shot = cv2.imdecode(np.frombuffer(page.screenshot(clip=clip), np.uint8), cv2.IMREAD_COLOR)
    rows, columns = np.nonzero((shot[..., 2] > 200) & (shot[..., 1] < 30) & (shot[..., 0] < 30))
    return [clip[axis] + float(red.min() + red.max() + 1) / 2 / ratio for axis, red in (("x", columns), ("y", rows))]


@pytest.mark.parametrize(
    ("name", "ratio", "zooms"),
    [("small.png", 1, 0), ("small.png", 1.25, 2), ("small.png", 2, -1), ("large.png", 1, 5), ("large.png", 1.5, 4)],
)
def test_a_click_lands_within_a_twentieth_of_a_pixel(tab, server, chart, name, ratio, zooms):
    page = tab(device_scale_factor=ratio, viewport={"width": 1283, "height": 811})
    image = start(page, server, chart, name)
    press(page, "f", "i", *("+" if zooms > 0 else "-") * abs(zooms))
    for side in ("left", "right"):
        page.mouse.click(*red_on_screen(page, side))
    press(page, "Enter")
    saved = label(server, image, image["revision"] + 2)
    assert np.abs(np.subtract([saved["left"], saved["right"]], PIXELS[name][1:]) - 0.5).max() <= 0.05


def test_zooming_panning_and_resizing_move_no_point_and_the_mark_stays_on_its_pixel(page, server, chart):
    image = start(page, server, chart, "small.png")
    press(page, "f", "i")
    x, y = red_on_screen(page, "left")
    page.mouse.click(x, y)
    placed = page.get_by_label("Left x").input_value()
    page.mouse.move(x + 30, y)
    page.mouse.wheel(0, -200)
    page.mouse.down(button="right")
    page.mouse.move(x - 10, y + 20)
    page.mouse.up(button="right")
    page.set_viewport_size({"width": 1111, "height": 777})
    centre = red_on_screen(page, "left")
    dot = page.locator(".eye.left .mark.left .dot").bounding_box()
    assert [dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2] == pytest.approx(centre, abs=1.5)
    press(page, "Enter")
    all_saved(page)
    assert f"{label(server, image)['left'][0]:.2f}" == placed


def test_a_phone_places_by_tap_and_adjusts_by_sliding(tab, server, chart):
    page = tab(device_scale_factor=3, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    image = start(page, server, chart, "small.png")
    press(page, "f", "i")
    (x, y), left = red_on_screen(page, "right"), red_on_screen(page, "left")
    page.touchscreen.tap(*left)
    finger = page.context.new_cdp_session(page)
    for kind, points in [
        ("Start", [(x, y + 30)]),
        ("Move", [(x + 10, y + 30)]),
        ("Move", [(x + 20, y + 30)]),
        ("End", []),
    ]:
        touches = [{"x": x, "y": y} for x, y in points]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    page.get_by_role("button", name="Save and next").tap()
    saved = label(server, image, image["revision"] + 2)
    assert saved["left"] == pytest.approx([121.5, 70.5], abs=0.1)
    assert saved["right"][0] > 81 - 2.3 + 2
    assert saved["right"][1] == pytest.approx(72 - 2.3), "the point moves with the finger, and does not jump under it"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
