from playwright.sync_api import expect

from tests.files import written
from tests.support import face


def test_a_folder_with_unnamed_points_goes_in_and_comes_out(page, tmp_path):
    files = {"Zoë/broken.png": "x"}
    for seed in range(3):
        name = f"Zoë/{seed}/{'é' * 60}"
        files[f"{name}.png"], ((lx, ly), (rx, ry)), _ = face(seed)
        files[f"{name}.pts"] = f"n_points: 3\n{{\n{rx + 30} {ry + 40}\n{rx} {ry}\n{lx} {ly}\n}}"
    page.goto("/datasets/new/")
    page.get_by_label("Choose a folder").set_input_files(written(tmp_path, files) / "Zoë")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Zoë")
    page.get_by_role("button", name="Import").click()

    chosen = page.locator("figure").first.locator(".chosen")
    expect(chosen).to_have_text(["1", "2"])
    page.locator("[data-point='0'] circle").first.click()
    expect(chosen).to_have_text(["0", "2"])
    page.get_by_label("One eye").select_option("1")
    page.get_by_role("button", name="Use these two").click()
    expect(page.locator(".totals dd")).to_have_text(["3", "3", "1"])
    expect(page.get_by_role("cell", name="Zoë/broken.png")).to_be_visible()

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    first = download.value.path().read_text().splitlines()[1]
    assert first == ",".join([f"0/{'é' * 60}.png", *map(repr, face(0)[1].ravel().tolist())])


def test_dropped_files_are_imported(page, tmp_path):
    written(tmp_path, {"a.png": face(0)[0], "labels/a.eye": "60 30 20 30"})
    page.goto("/datasets/new/")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("Drop or choose something")
    data = {"items": [], "files": [str(tmp_path / "a.png"), str(tmp_path / "labels")], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 250, "data": data})
    expect(page.get_by_role("status")).to_contain_text("2 files")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".totals dd")).to_have_text(["1", "1", "0"])
