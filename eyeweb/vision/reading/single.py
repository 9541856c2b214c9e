"""One label or prediction file, read against images that are already known."""

import io
from typing import NamedTuple

from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import is_image
from eyeweb.vision.labels import Label
from eyeweb.vision.reading import archives, sources
from eyeweb.vision.reading.collection import Collection, Sizes
from eyeweb.vision.reading.pairs import Choices
from eyeweb.vision.reading.report import Report
from eyeweb.vision.reading.settling import settle


class Reading(NamedTuple):
    labels: dict[str, Label]
    """By image path, for the images that the file mentions."""
    report: Report


def read_labels(data: bytes, name: str, sizes: Sizes, choices: Choices | None = None) -> Reading:
    """Each label has both eyes, on the image. The file may be an archive of label files."""
    labels, report = _read(data, name, sizes, choices or Choices(), predictions=False)
    return Reading({path: label for path, label in labels.items() if label.labelled}, report)


def read_predictions(data: bytes, name: str, sizes: Sizes, choices: Choices | None = None) -> Reading:
    """A missing eye is NaN and no fault. Times and confidence come through; a lone `time_ms` is the coarse time."""
    return _read(data, name, sizes, choices or Choices(), predictions=True)


def _read(data: bytes, name: str, sizes: Sizes, choices: Choices, predictions: bool) -> Reading:
    collection = Collection()
    if name.lower().endswith(archives.SUFFIXES):
        _add_archive(collection, data, name)
    elif len(data) > limits.MAX_LABEL_BYTES:
        raise limits.TooBig(f"{name}: Label files may be up to {limits.in_units(limits.MAX_LABEL_BYTES)}.")
    else:
        collection.add(name, data)
    labels = settle(collection, sizes, choices, predictions=predictions)
    problems = collection.report.problems
    if not any(label.labelled for label in labels.values()) and (
        problems or not (predictions and collection.has_points)
    ):
        raise BadInput(str(problems[0]) if problems else f"{name}: There are no eyes in it for these images.")
    return Reading(labels, collection.report)


def _add_archive(collection: Collection, data: bytes, name: str) -> None:
    for file in sources.files_in(name, io.BytesIO(data), len(data)):
        try:
            if not is_image(file.path):
                collection.add(file.path, sources.read(file))
        except BadInput as error:
            collection.report.add(file.path, error)
