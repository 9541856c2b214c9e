"""Squares of a fixed size about each eye, cut at full resolution and written one at a time."""

import math
import zipfile
from collections.abc import Iterable
from typing import IO, Any, Literal, NamedTuple

import cv2
import numpy as np

from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.geometry import SIDES, Eyes
from eyeweb.vision.images import Pixels

Format = Literal["zip", "hdf5"]

SUFFIXES: dict[Format, str] = {"zip": ".zip", "hdf5": ".h5"}
MIN_SIZE, MAX_SIZE = 8, 2000
FAR = 10**9
"""No image reaches this far, and a corner within it fits any integer column."""


class Entry(NamedTuple):
    """A row of the manifest."""

    image: str
    eye: str
    x: float
    y: float
    x0: int
    """The crop's corner in the image. It is negative where the crop is padded."""
    y0: int


class Crop(NamedTuple):
    entry: Entry
    data: bytes
    """A PNG file for a zip, and bare grey or RGB values for HDF5."""


def corner(x: float, y: float, size: int) -> tuple[int, int]:
    x0, y0 = (math.floor(min(max(value, -FAR), FAR) - size / 2 + 0.5) for value in (x, y))
    return x0, y0


def cut(pixels: Pixels, x0: int, y0: int, size: int) -> Pixels:
    """What passes the image's edge is black, so that the eye stays in the middle."""
    square = np.zeros((size, size, *pixels.shape[2:]), np.uint8)
    part = pixels[max(y0, 0) : max(y0 + size, 0), max(x0, 0) : max(x0 + size, 0)]
    square[max(-y0, 0) :, max(-x0, 0) :][: part.shape[0], : part.shape[1]] = part
    return square


def encode(square: Pixels, to: Format) -> bytes:
    if to == "zip":
        return cv2.imencode(".png", square)[1].tobytes()
    return (square if square.ndim == 2 else cv2.cvtColor(square, cv2.COLOR_BGR2RGB)).tobytes()


def crop_eyes(name: str, pixels: Pixels, eyes: Eyes, size: int, to: Format) -> list[Crop]:
    """A crop for each eye that has an answer."""
    found = [(side, x, y) for side, (x, y) in zip(SIDES, eyes.tolist(), strict=True) if math.isfinite(x + y)]
    entries = [Entry(name, side, x, y, *corner(x, y, size)) for side, x, y in found]
    return [Crop(entry, encode(cut(pixels, entry.x0, entry.y0, size), to)) for entry in entries]


def write_crops(file: IO[bytes], crops: Iterable[Crop], size: int, to: Format) -> int:
    """Write them with their manifest, and count them. The file must be open for reading too."""
    return _write_zip(file, crops) if to == "zip" else _write_hdf5(file, crops, size)


def _write_zip(file: IO[bytes], crops: Iterable[Crop]) -> int:
    rows = []
    with zipfile.ZipFile(file, "w") as archive:
        for entry, data in crops:
            # The image's own suffix stays, or a.jpg and a.png would share their crops' names.
            name = f"crops/{entry.image}.{entry.eye}.png"
            archive.writestr(name, data)
            rows.append((name, *entry))
        archive.writestr("manifest.csv", "".join(csv_lines(("file", *Entry._fields), rows)), zipfile.ZIP_DEFLATED)
    return len(rows)


def _write_hdf5(file: IO[bytes], crops: Iterable[Crop], size: int) -> int:
    import h5py

    entries: list[Entry] = []
    with h5py.File(file, "w") as store:
        stack = _growing(store, "crops", (size, size))
        for entry, data in crops:
            square = np.frombuffer(data, np.uint8).reshape(size, size, -1)
            if square.shape[2] == 3 and stack.ndim == 3:
                stack = _in_colour(store)
            _append(stack, square)
            entries.append(entry)
        kinds = [h5py.string_dtype()] * 2 + [np.float64] * 2 + [np.int64] * 2
        store["manifest"] = np.array(entries, list(zip(Entry._fields, kinds, strict=True)))
    return len(entries)


def _growing(store: Any, name: str, shape: tuple[int, ...]) -> Any:
    return store.create_dataset(name, (0, *shape), np.uint8, maxshape=(None, *shape), chunks=(1, *shape))


def _append(stack: Any, square: Pixels) -> None:
    stack.resize(len(stack) + 1, axis=0)
    stack[-1] = square[..., 0] if stack.ndim == 3 else np.broadcast_to(square, stack.shape[1:])


def _in_colour(store: Any) -> Any:
    """One array holds all of the crops, so the first in colour makes the grey ones before it RGB."""
    grey = store.pop("crops")
    colour = _growing(store, "crops", (*grey.shape[1:], 3))
    for square in grey:
        _append(colour, square[..., None])
    return colour
