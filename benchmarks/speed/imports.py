"""Whether an import's time and memory keep in step with its size: a zip, and then ten copies of it in one. Linux only.

python -m benchmarks.speed.imports MTFL-train-grey.zip [I,J]
"""

import sys
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.speed.processes import take_peak
from eyeweb.vision.images import is_image
from tests.server import Server


def write_copies(archive: Path, copies: int, file: Path) -> None:
    """Each copy has a folder. A byte after each image's end keeps them from being duplicates."""
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(file, "w") as target:
        for copy in range(copies):
            for name in (name for name in source.namelist() if not name.endswith("/")):
                target.writestr(f"{copy}/{name}", source.read(name) + bytes([copy]) * is_image(name))


def main(archive: str, eyes: str = "") -> None:
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder, Server(folder, "--no-demo", "--workers", "2") as server:
            server.sign_up()
            write_copies(Path(archive), copies, file := Path(folder, "copies.zip"))
            began = time.perf_counter()
            with file.open("rb") as stream:
                made = server.api.post("/api/datasets/", data={"eyes": eyes}, files={"file": stream}).json()
            done = server.finished(f"/api/datasets/{made['id']}/", seconds=1800)["latest_import"]
            seconds, peak = time.perf_counter() - began, take_peak(server.process.pid)
            print(f"{done['image_count']:,} images, {done['label_count']:,} labels: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
