"""Driving the editor as a person does."""

import io
import zipfile

from playwright.sync_api import expect

from tests.server import until


def labelled_zip(files):
    """An upload of (name, bytes, eyes) triples."""
    buffer, rows = io.BytesIO(), ["image,left_x,left_y,right_x,right_y"]
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data, eyes in files:
            archive.writestr(name, data)
            rows.append(",".join([name, *map(str, eyes.ravel())]))
        archive.writestr("labels.csv", "\n".join(rows))
    return buffer.getvalue()


def open_editor(page, dataset, query=""):
    page.goto(f"/datasets/{dataset}/label/{query}")
    wait_for_image(page)


def wait_for_image(page, name=None):
    if name:
        expect(page.locator("#path")).to_have_text(name)
    expect(page.locator("#editor")).to_have_attribute("aria-busy", "false")


def eye(page, side):
    return page.get_by_label(f"{side.title()} eye", exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def all_saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def images(server, dataset):
    return server.api.get(f"/api/datasets/{dataset}/images/").json()["results"]


def label(server, image, revision=None):
    """The stored label, once it has reached `revision`."""

    def stored():
        found = server.api.get(f"/api/images/{image['id']}/label/").json()
        return found if revision in (None, found["revision"]) else None

    return until(stored, 20)


def moved_by(server, image, side="right", revision=None):
    now, before = label(server, image, revision)[side], image["label"][side]
    return [round(now[axis] - before[axis], 2) for axis in (0, 1)]
