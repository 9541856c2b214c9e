"""An import is a chain of chunks: slices of the scan, then the plan, then batches of rows."""

from functools import partial
from itertools import chain, islice
from typing import Any

from django.db import transaction

from eyeweb.datasets.storage import delete_folder
from eyeweb.jobs.control import hand_back, wait_for_input
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk, Job
from eyeweb.transfer import cursor, scratch
from eyeweb.transfer.imports import KIND, SCAN_WEIGHT, WRITE_WEIGHT
from eyeweb.transfer.models import Import
from eyeweb.transfer.planning import Plan, plan
from eyeweb.transfer.scanning import MAX_FILES, Slice, scan_slice
from eyeweb.transfer.writing import write_batch

CRASHED = "Reading this file crashed or hung the worker."


class ImportHandler(Handler):
    kind = KIND

    def work(self, chunk: Chunk) -> tuple[Import, Any]:
        task, step = _import_of(chunk.job), chunk.payload
        if "start" in step:
            return task, _scan(task, chunk)
        return task, plan(task, step["slices"]) if "slices" in step else scratch.get(task, step["batches"][0])

    def commit(self, chunk: Chunk, result: tuple[Import, Any]) -> None:
        task, outcome = result
        if isinstance(outcome, Slice):
            _after_scan(chunk, outcome)
        elif isinstance(outcome, Plan):
            _after_plan(chunk, task, outcome)
        else:
            write_batch(task, outcome)
            if rest := chunk.payload["batches"][1:]:
                hand_back(chunk, {"batches": rest}, chunk.weight * len(rest) // (len(rest) + 1))

    def finish(self, job: Job) -> None:
        transaction.on_commit(partial(delete_folder, _import_of(job).scratch), robust=True)


def _import_of(job: Job) -> Import:
    return Import.objects.select_related("dataset", "job").get(job=job)


def _scan(task: Import, chunk: Chunk) -> Slice:
    """After a crash the slices shrink, until the one file that causes it is found and left out."""
    step = chunk.payload
    limit = step.get("limit", MAX_FILES)
    if chunk.attempts > 1 and limit > 1:
        step["limit"] = max(limit // 32, 1)
        return Slice("", 0, 0)
    with cursor.files_from(task, step["start"]) as files:
        if chunk.attempts > 2:  # once may be chance
            files = chain((file._replace(refusal=CRASHED) for file in islice(files, 1)), files)
            step["limit"] = MAX_FILES
        done = scan_slice(task, files, limit)
    if done.progress == 1:
        cursor.release(task)
    # Back to full size, in case the crash had another cause.
    step["calm"] = step.get("calm", 0) + 1
    if step["calm"] % 32 == 0:
        step["limit"] = min(limit * 32, MAX_FILES)
    return done


def _after_scan(chunk: Chunk, done: Slice) -> None:
    step = chunk.payload
    if not done.name:
        hand_back(chunk, step | {"calm": 0}, chunk.weight)
        return
    slices = [*step["slices"], done.name]
    weight = min(WRITE_WEIGHT + round(SCAN_WEIGHT * (1 - done.progress)), chunk.weight)
    rest = {} if done.progress == 1 else step | {"start": step["start"] + done.files}
    hand_back(chunk, rest | {"slices": slices}, weight)


def _after_plan(chunk: Chunk, task: Import, planned: Plan) -> None:
    if planned.question:
        task.question = planned.question | {"slices": chunk.payload["slices"]}
        wait_for_input(task.job)
    else:
        task.question, task.notes, task.problem_count = {}, planned.report.notes, len(planned.report.problems)
    task.save(update_fields=["question", "notes", "problem_count"])
    if planned.batches:
        hand_back(chunk, {"batches": planned.batches}, chunk.weight)
