"""MediaPipe Face Mesh, the peer that every speed script measures against.

It needs numpy < 2, so it runs in a Python of its own: the one that EYEWEB_MEDIAPIPE_PYTHON names, or else one that is
installed in the user's cache folder on first use. Run this file to print that Python's path.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path

VERSION = "0.10.21"  # the last one that bundles its models
WORKER = Path(__file__).with_name("peer_worker.py")


class Answers(NamedTuple):
    eyes: np.ndarray
    """Shape (n, 2, 2), in EyeWeb's convention. NaN is no answer."""
    ms: np.ndarray
    """For each image, warm and without decoding, the lesser of its wall time and its CPU time."""
    loop_seconds: float
    """The time of a bare loop that decodes and locates them all, without start-up."""


def python() -> Path:
    if named := os.environ.get("EYEWEB_MEDIAPIPE_PYTHON"):
        return Path(named)
    home = user_cache_path("eyeweb") / f"mediapipe-{VERSION}"
    executable = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not (home / "ready").exists():
        venv.create(home, clear=True, with_pip=True)
        subprocess.run([executable, "-m", "pip", "install", "-q", f"mediapipe=={VERSION}"], check=True)
        (home / "ready").touch()
    return executable


class Peer:
    """A warm MediaPipe. Ask it for a few images at a time to interleave its timing with the product's."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def locate(self, paths: Iterable[Path | str]) -> Answers:
        assert self._process.stdin and self._process.stdout
        print(json.dumps([str(path) for path in paths]), file=self._process.stdin, flush=True)
        if not (line := self._process.stdout.readline()):
            raise RuntimeError("MediaPipe stopped.")
        eyes, ms, seconds = json.loads(line)
        return Answers(np.array(eyes).reshape(-1, 2, 2), np.array(ms), seconds)


@contextmanager
def running() -> Iterator[Peer]:
    with tempfile.TemporaryFile("w+") as log:  # MediaPipe is talkative, so its log is shown only on failure
        pipe = subprocess.PIPE
        with subprocess.Popen([python(), "-I", WORKER], stdin=pipe, stdout=pipe, stderr=log, text=True) as process:
            try:
                yield Peer(process)
            finally:
                if process.poll():
                    log.seek(0)
                    print(log.read(), file=sys.stderr)


def locate(paths: Iterable[Path | str]) -> Answers:
    with running() as peer:
        return peer.locate(paths)


def write_labels(file: Path, names: Sequence[str], eyes: np.ndarray) -> None:
    """Save answers as a label CSV, which `eyeweb evaluate --predictions` and the web application accept."""
    with file.open("w", newline="", encoding="utf-8") as out:
        writer = csv.writer(out)
        writer.writerow(["image", "left_x", "left_y", "right_x", "right_y"])
        for name, row in zip(names, eyes.reshape(-1, 4), strict=True):
            writer.writerow([name, *("" if np.isnan(value) else f"{value:.3f}" for value in row)])


if __name__ == "__main__":
    print(python())
