"""The broker when there is no Redis: a folder with a file for each message.

It has no table to create, no lock to wait for and nothing that a crash could corrupt.
"""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        folder = _folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{time.time_ns()}-{uuid.uuid4().hex}"
        try:
            partial.write_text(json.dumps(message))
            partial.rename(partial.with_suffix(".json"))
        finally:
            partial.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in sorted(_folder(queue).glob("*.json")):
            # Another worker may be first, and a power cut may leave an empty file.
            with suppress(FileNotFoundError, ValueError):
                data = file.read_bytes()
                file.unlink()  # only one worker succeeds
                return json.loads(data)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.02


def _folder(queue: str) -> Path:
    return settings.DATA_DIR / "queue" / queue
