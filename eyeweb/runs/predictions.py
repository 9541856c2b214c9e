"""Storing and loading the predictions of runs."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache
from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.datasets.models import Dataset
from eyeweb.runs.models import Batch, Run, Source
from eyeweb.runs.rows import COLUMNS, DOUBLE, Predictions

CACHE_BYTES = 512 * 2**20

_cache: LRUCache[object, Predictions] = LRUCache(CACHE_BYTES, lambda predictions: predictions.rows.nbytes)
_lock = threading.Lock()


def predictions_of(run: Run) -> Predictions:
    """A read-only row for every image of the dataset, NaN where the run has not been."""
    return predictions_of_all([run])[0]


def predictions_of_all(runs: Sequence[Run]) -> list[Predictions]:
    with _lock:
        known = {run.pk: _cache[_key(run)] for run in runs if _key(run) in _cache}
    missing = {run.pk: run for run in runs if run.pk not in known}
    loaded = {pk: Predictions(run.dataset.image_count) for pk, run in missing.items()}
    for pk, start, data in Batch.objects.filter(run__in=missing).values_list("run", "start", "rows").iterator(100):
        if start < missing[pk].covered:  # later ones belong to a top-up that has not finished
            rows = np.frombuffer(data, DOUBLE).reshape(-1, COLUMNS)
            loaded[pk].rows[start : start + len(rows)] = rows
    with _lock:
        for pk, predictions in loaded.items():
            for array in vars(predictions).values():
                array.flags.writeable = False
            _cache[_key(missing[pk])] = predictions
    return [known.get(run.pk) or loaded[run.pk] for run in runs]


def failures_of(run: Run) -> dict[int, str]:
    """Why the method raised, hung or crashed, by image position."""
    batches = run.batches.exclude(failures={}).order_by("start").values_list("failures", flat=True)
    return {int(position): reason for failures in batches for position, reason in failures.items()}


@transaction.atomic
def store_run(dataset: Dataset, owner: User, name: str, source: Source, predictions: Predictions, **fields: Any) -> Run:
    """A finished run from predictions made elsewhere. `fields` are its `processor`, `settings` and `report`."""
    run = Run.objects.create(
        dataset=dataset, owner=owner, name=name, source=source, covered=len(predictions.rows), **fields
    )
    Batch.objects.create(run=run, start=0, rows=predictions.rows.tobytes(), processor=run.processor)
    return run


def _key(run: Run) -> object:
    return run.dataset.key, run.dataset.image_count, run.pk, run.covered
