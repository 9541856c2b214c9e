"""CVAT for images 1.1: points, and skeletons of points."""

import math
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError
from xml.sax.saxutils import escape, quoteattr

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.marks import EYE_NAMES, Document, Marks, Point, faces, pointless
from eyeweb.vision.labels import DETAILS, Sample

DETAILS_TAG = "details"


def recognises(document: Document) -> bool:
    return True


def read(document: Document) -> Iterator[Marks]:
    try:
        root = fromstring(document.text.lstrip())
    except DefusedXmlException:
        raise BadInput("XML entities are not allowed.") from None
    except ParseError as error:
        raise BadInput(f"Not valid XML: {error}.") from error
    if root.tag != "annotations" or root.find("image") is None:
        raise BadInput("This XML is not in the format 'CVAT for images'.")
    for image in root.iterfind("image"):
        with document.entry(image.get("name", "An image")):
            attributes = image.iterfind(f"tag[@label='{DETAILS_TAG}']/attribute")
            details = {attribute.get("name"): attribute.text for attribute in attributes}
            base = pointless(document, image.get("name"), image.get("width"), image.get("height"), details)
            yield from faces(base, _points(image))


def _points(image: Element) -> Iterator[Point]:
    shapes: list[tuple[Element, object]] = [(shape, shape.get("group_id")) for shape in image.iterfind("points")]
    shapes += [(shape, skeleton) for skeleton in image.iterfind("skeleton") for shape in skeleton.iterfind("points")]
    for shape, group in shapes:
        pairs = shape.attrib["points"].split(";")
        for pair in pairs:
            x, y = (math.nan, math.nan) if shape.get("outside") == "1" else map(float, pair.split(","))
            yield Point(shape.attrib["label"], x, y, shape if len(pairs) > 1 and group is None else group)


def write(samples: Sequence[Sample]) -> Iterator[str]:
    kind = "<mutable>False</mutable><input_type>text</input_type><default_value/><values/>"
    attributes = "".join(f"<attribute><name>{name}</name>{kind}</attribute>" for name in DETAILS)
    labels = [f"<label><name>{name}</name><type>points</type><attributes/></label>" for name in EYE_NAMES]
    labels.append(f"<label><name>{DETAILS_TAG}</name><type>tag</type><attributes>{attributes}</attributes></label>")
    yield '<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>\n'
    yield f"  <meta><task><size>{len(samples)}</size><labels>{''.join(labels)}</labels></task></meta>\n"
    for key, sample in enumerate(samples):
        yield f'  <image id="{key}" name={quoteattr(sample.path)} width="{sample.width}" height="{sample.height}">\n'
        yield from _shapes(sample)
        yield "  </image>\n"
    yield "</annotations>\n"


def _shapes(sample: Sample) -> Iterator[str]:
    label = sample.label
    if label.labelled:
        eyes = zip(EYE_NAMES, (label.points[:2], label.points[2:]), (label.left_state, label.right_state), strict=True)
        for name, (x, y), state in eyes:
            yield f'    <points label="{name}" occluded="{int(state != "open")}" points="{x!r},{y!r}" z_order="0"/>\n'
    if details := label.details():
        attributes = "".join(f'<attribute name="{name}">{escape(text)}</attribute>' for name, text in details.items())
        yield f'    <tag label="{DETAILS_TAG}">{attributes}</tag>\n'
