"""LabelMe: one JSON file an image."""

from collections.abc import Iterator

from eyeweb.vision.formats.marks import Document, Marks, Point, faces, pointless


def recognises(document: Document) -> bool:
    return isinstance(document.json, dict) and "shapes" in document.json


def read(document: Document) -> Iterator[Marks]:
    content = document.json
    image = content.get("imagePath") or document.stem
    yield from faces(
        pointless(document, image, content.get("imageWidth"), content.get("imageHeight"), {}),
        (
            Point(str(shape["label"]), float(x), float(y), shape.get("group_id"))
            for shape in content["shapes"]
            if shape.get("shape_type") in ("point", "points")
            for x, y in shape["points"]
        ),
    )
