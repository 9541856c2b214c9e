"""Who is drawn, and how they stand. Lengths are in eye distances, from between the eyes; y points down."""

import math
from dataclasses import dataclass

import numpy as np

from eyeweb.vision.synthetic.canvas import Field

SKINS = np.array([(0.72, 0.79, 0.95), (0.58, 0.70, 0.90), (0.44, 0.57, 0.78), (0.29, 0.39, 0.58)])
HAIRS = np.array([(0.08, 0.08, 0.1), (0.1, 0.14, 0.21), (0.15, 0.24, 0.38), (0.3, 0.48, 0.62), (0.5, 0.5, 0.52)])
IRISES = np.array([(0.08, 0.12, 0.2), (0.12, 0.22, 0.38), (0.2, 0.36, 0.42), (0.56, 0.45, 0.33), (0.34, 0.42, 0.33)])


@dataclass(frozen=True)
class Person:
    skin: Field
    hair: Field
    iris: Field
    shirt: Field
    face_width: float
    chin: float
    hairline: float
    hair_length: float
    parting: float
    beard: float
    nose: float
    lips: float
    brow_height: float
    brow_width: float
    socket: float
    eye_width: float
    eye_height: float
    eye_slant: float
    iris_radius: float
    crease: float
    lashes: float
    rim: float
    """The thickness of their glasses' frame."""
    lens: tuple[float, float]
    frame_colour: Field
    wears_glasses: bool


@dataclass(frozen=True)
class Pose:
    centre: tuple[float, float]
    distance: float
    """Pixels to the unit, which is the eye distance when the head faces the camera."""
    roll: float
    yaw: float
    pitch: float
    gaze: tuple[float, float]
    openness: float
    pupil: float
    """Its share of the iris's radius."""
    smile: float
    light: tuple[float, float]
    """Where the light comes from, each from -1 to 1."""
    glint: float = 1.0
    """The size of the light's reflection in the eye; 1 is a small lamp's."""

    def place(self, x: float = 0.0, y: float = 0.0, depth: float = 0.0, side: int = 1) -> Field:
        """The placement of a layer at (x, y), `depth` behind the eyes. Side -1, the person's right, is mirrored."""
        across, down = math.cos(self.yaw), math.cos(self.pitch)
        turned = [
            [side * across, 0, side * x * across - depth * math.sin(self.yaw)],
            [0, down, y * down - depth * math.sin(self.pitch)],
            [0, 0, 1],
        ]
        cos, sin = self.distance * math.cos(self.roll), self.distance * math.sin(self.roll)
        return np.array([[cos, -sin, self.centre[0]], [sin, cos, self.centre[1]]]) @ turned


def random_person(rng: np.random.Generator) -> Person:
    between = rng.uniform
    tone = between(0, len(SKINS) - 1)
    long_hair = rng.random() < 0.45
    return Person(
        skin=np.array([np.interp(tone, range(len(SKINS)), channel) for channel in SKINS.T]),
        hair=HAIRS[rng.integers(2 if tone > 1.6 else len(HAIRS))],
        iris=IRISES[rng.integers(2 if tone > 1.6 else len(IRISES))] * between(0.8, 1.2),
        shirt=between(0.15, 0.6) + between(-0.12, 0.2, 3),
        face_width=between(1.02, 1.16),
        chin=between(1.7, 1.92),
        hairline=between(0.9, 1.25),
        hair_length=between(1.2, 2.6) if long_hair else between(-0.2, 0.2),
        parting=between(-0.6, 0.6),
        beard=0.0 if long_hair else max(0.0, between(-0.5, 0.6)),
        nose=between(0.85, 1.2),
        lips=between(0.8, 1.35),
        brow_height=between(0.22, 0.34),
        brow_width=between(0.028, 0.055),
        socket=between(0.16, 0.36),
        eye_width=between(0.205, 0.25),
        eye_height=between(0.062, 0.092),
        eye_slant=between(-0.03, 0.16),
        iris_radius=between(0.086, 0.102),
        crease=between(0.015, 0.06),
        lashes=between(0.009, 0.02),
        rim=between(0.008, 0.028),
        lens=(between(0.36, 0.42), between(0.22, 0.34)),
        frame_colour=np.array((0.9, 0.95, 1.1)) * rng.choice([0.07, 0.12, 0.25, 0.6]),
        wears_glasses=rng.random() < 0.3,
    )


def random_pose(rng: np.random.Generator, centre: tuple[float, float], distance: float, sway: float = 1.0) -> Pose:
    between = rng.uniform
    roll, yaw, pitch = (rng.triangular(-1, 0, 1, 3) * (0.22, 0.4, 0.2) * sway).tolist()
    return Pose(
        centre=centre,
        distance=distance,
        roll=roll,
        yaw=yaw,
        pitch=pitch,
        gaze=(rng.triangular(-0.12, 0, 0.12), rng.triangular(-0.03, 0, 0.03)),
        openness=between(0.45, 0.7) if rng.random() < 0.1 else between(0.85, 1.1),
        pupil=between(0.28, 0.52),
        smile=between(-0.1, 1),
        light=(between(-0.7, 0.7), between(-0.7, -0.1)),
    )
