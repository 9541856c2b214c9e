from playwright.sync_api import expect

from tests.browser.editing import all_saved, images, press, wait_for_image
from tests.support import faces_zip


def test_from_the_contact_sheet_to_a_correction_and_its_difference(page, server):
    dataset = server.upload(faces_zip(4))
    swapped = images(server, dataset)[2]
    sides = {"left": swapped["label"]["right"], "right": swapped["label"]["left"]}
    server.api.put(f"/api/images/{swapped['id']}/label/", json={**sides, "revision": 1})
    page.goto(f"/datasets/{dataset}/versions/")
    page.get_by_label("Version name").fill("muddled")
    press(page, "Enter")
    expect(page.get_by_role("link", name="Changes since")).to_be_visible()
    page.get_by_role("link", name="Images", exact=True).click()
    expect(page.get_by_role("link", name="1 label with faults")).to_be_visible()
    page.get_by_role("link", name="Contact sheet").click()
    page.get_by_label("Order").select_option("Suspect first")
    expect(page.locator(".tiles.eyes a").first).to_contain_text("Sides look swapped")
    page.locator(".tiles a").first.click()
    wait_for_image(page, swapped["path"])
    press(page, "w", "Enter")
    all_saved(page)
    page.get_by_role("link", name="Versions").click()
    expect(page.get_by_text("No differences")).to_be_visible()
    page.get_by_role("link", name="Changes since").click()
    expect(page.locator(".tiles a")).to_contain_text([swapped["path"]])


def test_a_second_labelling_gets_curves_and_a_queue(page, server):
    dataset = server.upload(faces_zip(4))
    rows = ["image,left_x,left_y,right_x,right_y"]
    for image in images(server, dataset):
        (x, y), right = image["label"]["left"], image["label"]["right"]
        rows.append(",".join(map(str, [image["path"], x + 7 * (image["position"] == 3), y, *right])))
    page.goto(f"/datasets/{dataset}/versions/")
    file = {"name": "theirs.csv", "mimeType": "text/csv", "buffer": "\n".join(rows).encode()}
    page.get_by_label("Label file").set_input_files(file)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#agreement .scatterlayer .js-line")).to_have_count(3)
    page.get_by_role("link", name="Settle them in the editor").click()
    wait_for_image(page, "face_003.png")
    expect(page.locator("#place")).to_have_text("1 of 1")
    expect(page.locator(".eye.left .opinion")).to_have_text("theirs.csv")
