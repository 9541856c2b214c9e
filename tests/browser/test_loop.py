"""The product's main job, as a person does it: upload, correct, queue, compare."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import all_saved, images, moved_by, press, wait_for_image
from tests.shared import BIOID, SHARED
from tests.support import faces_zip

METHODS = ["viola-jones+timm-barth", "heatmap-net+kothari-mitchell", "heatmap-net+patch-net"]
PATIENCE = 300_000


@pytest.fixture
def archive(tmp_path):
    """All of BioID where it is at hand, and rendered faces elsewhere."""
    if (SHARED / BIOID).exists():
        return SHARED / BIOID, 1521
    (tmp_path / "faces.zip").write_bytes(faces_zip(40))
    return tmp_path / "faces.zip", 40


def test_upload_correct_queue_compare(page, server, archive):
    file, count = archive
    page.goto("/")
    page.get_by_role("link", name="New dataset").click()
    page.get_by_label("Choose files").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".totals dd").nth(1)).to_have_text(f"{count:,}", timeout=PATIENCE)

    page.get_by_role("link", name="Label", exact=True).click()
    wait_for_image(page)
    dataset = int(re.search(r"/datasets/(\d+)/", page.url)[1])
    first = images(server, dataset)[0]
    press(page, "ArrowRight", "Shift+ArrowDown", "Enter")
    all_saved(page)
    assert moved_by(server, first, revision=2) == [1, 0.25]

    page.get_by_role("link", name="Runs").click()
    for queued, method in enumerate(METHODS, 1):
        page.get_by_role("textbox", name="Method", exact=True).fill(method)
        page.get_by_role("button", name="Queue", exact=True).click()
        expect(page.locator("#runs tbody tr")).to_have_count(queued)
        page.wait_for_load_state()
    expect(page.locator("#runs .badge.done")).to_have_count(len(METHODS), timeout=PATIENCE)

    page.get_by_role("link", name="Leaderboard").click()
    entries = server.api.get(f"/api/datasets/{dataset}/leaderboard/").json()["results"]
    expect(page.get_by_text("1 label changed since the import")).to_be_visible()
    expect(page.locator("#ranking tbody th a")).to_have_text([entry["scores"]["method"] for entry in entries])
    expect(page.locator("#ranking tbody td:first-child")).to_contain_text([str(entry["rank"]) for entry in entries])
    shares = [entry["scores"]["accuracy"]["worst"]["0.05"] for entry in entries]
    assert shares == sorted(shares, reverse=True)
    expect(page.locator("#ranking a[href*='above=0.05&']")).to_have_text([f"{100 * share:.1f}" for share in shares])
    expect(page.locator("#curves .scatterlayer .js-line")).to_have_count(len(METHODS))
    drawn = page.locator("#curves .js-plotly-plot, #curves.js-plotly-plot").evaluate("plot => plot.data.map(t => t.y)")
    assert drawn == [pytest.approx(entry["curve"], abs=1e-4) for entry in entries]

    imported = server.api.get(f"/api/datasets/{dataset}/leaderboard/?version=imported").json()["results"]
    [by_rest] = [entry["scores"] for entry in imported if entry["scores"]["method"] == METHODS[0]]
    [by_command] = json.loads(server.run("evaluate", file, "--method", METHODS[0], "--json"))
    assert (by_rest["images"], by_rest["accuracy"]) == (count, by_command["accuracy"])
    assert by_rest["accuracy"]["worst"]["0.05"] >= (0.72 if count == 1521 else 0.4)
