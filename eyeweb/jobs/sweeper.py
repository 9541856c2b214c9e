"""Finds the chunks whose worker died or whose message was lost, and sends them again."""

import itertools
import logging
import time
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error, close_old_connections
from django.db.models import QuerySet
from django.db.models.functions import Now

from eyeweb.jobs.control import fail
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.models import Chunk, Pause, Worker, live_workers

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 8
ABANDONED = timedelta(hours=6)


def sweep() -> None:
    overdue = Chunk.objects.filter(deadline__lt=Now())
    for chunk in overdue.filter(attempts__gte=MAX_ATTEMPTS, state=Chunk.State.RUNNING).select_related("job"):
        fail(chunk.job, f"The same step was cut short {MAX_ATTEMPTS} times. Are the workers short of memory or disk?")
    # With no worker, sending again would only fill the queue with copies.
    if live_workers().exists():
        if overdue.exists():  # even an update of nothing waits for SQLite's write lock
            overdue.update(state=Chunk.State.WAITING, lease=None, deadline=None)
        dispatch()


def expire(chunks: QuerySet[Chunk]) -> None:
    chunks.update(deadline=Now() - timedelta(seconds=1))


def bury(dead: list[Worker]) -> None:
    """End the leases of workers that are known to be gone."""
    leases = [worker.lease for worker in dead]
    expire(Chunk.objects.filter(lease__in=leases))
    Worker.objects.filter(pk__in=leases).delete()


def tidy() -> None:
    """Remove what killed processes left behind."""
    Worker.objects.filter(seen__lt=Now() - ABANDONED).delete()
    Pause.objects.filter(deadline__lt=Now() - ABANDONED).delete()
    for file in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > ABANDONED.total_seconds():
                file.unlink()


def keep_sweeping() -> None:
    for second in itertools.count():
        try:
            close_old_connections()
            sweep()
            if second % 600 == 0:
                tidy()
        except Error as error:
            logger.warning("Cannot reach the database: %s", error)
        time.sleep(1)
