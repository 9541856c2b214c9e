"""A query string as an ordered choice of images. The gallery, the editor and the API all read it the same way."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from django.db import connection
from numpy.typing import NDArray
from rest_framework import serializers

from eyeweb.datasets.filters import SHOW, ImageFilter, filter_images
from eyeweb.datasets.models import Dataset, Image
from eyeweb.labeling.faults import Fault, faults_of
from eyeweb.labeling.labellings import DISPUTED, differences, errors_of
from eyeweb.labeling.suggestions import stored_suggestions
from eyeweb.labeling.suspects import suspicion
from eyeweb.runs.predictions import predictions_of
from eyeweb.vision.errors import BadInput
from eyeweb.vision.scoring.errors import Floats, image_errors
from eyeweb.web.rest import validated

Positions = NDArray[np.intp]

FURTHER_SHOWS = {"unconfirmed": "unlabelled", "faulty": "all", "disputed": "all"}
"""Choices that the database cannot make alone, and the filter that each narrows."""
LARGEST_ID = 2**63 - 1


class QueueQuery(ImageFilter):
    show = serializers.ChoiceField([*SHOW, *FURTHER_SHOWS], default="all")
    order = serializers.ChoiceField(
        ["position", "suspect", "error"],
        default="position",
        help_text="`suspect` uses the finished runs. `error` needs `run` or `labelling`, and puts the worst first.",
    )
    run = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=LARGEST_ID)
    labelling = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=LARGEST_ID)


@dataclass(frozen=True)
class Queue:
    query: dict[str, Any]
    positions: Positions
    errors: Floats | None
    """By position: the worst-eye error of the run or the labelling that the query names."""


def queue_of(dataset: Dataset, query_string: Mapping[str, str]) -> Queue:
    query = validated(QueueQuery, query_string)
    show, errors = query["show"], _errors(dataset, query)
    filters = validated(ImageFilter, query | {"show": FURTHER_SHOWS.get(show, show)})
    positions = _filtered(dataset, tuple(filters.items()))
    if show == "unconfirmed":
        suggested = np.isfinite(stored_suggestions(dataset)).any(axis=(1, 2))
        positions = np.intersect1d(positions, np.flatnonzero(suggested), assume_unique=True)
    elif show == "faulty":
        positions = positions[faults_of(dataset)[positions] > 0]
    elif show == "disputed":
        positions = positions[_needed(errors)[positions] > DISPUTED]
    if query["order"] != "position":
        badness = _needed(errors) if query["order"] == "error" else _suspicion_and_faults(dataset)
        positions = positions[np.argsort(-badness[positions], kind="stable")]  # NaN sorts last
    return Queue(query, positions, errors)


def images_at(dataset: Dataset, positions: Sequence[int] | Positions) -> list[Image]:
    """In the order given, with their tags."""
    wanted = [int(position) for position in positions]
    found = {image.position: image for image in dataset.images.filter(position__in=wanted).prefetch_related("tags")}
    return [found[position] for position in wanted if position in found]


@cached(LRUCache(32), lambda dataset, filters: (dataset.key, dataset.clock, filters), threading.Lock())
def _filtered(dataset: Dataset, filters: tuple[tuple[str, str], ...]) -> Positions:
    if all(value == ("all" if name == "show" else "") for name, value in filters):
        return np.arange(dataset.image_count)
    rows = filter_images(dataset, dict(filters)).order_by().values_list("position")
    with connection.cursor() as cursor:  # the ORM's own loop over 100,000 rows takes longer than the query
        cursor.execute(*rows.query.sql_with_params())
        positions = np.sort(np.array([row[0] for row in cursor.fetchall()], np.intp))
    return positions[positions < dataset.image_count]


def _errors(dataset: Dataset, query: dict[str, Any]) -> Floats | None:
    if query["labelling"]:
        labelling = dataset.labellings.filter(pk=query["labelling"]).first()
        if not labelling:
            raise BadInput(f"labelling: this dataset has no second labelling {query['labelling']}.")
        return image_errors(differences(labelling), "worst")
    if query["run"]:
        run = dataset.runs.filter(pk=query["run"], covered__gt=0).first()
        if not run:
            raise BadInput(f"run: this dataset has no finished run {query['run']}.")
        return image_errors(errors_of(dataset, predictions_of(run).eyes), "worst")
    return None


def _needed(errors: Floats | None) -> Floats:
    if errors is None:
        raise BadInput("Name a run or a second labelling to compare the labels with.")
    return errors


def _suspicion_and_faults(dataset: Dataset) -> NDArray[np.floating]:
    """Twins may differ by a hair, so they take their chance with the rest; the other faults are certain."""
    certain = faults_of(dataset) & (Fault.SWAPPED | Fault.OFF_IMAGE).value
    return np.where(certain, np.float32(np.inf), suspicion(dataset))
