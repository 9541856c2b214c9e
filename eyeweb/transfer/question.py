"""The question "which two points are the eyes?", with sample faces and a proposal."""

import base64
from typing import Any

import cv2
import numpy as np

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.storage import read_file
from eyeweb.vision.geometry import Eyes, eye_distance
from eyeweb.vision.images import Pixels, as_grey, decode_colour
from eyeweb.vision.locating import locate
from eyeweb.vision.reading.inventory import Found
from eyeweb.vision.reading.pairs import Layout, NeedsEyes, Placed
from eyeweb.vision.scoring.errors import Floats

FACES = 6
SIDE = 480
MAX_POINTS = 600
ON_THE_PUPIL = 0.05
ON_THE_EYE = 0.25


def question_about(need: NeedsEyes, dataset: Dataset, images: dict[str, Found]) -> dict[str, Any]:
    layout = need.layout
    placed = [row for row in layout.rows if row.marks.values] or layout.rows
    rows = placed[:: max(len(placed) // FACES, 1)][:FACES]

    def pixels(row: Placed) -> Pixels:
        return decode_colour(read_file(dataset.original(images[row.path].sha256)))

    answers = [locate(as_grey(pixels(row))).eyes for row in rows]
    orders = (False, True) if rows[0].marks.bare else (False,)
    error, pair = min(_nearest([_points(layout, row, by_axis) for row in rows], answers) for by_axis in orders)
    proposal = sorted(pair) if error <= ON_THE_EYE and pair[0] != pair[1] else None
    by_axis = layout.is_by_axis(pair if proposal else (0, 1))
    return {
        "message": str(need).replace("--eyes I,J", "eyes=I,J"),
        "source": layout.title,
        "cause": need.cause,
        "count": len(layout.names),
        "points": layout.names[:MAX_POINTS],
        "proposal": proposal,
        "proposal_is_close": bool(proposal and error <= ON_THE_PUPIL),
        "faces": [{"path": row.path, **_face(pixels(row), _points(layout, row, by_axis))} for row in rows],
    }


def _points(layout: Layout, row: Placed, by_axis: bool) -> Floats:
    points = np.array([layout.point(row.marks, index, by_axis) for index in range(min(len(layout.names), MAX_POINTS))])
    return np.where(np.abs(points) < 1e6, points, np.nan)


def _nearest(faces: list[Floats], answers: list[Eyes]) -> tuple[float, tuple[int, int]]:
    """The points usually nearest to the method's two eyes, and the worse one's normalised distance."""
    distances = [
        np.linalg.norm(points[:, None] - eyes, axis=2) / eye_distance(eyes)
        for points, eyes in zip(faces, answers, strict=True)
        if eye_distance(eyes) > 0
    ]
    if not distances:
        return np.inf, (0, 1)
    usual = np.median(np.nan_to_num(distances, nan=1), axis=0)
    left, right = usual.argmin(axis=0).tolist()
    return float(usual.min(axis=0).max()), (left, right)


def _face(pixels: Pixels, points: Floats) -> dict[str, Any]:
    """A square picture about the points, and their places in it."""
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    extent = np.array(pixels.shape[1::-1], dtype=float)
    inside = points[placed].clip(0, extent) if len(placed) > 1 else np.array([(0, 0), extent])
    side = max(float(np.ptp(inside, axis=0).max()) * (1.15 if len(placed) > 20 else 2), 32)
    corner, scale = (inside.min(axis=0) + inside.max(axis=0) - side) / 2, SIDE / side
    shift = (0.5 - corner) * scale - 0.5  # OpenCV counts from the first pixel's centre
    picture = cv2.warpAffine(pixels, np.array([[scale, 0, shift[0]], [0, scale, shift[1]]]), (SIDE, SIDE))
    spots = ((points - corner) * scale).round(1).tolist()
    return {
        "picture": "data:image/jpeg;base64," + base64.b64encode(cv2.imencode(".jpg", picture)[1].tobytes()).decode(),
        "spots": [(index, *spots[index]) for index in placed.tolist()],
    }
