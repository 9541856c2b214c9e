"""A run's predictions and errors as CSV."""

from collections.abc import Iterator

import numpy as np

from eyeweb.runs.models import Run
from eyeweb.runs.predictions import failures_of, predictions_of
from eyeweb.runs.scores import Result
from eyeweb.vision.formats.spreadsheet import csv_lines
from eyeweb.vision.labels import COORDINATES
from eyeweb.vision.scoring.errors import MEASURES
from eyeweb.vision.scoring.summary import stage_times


def predictions_csv(run: Run) -> Iterator[str]:
    header = ["image", *COORDINATES, "confidence", "coarse_ms", "refine_ms", "time_ms", "failure"]
    found, failures = predictions_of(run), failures_of(run)
    values = np.column_stack([found.eyes.reshape(-1, 4), found.confidence, *stage_times(found.times).values()])
    paths = _paths(run)[: run.covered]
    return csv_lines(header, ([path, *values[at].tolist(), failures.get(at)] for at, path in enumerate(paths)))


def errors_csv(result: Result) -> Iterator[str]:
    paths, errors = _paths(result.run), np.column_stack([result.by_eye, *map(result.errors, MEASURES)])
    rows = ([paths[position], *row.tolist()] for position, row in zip(result.positions, errors, strict=True))
    return csv_lines(["image", "left", "right", *MEASURES], rows)


def _paths(run: Run) -> list[str]:
    return list(run.dataset.images.values_list("path", flat=True))
