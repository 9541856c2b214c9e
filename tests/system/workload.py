"""Jobs whose outcomes can be compared with undisturbed ones, and editors who remember what was acknowledged."""

import csv
import threading
import time
from functools import cache

import httpx

from tests.server import until
from tests.system.specks import specks_zip

archive = cache(specks_zip)


class Job:
    """One import, run or training."""

    def __init__(self, lab, url, result_url):
        self.lab, self.result_url = lab, result_url
        self.url = url
        self.job_url = f"/api/jobs/{lab.get('/api/jobs/', page_size=1)['results'][0]['id']}/"

    def state(self):
        return self.lab.get(self.job_url)

    def under_way(self):
        until(lambda: self.state()["status"] != "queued", interval=0.02)
        return self

    def wait(self, patience=60):
        """Its last state, with the longest time for which it made no progress."""
        done, since, stall = None, time.monotonic(), 0.0
        while True:
            state = self.state()
            stall = max(stall, time.monotonic() - since)
            if state["status"] not in ("queued", "running"):
                return state | {"stall": stall}
            assert stall < patience, f"stuck: {state}"
            if state["done"] != done:
                done, since = state["done"], time.monotonic()
            time.sleep(0.1)

    def outcome(self):
        """Every image with its two points, and so with any that were written twice."""
        made = self.lab.get(self.url)
        urls = [self.result_url.format(id=each) for each in made.get("runs", [made["id"]])]
        texts = [self.lab.api.get(url).raise_for_status().text for url in urls]
        return [row[:5] for text in texts for row in csv.reader(text.splitlines()[1:])]


def start_import(lab, images):
    made = lab.post("/api/datasets/", data={"name": "Specks"}, files={"file": ("specks.zip", archive(images))})
    return Job(lab, f"/api/datasets/{made['id']}/", "/api/datasets/{id}/export/?to=csv")


def start_run(lab, dataset, method):
    made = lab.post("/api/runs/", json={"dataset": dataset, "method": method, "again": True})
    return Job(lab, f"/api/runs/{made['id']}/", "/api/runs/{id}/predictions/")


def start_training(lab, dataset, epochs):
    made = lab.post(f"/api/datasets/{dataset}/trainings/", json={"stage": "cnn", "folds": 2, "epochs": epochs})
    return Job(lab, f"/api/trainings/{made['id']}/", "/api/runs/{id}/predictions/")


class Editor(threading.Thread):
    """Keeps moving the label of one image, whatever becomes of the server."""

    def __init__(self, lab, image, interval=0.1, delay=0.0):
        super().__init__(daemon=True)
        self.lab, self.url, self.interval, self.delay = lab, f"/api/images/{image['id']}/", interval, delay
        self.api = httpx.Client(base_url=lab.url, headers=lab.api.headers, timeout=60, trust_env=False, verify=False)
        self.revision, self.leaving = image["label"]["revision"], threading.Event()
        self.acknowledged, self.seconds, self.errors = {}, [], 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.leaving.set()
        self.join()
        self.api.close()

    def run(self):
        due = time.monotonic() + self.delay
        while not self.leaving.wait(max(0, due - time.monotonic())):
            began = time.monotonic()
            try:
                self._save([60 + (len(self.seconds) % 2000) / 100, 30.0])
            except httpx.HTTPError:
                self.errors += 1
            self.seconds.append(time.monotonic() - began)
            due = began + self.interval

    def lost(self):
        """The acknowledged revisions that the label's history lacks."""
        kept, page = {}, {"next": f"{self.url}history/?page_size=2000"}
        while page["next"]:
            page = self.lab.api.get(page["next"]).json()
            kept |= {each["revision"]: each["left"] for each in page["results"]}
        return [revision for revision, left in self.acknowledged.items() if kept.get(revision) != left]

    def _save(self, left):
        answer = self.api.put(f"{self.url}label/", json={"left": left, "right": [28, 30], "revision": self.revision})
        if answer.status_code == 409:  # an earlier save was stored, though its answer was lost
            self.revision = self.api.get(self.url).raise_for_status().json()["label"]["revision"]
        answer.raise_for_status()
        self.revision += 1
        self.acknowledged[self.revision] = left


def editors(lab, count=1, interval=0.1):
    """On a dataset of their own, evenly out of step."""
    images = lab.get(f"/api/datasets/{lab.upload(archive(count))}/images/")["results"]
    return [Editor(lab, image, interval, interval * number / count) for number, image in enumerate(images)]
