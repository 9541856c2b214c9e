"""The faces to learn from: MTFL's, with labels improved by the teacher, and rendered ones."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np

from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.resampling import View, as_points
from eyeweb.vision.synthetic.head import draw_head
from eyeweb.vision.synthetic.people import random_person, random_pose
from eyeweb.vision.synthetic.scenes import draw_features

AGREEMENT = 0.1
"""In eye distances. Where MTFL and the teacher are further apart, neither is trusted to mark the pupil."""


class Face(NamedTuple):
    levels: list[Grey]
    """The image, then at half its size, and so on."""
    left: complex
    right: complex
    weight: float = 1.0
    """How often its pupils are worth showing."""
    alone: bool = True
    drawn: bool = False

    def draw(self, view: View, onto: Grey, border: int, coarser: float = 1.0) -> None:
        """Fill `onto` with a view, from the level that suits its scale or one that is `coarser`."""
        level = min(max(int(math.log2(abs(view.across) * coarser)), 0), len(self.levels) - 1)
        size, scale = onto.shape[::-1], 0.5**level
        matrix = View(view.centre * scale, view.across * scale, view.down * scale).matrix(*size)
        cv2.warpAffine(self.levels[level], matrix, size, onto, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, border)


def pyramid(image: Grey, depth: int = 5) -> list[Grey]:
    levels = [image]
    while len(levels) < depth:
        levels.append(cast(Grey, cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)))
    return levels


def is_held_out(index: int) -> bool:
    """A tenth of MTFL's rows, in runs, since photos of one person are listed together."""
    return index // 50 % 10 == 5


def read_mtfl(folder: Path, teacher: Path, held_out: bool) -> list[Face]:
    taught = dict(np.load(teacher))
    eyes, weights = _pupils(taught["points"][:, :2], np.median(taught["landmarks"], axis=1))
    weights *= np.where(np.loadtxt(folder / "training.txt", usecols=13) == 1, 2, 1)  # glasses
    alone = np.isnan(taught["boxes"][:, 1, 0])
    return [
        Face(pyramid(cast(Grey, cv2.imread(str(folder / path), 0))), *as_points(eyes[row]), weights[row], alone[row])
        for row, path in enumerate(taught["paths"])
        if is_held_out(row) == held_out
    ]


def lid_gaps(marked: Eyes, landmarks: np.ndarray) -> np.ndarray:
    """How far the teacher sees each eye open, in eye distances."""
    gaps = np.linalg.norm(landmarks[:, :, 1] - landmarks[:, :, 2], axis=-1)
    return gaps / np.linalg.norm(marked[:, 0] - marked[:, 1], axis=-1)[:, None]


def _pupils(marked: Eyes, landmarks: np.ndarray) -> tuple[Eyes, np.ndarray]:
    """Blend the two labellings, and weigh each face so that closed eyes and sideways looks come up more often."""
    pupil, _, _, inner, outer = np.moveaxis(landmarks, 2, 0)
    distance = np.linalg.norm(marked[:, 0] - marked[:, 1], axis=-1)[:, None]
    opening = lid_gaps(marked, landmarks)
    # The teacher puts a closed eye's pupil up on the lid, where people mark the lashes.
    trust = np.interp(opening, (0.04, 0.1), (0.35, 0.75))[..., None]
    agreed = (np.linalg.norm(pupil - marked, axis=-1) / distance).max(axis=1) < AGREEMENT
    sideways = np.abs(((pupil - (inner + outer) / 2)[..., 0] / distance).mean(axis=1))
    weights = np.interp(opening.mean(axis=1), (0.05, 0.1), (3, 1)) * np.interp(sideways, (0.03, 0.08), (1, 2.5))
    blend = trust * pupil + (1 - trust) * marked
    return np.where(agreed[:, None, None], blend, marked), np.where(agreed, weights, 0)


def render(rng: np.random.Generator) -> Face:
    """An upper face, with more of the hard cases than photos have."""
    person = replace(random_person(rng), wears_glasses=rng.random() < 0.4)
    if rng.random() < 0.25:  # infrared
        person = replace(person, skin=0.6 + person.skin * 0.25, iris=rng.uniform(0.2, 0.5) + person.iris * 0.3)
    pose = replace(
        random_pose(rng, (rng.uniform(87, 89), rng.uniform(59, 61)), 72, sway=1.2),
        gaze=(rng.uniform(-0.13, 0.13), rng.triangular(-0.04, 0, 0.04)),
        openness=rng.uniform(0, 0.7) if rng.random() < 0.25 else rng.uniform(0.7, 1.25),
        pupil=rng.uniform(0.25, 0.7),
        glint=rng.uniform(0, 2),
    )
    canvas = np.full((1, 128, 176), rng.random(), np.float32)
    draw_head(canvas, person, pose, rng)
    eyes = draw_features(canvas, person, pose, rng, glare=rng.random())
    return Face(pyramid(cast(Grey, cv2.convertScaleAbs(canvas[0], alpha=240))), *as_points(eyes))
