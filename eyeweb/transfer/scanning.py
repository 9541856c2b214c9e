"""The first step of an import: check every file and store the images, a slice at a time."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

from eyeweb.datasets.storage import write_file
from eyeweb.jobs import watchdog
from eyeweb.transfer import scratch
from eyeweb.transfer.models import Import
from eyeweb.vision.reading.inventory import Found, Inventory, checked, fetched
from eyeweb.vision.reading.sources import Member

SECONDS = 2.5
MAX_FILES = 8192
THREADS = 2  # unpacking, hashing, decoding and writing all release the GIL
READ_AHEAD_FILES, READ_AHEAD_BYTES = 32, 32 * 2**20


class Slice(NamedTuple):
    name: str
    files: int
    progress: float
    """1 when the source has no more files."""


def scan_slice(task: Import, files: Iterator[Member], limit: int = MAX_FILES) -> Slice:
    deadline, progress = time.monotonic() + SECONDS, 1.0
    found: list[Found] = []
    pending: deque[tuple[int, Future[Found]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for count, file in enumerate(islice(files, limit), 1):
            watchdog.allow()
            pending.append((file.size, pool.submit(_stored, task, file if file.any_thread else fetched(file))))
            while len(pending) > READ_AHEAD_FILES or sum(size for size, _ in pending) > READ_AHEAD_BYTES:
                found.append(pending.popleft()[1].result())
            if count == limit or time.monotonic() > deadline:
                progress = min(file.progress, 0.999)
                break
        found += [future.result() for _, future in pending]
    rows = [(path, data.decode("latin-1"), *rest) for path, data, *rest in found]
    return Slice(scratch.put(task, rows), len(rows), progress)


def inventory_of(task: Import, slices: list[str]) -> Inventory:
    inventory = Inventory()
    for name in slices:
        watchdog.allow()
        for path, text, *rest in scratch.get(task, name):
            inventory.add(Found(path, text.encode("latin-1"), *rest))
    return inventory


def _stored(task: Import, file: Member | Found) -> Found:
    found = checked(fetched(file) if isinstance(file, Member) else file)
    if not found.sha256:
        return found
    write_file(task.dataset.original(found.sha256), found.data)
    return found._replace(data=b"")
