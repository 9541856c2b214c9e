"""The time and the peak memory of commands and of a running server. Linux only."""

import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# A child starts with its parent's peak memory, so a small parent does the measuring.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
if done.returncode:
    sys.exit(done.stderr[-2000:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_maxrss * 1024 / 1e6)
"""
EYEWEB = (sys.executable, "-m", "eyeweb.cli")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: Sequence[object], env: dict[str, str] | None = None) -> Cost:
    printed = subprocess.check_output([sys.executable, "-c", LAUNCHER, *map(str, command)], env=env)
    return Cost(*map(float, printed.split()))


def take_peak(pid: int) -> float:
    """The most memory, in MB, that any one process below `pid` has held since the last call."""
    peaks = [0.0]
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(OSError, IndexError):  # it has just ended
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6)
            Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    return max(peaks)
