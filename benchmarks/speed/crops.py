"""The peak memory and the time of `eyeweb crop` on 6000 frames of 1968x1024, beside a bare OpenCV loop. Linux only.

    python -m benchmarks.speed.crops london-neutral-front.zip [COUNT]

The frames are links to a few dozen of the stand-in's, each under a name of its own.
"""

import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import cv2

from benchmarks.speed.processes import EYEWEB, cost_of
from benchmarks.speed.upper_faces import frames
from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.labels import COORDINATES

DISTINCT = 48


def make_dataset(london: Path, folder: Path, count: int) -> list[list]:
    rows, distinct = [], list(islice(frames(london), DISTINCT))
    for number, frame in zip(range(count), cycle(distinct)):
        file = folder / f"{number}.jpg"
        if number < DISTINCT:
            cv2.imwrite(str(file), frame.image)
        else:
            file.hardlink_to(folder / f"{number % DISTINCT}.jpg")
        rows.append([file.name, *frame.eyes.ravel().tolist()])
    (folder / "labels.csv").write_text("".join(csv_lines(("image", *COORDINATES), rows)), encoding="utf-8")
    return rows


def bare_loop(folder: Path, rows: list[list]) -> float:
    """Seconds for each frame to be read and its two crops encoded, with no checks and no output."""
    began = time.process_time()
    for name, *points in rows:
        image = cv2.imread(str(folder / name), cv2.IMREAD_GRAYSCALE)
        for x, y in (points[:2], points[2:]):
            cv2.imencode(".png", image[round(y) - 200 : round(y) + 200, round(x) - 200 : round(x) + 200])
    return (time.process_time() - began) / len(rows)


def main(london: str, count: str = "6000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "frames")).mkdir()
        rows = make_dataset(Path(london), folder, int(count))
        print(f"A bare loop would take {bare_loop(folder, rows[:200]) * len(rows):.0f} s of CPU time")
        for out in (Path(scratch, "crops.zip"), Path(scratch, "crops.h5")):
            cost = cost_of([*EYEWEB, "crop", folder, "--out", out])
            written = out.stat().st_size / 1e6
            print(
                f"{out.name}: {written:.0f} MB written in {cost.seconds:.0f} s, with {cost.megabytes:.0f} MB of memory"
            )
            out.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
