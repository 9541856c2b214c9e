"""Starting, extending, stopping and retrying jobs."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.models import ACTIVE, Chunk, Job, Status
from eyeweb.vision.errors import BadInput

Work = Iterable[tuple[dict[str, Any], int]]
"""Chunks to make: the payload and the weight of each."""


@transaction.atomic
def start_job(kind: str, title: str, dataset: Dataset, owner: User, work: Work) -> Job:
    """Call it in the transaction that makes the rows which the handler needs."""
    job = Job.objects.create(kind=kind, title=title, dataset=dataset, owner=owner)
    add_chunks(job, work)
    return job


def add_chunks(job: Job, work: Work) -> None:
    chunks = Chunk.objects.bulk_create(Chunk(job=job, payload=payload, weight=weight) for payload, weight in work)
    Job.objects.filter(pk=job.pk).update(total=F("total") + sum(chunk.weight for chunk in chunks))
    transaction.on_commit(dispatch, robust=True)


def hand_back(chunk: Chunk, payload: dict[str, Any], weight: int) -> None:
    """From `Handler.commit`: this part of the chunk is not done, and takes its turn again."""
    Chunk.objects.create(job=chunk.job, payload=payload, weight=weight)
    Job.objects.filter(pk=chunk.job_id).update(done=F("done") - weight)


def wait_for_input(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(status=Status.NEEDS_INPUT)


@transaction.atomic
def resume(job: Job, work: Work = ()) -> None:
    """Queue a stopped job again, with any further work. What it had done is kept."""
    if (
        not Job.objects.filter(pk=job.pk)
        .exclude(status__in=ACTIVE)
        .update(status=Status.QUEUED, error="", finished=None)
    ):
        raise BadInput("This job is already in progress.")
    job.chunks.update(attempts=0)
    add_chunks(job, work)
    job.refresh_from_db()


@transaction.atomic
def retry(job: Job) -> None:
    if not Job.objects.select_for_update(no_key=True).get(pk=job.pk).can_retry:
        raise BadInput("Only a failed or cancelled job can be retried.")
    resume(job)
    if not job.chunks.exists():  # it was stopped while it waited for an answer
        wait_for_input(job)
        job.refresh_from_db()


def cancel(job: Job) -> None:
    _stop(job, Status.CANCELLED, "")


def fail(job: Job, cause: str) -> None:
    _stop(job, Status.FAILED, storable(cause)[:2000])


def storable(message: str) -> str:
    """An exception may say anything, but no database takes a lone surrogate, nor PostgreSQL a NUL."""
    return message.replace("\0", "").encode(errors="replace").decode()


@transaction.atomic
def _stop(job: Job, status: Status, error: str) -> None:
    unfinished = Job.objects.filter(pk=job.pk, status__in=(*ACTIVE, Status.NEEDS_INPUT))
    if unfinished.update(status=status, error=error, finished=Now()):
        # Without its lease, a worker that is still busy cannot commit.
        job.chunks.update(state=Chunk.State.WAITING, lease=None, deadline=None)
        transaction.on_commit(dispatch, robust=True)
        job.refresh_from_db()
