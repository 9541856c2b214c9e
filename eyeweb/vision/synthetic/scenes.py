"""Whole pictures: a face in a room, and an iris camera's frame of the upper face."""

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.geometry import Eyes
from eyeweb.vision.synthetic.canvas import Field, clouds
from eyeweb.vision.synthetic.eye import draw_brow, draw_eye, draw_lens
from eyeweb.vision.synthetic.head import draw_body, draw_head, draw_mouth
from eyeweb.vision.synthetic.people import Person, Pose, random_person, random_pose

SKIN_DETAIL = 110
"""Pixels to the eye distance at which skin is shaded. It is smooth, so larger pictures enlarge it."""


class Rendered(NamedTuple):
    image: NDArray[np.uint8]
    eyes: Eyes
    tags: tuple[str, ...]


def render_face(seed: int, subject: int | None = None) -> Rendered:
    """A 480x360 BGR photo. One `subject` is the same person under every seed; without it, each seed is someone new."""
    rng, person = _cast(seed, subject)
    pose = random_pose(rng, (rng.uniform(170, 310), rng.uniform(135, 185)), rng.uniform(54, 78))
    canvas = _room(rng, 480, 360)
    draw_body(canvas, person, pose)
    draw_head(canvas, person, pose, rng)
    eyes = draw_features(canvas, person, pose, rng)
    return Rendered(_photograph(canvas, rng), eyes, _tags(person, pose))


def render_upper_face(seed: int, subject: int | None = None, size: tuple[int, int] = (1968, 1024)) -> Rendered:
    """A grey frame of `size` (width, height) as if in infrared, with the eyes 42 to 58 % of the width apart."""
    rng, person = _cast(seed, subject)
    width, height = size
    # In infrared all skin is pale and all irises are mid-grey, and the lamp sits beside the lens.
    person = replace(person, skin=0.6 + person.skin * 0.25, iris=0.3 + person.iris * 0.3, socket=person.socket * 0.7)
    pose = random_pose(rng, (width * rng.uniform(0.46, 0.54), height * rng.uniform(0.42, 0.62)), 1, sway=0.35)
    distance = width * rng.uniform(0.42, 0.58) / math.cos(pose.yaw)
    pose = replace(pose, distance=distance, light=(pose.light[0] / 3, pose.light[1] / 3))

    shrink = max(1, round(distance / SKIN_DETAIL))
    small = np.full((1, math.ceil(height / shrink), math.ceil(width / shrink)), 0.08, np.float32)
    centre = (pose.centre[0] / shrink, pose.centre[1] / shrink)
    draw_head(small, person, replace(pose, centre=centre, distance=distance / shrink), rng)
    canvas = np.asarray(cv2.resize(small[0], None, fx=shrink, fy=shrink), np.float32)[None, :height, :width]
    eyes = draw_features(canvas, person, pose, rng)
    return Rendered(_photograph(canvas, rng), eyes, _tags(person, pose))


def draw_features(canvas: Field, person: Person, pose: Pose, rng: np.random.Generator, glare: float = 0.45) -> Eyes:
    """Add mouth, brows, eyes and glasses to a head, and return the pupils' centres."""
    draw_mouth(canvas, person, pose)
    pupils = []
    for side in (1, -1):
        draw_brow(canvas, person, pose, side)
        pupils.append(draw_eye(canvas, person, pose, side, rng))
        if person.wears_glasses:
            draw_lens(canvas, person, pose, side, glare, rng)
    return np.array(pupils)


def _cast(seed: int, subject: int | None) -> tuple[np.random.Generator, Person]:
    rng = np.random.default_rng([0, seed])
    return rng, random_person(rng if subject is None else np.random.default_rng([1, subject]))


def _room(rng: np.random.Generator, width: int, height: int) -> Field:
    """A wall with doors, shelves and pictures, out of focus."""
    wall = rng.uniform(0.5, 0.85) + rng.uniform(-0.07, 0.07, 3)
    room = np.full((height // 4, width // 4, 3), wall, np.float32)
    for _ in range(7):
        x, y, across, down = (
            rng.uniform((-0.1, -0.1, 0.04, 0.1), (1, 0.8, 0.3, 0.9)) * (room.shape[1::-1] * 2)
        ).astype(int)
        cv2.rectangle(
            room, (x, y, across, down), (wall * rng.uniform(0.5, 1.15) + rng.normal(0, 0.035, 3)).tolist(), -1
        )
    room *= 1 + 0.05 * clouds(rng, room.shape[:2], 3)[..., None]
    blurred = cv2.resize(cv2.GaussianBlur(room, (0, 0), 1.0), (width, height))
    return np.ascontiguousarray(blurred.transpose(2, 0, 1), np.float32)


def _photograph(canvas: Field, rng: np.random.Generator) -> NDArray[np.uint8]:
    grain = rng.integers(0, 6, canvas.shape[1:], np.uint8)
    gain = 255 * rng.uniform(0.85, 1.02)
    planes = [cv2.add(cv2.convertScaleAbs(cv2.GaussianBlur(plane, (3, 3), 0.5), alpha=gain), grain) for plane in canvas]
    return np.asarray(cv2.merge(planes), np.uint8)


def _tags(person: Person, pose: Pose) -> tuple[str, ...]:
    holds = {
        "glasses": person.wears_glasses,
        "half-closed": pose.openness < 0.75,
        "sideways gaze": abs(pose.gaze[0]) > 0.06,
        "turned": abs(pose.yaw) > 0.2,
    }
    return tuple(tag for tag, true in holds.items() if true)
