"""Finds the chunks whose worker died or whose message was lost, and sends them again."""

import logging
import time
from datetime import timedelta

from django.db import Error, close_old_connections
from django.db.models.functions import Now

from eyeweb.jobs.control import fail
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.models import Chunk, Worker, live_workers

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 8


def sweep() -> None:
    overdue = Chunk.objects.filter(deadline__lt=Now())
    for chunk in overdue.filter(attempts__gte=MAX_ATTEMPTS, state=Chunk.State.RUNNING).select_related("job"):
        fail(chunk.job, f"The same step was cut short {MAX_ATTEMPTS} times. Are the workers short of memory or disk?")
    # With no worker, sending again would only fill the queue with copies.
    if live_workers().exists():
        overdue.update(state=Chunk.State.WAITING, lease=None, deadline=None)
        dispatch()
    Worker.objects.filter(seen__lt=Now() - timedelta(hours=1)).delete()


def keep_sweeping() -> None:
    while True:
        try:
            close_old_connections()
            sweep()
        except Error as error:
            logger.warning("Cannot reach the database: %s", error)
        time.sleep(1)
