"""A stand-in for upper-face infrared frames: the red channel of the London portraits, scaled and cropped.

    python -m benchmarks.speed.upper_faces london-neutral-front.zip FOLDER

writes the 816 frames and their labels as a dataset. It is not CASIA-Iris-Mobile, which the Haar paper used.
"""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.geometry import Eyes, Grey, eye_distance
from eyeweb.vision.images import decode_colour
from eyeweb.vision.labels import COORDINATES

WIDTH, HEIGHT = 1968, 1024
FRAMES_A_PORTRAIT = 16


class Frame(NamedTuple):
    name: str
    image: Grey
    eyes: Eyes


def portraits(london: Path) -> Iterator[tuple[str, bytes, Eyes]]:
    with zipfile.ZipFile(london) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".jpg")):
            pupils = np.loadtxt(archive.open(name.replace(".jpg", ".tem")), skiprows=1, max_rows=2)
            yield Path(name).stem, archive.read(name), pupils[::-1]


def frames(london: Path) -> Iterator[Frame]:
    rng = np.random.default_rng(0)
    for name, data, eyes in portraits(london):
        red = decode_colour(data)[..., 2].copy()
        for number in range(FRAMES_A_PORTRAIT):
            scale = rng.uniform(0.42, 0.58) * WIDTH / eye_distance(eyes)
            shift = np.array([WIDTH / 2, HEIGHT / 2]) + rng.uniform((-80, -120), (80, 120)) - scale * eyes.mean(axis=0)
            # OpenCV puts the first pixel's centre at 0, and not at 0.5.
            matrix = np.column_stack([scale * np.eye(2), shift + (scale - 1) / 2])
            image = cv2.warpAffine(red, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
            yield Frame(f"{name}/{number:02}.jpg", image, eyes * scale + shift)


def write_dataset(london: Path, folder: Path) -> None:
    rows = []
    for name, image, eyes in frames(london):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
        rows.append([name, *eyes.ravel().tolist(), Path(name).parent.name])
    header = ["image", *COORDINATES, "subject"]
    (folder / "labels.csv").write_text("".join(csv_lines(header, rows)), encoding="utf-8")


if __name__ == "__main__":
    write_dataset(Path(sys.argv[1]), Path(sys.argv[2]))
