"""Second labellings, and how far they lie from the current labels."""

from typing import Any

import numpy as np
from django.contrib.auth.models import User

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import label_table
from eyeweb.labeling.models import Labelling
from eyeweb.runs.rows import DOUBLE
from eyeweb.vision.geometry import Eyes, no_eyes
from eyeweb.vision.reading.pairs import Choices
from eyeweb.vision.reading.single import read_labels
from eyeweb.vision.scoring.errors import MEASURES, THRESHOLDS, TOLERANCE, Floats, accuracy, eye_errors, image_errors

DISPUTED = 0.05 + TOLERANCE
REMARKS_KEPT = 200
CURVE = np.linspace(0, THRESHOLDS[-1], 126).round(3)


def add_labelling(dataset: Dataset, author: User, name: str, file: str, data: bytes, choices: Choices) -> Labelling:
    images = list(dataset.images.values_list("path", "width", "height"))
    labels, report = read_labels(data, file, {path: (width, height) for path, width, height in images}, choices)
    eyes = no_eyes(len(images))
    for position, (path, _, _) in enumerate(images):
        if path in labels and not labels[path].excluded:
            eyes[position] = labels[path].eyes
    remarks = [*report.notes, *map(str, report.problems)]
    if len(remarks) > REMARKS_KEPT:
        remarks[REMARKS_KEPT:] = [f"And {len(remarks) - REMARKS_KEPT:,} more."]
    return dataset.labellings.create(name=name, author=author, points=eyes.astype(DOUBLE).tobytes(), report=remarks)


def errors_of(dataset: Dataset, eyes: Eyes) -> Floats:
    """Shape (n, 2), by position: infinite for no answer, and NaN where there is no label to compare with."""
    labels = label_table(dataset)
    errors = eye_errors(eyes, labels.eyes)
    errors[~labels.scored] = np.nan
    return errors


def differences(labelling: Labelling) -> Floats:
    """The same for a second labelling, which is not blamed for the images that it leaves out."""
    errors = errors_of(labelling.dataset, labelling.eyes)
    errors[np.isinf(errors)] = np.nan
    return errors


def agreement(labelling: Labelling) -> dict[str, Any]:
    """Over the images that both label: the share that agree to within each threshold, as a table and as curves."""
    by_eye = differences(labelling)
    by_eye = by_eye[np.isfinite(by_eye).all(axis=1)]
    errors = {measure: image_errors(by_eye, measure) for measure in MEASURES if len(by_eye)}
    return {
        "images": len(by_eye),
        "disputed": int((image_errors(by_eye, "worst") > DISPUTED).sum()),
        "accuracy": {
            measure: dict(zip(map(str, THRESHOLDS), accuracy(values, THRESHOLDS).tolist(), strict=True))
            for measure, values in errors.items()
        },
        "curves": {"thresholds": CURVE.tolist()}
        | {measure: accuracy(values, CURVE).tolist() for measure, values in errors.items()},
    }
