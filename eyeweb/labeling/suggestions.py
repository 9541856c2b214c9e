"""What the default method makes of an image. A suggestion is only ever shown; a person makes it a label."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from eyeweb.datasets.models import Dataset, Image
from eyeweb.datasets.storage import read_original
from eyeweb.runs.models import Run, Source
from eyeweb.runs.predictions import predictions_of
from eyeweb.vision.geometry import Eyes, no_eyes
from eyeweb.vision.images import decode_grey
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.vision.stages import Estimate

Point = list[float] | None


class Points(TypedDict):
    left: Point
    right: Point


class Suggestion(Points):
    method: str


def points(eyes: Eyes) -> Points:
    left, right = (eye.tolist() if np.isfinite(eye).all() else None for eye in eyes)
    return Points(left=left, right=right)


def suggestion(eyes: Eyes) -> Suggestion:
    return Suggestion(**points(eyes), method=DEFAULT_METHOD)


def suggesting_run(dataset: Dataset) -> Run | None:
    """The run that "suggest for all" made, or any other finished run of the default method."""
    return dataset.runs.filter(name=DEFAULT_METHOD, source=Source.METHOD, covered__gt=0).last()


def stored_suggestions(dataset: Dataset) -> Eyes:
    """By position, for the images that the suggesting run has reached."""
    run = suggesting_run(dataset)
    return predictions_of(run).eyes[: run.covered] if run else no_eyes(0)


def suggestions_for(dataset: Dataset, images: Sequence[Image]) -> dict[int, Eyes]:
    """The stored suggestions for those of these images that want a label, by position."""
    wanting = [image.position for image in images if not image.labelled and not image.excluded]
    stored = stored_suggestions(dataset) if wanting else no_eyes(0)
    return {position: stored[position] for position in wanting if position < len(stored)}


def suggest(image: Image) -> Suggestion:
    return suggestion(parse_method(DEFAULT_METHOD)(decode_grey(read_original(image))).eyes)


def snap(image: Image, rough: Eyes) -> Suggestion:
    return suggestion(parse_method(DEFAULT_METHOD).refine(decode_grey(read_original(image)), Estimate(rough)).eyes)
