import zipfile

from playwright.sync_api import expect

from tests.support import faces_zip


def test_training_shows_live_curves_lets_runs_pass_and_resumes(server, page):
    dataset = server.upload(faces_zip(8))
    page.goto(f"/datasets/{dataset}/trainings/")
    form = page.get_by_role("form", name="The paper's CNN")
    form.get_by_label("Epochs", exact=True).fill("10000")
    form.get_by_role("button", name="Train on this dataset").click()
    expect(page.locator("#note")).to_contain_text("Fold 1 of 5, epoch", timeout=90_000)
    expect(page.locator("#learning-curves .scatterlayer .trace")).to_have_count(2)

    run = server.api.post("/api/runs/", data={"dataset": dataset, "method": "viola-jones"}).json()
    server.finished(f"/api/runs/{run['id']}/", seconds=60)

    training = server.api.get(f"/api/datasets/{dataset}/trainings/").json()["results"][0]
    cancel = page.locator(f"#cancel-{training['job']}")
    cancel.click()
    page.get_by_role("button", name="Resume").click()
    cancel.click()
    expect(page.locator("#status")).to_have_text("cancelled")


def test_crops_are_previewed_and_downloaded(server, page):
    page.goto(f"/datasets/{server.upload(faces_zip(3))}/crops/")
    page.get_by_label("Side in pixels").fill("48")
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("The left eye in face_000.png")).to_have_js_property("naturalWidth", 48)
    page.get_by_role("button", name="Export a zip of PNGs").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert len(zipfile.ZipFile(download.value.path()).namelist()) == 7
