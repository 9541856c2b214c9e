"""Predictions of a method that ran elsewhere."""

from typing import Any

import numpy as np
from django.contrib.auth.models import User

from eyeweb.datasets.models import Dataset
from eyeweb.runs.models import Run, Source
from eyeweb.runs.predictions import store_run
from eyeweb.runs.rows import Predictions
from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import Choices, parse_eyes
from eyeweb.vision.reading.single import read_predictions
from eyeweb.web.filters import counted

MOST_REMARKS = 200


def upload_run(dataset: Dataset, owner: User, asked: dict[str, Any]) -> Run:
    file, name = asked["predictions"], asked["name"]
    if file.size > limits.MAX_LABEL_BYTES:
        raise BadInput(f"{file.name}: predictions may be up to {limits.in_units(limits.MAX_LABEL_BYTES)}.")
    images = dataset.images.filter(position__lt=dataset.image_count).values_list("path", "width", "height")
    sizes = {path: (width, height) for path, width, height in images}
    choices = Choices(parse_eyes(asked["eyes"]), asked["sides"], asked["origin"])
    labels, report = read_predictions(file.read(), file.name, sizes, choices)

    predictions = Predictions(dataset.image_count)
    for position, path in enumerate(sizes):
        if label := labels.get(path):
            predictions.eyes[position] = label.eyes
            predictions.confidence[position] = label.confidence
            predictions.times[position] = label.coarse_ms, label.refine_ms
    predictions.times[predictions.times < 0] = np.nan

    remarks = [*report.notes, *map(str, report.problems[:MOST_REMARKS])]
    if len(report.problems) > MOST_REMARKS:
        remarks.append(f"And {counted(len(report.problems) - MOST_REMARKS, 'more problem')}.")
    if absent := len(sizes) - len(labels):
        remarks.insert(0, f"The file has no row for {counted(absent, 'image')}. Each is a miss.")
    # Nobody knows what these times were measured on, so each upload is a processor of its own.
    processor = f"self-reported by {name}" if np.isfinite(predictions.times).any() else ""
    return store_run(dataset, owner, name, Source.UPLOAD, predictions, processor=processor, report=remarks)
