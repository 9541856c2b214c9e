"""An eye, its brow and its lens. On their layers x points to the temple."""

import numpy as np

from eyeweb.vision.synthetic.canvas import Field, Layer, bell, length
from eyeweb.vision.synthetic.people import Person, Pose

HIDDEN = 0.012
"""How far the pupil's centre may go behind the upper lid. A closing eye is labelled at its lashes."""


def draw_eye(canvas: Field, person: Person, pose: Pose, side: int, rng: np.random.Generator) -> Field:
    """Draw the person's left eye (side 1) or right eye (-1), and return the centre of its pupil."""
    placement = pose.place(0.5, side=side)
    layer = Layer(canvas, placement, (-0.36, -0.22, 0.4, 0.26))
    upper, lower, arch = _lids(layer.x, person, pose)
    x = side * pose.gaze[0]
    y = max(pose.gaze[1], _lids(np.array(x), person, pose)[0].item() - HIDDEN)
    skin = layer.pixels.copy()
    light = float(np.median(skin[-1]) / person.skin[-1]) if skin.size else 1.0

    _draw_eyeball(layer, person, pose, (x, y), side, light, rng)
    layer.darken(0.55 * bell((layer.y - upper) / 0.035))
    between_corners = layer.within(person.eye_width - np.abs(layer.x), 0.02)
    opening = layer.within(np.minimum(layer.y - upper, lower - layer.y), 0.006) * between_corners
    layer.pixels += (skin - layer.pixels) * (1 - opening * min(1.0, pose.openness * 5))

    span = layer.within(person.eye_width + 0.02 - np.abs(layer.x - 0.015), 0.07)
    fold = -person.eye_slant * layer.x + 0.02 - (person.eye_height + 0.02) * arch - person.crease
    layer.darken(span * (0.3 * layer.stroke(layer.y - fold, 0.011) + 0.14 * bell((layer.y - fold) / 0.04)))
    layer.darken(span * 0.1 * bell((layer.y - lower - 0.065) / 0.022) * arch)
    hairs = 0.9 + 0.08 * np.sin(layer.x * 260 + layer.y * 150) * bell(np.array(layer.pixel * 90)).item()
    outwards = span * hairs * np.clip(0.9 + 1.2 * layer.x, 0, 1)
    layer.paint((0.05, 0.05, 0.07), outwards * layer.stroke(layer.y - upper + person.lashes / 2, person.lashes))
    layer.darken(outwards * 0.36 * layer.stroke(layer.y - lower - 0.01, person.lashes * 0.6))
    return placement @ (x, y, 1)


def _lids(x: Field, person: Person, pose: Pose) -> tuple[Field, Field, Field]:
    """The heights of the upper and the lower lid's edges, and the arch that both follow."""
    along = np.clip(x / person.eye_width, -1, 1)
    arch = 1 - along * along
    corners = 0.02 - person.eye_slant * x
    lower = corners + person.eye_height * (0.72 - 0.2 * pose.smile) * arch * (1 + 0.25 * along)
    wide_open = corners - (person.eye_height + 0.014 - 0.7 * pose.gaze[1]) * arch**0.85 * (1 - 0.15 * along)
    shut = 0.3 * corners + 0.7 * lower
    return shut + (wide_open - shut) * pose.openness, lower, arch


def _draw_eyeball(
    layer: Layer,
    person: Person,
    pose: Pose,
    pupil: tuple[float, float],
    side: int,
    light: float,
    rng: np.random.Generator,
) -> None:
    everywhere = np.ones_like(layer.x)
    white = light * (0.72 + 0.35 * person.skin[-1].item()) * (1 - 0.4 * (layer.x / person.eye_width) ** 2)
    layer.paint((0.86, 0.88, 0.92), everywhere, white)
    layer.paint((0.4, 0.42, 0.68), layer.within(-layer.x - 0.8 * person.eye_width, 0.03), light)

    x, y = (layer.x - pupil[0]) * (1 + 12 * pupil[0] ** 2), layer.y - pupil[1]  # an iris that turns away narrows
    radius, angle = length(x, y), np.arctan2(y, x)
    fibres = sum(0.06 * np.sin(count * angle + rng.uniform(0, 6)) for count in (7, 19, 31, 47))
    limbus = 1 - 0.5 * bell((radius - person.iris_radius) / 0.022)
    layer.paint(person.iris, layer.within(person.iris_radius - radius, 0.01), light * limbus * (1 + fibres + 2 * y))
    layer.paint(0.03, layer.within(person.iris_radius * pose.pupil - radius, 0.004))

    glint = length(x + 0.2 * pupil[0] - 0.05 * side * pose.light[0], y - 0.04 * pose.light[1])
    layer.paint(1.3, layer.stroke(glint, pose.glint * rng.uniform(0.006, 0.015)))


def draw_brow(canvas: Field, person: Person, pose: Pose, side: int) -> None:
    layer = Layer(canvas, pose.place(0.52, -person.brow_height, -0.06, side), (-0.45, -0.16, 0.48, 0.2))
    offset = layer.y - np.where(layer.x > 0.1, 1.3, 0.3).astype(np.float32) * (layer.x - 0.1) ** 2 + 0.02
    width = person.brow_width * np.clip(1 - 1.7 * layer.x, 0.2, 1.15)
    hairs = np.sin((layer.x + 1.5 * offset) * 170 + 3 * np.sin(layer.x * 53)) * bell(np.array(layer.pixel * 60)).item()
    cover = layer.within(width - np.abs(offset), 0.04) * layer.within(0.35 - np.abs(layer.x), 0.12)
    layer.paint(person.hair * 0.6, cover * (0.74 + 0.05 * hairs))


def draw_lens(canvas: Field, person: Person, pose: Pose, side: int, glare: float, rng: np.random.Generator) -> None:
    layer = Layer(canvas, pose.place(0.53, 0.05, -0.2, side), (-0.54, -0.42, 0.62, 0.48))
    width, height = person.lens
    across, down = np.abs(layer.x / width), np.abs(layer.y / height)
    outside = (np.cbrt(across * across * across + down * down * down) - 1) * height
    layer.darken(0.12 * bell((outside - 0.1 * layer.y) / 0.035) + 0.06 * layer.within(-outside))
    spot = layer.blob(0.2 * side * pose.light[0] + rng.normal(0, 0.06), *rng.uniform((-0.2, 0.02, 0.02), 0.09).tolist())
    layer.paint((1, 1, 0.95), np.minimum(2 * spot, 1) * glare * layer.within(-outside))
    bridge_and_arm = np.abs(layer.y + 0.09 - 0.25 * np.minimum(layer.x + 0.4, 0)) + (outside < 0) + (layer.x > 0.58)
    frame = layer.within(person.rim - np.minimum(np.abs(outside), bridge_and_arm))
    layer.paint(person.frame_colour, frame, 1 - 0.8 * layer.y)
