"""Putting runs in the queue."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.control import Work, resume, start_job
from eyeweb.jobs.models import ACTIVE, Status
from eyeweb.runs.methods import models_of, resolve, settings_of
from eyeweb.runs.models import Run, Source
from eyeweb.runs.predictor import Truth, load
from eyeweb.vision.errors import BadInput

MAX_AT_ONCE = 100


def queue_run(dataset: Dataset, owner: User, method: str, again: bool = False) -> Run:
    """An identical run is reused, unless the method is to be timed `again`."""
    return queue_runs(dataset, owner, [method], again)[0]


def queue_runs(dataset: Dataset, owner: User, methods: Sequence[str], again: bool = False) -> list[Run]:
    """Queue all of them, or none if one is wrong."""
    if not dataset.image_count:
        raise BadInput("This dataset has no images yet.")
    if not 0 < len(methods) <= MAX_AT_ONCE:
        raise BadInput(f"Choose from 1 to {MAX_AT_ONCE} methods.")
    drafts = {run.name: run for run in (draft_run(dataset, owner, text) for text in methods)}
    with transaction.atomic():
        return [(None if again else _reused(draft)) or start_run(draft) for draft in drafts.values()]


def draft_run(dataset: Dataset, owner: User, text: str) -> Run:
    method = load(resolve(text, models_of(owner)))
    run = Run(dataset=dataset, owner=owner, name=method.name, source=Source.METHOD, settings=settings_of(method))
    if isinstance(method.coarse, Truth):
        run.source, run.settings["label_clock"] = Source.TRUTH, dataset.clock
    return run


def can_top_up(run: Run) -> bool:
    return run.incomplete and run.source == Source.METHOD and run.status == Status.DONE


def top_up(run: Run) -> None:
    """Run the method on the images that were added since."""
    if not run.job or not can_top_up(run):
        raise BadInput("Only a finished run of a method can be topped up, once images have been added.")
    if settings_of(load(resolve(run.name))) != run.settings:
        raise BadInput("The method's code or weights have changed since this run. Queue it again instead.")
    resume(run.job, _chunks(run.covered, run.dataset.image_count))


def _reused(draft: Run) -> Run | None:
    same_name = draft.dataset.runs.filter(name=draft.name, job__status__in=(*ACTIVE, Status.DONE)).select_related("job")
    run = next((run for run in same_name.reverse() if run.settings == draft.settings), None)
    if run and can_top_up(run):
        top_up(run)
    return run


@transaction.atomic
def start_run(run: Run) -> Run:
    run.job = start_job("run", run.name, run.dataset, run.owner, _chunks(0, run.dataset.image_count))
    run.save()
    return run


def _chunks(start: int, stop: int) -> Work:
    """Several, so that workers share even a small dataset. A slow method hands back what it does not reach."""
    size = min(max(-((start - stop) // 8), 16), 1000)
    for first in range(start, stop, size):
        last = min(first + size, stop)
        yield {"start": first, "stop": last}, last - first
