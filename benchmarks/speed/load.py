"""Editors' latency under load, the gain from a second worker, and the cost of a chunk. It needs a quiet machine.

python -m benchmarks.speed.load [--set-up embedded]

It starts its own servers on loopback ports, and takes about 40 s for each set-up.
"""

import argparse
import io
import tempfile
import time
import zipfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import psutil

from eyeweb.vision.synthetic import render_face
from tests.server import until
from tests.system.lab import SET_UPS, Lab, open_lab
from tests.system.workload import editors, start_import, start_run

EDITORS, INTERVAL, SECONDS = 20, 0.5, 10
IMAGES, EMPTY_CHUNKS = 800, 400
METHOD = "viola-jones+timm-barth"

QUEUE_EMPTY_CHUNKS = """
from eyeweb.jobs.control import start_job
from eyeweb.runs.models import Run
from django.db import transaction
model = Run.objects.last()
with transaction.atomic():
    work = [({{"start": start, "stop": start}}, 1) for start in range(10**6, 10**6 + {count})]
    model.pk, model.job = None, start_job("run", "Empty", model.dataset, model.owner, work)
    model.save()
"""


@cache
def faces(count: int) -> bytes:
    """Shifted copies of a few rendered faces, since rendering is slow."""
    rendered, buffer = [render_face(seed).image for seed in range(4)], io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        for number in range(count):
            image = np.roll(rendered[number % 4], divmod(number // 4, 20), (0, 1))
            packed.writestr(f"{number}.jpg", cv2.imencode(".jpg", image)[1].tobytes())
    return buffer.getvalue()


def seconds_for_run(lab: Lab, dataset: int) -> float:
    until(lambda: len(lab.live_workers()) == lab.workers)
    start_run(lab, lab.upload(faces(64)), METHOD).wait()  # every worker loads the code
    began = time.monotonic()
    assert start_run(lab, dataset, METHOD).wait()["status"] == "done"
    return time.monotonic() - began


def edit_under_load(lab: Lab, dataset: int) -> None:
    """A run and an import are in progress throughout: each is followed by another."""
    starters = [lambda: start_run(lab, dataset, METHOD), lambda: start_import(lab, 2000)]
    team, jobs = editors(lab, EDITORS, INTERVAL), [start() for start in starters]
    with ExitStack() as stack:
        for editor in team:
            stack.enter_context(editor)
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            time.sleep(0.1)
            jobs = [start() if job.state()["finished"] else job for job, start in zip(jobs, starters, strict=True)]
    for job in jobs:
        lab.post(f"{job.job_url}cancel/")
    times = np.concatenate([editor.seconds for editor in team]) * 1000
    errors, lost = sum(editor.errors for editor in team), sum(len(editor.lost()) for editor in team)
    median, tail = np.percentile(times, [50, 95])
    print(f"  {len(times)} saves by {EDITORS} editors: median {median:.0f} ms, 95th percentile {tail:.0f} ms,", end="")
    print(f" slowest {times.max():.0f} ms, {errors} errors, {lost} lost")


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def cost_of_a_chunk(lab: Lab) -> None:
    """One worker does the chunks of a run that have no images: dispatch, claim and commit, and nothing else."""
    database = psutil.Process(lab.postgres.process.pid).children() if lab.postgres else []
    lab.run("manage", "shell", "--command", QUEUE_EMPTY_CHUNKS.format(count=EMPTY_CHUNKS))
    url = f"/api/jobs/{lab.get('/api/jobs/')['results'][0]['id']}/"
    database = [process for process in database if process.is_running()]
    done, began, used = lab.get(url)["done"], time.monotonic(), cpu_seconds(database)
    until(lambda: lab.get(url)["status"] == "done", interval=0.1)
    count = EMPTY_CHUNKS - done
    print(f"  an empty chunk takes {(time.monotonic() - began) / count * 1000:.1f} ms", end="")
    print(f", of which {(cpu_seconds(database) - used) / count * 1000:.1f} ms of PostgreSQL's CPU" if database else "")


def measure(set_up: str, folder: Path) -> None:
    seconds = {}
    for workers in (1, 2):
        with open_lab(folder / str(workers), set_up, workers) as lab:
            dataset = lab.upload(faces(IMAGES))
            seconds[workers] = seconds_for_run(lab, dataset)
            if workers == 1:
                cost_of_a_chunk(lab)
            else:
                edit_under_load(lab, dataset)
    print(
        f"  a run takes {seconds[1]:.2f} s on one worker and {seconds[2]:.2f} s on two: {seconds[1] / seconds[2]:.2f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set-up", choices=SET_UPS)
    chosen = parser.parse_args().set_up
    for set_up in [chosen] if chosen else SET_UPS:
        print(set_up, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            measure(set_up, Path(folder))


if __name__ == "__main__":
    main()
