"""Label Studio's JSON, JSON-MIN and CSV. Its points are percentages of the image's size."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.cells import text_rows
from eyeweb.vision.formats.marks import EYE_NAMES, Document, Marks, Point, faces, json_list, pointless
from eyeweb.vision.images import is_image
from eyeweb.vision.labels import Sample

Json = dict[str, Any]

AXES = ("x", "width"), ("y", "height")


def recognises(document: Document) -> bool:
    if document.suffix == ".csv":
        return '""original_width""' in document.text
    return any(isinstance(task, dict) and ("data" in task or _image_of(task)) for task in _tasks(document)[:1])


def read(document: Document) -> Iterator[Marks]:
    for number, task in enumerate(_tasks(document), 1):
        with document.entry(f"Task {number}"):
            data = task["data"] if isinstance(task.get("data"), dict) else task
            for regions in _annotations(task) if data is not task else [_flat_regions(task)]:
                regions = [region for region in regions if "x" in region and "height" not in region]
                width, height = (regions[0]["original_width"], regions[0]["original_height"]) if regions else (0, 0)
                yield from faces(pointless(document, _image_of(data), width, height, data), map(_point, regions))


def _tasks(document: Document) -> list[Any]:
    if document.suffix != ".csv":
        return document.json if isinstance(document.json, list) else [document.json]
    rows = max(([cells for _, cells in text_rows(document.text, mark)] for mark in ",;\t"), key=_filled_width)
    start = next(index for index, cells in enumerate(rows) if _filled_width([cells]) > 1)
    return [dict(zip(rows[start], cells, strict=False)) for cells in rows[start + 1 :]]


def _filled_width(rows: list[list[str]]) -> int:
    """The width of the first row of several cells: a separator that is not the file's splits no header."""
    return next((width for cells in rows[:5] if (width := sum(map(bool, cells))) > 1 and "{" not in "".join(cells)), 0)


def _image_of(data: Json) -> str | None:
    for value in (data.get("image"), *data.values()):
        if isinstance(value, str):
            address = value.strip().partition("?d=")[2] or value.strip()  # local storage names the file in a query
            if name := next(filter(is_image, (address, address.partition("?")[0])), None):
                return unquote(name) if name.startswith("/") or "://" in name or "?d=" in value else name
    return None


def _annotations(task: Json) -> list[list[Json]]:
    """People's annotations only: Label Studio's own predictions were confirmed by nobody."""
    kept = [done for done in task.get("annotations") or task.get("completions") or [] if not done.get("was_cancelled")]
    kept = [done for done in kept if done.get("ground_truth")] or kept
    return [[{**region, **region.get("value", {})} for region in done["result"]] for done in kept] or [[]]


def _flat_regions(task: Json) -> list[Json]:
    values = (json.loads(value) if isinstance(value, str) and value[:2] == "[{" else value for value in task.values())
    return [region for value in values if isinstance(value, list) for region in value if isinstance(region, dict)]


def _point(region: Json) -> Point:
    if region.get("image_rotation"):
        raise BadInput("The image was rotated in Label Studio. Turn it back there and export again.")
    x, y = (float(region[axis]) * float(region[f"original_{side}"]) / 100 for axis, side in AXES)
    # A percentage cannot hold every pixel value exactly, so our exports add the pixels. They hold until it is moved.
    exact = [float(value) for value in (region.get("meta") or {}).get("pixels", ())]
    x, y = exact if exact and math.dist(exact, (x, y)) < 1e-9 else (round(x, 10), round(y, 10))
    name = (region.get("keypointlabels") or region.get("labels") or [region.get("from_name", "point")])[0]
    return Point(str(name), x, y, region.get("parentID"))


def write(samples: Sequence[Sample]) -> Iterator[str]:
    yield from json_list(
        {
            "id": key,
            "data": {"image": f"/data/local-files/?d={quote(sample.path)}", **sample.label.details()},
            "annotations": [{"result": [_region(sample, 0), _region(sample, 1)]}] if sample.label.labelled else [],
        }
        for key, sample in enumerate(samples, 1)
    )
    yield "\n"


def _region(sample: Sample, side: int) -> Json:
    x, y = sample.label.points[2 * side : 2 * side + 2]
    percent = {"x": 100 * x / sample.width, "y": 100 * y / sample.height}
    return {
        "id": EYE_NAMES[side],
        "type": "keypointlabels",
        "from_name": "eyes",
        "to_name": "image",
        "original_width": sample.width,
        "original_height": sample.height,
        "value": {**percent, "width": 0.5, "keypointlabels": [EYE_NAMES[side]]},
        "meta": {"pixels": [x, y]},
    }
