"""A worker's place in an upload, kept between slices: starting afresh for each would take quadratic time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from django.core.files.storage import default_storage

from eyeweb.jobs import watchdog
from eyeweb.transfer.models import Import
from eyeweb.vision.reading.sources import Member, files_in

IDLE_SECONDS = 30

_idle: dict[str, "Cursor"] = {}


class Cursor(Iterator[Member]):
    def __init__(self, task: Import) -> None:
        self.stream = default_storage.open(task.upload)
        self.files = files_in(task.name, cast(IO[bytes], self.stream.file), self.stream.size)
        self.position = 0
        self.expiry: threading.Timer | None = None

    def __next__(self) -> Member:
        self.position += 1
        return next(self.files)


@contextmanager
def files_from(task: Import, start: int) -> Iterator[Iterator[Member]]:
    cursor = _idle.pop(task.upload, None)
    if cursor and cursor.expiry:
        cursor.expiry.cancel()
    if cursor and cursor.position > start:
        cursor.stream.close()
    if cursor is None or cursor.position > start:
        cursor = Cursor(task)
    try:
        while cursor.position < start:
            watchdog.allow()
            next(cursor)
        yield cursor
    except BaseException:
        cursor.stream.close()
        raise
    # Another worker may take the last slice, and an open file would keep its space on the disk.
    cursor.expiry = threading.Timer(IDLE_SECONDS, release, [task])
    cursor.expiry.daemon = True
    _idle[task.upload] = cursor
    cursor.expiry.start()


def release(task: Import) -> None:
    with suppress(KeyError):
        cursor = _idle.pop(task.upload)
        cursor.stream.close()
        if cursor.expiry:
            cursor.expiry.cancel()
