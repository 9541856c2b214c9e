"""Deciding whose chunk goes next. The queue is kept short, so that a new job never waits behind a long one."""

import logging
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now
from django.utils import timezone

from eyeweb.jobs.models import ACTIVE, Chunk, Job, Pause, lease_end, live_workers

logger = logging.getLogger(__name__)

NEVER = datetime.min.replace(tzinfo=UTC)


def dispatch() -> None:
    """Send waiting chunks until each worker has one and one is to spare."""
    for chunk_id in _take_turns():
        from eyeweb.celery import run_chunk  # slow to import, and most requests never need it

        try:
            run_chunk.delay(chunk_id)
        except Exception as error:  # whatever the broker's trouble, the sweeper sends the chunk again
            logger.warning("Cannot reach the queue: %s", error)
            return


def queue_answers() -> bool:
    from kombu.exceptions import OperationalError

    from eyeweb.celery import app

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


def _take_turns() -> list[int]:
    """People take turns, and so do the jobs of each."""
    waiting = Chunk.objects.filter(job=OuterRef("pk"), state=Chunk.State.WAITING)
    jobs = list(Job.objects.filter(Exists(waiting), status__in=ACTIVE).only("owner_id", "served").order_by("pk"))
    if not jobs or Pause.objects.filter(deadline__gt=Now()).exists():
        return []
    room = live_workers().count() + 1 - Chunk.objects.filter(deadline__isnull=False).count()
    sent: list[int] = []
    while jobs and len(sent) < room:
        last_turn = {job.owner_id: job.served or NEVER for job in sorted(jobs, key=lambda job: job.served or NEVER)}
        job = min(jobs, key=lambda job: (last_turn[job.owner_id], job.served or NEVER))
        if (chunk_id := _mark_next_sent(job)) is None:
            jobs.remove(job)
        else:
            sent.append(chunk_id)
    return sent


@transaction.atomic
def _mark_next_sent(job: Job) -> int | None:
    job.served = timezone.now()
    # Updating the job locks it, so that two dispatchers cannot pick the same chunk.
    if not Job.objects.filter(pk=job.pk, status__in=ACTIVE).update(served=job.served):
        return None
    waiting = job.chunks.filter(state=Chunk.State.WAITING)
    chunk_id = waiting.order_by("pk").values_list("pk", flat=True).first()
    if chunk_id is not None:
        waiting.filter(pk=chunk_id).update(state=Chunk.State.SENT, deadline=lease_end())
    return chunk_id
