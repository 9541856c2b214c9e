"""COCO keypoints."""

import json
import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.marks import EYE_NAMES, Document, Marks, json_list, numbered, pointless
from eyeweb.vision.labels import Sample

UNPLACED, HIDDEN, VISIBLE = 0, 1, 2


def recognises(document: Document) -> bool:
    return isinstance(document.json, dict) and {"images", "annotations"} <= document.json.keys()


def read(document: Document) -> Iterator[Marks]:
    categories = document.json.get("categories", [])
    names = {kind["id"]: numbered(tuple(map(str, kind.get("keypoints") or ()))) for kind in categories}
    images: dict[object, Marks | None] = {}
    for number, image in enumerate(document.json["images"], 1):
        with document.entry(f"Image {number}"):
            if image["id"] in images:
                images[image["id"]] = None
                raise BadInput(f"Another image also has the id {image['id']}.")
            size = image.get("width"), image.get("height")
            images[image["id"]] = pointless(document, image["file_name"], *size, image)
    unlabelled = {key: marks for key, marks in images.items() if marks and marks.details}
    for number, annotation in enumerate(document.json["annotations"], 1):
        with document.entry(f"Annotation {number}"):
            if annotation.get("keypoints"):
                if not (base := images.get(annotation["image_id"])):
                    raise BadInput(f"No single image has the id {annotation['image_id']}.")
                values, named = _values(annotation["keypoints"]), names.get(annotation.get("category_id"), ())
                if named and 2 * len(named) != len(values):
                    raise BadInput(f"It has {len(values) // 2} keypoints, and its category names {len(named)}.")
                unlabelled.pop(annotation["image_id"], None)
                yield base._replace(values=values, names=named)
    yield from unlabelled.values()


def _values(keypoints: list[Any]) -> "array[float]":
    if len(keypoints) % 3:
        raise BadInput("Keypoints come in threes: x, y and visibility.")
    triples = zip(*[map(float, keypoints)] * 3, strict=True)
    return array("d", [math.nan if seen == UNPLACED else value for x, y, seen in triples for value in (x, y)])


def write(samples: Sequence[Sample]) -> Iterator[str]:
    face = {"id": 1, "name": "face", "supercategory": "person", "keypoints": EYE_NAMES, "skeleton": [[1, 2]]}
    yield f'{{"info": {{}}, "licenses": [], "categories": {json.dumps([face])},\n"images": '
    yield from json_list(
        {"id": key, "file_name": sample.path, "width": sample.width, "height": sample.height, **sample.label.details()}
        for key, sample in enumerate(samples, 1)
    )
    yield ',\n"annotations": '
    yield from json_list(_annotation(key, sample) for key, sample in enumerate(samples, 1) if sample.label.labelled)
    yield "}\n"


def _annotation(key: int, sample: Sample) -> dict[str, object]:
    label = sample.label
    lx, ly, rx, ry = label.points
    left, right = (VISIBLE if state == "open" else HIDDEN for state in (label.left_state, label.right_state))
    return {
        "id": key,
        "image_id": key,
        "category_id": 1,
        "keypoints": [lx, ly, left, rx, ry, right],
        "num_keypoints": 2,
        "bbox": [min(lx, rx), min(ly, ry), abs(lx - rx), abs(ly - ry)],
        "area": (lx - rx) ** 2 + (ly - ry) ** 2,  # COCO's similarity then scales with the eye distance, as errors do
        "iscrowd": 0,
    }
