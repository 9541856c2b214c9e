"""An archive from its upload to its row on the leaderboard, on two workers, beside a bare MediaPipe loop.

python -m benchmarks.speed.loop BIOID_ZIP
"""

import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.speed import peer
from eyeweb.vision.images import is_image
from eyeweb.vision.registry import DEFAULT_METHOD
from tests.server import Server, until

ROUNDS = 5


def main(archive: Path) -> None:
    seconds: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(step: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        seconds[step].append(time.perf_counter() - began)

    with tempfile.TemporaryDirectory() as folder, Server(folder, "--no-demo", "--workers", "2") as server:
        server.sign_up()
        data = archive.read_bytes()
        with zipfile.ZipFile(archive) as packed:
            files = [packed.extract(name, Path(folder, "files")) for name in packed.namelist() if is_image(name)]
        for _ in range(ROUNDS):
            with timing("Upload to ready"):
                dataset = server.upload(data)
            with timing("Label export"):
                server.api.get(f"/api/datasets/{dataset}/export/?to=csv").raise_for_status()
            board = f"/api/datasets/{dataset}/leaderboard/"
            with timing("Queue to leaderboard row"):
                server.api.post("/api/runs/", json={"dataset": dataset, "method": DEFAULT_METHOD})
                until(lambda board=board: server.api.get(board).json()["results"])
            theirs = peer.locate(files)
            seconds["A bare MediaPipe loop"].append(theirs.loop_seconds)
    for step, values in seconds.items():
        print(f"{step}: {values[0]:.3f} s on a new server, {median(values):.3f} s at the median")
    ratio = median(seconds["A bare MediaPipe loop"]) / median(seconds["Queue to leaderboard row"])
    print(f"The row is {ratio:.1f}x as fast as the loop, in which MediaPipe took {median(theirs.ms):.2f} ms a face")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
