"""Every feature through every interface, on a real server with two workers: seconds, and peak memory in MB.

    python -m benchmarks.speed.interfaces [10] [1521] [100000] [24mp] [ARCHIVE]... [--eyes I,J]

With no input named it takes the four rendered ones, in about 25 minutes. It prints a Markdown table. Linux only.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.speed.inputs import INPUTS
from benchmarks.speed.processes import EYEWEB, Cost, cost_of, take_peak
from eyeweb.vision.reading.pairs import parse_eyes
from eyeweb.vision.registry import DEFAULT_METHOD
from tests.server import Server, until

PATIENCE = 1800
LARGEST_TRAINING = 2000
CROP_SIZE = 64
PAGES = {
    "Gallery": "/datasets/{dataset}/",
    "Suspects": "/datasets/{dataset}/?order=suspect&view=eyes",
    "Editor": "/datasets/{dataset}/label/",
    "Runs": "/datasets/{dataset}/runs/",
    "Leaderboard": "/datasets/{dataset}/leaderboard/",
    "Results": "/runs/{run}/",
    "Worst images": "/runs/{run}/images/",
    "Comparison": "/datasets/{dataset}/compare/?first={run}&second={upload}",
    "Crop preview": "/datasets/{dataset}/crops/",
}
CALLS = {
    "Gallery": "/api/datasets/{dataset}/images/",
    "Suspects": "/api/datasets/{dataset}/images/?order=suspect",
    "Leaderboard": "/api/datasets/{dataset}/leaderboard/",
    "Results": "/api/runs/{run}/",
    "Comparison": "/api/datasets/{dataset}/compare/?first={run}&second={upload}",
    "Export labels": "/api/datasets/{dataset}/export/?to=csv",
    "Export COCO": "/api/datasets/{dataset}/export/?to=coco",
}

Costs = dict[tuple[str, str], Cost]
"""By feature and interface."""


class Tour:
    """One archive, taken through one server."""

    def __init__(self, server: Server, page: Page, archive: Path, eyes: str) -> None:
        self.server, self.api, self.page, self.archive, self.eyes = server, server.api, page, archive, eyes
        self.costs: Costs = {}
        self.ids: dict[str, int] = {}

    @contextmanager
    def timing(self, feature: str, interface: str) -> Iterator[None]:
        take_peak(self.server.process.pid)
        began = time.perf_counter()
        yield
        self.note(feature, interface, Cost(time.perf_counter() - began, take_peak(self.server.process.pid)))

    def note(self, feature: str, interface: str, cost: Cost) -> None:
        self.costs[feature, interface] = cost
        print(f"  {feature}, {interface}: {cell(cost)}", file=sys.stderr, flush=True)

    def job(self, url: str, result: str, **body: object) -> dict:
        made = self.api.post(url, **body).raise_for_status().json()
        return self.server.finished(f"/api/{result}/{made['id']}/", seconds=PATIENCE)

    def by_rest(self) -> None:
        with self.timing("Import", "REST"), self.archive.open("rb") as file:
            made = self.job("/api/datasets/", "datasets", data={"eyes": self.eyes}, files={"file": file})
        dataset, self.count = made["id"], made["image_count"]
        with self.timing("Run and score", "REST"):
            run = self.job("/api/runs/", "runs", json={"dataset": dataset, "method": DEFAULT_METHOD})["id"]
        answers = self.api.get(f"/api/runs/{run}/predictions/").content
        with self.timing("Upload predictions", "REST"):
            files = {"predictions": ("answers.csv", answers)}
            upload = self.job("/api/runs/", "runs", data={"dataset": dataset, "name": "Outside"}, files=files)["id"]
        self.ids = {"dataset": dataset, "run": run, "upload": upload}
        for feature, url in CALLS.items():
            with self.timing(feature, "REST"):
                self.api.get(url.format(**self.ids)).raise_for_status()
        image = self.api.get(CALLS["Gallery"].format(**self.ids)).json()["results"][0]
        with self.timing("Save a label", "REST"):
            label = {"left": [20, 10], "right": [10, 10], "revision": image["revision"]}
            self.api.put(f"/api/images/{image['id']}/label/", json=label).raise_for_status()
        with self.timing("Crop", "REST"):
            self.job(f"/api/datasets/{dataset}/crops/", "crops", json={"size": CROP_SIZE})

    def train_by_rest(self) -> None:
        """After the rest, since a worker keeps torch in its memory."""
        dataset = self.ids["dataset"]
        if self.count <= LARGEST_TRAINING:
            with self.timing("Train an epoch", "REST"):
                self.job(
                    f"/api/datasets/{dataset}/trainings/", "trainings", json={"stage": "cnn", "folds": 2, "epochs": 1}
                )

    def by_page(self) -> None:
        """Until the page has loaded, with the pictures that are in view."""
        page = self.page
        for feature, url in PAGES.items():
            with self.timing(feature, "page"):
                assert page.goto(url.format(**self.ids)).ok
        page.goto(PAGES["Runs"].format(**self.ids))
        page.get_by_label("Time it again").check()
        with self.timing("Run and score", "page"):
            page.get_by_role("button", name="Queue", exact=True).click()
            page.locator("#runs .badge.done").nth(2).wait_for()
        page.goto(f"/datasets/{self.ids['dataset']}/export/")
        with self.timing("Export labels", "page"), page.expect_download():
            page.get_by_role("button", name="Download").click()
        if not self.eyes:  # or the page would ask
            page.goto("/datasets/new/")
            page.get_by_label("Choose files").set_input_files(self.archive)
            with self.timing("Import", "page"):
                page.get_by_role("button", name="Import").click()
                expect(page.locator(".totals dd").first).to_have_text(f"{self.count:,}", timeout=PATIENCE * 1000)

    def by_command(self) -> None:
        dataset, out = [self.archive, "--eyes", self.eyes], self.server.folder
        commands = {
            "Import": ["manage", "import_dataset", *dataset],
            "Locate": ["locate", self.archive],
            "Run and score": ["evaluate", *dataset],
            "Export labels": ["convert", *dataset],
            "Crop": ["crop", *dataset, "--size", CROP_SIZE, "--out", out / "crops.zip"],
        }
        if self.count <= LARGEST_TRAINING:
            commands["Train an epoch"] = ["train", *dataset, "--folds", 2, "--epochs", 1, "--out", out / "training"]
        for feature, arguments in commands.items():
            self.note(feature, "command", cost_of([*EYEWEB, *arguments], self.server.env))

    def by_python(self) -> None:
        load = f"load_dataset(sys.argv[1], {parse_eyes(self.eyes)})"
        for feature, call in {"Import": load, "Run and score": f"evaluate({load})"}.items():
            script = f"import sys; from eyeweb.vision import evaluate, load_dataset; {call}"
            self.note(feature, "Python", cost_of([sys.executable, "-c", script, self.archive]))


def take_tour(name: str, eyes: str) -> Costs:
    print(name, file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        if name in INPUTS:
            INPUTS[name](Path(folder, "faces.zip"))
        with Server(folder, "--no-demo", "--workers", "2") as server:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
            context.add_cookies(server.sign_up())
            context.set_default_timeout(PATIENCE * 1000)
            server.api.timeout = PATIENCE
            tour = Tour(server, context.new_page(), Path(folder, "faces.zip") if name in INPUTS else Path(name), eyes)
            for interface in (tour.by_rest, tour.by_page, tour.train_by_rest, tour.by_command, tour.by_python):
                interface()
    return tour.costs


def show_start_up() -> None:
    print(f"eyeweb --help: {statistics.median(cost_of([*EYEWEB, '--help']).seconds for _ in range(9)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("First serve", "Restart"):
            began = time.perf_counter()
            with Server(folder) as server:
                print(f"{name}: {time.perf_counter() - began:.2f} s")
                api = server.client("timer")
                until(
                    lambda api=api: all(job["finished"] for job in api.get("/api/jobs/").json()["results"])
                )  # the demo


def cell(cost: Cost | None) -> str:
    return f"{cost.seconds:.3g} s, {cost.megabytes:.0f} MB" if cost else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", default=list(INPUTS))
    parser.add_argument("--eyes", default="")
    options = parser.parse_args()
    show_start_up()
    rows: dict[tuple[str, str], dict[str, Cost]] = defaultdict(dict)
    for name in options.inputs:
        for key, cost in take_tour(name, options.eyes).items():
            rows[key][name] = cost
    print(f"\n| Feature | Through | {' | '.join(Path(name).name for name in options.inputs)} |")
    print("|---" * (2 + len(options.inputs)) + "|")
    for key, costs in sorted(rows.items()):
        print(f"| {' | '.join([*key, *(cell(costs.get(name)) for name in options.inputs)])} |")


if __name__ == "__main__":
    main()
