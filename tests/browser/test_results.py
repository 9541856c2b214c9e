import re

import pytest
from playwright.sync_api import expect

from tests.support import face, faces_zip

AWKWARD = '<a href="/x">theirs</a> %{y} & <img src=x>'


@pytest.fixture(scope="module")
def dataset(server):
    dataset = server.upload(faces_zip(12))
    run = server.api.post("/api/runs/", json={"dataset": dataset, "method": "viola-jones+kothari-mitchell"}).json()[
        "id"
    ]
    server.finished(f"/api/runs/{run}/")
    answers = server.api.get(f"/api/datasets/{dataset}/export/?to=csv").content
    server.api.post("/api/runs/", data={"dataset": dataset, "name": AWKWARD}, files={"predictions": ("p.csv", answers)})
    return dataset


def test_names_stay_text_in_charts_and_figures_download(page, dataset):
    page.goto(f"/datasets/{dataset}/leaderboard/")
    expect(page.locator("#curves .legendtext").first).to_have_text(AWKWARD)
    for kind, start in [("SVG", b"<svg"), ("PNG", b"\x89PNG")]:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save Accuracy curves as {kind}").click()
        assert download.value.path().read_bytes().startswith(start)


def test_a_click_on_a_curve_leads_to_an_image_its_gradients_and_the_editor(page, dataset):
    page.goto(f"/datasets/{dataset}/leaderboard/")
    line = page.locator("#curves .scatterlayer .js-line").last
    page.locator("#curves").scroll_into_view_if_needed()
    x, y = line.evaluate(
        "path => { const p = path.getPointAtLength(35).matrixTransform(path.getScreenCTM()); return [p.x, p.y]; }"
    )
    page.mouse.move(x, y)
    expect(page.locator("#curves .hovertext")).to_be_visible()
    page.mouse.click(x, y)
    page.wait_for_url(re.compile(r"/images/\?.*above=0"))
    page.locator("a.case").first.click()
    expect(page.get_by_role("img", name="Vote or score map")).to_have_count(2)
    page.wait_for_load_state()
    image = page.url.split("/")[6]
    page.keyboard.press("e")
    page.wait_for_url(re.compile(rf"/label/\?.*image={image}"))


def test_the_menus_write_a_method_and_sweep_it(page, server):
    dataset = server.upload(faces_zip(4))
    page.goto(f"/datasets/{dataset}/runs/")
    page.get_by_label("Coarse stage").select_option("viola-jones")
    page.get_by_label("Refiner").first.select_option("kothari-mitchell")
    page.get_by_role("spinbutton", name="threshold").fill("1.5")
    expect(page.get_by_role("textbox", name="Method", exact=True)).to_have_value(
        "viola-jones+kothari-mitchell(threshold=1.5)"
    )
    page.get_by_text("Sweep a parameter").click()
    page.get_by_role("combobox", name="Parameter").select_option("kothari-mitchell.bin_size")
    page.get_by_label("Values").fill("0, 3")
    page.get_by_role("button", name="Queue", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("bin_size")
    page.get_by_label("Values").fill("2, 3, 4")
    page.get_by_role("button", name="Queue", exact=True).click()
    expect(page.locator("#runs .badge.done")).to_have_count(3, timeout=90_000)
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("#sweep-0 .point")).to_have_count(3)


def test_one_photo_gets_every_methods_answer(page):
    page.goto("/try/")
    page.get_by_label("Photo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"not an image"})
    expect(page.get_by_role("alert")).to_contain_text("a.png")
    data, eyes, _ = face(1)
    page.get_by_label("Photo").set_input_files({"name": "b.png", "mimeType": "image/png", "buffer": data})
    expect(page.locator("#answers li")).to_have_count(7, timeout=120_000)
    written = re.findall(r"[\d.]+", page.locator("#answers small").first.inner_text())
    assert [float(number) for number in written] == pytest.approx(eyes.ravel(), abs=4)


def test_predictions_and_manifests_are_uploaded_from_the_runs_page(page, server):
    dataset = server.upload(faces_zip(4))
    run = server.api.post("/api/runs/", json={"dataset": dataset, "method": "heatmap-net"}).json()["id"]
    server.finished(f"/api/runs/{run}/")

    def choose(field, name):
        content = server.api.get(f"/api/runs/{run}/{field}/").content
        page.locator(f"[name={field}]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    page.goto(f"/datasets/{dataset}/runs/")
    page.get_by_text("Repeat a run from its manifest").click()
    choose("manifest", "manifest.json")
    page.get_by_role("button", name="Repeat").click()
    expect(page.locator("#runs .badge.done")).to_have_count(2)
    page.wait_for_load_state()
    page.get_by_text("Upload an outside method's predictions").click()
    page.get_by_label("Name", exact=True).fill("Theirs")
    choose("predictions", "theirs.csv")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("heading", name="Theirs")).to_be_visible()
