"""One chunk, from its claim to its commit. However often its message arrives, its result is stored once."""

import logging
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.db.models.functions import Now

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.storage import delete_folder
from eyeweb.jobs.control import fail
from eyeweb.jobs.handler import Handler, handler_of
from eyeweb.jobs.models import ACTIVE, Chunk, Job, Status, lease_end
from eyeweb.vision.errors import BadInput

logger = logging.getLogger(__name__)


def execute(chunk_id: int, lease: UUID) -> None:
    chunk = _claim(chunk_id, lease)
    if chunk is None:
        return
    try:
        handler = handler_of(chunk.job)
        committed = _commit(chunk, handler, handler.work(chunk))
    except (OperationalError, InterfaceError):
        raise  # the database is away, which is not the job's fault: the lease runs out and the chunk is sent again
    except Exception as error:
        committed = False
        if Chunk.objects.filter(pk=chunk.pk, lease=lease).exists():
            fail(chunk.job, _cause(error, chunk))
    if not committed and not Dataset.objects.filter(pk=chunk.job.dataset_id).exists():
        delete_folder(chunk.job.dataset.folder)  # it was deleted while this chunk was writing to it


def _claim(chunk_id: int, lease: UUID) -> Chunk | None:
    chunk = Chunk.objects.select_related("job__dataset").filter(pk=chunk_id).first()
    if chunk is None:
        return None
    with transaction.atomic():
        if not Job.objects.filter(pk=chunk.job_id, status__in=ACTIVE).update(status=Status.RUNNING):
            return None
        free = Chunk.objects.filter(pk=chunk_id).exclude(state=Chunk.State.RUNNING)
        if not free.update(state=Chunk.State.RUNNING, lease=lease, deadline=lease_end(), attempts=F("attempts") + 1):
            return None
    chunk.lease, chunk.attempts = lease, chunk.attempts + 1
    return chunk


@transaction.atomic
def _commit(chunk: Chunk, handler: Handler, result: object) -> bool:
    job = Job.objects.filter(pk=chunk.job_id, status__in=ACTIVE)
    # With the job locked, exactly one of its chunks sees that it is the last.
    if (
        not job.select_for_update(no_key=True).exists()
        or not Chunk.objects.filter(pk=chunk.pk, lease=chunk.lease).delete()[0]
    ):
        return False
    job.update(done=F("done") + chunk.weight)
    handler.commit(chunk, result)
    if not chunk.job.chunks.exists() and job.exists():
        handler.finish(chunk.job)
        if not chunk.job.chunks.exists():
            job.update(status=Status.DONE, finished=Now())
    return True


def _cause(error: Exception, chunk: Chunk) -> str:
    if isinstance(error, BadInput):
        return str(error)
    logger.error("Job %d failed", chunk.job_id, exc_info=error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."  # without the server's own paths
    return f"{type(error).__name__}: {error}"
