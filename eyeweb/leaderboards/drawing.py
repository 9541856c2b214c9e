"""What a page needs to draw answers on a face: the part of the image to show, and marks in its pixels."""

import base64
from typing import Any, NamedTuple

import cv2
import numpy as np

from eyeweb.datasets.models import Image
from eyeweb.runs.models import Run
from eyeweb.vision.geometry import Box, Eyes, box_around, eye_distance

MOST_ARROWS = 700


class Drawing(NamedTuple):
    image: Image
    box: Box
    unit: float
    """A hundredth of the width shown, for sizing marks."""
    truth: list[list[float]]
    coarse: list[list[float]]
    answer: list[list[float]]
    regions: list[tuple[float, float, float, float]]
    """x, y, width and height."""

    @property
    def size(self) -> tuple[int, int]:
        return self.box.x1 - self.box.x0, self.box.y1 - self.box.y0


def draw(image: Image, run: Run, truth: Eyes, answer: Eyes, coarse: Eyes) -> Drawing:
    """Frames the true eyes, and opens up as far as it takes to show a wild answer."""
    points = np.array([*_points(truth), *_points(answer), *_points(coarse)]).reshape(-1, 2)
    box = Box(0, 0, image.width, image.height)
    if eye_distance(truth) > 0:
        low, high = points.min(axis=0), points.max(axis=0)
        width = max(*((high - low + 1.1 * eye_distance(truth)) * (1, 1.6)).tolist(), 16)
        framed = box_around((low + high) / 2, width, width / 1.6, (image.height, image.width))
        box = framed if framed.x1 > framed.x0 and framed.y1 > framed.y0 else box
    return Drawing(
        image, box, (box.x1 - box.x0) / 100, _points(truth), _points(coarse), _points(answer), _regions(run, coarse)
    )


def draw_evidence(evidence: Any) -> dict[str, Any]:
    """A gradient method's `Evidence` as an SVG path of its gradients, and its map as a picture."""
    box, edges = evidence.box, evidence.edges
    width, height = box.x1 - box.x0, box.y1 - box.y0
    length = max(width / 45, 0.9)
    shown = edges[:: max(1, len(edges) // MOST_ARROWS)].tolist()
    levels = (evidence.map / max(evidence.map.max(), 1e-12) * 255).clip(0, 255).astype(np.uint8)
    picture = cv2.imencode(".png", cv2.applyColorMap(levels, cv2.COLORMAP_VIRIDIS))[1].tobytes()
    return {
        "box": box,
        "size": (width, height),
        "unit": width / 100,
        "arrows": "".join(f"M{x:.1f} {y:.1f}l{gx * length:.2f} {gy * length:.2f}" for x, y, gx, gy in shown),
        "tails": "".join(f"M{x:.1f} {y:.1f}h0" for x, y, _, _ in shown),
        "map": f"data:image/png;base64,{base64.b64encode(picture).decode()}",
    }


def _points(eyes: Eyes) -> list[list[float]]:
    return eyes[np.isfinite(eyes).all(axis=1)].round(2).tolist()


def _regions(run: Run, coarse: Eyes) -> list[tuple[float, float, float, float]]:
    refiner = run.settings.get("stages", [{}])[-1].get("parameters", {})
    distance = eye_distance(coarse)
    if "region_width" not in refiner or not distance > 0:
        return []
    width, height = refiner["region_width"] * distance, refiner["region_height"] * distance
    return [(x - width / 2, y - height / 2, width, height) for x, y in coarse.tolist()]
