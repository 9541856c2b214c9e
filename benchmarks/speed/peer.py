"""MediaPipe Face Mesh, the peer that every speed script measures against.

It needs numpy < 2, so it runs in a Python of its own: the one that EYEWEB_MEDIAPIPE_PYTHON names, or else one that is
installed in the user's cache folder on first use. This prints its predictions, ready to upload:

    python -m benchmarks.speed.peer FOLDER > mediapipe.csv
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path

from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.images import is_image
from eyeweb.vision.labels import COORDINATES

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


def print_predictions(folder: Path) -> None:
    files = sorted(file for file in folder.rglob("*") if is_image(file.name))
    eyes, ms, _ = locate(files)
    columns = zip(files, eyes.reshape(-1, 4).tolist(), ms.tolist(), strict=True)
    rows = ([file.relative_to(folder).as_posix(), *points, time] for file, points, time in columns)
    sys.stdout.writelines(csv_lines(("image", *COORDINATES, "time_ms"), rows))


if __name__ == "__main__":
    print_predictions(Path(sys.argv[1]))
