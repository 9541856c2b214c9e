"""What a person waits for in the editor, in Chromium against a real server, and how well suspects are ranked.

    python -m benchmarks.speed.editor BIOID_ARCHIVE LONDON_ZIP FGNET_CSV [--only speed|suspects]

The 24-megapixel photos are London portraits, enlarged and given sensor noise to give files of a camera's size.
MediaPipe's time for a BioID face is printed as the yardstick of the machine.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.speed import peer
from benchmarks.speed.upper_faces import portraits
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.images import decode_colour
from eyeweb.vision.registry import DEFAULT_METHOD
from tests.browser.editing import labelled_zip
from tests.server import Server

STEPS, PHOTOS, COLD_STARTS = 100, 30, 5
LOOK_MS = 500
PANELS = {
    "the default method": [DEFAULT_METHOD],
    "and three more": ["heatmap-net+merged", "viola-jones+timm-barth", "viola-jones+kothari-mitchell"],
}

# A frame's callbacks run before it is painted, and a message posted from one arrives after.
STOPWATCH = """
window.painted = (marks, since) => new Promise((done) => {
  const look = () => {
    if (performance.getEntriesByName("image drawn").length <= marks) return requestAnimationFrame(look);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now() - since);
    port2.postMessage(0);
  };
  requestAnimationFrame(look);
});
window.opening = painted(0, 0);
addEventListener("keydown", ({ timeStamp }) => {
  window.stepping = painted(performance.getEntriesByName("image drawn").length, timeStamp);
}, true);
"""
SCRIPT_BYTES = """performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js"))
  .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""


def large_photos(london: Path) -> Iterator[tuple[str, bytes, Eyes]]:
    noise = np.random.default_rng(0).integers(0, 9, (4000, 6000, 3), np.uint8)
    for name, data, eyes in islice(portraits(london), PHOTOS):
        photo = cv2.copyMakeBorder(
            cv2.resize(decode_colour(data), (4000, 4000)), 0, 0, 1000, 1000, cv2.BORDER_REPLICATE
        )
        encoded = cv2.imencode(".jpg", cv2.add(photo, noise), (cv2.IMWRITE_JPEG_QUALITY, 93))[1].tobytes()
        yield f"{name}.jpg", encoded, eyes * 4000 / 1350 + (1000, 0)


def images_of(server: Server, dataset: int, query: str = "") -> list[dict]:
    return server.api.get(f"/api/datasets/{dataset}/images/?page_size=2000&{query}").json()["results"]


def time_editor(server: Server, browser: Browser, dataset: int, name: str) -> None:
    images, openings, steps = images_of(server, dataset), [], []
    # Each opening has an empty browser cache, and an image that the server has never shown. The last one goes on.
    for image in [*images[1 - COLD_STARTS :], images[0]]:
        context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
        context.add_cookies(server.cookies)
        context.add_init_script(STOPWATCH)
        page = context.new_page()
        page.goto("/healthz")  # starts the tab's process, which a person's browser already has
        page.goto(f"/datasets/{dataset}/label/?search={'' if image == images[0] else image['path']}")
        openings.append(page.evaluate("opening"))
        if image == images[0]:
            script = page.evaluate(SCRIPT_BYTES)
            for _ in range(min(STEPS, len(images) - COLD_STARTS)):
                shown = time.monotonic()
                for side in ("Right eye", "Left eye"):
                    box = page.get_by_label(side, exact=True).bounding_box()
                    page.mouse.click(box["x"] + box["width"] / 2 + 3, box["y"] + box["height"] / 2)
                page.wait_for_timeout(max(LOOK_MS - (time.monotonic() - shown) * 1000, 0))
                page.keyboard.press("Enter")
                steps.append(page.evaluate("stepping"))
        context.close()
    median, slow = np.percentile(steps, (50, 95))
    print(f"{name}: Enter to painted {median:.0f} ms, 95th percentile {slow:.0f} ms ({len(steps)} corrections)")
    print(f"{name}: opening from a cold cache {np.median(openings):.0f} ms, with {script / 1000:.0f} kB of script")


def put_label(server: Server, image: dict, eyes: Eyes) -> None:
    label = {"left": eyes[0].tolist(), "right": eyes[1].tolist(), "revision": image["revision"]}
    image["revision"] = server.api.put(f"/api/images/{image['id']}/label/", json=label).json()["revision"]


def eyes_of(image: dict) -> Eyes:
    return np.array([image["label"]["left"], image["label"]["right"]])


def time_saving(server: Server, dataset: int) -> None:
    times = []
    for image in images_of(server, dataset)[:200]:
        began = time.perf_counter()
        put_label(server, image, eyes_of(image) + 0.1)
        times.append((time.perf_counter() - began) * 1000)
    print(f"Saving by REST: {np.median(times):.1f} ms")


def time_mediapipe(bioid: Path, folder: Path) -> None:
    shutil.unpack_archive(bioid, folder)
    print(f"MediaPipe: {np.median(peer.locate(islice(folder.rglob('*.pgm'), 200)).ms):.1f} ms a face")


def found_among(server: Server, dataset: int, wanted: list[dict], first: int) -> int:
    suspects = {image["id"] for image in images_of(server, dataset, "order=suspect")[:first]}
    return sum(image["id"] in suspects for image in wanted)


def found_displaced(server: Server, dataset: int, seed: int) -> int:
    """Move one eye of 50 labels by 0.08 to 0.15 of the eye distance, count them, and put them back."""
    random, images = np.random.default_rng(seed), images_of(server, dataset)
    chosen = [images[index] for index in random.choice(len(images), 50, replace=False)]
    for image in chosen:
        eyes, angle = eyes_of(image), random.uniform(0, 2 * np.pi)
        length = random.uniform(0.08, 0.15) * np.linalg.norm(eyes[0] - eyes[1])
        eyes[random.integers(2)] += length * np.cos(angle), length * np.sin(angle)
        put_label(server, image, eyes)
    found = found_among(server, dataset, chosen, 75)
    for image in chosen:
        put_label(server, image, eyes_of(image))
    return found


def rank_suspects(server: Server, dataset: int, fgnet: Path) -> None:
    second = server.api.post(f"/api/datasets/{dataset}/labellings/", files={"file": (fgnet.name, fgnet.read_bytes())})
    disputed = images_of(server, dataset, f"show=disputed&labelling={second.json()['id']}")
    for name, methods in PANELS.items():
        for method in methods:
            run = server.api.post("/api/runs/", json={"dataset": dataset, "method": method}).json()
            server.finished(f"/api/runs/{run['id']}/", seconds=600)
        displaced = [found_displaced(server, dataset, seed) for seed in range(5)]
        print(f"With {name}: of 50 displaced labels, {displaced} are among the first 75 (five seeds)")
        print(
            f"With {name}: of {len(disputed)} disputed, {found_among(server, dataset, disputed, 100)} in the first 100"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("bioid", "london", "fgnet"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", choices=["speed", "suspects"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--no-demo") as server:
        server.sign_up()
        bioid = server.upload(options.bioid.read_bytes(), "BioID", options.bioid.name)
        if options.only != "speed":
            rank_suspects(server, bioid, options.fgnet)
        if options.only != "suspects":
            photos = server.upload(labelled_zip(large_photos(options.london)), "Photos")
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                time_editor(server, browser, bioid, "BioID")
                time_editor(server, browser, photos, "24 megapixels")
            time_saving(server, bioid)
            time_mediapipe(options.bioid, Path(folder) / "faces")


if __name__ == "__main__":
    main()
