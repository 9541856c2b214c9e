"""Labelled archives of any size, from rendered faces."""

import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.labels import COORDINATES
from eyeweb.vision.synthetic import render_face

FIRST_SEED = 9000  # no test and no demo uses these faces
DISTINCT = 32


def small_faces() -> Iterator[tuple[np.ndarray, Eyes]]:
    return (render_face(FIRST_SEED + number)[:2] for number in range(DISTINCT))


def large_photos() -> Iterator[tuple[np.ndarray, Eyes]]:
    """24 megapixels, with sensor noise to give files of a camera's size."""
    noise = np.random.default_rng(0).integers(0, 9, (4000, 6000, 3), np.uint8)
    for image, eyes in small_faces():
        yield cv2.add(cv2.resize(image, (6000, 4000)), noise), eyes * (6000, 4000) / image.shape[1::-1]


def write_archive(faces: Callable[[], Iterator[tuple[np.ndarray, Eyes]]], count: int, file: Path) -> None:
    """Rendering is slow, so faces repeat. A number after each JPEG's end keeps the files distinct."""
    drawn = zip(range(count), faces(), strict=False)
    encoded, rows = [(cv2.imencode(".jpg", image)[1].tobytes(), eyes) for _, (image, eyes) in drawn], []
    with zipfile.ZipFile(file, "w") as archive:
        for number in range(count):
            data, eyes = encoded[number % len(encoded)]
            rows.append([f"{number // 1000}/{number}.jpg", *eyes.ravel().tolist()])
            archive.writestr(rows[-1][0], data + str(number).encode())
        archive.writestr("labels.csv", "".join(csv_lines(("image", *COORDINATES), rows)))


INPUTS: dict[str, Callable[[Path], None]] = {
    "10": partial(write_archive, small_faces, 10),
    "1521": partial(write_archive, small_faces, 1521),
    "100000": partial(write_archive, small_faces, 100_000),
    "24mp": partial(write_archive, large_photos, 20),
}
