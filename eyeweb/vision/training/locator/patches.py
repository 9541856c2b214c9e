"""What `patch-net` learns from: patches around eyes, misplaced as a coarse stage would misplace them."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from eyeweb.vision.refine.patch_net import CELLS, DISTANCE, HEIGHT, STRIDE, WIDTH, eye_views
from eyeweb.vision.resampling import View
from eyeweb.vision.training.locator.faces import Face
from eyeweb.vision.training.locator.lighting import degrade
from eyeweb.vision.training.locator.network import Chain, Layer

LAYERS = (
    Layer(16, 4, 2),
    Layer(32),
    Layer(64, stride=2),
    Layer(64),
    Layer(64, stride=2),
    Layer(64),
    Layer(64),
    Layer(4, 1),
)
BATCH = 96
RENDERED_SHARE = 0.2


class Patches:
    def __init__(self, photos: list[Face], rendered: list[Face]) -> None:
        self.faces = photos + rendered
        weights = np.array([face.weight for face in photos])
        shares = [
            (1 - RENDERED_SHARE) * weights / weights.sum(),
            np.full(len(rendered), RENDERED_SHARE / len(rendered)),
        ]
        self.shares = np.concatenate(shares)

    def loss(self, network: Chain, rng: np.random.Generator) -> Tensor:
        faces = [self.faces[index] for index in rng.choice(len(self.faces), BATCH, p=self.shares)]
        patches, pupils = cut(faces, rng.integers(2, size=BATCH).tolist(), rng)
        return surprise(*misses(network(degrade(patches, rng, glare=0.15)), pupils))


def cut(faces: Sequence[Face], sides: Sequence[int], rng: np.random.Generator) -> tuple[np.ndarray, Tensor]:
    """A patch of one eye of each face, and its pupil as (x, y) from the patch's centre."""
    count = len(faces)
    spread = DISTANCE * np.where(rng.random(count) < 0.2, 0.12, 0.05)
    shifts = np.clip(rng.normal(0, spread, (2, count)), -13, 13).T @ (1, 0.85j)
    lost = rng.random(count) < 0.025  # these teach it to claim a wide spread where there is no eye
    shifts += lost * rng.uniform(12, 50, count) * np.exp(2j * np.pi * rng.random(count))
    turns = np.exp(rng.normal(0, 0.12, count) + 1j * rng.normal(0, 0.09, count))
    stretches = np.exp(rng.normal(0, 0.07, count) + 1j * rng.normal(0, 0.05, count))
    coarser = np.where(rng.random(count) < 0.2, 2.6, 1.3)
    patches, pupils = np.empty((count, HEIGHT, WIDTH), np.uint8), []
    draws = zip(faces, sides, patches, *(a.tolist() for a in (shifts, turns, stretches, coarser)), strict=True)
    for face, side, patch, shift, turn, stretch, coarseness in draws:
        exact = eye_views(face.left, face.right)[side]
        view = View(exact.to_image(shift), exact.across * turn, exact.down * turn * stretch)
        face.draw(view, patch, cv2.BORDER_REPLICATE, coarseness)
        pupils.append(view.from_image(exact.centre))
    return patches, torch.view_as_real(torch.tensor(pupils, dtype=torch.complex64))


def misses(output: Tensor, pupils: Tensor) -> tuple[Tensor, Tensor]:
    """How far each answer is from its pupil, and the log of the spread claimed. It reads votes as the stage does."""
    cells = output.flatten(2)
    weights = cells[:, :1].softmax(2)
    found = (weights * (STRIDE * cells[:, 1:3] + cells.new_tensor(CELLS))).sum(2)
    return ((found - pupils).square().sum(1) + 0.01).sqrt(), (weights[:, 0] * cells[:, 3]).sum(1)


def surprise(miss: Tensor, log_spread: Tensor) -> Tensor:
    """The negative log likelihood, weighted back towards hard eyes, which it would otherwise give up on."""
    return ((miss / log_spread.exp() + 2 * log_spread) * (log_spread.detach() / 2).exp()).mean()
