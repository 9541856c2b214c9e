"""A worker process: Celery's solo pool, and a heartbeat that shows it alive and renews its lease."""

import logging
import os
import socket
import threading
import time
from uuid import UUID, uuid4

from django.conf import settings
from django.db import Error, close_old_connections
from django.db.models.functions import Now

from eyeweb.jobs import watchdog
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.execution import execute
from eyeweb.jobs.models import Chunk, Worker, lease_end

logger = logging.getLogger(__name__)

_held: dict[int, UUID] = {}


def work() -> None:
    import cv2

    from eyeweb.celery import app

    cv2.setNumThreads(1)  # there is a worker for each core, and times are those of one thread
    name = f"{socket.gethostname()}:{os.getpid()}"
    threading.Thread(target=_beat, args=[name], daemon=True).start()
    app.Worker(
        hostname=f"eyeweb@{name}",
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def receive(chunk_id: int) -> None:
    close_old_connections()
    _held[chunk_id] = uuid4()
    try:
        with watchdog.watching():
            execute(chunk_id, _held[chunk_id])
    finally:
        _held.clear()
    dispatch()


def _beat(name: str) -> None:
    while True:
        try:
            close_old_connections()
            if not Worker.objects.filter(name=name).update(seen=Now()):
                Worker.objects.create(name=name, seen=Now())
                dispatch()
            for chunk_id, lease in _held.copy().items():
                Chunk.objects.filter(pk=chunk_id, lease=lease).update(deadline=lease_end())
        except Error as error:
            logger.warning("Cannot reach the database: %s", error)
        time.sleep(settings.LEASE_SECONDS / 4)
