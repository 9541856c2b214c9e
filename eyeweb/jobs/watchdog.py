"""Ends a worker that hangs. Its supervisor starts another, and the chunk is sent again when its lease runs out."""

import faulthandler
import time
from collections.abc import Iterator
from contextlib import contextmanager

DEFAULT_SECONDS = 600
SLACK = 1.0

_deadline: float | None = None


@contextmanager
def watching() -> Iterator[None]:
    _arm(DEFAULT_SECONDS)
    try:
        yield
    finally:
        global _deadline
        _deadline = None
        faulthandler.cancel_dump_traceback_later()


def allow(seconds: float = DEFAULT_SECONDS) -> None:
    """The next step may take this long. It is cheap enough to call for every image."""
    if _deadline is not None and not 0 <= _deadline - time.monotonic() - seconds <= SLACK:
        _arm(seconds)


def _arm(seconds: float) -> None:
    global _deadline
    _deadline = time.monotonic() + seconds + SLACK
    # faulthandler's thread needs no GIL, so it also ends a hang inside native code.
    faulthandler.dump_traceback_later(seconds + SLACK, exit=True)
