import time
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np
from django.conf import settings

from eyeweb.datasets.storage import read_file
from eyeweb.datasets.versions import label_table_at
from eyeweb.jobs import watchdog
from eyeweb.jobs.control import hand_back, storable
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk, Job
from eyeweb.runs.isolation import IsolatedPredictor
from eyeweb.runs.methods import processor, resolve
from eyeweb.runs.models import Batch, Run, Source
from eyeweb.runs.predictor import Answer, Predictor, Task
from eyeweb.runs.rows import COLUMNS, DOUBLE
from eyeweb.vision.geometry import no_eyes

SLICE_SECONDS = 1.5
ISOLATED_SLICE_SECONDS = 8  # starting the child process is slow


class RunHandler(Handler):
    kind = "run"

    def work(self, chunk: Chunk) -> list[Answer]:
        spec = resolve(chunk.job.run.name)
        if _suspect(chunk):
            with closing(IsolatedPredictor(spec, settings.SECONDS_PER_IMAGE)) as predict:
                return _answers(chunk, predict, ISOLATED_SLICE_SECONDS, watchdog.DEFAULT_SECONDS)
        # An image that is merely slow gets its full time on the second try, so a hang need not cost that twice.
        return _answers(chunk, Predictor(spec), SLICE_SECONDS, settings.SECONDS_PER_IMAGE / 3)

    def commit(self, chunk: Chunk, result: list[Answer]) -> None:
        start, stop = chunk.payload["start"], chunk.payload["stop"]
        Batch.objects.create(
            run=chunk.job.run,
            start=start,
            rows=np.array([answer.row for answer in result], DOUBLE).tobytes(),
            processor=processor(),
            failures={place: storable(answer.failure) for place, answer in enumerate(result, start) if answer.failure},
        )
        if (reached := start + len(result)) < stop:
            hand_back(chunk, {"start": reached, "stop": stop, "suspect": _suspect(chunk)}, stop - reached)

    def finish(self, job: Job) -> None:
        batches = job.run.batches
        last = batches.latest("start")
        Run.objects.filter(job=job).update(
            covered=last.start + len(last.rows) // (COLUMNS * DOUBLE.itemsize),
            processor=" and ".join(sorted(batches.values_list("processor", flat=True).distinct())),
        )


def _suspect(chunk: Chunk) -> bool:
    return chunk.attempts > 1 or chunk.payload.get("suspect", False)


def _answers(chunk: Chunk, predict: Callable[[Task], Answer], seconds: float, patience: float) -> list[Answer]:
    answers, deadline = [], time.monotonic() + seconds
    for task in _tasks(chunk):
        watchdog.allow(patience)
        answers.append(predict(task))
        if time.monotonic() > deadline:
            break
    watchdog.allow()
    return answers


def _tasks(chunk: Chunk) -> Iterator[Task]:
    run, dataset = chunk.job.run, chunk.job.dataset
    labels = label_table_at(dataset, run.settings["label_clock"]) if run.source == Source.TRUTH else None
    images = dataset.images.filter(position__gte=chunk.payload["start"], position__lt=chunk.payload["stop"])
    unknown = no_eyes()
    for position, sha256 in images.values_list("position", "sha256"):
        yield Task(read_file(dataset.original(sha256)), position, labels.eyes[position] if labels else unknown)
