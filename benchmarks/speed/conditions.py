"""What people bring to a locator, made from the London portraits and the part of MTFL that training leaves out."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import skimage

from benchmarks.speed.upper_faces import portraits
from eyeweb.vision.geometry import Eyes, eye_distance, no_eyes
from eyeweb.vision.images import decode_colour
from eyeweb.vision.training.locator.faces import is_held_out, lid_gaps
from eyeweb.vision.training.locator.teacher import read_labels

FACE_FREE = (
    "brick cell chelsea chessboard_RGB clock_motion coffee coins color grass gravel horse hubble_deep_field ihc logo "
    "microaneurysms moon motorcycle_left motorcycle_right page phantom retina rocket text"
)
"""The photos in scikit-image's wheel that show no person."""


class Photo(NamedTuple):
    image: np.ndarray
    eyes: Eyes


Conditions = dict[str, Callable[[], Iterator[Photo]]]


def read_london(archive: Path) -> list[Photo]:
    return [Photo(decode_colour(data), eyes) for _, data, eyes in portraits(archive)]


def read_held_out(mtfl: Path, teacher: Path) -> tuple[list[Photo], np.ndarray]:
    """The photos with MTFL's own labels, and for each: glasses (1 is yes), pose (3 is frontal), and by the teacher
    the lids' gap and the number of faces."""
    paths, points = read_labels(mtfl)
    rows = list(filter(is_held_out, range(len(paths))))
    photos = [Photo(decode_colour((mtfl / paths[row]).read_bytes()), points[row, :2]) for row in rows]
    taught = np.load(teacher)
    gaps = lid_gaps(points[:, :2], np.median(taught["landmarks"], axis=1)).mean(axis=1)
    faces = np.isfinite(taught["boxes"][..., 0]).sum(axis=1)
    return photos, np.column_stack([np.loadtxt(mtfl / "training.txt", usecols=(13, 14)), gaps, faces])[rows]


def placed(photo: Photo, size: tuple[int, int], share: float, rng: np.random.Generator, roll: float = 0) -> Photo:
    """The photo in a frame of `size`, with its eyes `share` of the width apart, somewhere that both are in view."""
    distance = share * size[0]
    if (scale := distance / eye_distance(photo.eyes)) < 1:
        photo = Photo(
            cv2.resize(photo.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), photo.eyes * scale
        )
    turn = cv2.getRotationMatrix2D((0, 0), roll * rng.choice((-1, 1)), max(scale, 1))[:, :2]
    room = np.maximum(np.divide(size, 2) - 1.5 * distance, 0)
    shift = np.divide(size, 2) + rng.uniform(-room, room) - turn @ photo.eyes.mean(axis=0)
    matrix = np.column_stack([turn, shift + turn @ (0.5, 0.5) - 0.5])
    image = cv2.warpAffine(photo.image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return Photo(image, photo.eyes @ turn.T + shift)


def lit(photo: Photo, black: float, white: float, gamma: float, rng: np.random.Generator) -> Photo:
    levels = black + (white - black) * np.linspace(0, 1, 256) ** gamma
    noisy = levels[photo.image] + rng.normal(0, 1.5, photo.image.shape)
    return photo._replace(image=noisy.clip(0, 255).round().astype(np.uint8))


def crowd(photos: list[Photo], rng: np.random.Generator) -> Iterator[Photo]:
    """Each portrait beside two smaller ones, in any order. The truth is the largest."""
    for index in range(len(photos)):
        shares = 0.3 * np.array([1, rng.uniform(0.6, 0.8), rng.uniform(0.4, 0.6)])
        tiles = [placed(photos[index - back], (300, 450), share, rng) for back, share in enumerate(shares)]
        order = rng.permutation(3).tolist()
        yield Photo(
            np.hstack([tiles[tile].image for tile in order]), tiles[0].eyes + np.array([300 * order.index(0), 0])
        )


def with_faces(london: list[Photo], mtfl: list[Photo], attributes: np.ndarray) -> Conditions:
    rng = np.random.default_rng(0)
    both = london + mtfl[::10]

    def framed(size: tuple[int, int], share: float, roll: float = 0, photos: list[Photo] = both) -> Iterator[Photo]:
        return (placed(photo, size, share, rng, roll) for photo in photos)

    def having(chosen: np.ndarray) -> Iterator[Photo]:
        return (mtfl[index] for index in np.flatnonzero(chosen))

    usual = partial(framed, (640, 480), 0.15)
    return {
        "London, colour": lambda: iter(london),
        "Held-out MTFL, grey": lambda: iter(mtfl),
        **{f"Eyes {s:.0%} of the width apart": partial(framed, (960, 720), s) for s in (0.04, 0.08, 0.15, 0.4, 0.6)},
        **{f"Upright frame, {s:.0%}": partial(framed, (720, 1280), s) for s in (0.04, 0.6)},
        "90 px": partial(framed, (90, 90), 0.3),
        "24 megapixels": partial(framed, (6000, 4000), 0.12, photos=london[::3]),
        "Dark": lambda: (lit(photo, 0, 50, 1.5, rng) for photo in usual()),
        "Washed out": lambda: (lit(photo, 170, 255, 0.7, rng) for photo in usual()),
        **{f"Roll {degrees} degrees": partial(usual, degrees) for degrees in (30, 45)},
        "Head turned": partial(having, attributes[:, 1] != 3),
        "Glasses": partial(having, attributes[:, 0] == 1),
        "Eyes closed or nearly": partial(having, attributes[:, 2] < 0.07),
        "Three faces": partial(crowd, london, rng),
    }


def backgrounds(mtfl: list[Photo], attributes: np.ndarray) -> Iterator[Photo]:
    """Of each photo of one face, the widest strip beside or above it. A few show a face that the teacher missed."""
    for image, eyes in compress(mtfl, attributes[:, 3] <= 1):
        (x, y), distance = eyes.mean(axis=0).astype(int), round(eye_distance(eyes))
        strips = (
            image[:, : max(x - 3 * distance // 2, 0)],
            image[:, x + 3 * distance // 2 :],
            image[: max(y - distance, 0)],
        )
        strip = max(strips, key=lambda strip: min(strip.shape[:2]))
        if min(strip.shape[:2]) >= 48:
            yield Photo(strip.copy(), no_eyes())


def samples() -> Iterator[Photo]:
    """Each sample photo, and its four quarters."""
    for name in FACE_FREE.split():
        image = decode_colour(next(Path(skimage.data_dir).glob(f"{name}.*")).read_bytes())
        quarters = [quarter for half in np.array_split(image, 2) for quarter in np.array_split(half, 2, axis=1)]
        yield from (Photo(part.copy(), no_eyes()) for part in (image, *quarters))
