"""A head and shoulders, lit as a relief."""

import numpy as np

from eyeweb.vision.synthetic.canvas import Field, Layer, bell, clouds, length
from eyeweb.vision.synthetic.people import Person, Pose


def draw_body(canvas: Field, person: Person, pose: Pose) -> None:
    """All that lies behind the face: long hair, neck, shoulders and ears."""
    layer = Layer(canvas, pose.place(depth=0.9), (-3.6, -2.0, 3.6, 7.0))
    x, y = np.abs(layer.x), layer.y
    outline = length(x / (person.face_width + 0.2), np.minimum(y + 0.3, 0) / 1.45)
    hair = layer.within(1 - outline, 0.04) * layer.within(person.hair_length - y - 0.2 * x * x, 0.25)
    layer.paint(person.hair, hair, _strands(layer, person) * 0.8)
    neck = 0.72 + 0.6 * np.clip(y - 1.8, 0, 0.6) ** 2
    under_chin = 0.8 - 0.35 * bell((y - person.chin + 0.5 * x * x) / 0.4) - 0.25 * np.minimum(x * x, 0.6)
    layer.paint(person.skin, layer.within(np.minimum(neck - x, 1.3 - np.abs(y - 1.8))), under_chin)
    shoulders = 2.05 + 0.2 * x + (x / 2.7) ** 6 + 0.7 * np.sqrt(np.maximum(1 - (x / 0.8) ** 2, 0))
    folds = 0.9 + 0.12 * pose.light[0] * layer.x + 0.04 * np.sin(5 * x + 2 * y) - 0.2 * bell((y - shoulders) / 0.12)
    layer.paint(person.shirt, layer.within(y - shoulders, 0.02), folds)
    if person.hair_length < 1:
        ear = length((x - person.face_width - 0.03 + 0.15 * (y - 0.3)) / 0.17, (y - 0.3) / 0.4)
        layer.paint(person.skin * (0.92, 0.92, 1), layer.within((1 - ear) * 0.2), 0.8 - 0.3 * bell(ear / 0.6))


def draw_head(canvas: Field, person: Person, pose: Pose, rng: np.random.Generator) -> None:
    layer = Layer(canvas, pose.place(), (-1.7, -1.9, 1.7, 2.2))
    # The outline lies deeper than the eyes and the nose's tip nearer, so they slide apart as the head turns.
    turn, nod = float(np.tan(pose.yaw)), float(np.tan(pose.pitch))
    x = (layer.x + turn * 0.6 * (1 - 0.7 * bell((layer.y - 1.8) / 0.8))) * float(np.cos(pose.yaw))
    y = layer.y + 0.3 * nod
    down = np.abs(y - 0.1) / np.where(y > 0.1, np.float32(person.chin - 0.1), np.float32(1.65))
    radius = np.sqrt((x / person.face_width) ** 2 + down**2.5)
    dome = np.sqrt(np.maximum(1.08 - radius * radius, 0.02))

    relief, shadow = _features(layer, person, turn)
    slope_y, slope_x = np.gradient((0.7 * dome + relief) / layer.pixel)
    facing = (1 - slope_x * pose.light[0] - slope_y * pose.light[1]) / np.sqrt(1 + slope_x**2 + slope_y**2)
    facing = np.clip(facing / float(np.linalg.norm((1, *pose.light))), 0, 1)
    light = (0.45 + 0.55 * facing + 0.08 * facing**16) * (1 - shadow) * (1 + 0.012 * clouds(rng, x.shape, 24))
    face = layer.within(1 - radius, 0.01)
    layer.paint(person.skin, face, light)
    cheeks = bell((np.abs(layer.x) - 0.6) / 0.3) * bell((layer.y - 0.55) / 0.3)
    layer.paint(person.skin * (0.8, 0.78, 1), 0.4 * cheeks * face, light)
    jaw = layer.within(layer.y - 0.92 + 0.4 * x * x, 0.25)
    layer.paint(person.hair * 0.7, person.beard * jaw * face, light)

    hairline = -person.hairline + 0.75 * (np.abs(x) / person.face_width) ** 4 + 0.22 * np.abs(x - person.parting)
    layer.darken(0.25 * bell((y - hairline) / 0.15) * face)
    strands = _strands(layer, person)
    layer.paint(
        person.hair, layer.within(hairline - y + 0.1 * (strands - 1), 0.08) * layer.within(1.06 - radius, 0.04), strands
    )


def _features(layer: Layer, person: Person, turn: float) -> tuple[Field, Field]:
    """The relief of nose, sockets, cheeks and chin, and the shadow that gathers in its hollows."""
    x, y = np.abs(layer.x), layer.y
    nose_x = np.abs(layer.x - turn * 0.3 * np.clip(y + 0.3, 0, 1)) / person.nose
    ridge = bell(nose_x / (0.11 + 0.06 * np.clip(y, 0, 1))) * bell((y - 0.6) / np.where(y > 0.6, 0.13, 0.6).astype("f"))
    wings = bell((nose_x - 0.18) / 0.09) * bell((y - 0.66) / 0.1)
    sockets = bell((x - 0.44) / 0.36) * bell((y + 0.04) / 0.21)
    cheeks = bell((x - 0.6) / 0.35) * bell((y - 0.5) / 0.35)
    chin = layer.blob(0, person.chin - 0.28, 0.35, 0.18)
    relief = 0.24 * ridge + 0.07 * wings - 0.09 * sockets + 0.06 * cheeks + 0.05 * chin
    nostrils = bell((nose_x - 0.125) / 0.06) * bell((y - 0.735) / 0.028)
    under_nose = bell(nose_x / 0.24) * bell((y - 0.77) / 0.06)
    folds = bell((x - 0.3 - 0.5 * (y - 0.7)) / 0.05) * bell((y - 0.9) / 0.2)
    return relief, person.socket * sockets + 0.55 * nostrils + 0.2 * under_nose + 0.09 * folds


def _strands(layer: Layer, person: Person) -> Field:
    angle = np.arctan2(np.abs(layer.x - person.parting), layer.y + 1.9) + 0.16 * layer.y
    sheen = 0.45 * bell((length(layer.x, layer.y) - 1.4) / 0.2)
    return 0.9 + sheen + 0.1 * np.sin(70 * angle + 2 * np.sin(23 * angle)) + 0.08 * np.sin(17 * angle)


def draw_mouth(canvas: Field, person: Person, pose: Pose) -> None:
    layer = Layer(canvas, pose.place(0, 1.1, -0.12), (-0.6, -0.25, 0.6, 0.35))
    along = layer.x / (0.39 + 0.06 * pose.smile)
    arch = np.maximum(1 - along * along, 0)
    y = layer.y + 0.07 * pose.smile * (1 - arch)
    upper = person.lips * (0.075 * arch - 0.018 * bell(layer.x / 0.05))
    lips = layer.within(np.minimum(y + upper, 0.11 * person.lips * arch**0.7 - y), 0.025) * np.minimum(6 * arch, 1)
    layer.paint(person.skin * (0.62, 0.56, 0.78), 0.85 * lips, 0.82 + 0.25 * bell((y - 0.05) / 0.035))
    layer.darken(0.65 * layer.stroke(y, 0.014) * layer.within(1.05 - np.abs(along), 0.15))
    layer.darken(0.16 * layer.blob(0, 0.07 + 0.11 * person.lips, 0.25, 0.05))
