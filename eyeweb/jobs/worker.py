"""A worker process: Celery's solo pool, and a heartbeat that shows it alive and renews its lease."""

import logging
import os
import socket
import threading
import time
from uuid import uuid4

from django.conf import settings
from django.db import Error, close_old_connections
from django.db.models import Q
from django.db.models.functions import Now

from eyeweb.jobs import watchdog
from eyeweb.jobs.dispatch import dispatch
from eyeweb.jobs.execution import execute
from eyeweb.jobs.models import Chunk, Worker, lease_end
from eyeweb.jobs.sweeper import bury, expire, sweep

logger = logging.getLogger(__name__)


class Shift:
    """What the heartbeat knows of this process's work."""

    lease = uuid4()
    chunk_id: int | None = None
    dropped: set[int] = set()  # chunks given up while the database was away


def work() -> None:
    import cv2

    from eyeweb.celery import app

    cv2.setNumThreads(1)  # there is a worker for each core, and times are those of one thread
    Shift.lease = uuid4()  # forked workers must not share one
    me = Worker(lease=Shift.lease, host=socket.gethostname(), pid=os.getpid())
    # Unlike `app.Worker`, this sets no signal handlers. A chunk may stop at any point, so stopping is instant.
    controller = app.WorkController(
        hostname=f"eyeweb@{me.name}",
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    threading.Thread(target=_keep_beating, args=[me], daemon=True).start()
    controller.start()


def receive(chunk_id: int) -> None:
    Shift.chunk_id = chunk_id
    try:
        close_old_connections()
        with watchdog.watching():
            execute(chunk_id, Shift.lease)
        dispatch()
    except Error as error:
        logger.warning("Chunk %d will be done again, since the database failed: %s", chunk_id, error)
        Shift.dropped.add(chunk_id)
    finally:
        Shift.chunk_id = None


def _keep_beating(me: Worker) -> None:
    while True:
        try:
            close_old_connections()
            _beat(me)
        except Error as error:
            logger.warning("Cannot reach the database: %s", error)
        time.sleep(settings.LEASE_SECONDS / 4)


def _beat(me: Worker) -> None:
    if not Worker.objects.filter(pk=me.pk).update(seen=Now()):
        # After a crash or a restart, work goes on now and not when the dead workers' leases run out.
        bury([other for other in Worker.objects.filter(host=me.host) if not _is_running(other.pid)])
        me.seen = Now()
        me.save()
        sweep()
    for chunk_id in Shift.dropped.copy():
        if chunk_id != Shift.chunk_id:
            expire(Chunk.objects.filter(Q(lease=me.lease) | Q(state=Chunk.State.SENT), pk=chunk_id))
        Shift.dropped.remove(chunk_id)
    if Shift.chunk_id is not None:
        Chunk.objects.filter(pk=Shift.chunk_id, lease=me.lease).update(deadline=lease_end())


def _is_running(pid: int) -> bool:
    try:
        os.getpgid(pid)
    except ProcessLookupError:
        return False
    return pid != os.getpid()  # a restarted container hands out the same numbers again
