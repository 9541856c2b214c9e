"""A method as a run uses it: with trained models for weights, or with the truth for a coarse stage. No Django here."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from eyeweb.runs.rows import Predictions
from eyeweb.vision.errors import BadMethod
from eyeweb.vision.fingerprints import fingerprint, training_images
from eyeweb.vision.geometry import Eyes, Grey, eye_distance, no_eyes
from eyeweb.vision.images import decode_grey
from eyeweb.vision.notation import read_stages
from eyeweb.vision.pipeline import Method, assemble, build_stage
from eyeweb.vision.registry import KINDS, stage_class
from eyeweb.vision.scoring.errors import Floats
from eyeweb.vision.stages import Coarse, Estimate, Stage

TRUTH = "truth"


class Truth(Coarse):
    """The labels plus seeded noise, to study a refiner alone. Such a run is never ranked."""

    jitter: float = Field(0.05, ge=0, le=1)
    """The standard deviation on each axis, as a share of the eye distance."""
    seed: int = Field(0, ge=0, le=2**32)

    def locate(self, image: Grey) -> Estimate:
        return Estimate(no_eyes())

    def around(self, truth: Eyes, position: int) -> Estimate:
        noise = np.random.default_rng([self.seed, position]).standard_normal((2, 2))
        return Estimate(truth + noise * self.jitter * eye_distance(truth))


class Spec(NamedTuple):
    """Enough to load a method in any process on this machine."""

    text: str
    files: tuple[str, ...]
    """For each stage, the local copy of the trained model that it names, or ""."""


class Task(NamedTuple):
    data: bytes
    position: int
    truth: Eyes


class Answer(NamedTuple):
    row: Floats
    failure: str = ""


def no_answer(failure: str) -> Answer:
    return Answer(Predictions(1).rows[0], failure[:300])


@lru_cache(maxsize=32)
def load(spec: Spec) -> Method:
    stages: list[tuple[str, Stage]] = []
    for kind, (name, values) in zip(KINDS, read_stages(spec.text), strict=False):
        stage = Truth if (kind, name) == ("coarse", TRUTH) else stage_class(kind, name)
        stages.append((name, build_stage(stage, name, values)))
    method = assemble(stages)
    with_files: dict[str, Any] = {
        field: stage.model_copy(update={"weights": file})
        for field, stage, file in zip(("coarse", "refiner"), method.stages, spec.files, strict=False)
        if file
    }
    return replace(method, **with_files)


class Predictor:
    def __init__(self, spec: Spec) -> None:
        self.method = load(spec)
        self.seen = training_images(self.method)
        with suppress(Exception):  # a real image will meet the same trouble, and report it
            self.method.warm_up()

    def __call__(self, task: Task) -> Answer:
        try:
            return Answer(self._row(task))
        except BadMethod:
            raise
        except Exception as error:  # a plug-in may raise anything, and one bad image is one miss
            return no_answer(f"{type(error).__name__}: {error}")

    def _row(self, task: Task) -> Floats:
        image, coarse = decode_grey(task.data), self.method.coarse
        if isinstance(coarse, Truth):
            found = self.method.refine(image, coarse.around(task.truth, task.position))
        else:
            found = self.method(image)
        points = np.array([found.eyes, found.coarse], dtype=float).reshape(8)
        seen = bool(self.seen) and fingerprint(image) in self.seen
        return np.array([*points.tolist(), found.confidence, found.coarse_ms, found.refine_ms, seen])
