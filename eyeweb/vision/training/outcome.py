"""What goes into a training and what comes out, readable without torch."""

import json
from pathlib import PurePosixPath
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.packing import unpack
from eyeweb.vision.scoring.errors import Floats
from eyeweb.vision.training.settings import Settings
from eyeweb.vision.training.store import Store

PLAN, CURVES, RESULTS, MODEL = "plan.json", "curves.json", "results.npz", "model.onnx"
MAX_IMAGES = 50_000
TEST, DROPPED = -1, -2
"""Parts besides the folds, which count from 0: the paper's test set, and the images whose eyes leave its crop."""


class Plan(BaseModel):
    """The settings and the labelled images, fixed when a training starts."""

    settings: Settings
    images: list[str]
    eyes: list[list[list[float]]]
    subjects: list[str]
    """Empty text where the subject is not known."""


def make_plan(settings: Settings, images: list[str], eyes: ArrayLike, subjects: list[str]) -> Plan:
    if len(images) < settings.folds:
        raise BadInput(f"{settings.folds} folds need as many labelled images, and there are {len(images)}.")
    if len(images) > MAX_IMAGES:
        raise BadInput(f"Training takes {MAX_IMAGES:,} labelled images at most.")
    if settings.protocol == "folders":
        subjects = [str(PurePosixPath(image).parent) for image in images]
    unknown = [image for image, subject in zip(images, subjects, strict=True) if not subject]
    if settings.protocol == "subjects" and unknown:
        raise BadInput(
            f"Folds by subject need every image's subject, and {len(unknown):,} have none, such as {unknown[0]}. "
            "Add a table of subjects, or split by folder or by image."
        )
    return Plan(settings=settings, images=images, eyes=np.asarray(eyes).tolist(), subjects=subjects)


class Progress(NamedTuple):
    share: float
    note: str


class Curve(TypedDict):
    """The root mean square error of a coordinate after each epoch, in pixels of the network's input."""

    training: list[float]
    validation: list[float]


class Predictions(NamedTuple):
    """For every image of the plan, from a network that never saw it."""

    eyes: Eyes
    coarse: Eyes
    confidence: Floats
    times: Floats
    """Shape (n, 2): coarse and refine milliseconds."""


class Outcome(NamedTuple):
    plan: Plan
    curves: dict[str, Curve]
    parts: NDArray[np.int64]
    predictions: dict[str, Predictions]

    @property
    def truth(self) -> Eyes:
        return np.array(self.plan.eyes)


def read_curves(store: Store) -> dict[str, Curve]:
    return json.loads(store.get(CURVES, b"{}"))


def read_outcome(store: Store) -> Outcome:
    results = unpack(store[RESULTS])
    predictions = {
        str(method): Predictions(*(results[field][:, index] for field in Predictions._fields))
        for index, method in enumerate(results["methods"])
    }
    return Outcome(Plan.model_validate_json(store[PLAN]), read_curves(store), results["parts"], predictions)
