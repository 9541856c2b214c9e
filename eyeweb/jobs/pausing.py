"""Holding all jobs between two chunks, so that their files and their rows can be copied as they belong together."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from eyeweb.jobs.models import Chunk, Pause, lease_end, live_workers

LONGEST_WAIT_SECONDS = 60


@contextmanager
def jobs_paused() -> Iterator[None]:
    """The pause is a lease too: if this process is killed, jobs go on by themselves."""
    pause, over = Pause.objects.create(deadline=lease_end()), threading.Event()
    renewer = threading.Thread(target=_renew, args=[pause, over], daemon=True)
    renewer.start()
    try:
        give_up = time.monotonic() + LONGEST_WAIT_SECONDS
        while live_workers().exists() and Chunk.objects.filter(deadline__gt=Now()) and time.monotonic() < give_up:
            time.sleep(0.1)
        yield
    finally:
        over.set()
        renewer.join()
        pause.delete()


def _renew(pause: Pause, over: threading.Event) -> None:
    while not over.wait(settings.LEASE_SECONDS / 4):
        Pause.objects.filter(pk=pause.pk).update(deadline=lease_end())
    connection.close()
