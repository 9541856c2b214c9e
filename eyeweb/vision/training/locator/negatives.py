"""Things that are not faces: backgrounds, and the decoys that the network mistakes for faces as it learns."""

import cmath
import math
import random
from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np
import torch

from eyeweb.vision.coarse.heatmap_net import read_faces
from eyeweb.vision.geometry import Grey
from eyeweb.vision.resampling import View
from eyeweb.vision.synthetic.canvas import clouds
from eyeweb.vision.training.locator.faces import Face, pyramid
from eyeweb.vision.training.locator.network import Chain

SIDE = 128
BATCH = 25
UNLABELLED_FACE = 0.9
"""An upright find with a higher score than this is more likely a bystander than a decoy."""


@torch.no_grad()
def find_decoys(network: Chain, sources: list[Face], draw: random.Random) -> Iterator[Face]:
    """The best wrong answer in a random view of each source, as a face whose eyes are where the network put them."""
    for first in range(0, len(sources), BATCH):
        batch = sources[first : first + BATCH]
        views = [_random_view(source, draw) for source in batch]
        images = np.empty((len(batch), SIDE, SIDE), np.uint8)
        for source, view, image in zip(batch, views, images, strict=True):
            source.draw(view, image, cv2.BORDER_REPLICATE)
        for source, view, cells in zip(batch, views, network(torch.from_numpy(images).float()).numpy(), strict=True):
            middle, size = (source.left + source.right) / 2, abs(source.left - source.right)
            for found in read_faces(cells, view):
                is_the_face = abs(found.middle - middle) < 0.8 * size and abs(found.span) > 0.4 * size
                is_bystander = found.score > UNLABELLED_FACE and found.span.real > 0 and not source.drawn
                if not (is_the_face or is_bystander):
                    yield Face(source.levels, found.middle + found.span / 2, found.middle - found.span / 2)
                    break


def _random_view(source: Face, draw: random.Random) -> View:
    height, width = source.levels[0].shape
    step = cmath.rect(width / SIDE * 2 ** draw.uniform(-1.5, 0.3), draw.choice((0, 0, 1, 2, 3)) * math.pi / 2)
    return View(complex(width * draw.uniform(0.2, 0.8), height * draw.uniform(0.2, 0.8)), step, step * 1j)


def without_face(face: Face, draw: random.Random) -> Face:
    """The photo with a corner of itself over the eyes and nose. Hair, ears and chin stay, as hard negatives."""
    image = face.levels[0].copy()
    span = face.left - face.right
    middle = (face.left + face.right) / 2 + 0.2j * span
    cover = np.zeros_like(image)
    cv2.circle(cover, (round(middle.real), round(middle.imag)), round(abs(span) * draw.uniform(0.9, 1.6)), 1, -1)
    height, width = image.shape
    corner = cv2.resize(image[-height // 4 :, : width // 4], (width, height))
    cv2.copyTo(corner, cover, image)
    return Face(pyramid(image), 0, 0)


def clutter(draw: random.Random, scraps: list[Face]) -> Face:
    """Shapes, print and scraps of photos at all sizes, for the rooms and objects that portraits show little of."""
    image = np.full((256, 256), draw.randrange(256), np.uint8)
    kinds, largest = draw.sample(range(5), draw.randint(1, 3)), draw.uniform(3.5, 6.5)
    for _ in range(round(2 ** draw.uniform(2, 10))):
        x, y, grey = (draw.randrange(256) for _ in range(3))
        across, down = (round(2 ** draw.uniform(1, largest)) for _ in range(2))
        axes = across // 2, (across + down) // 4
        match draw.choice(kinds):
            case 0:
                cv2.ellipse(image, (x, y), axes, grey, 0, 360, grey, draw.choice((-1, -1, 2)))
            case 1:
                cv2.rectangle(image, (x, y, 2 * across, 2 * down), grey, -1)
            case 2:
                cv2.line(image, (x, y), (x + draw.randint(-60, 60), y + draw.randint(-60, 60)), grey, 1 + down // 12)
            case 3:
                word = "".join(draw.choices("aeoOo08 ABgnst.-", k=8))
                cv2.putText(image, word, (x - 40, y), draw.randrange(5), 0.3 + down / 32, grey, 1 + down // 20)
            case _:
                _paste_disc(image[y : y + across + 6, x : x + across + 6], draw.choice(scraps).levels[1])
    rng = np.random.default_rng(draw.getrandbits(32))
    surface: np.ndarray = cv2.GaussianBlur(image.astype(np.float32), (0, 0), draw.uniform(0.5, 2.5))
    surface += sum(clouds(rng, image.shape, cells) * rng.exponential(7) for cells in (4, 12, 32, 80))
    relief = cv2.Sobel(surface, -1, 0, 1) * draw.choice((0, draw.uniform(-0.5, 0.5)))
    return Face(pyramid(cast(Grey, cv2.convertScaleAbs(surface + relief))), 0, 0, drawn=True)


def _paste_disc(square: Grey, scrap: Grey) -> None:
    disc = cv2.circle(np.zeros_like(square), (len(square) // 2,) * 2, len(square) // 2, 1, -1)
    np.copyto(square, cv2.resize(scrap[: len(scrap) // 3], square.shape[::-1]), where=disc > 0)
