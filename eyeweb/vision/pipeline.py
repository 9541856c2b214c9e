"""A method: a coarse stage and, optionally, a refiner."""

import math
from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple, cast

import numpy as np
from pydantic import ValidationError

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.geometry import Eyes, Grey, eye_distance
from eyeweb.vision.notation import read_stages, write_stage
from eyeweb.vision.registry import KINDS, stage_class
from eyeweb.vision.stages import Coarse, Estimate, Refiner, Stage


class Prediction(NamedTuple):
    eyes: Eyes
    coarse: Eyes
    confidence: float
    coarse_ms: float
    refine_ms: float

    @property
    def left(self) -> tuple[float, float] | None:
        """The person's left eye, on the image's right."""
        return _point(*self.eyes[0].tolist())

    @property
    def right(self) -> tuple[float, float] | None:
        return _point(*self.eyes[1].tolist())


@dataclass(frozen=True)
class Method:
    name: str
    """The one spelling of this method: parameters in their declared order, without those at their defaults."""
    coarse: Coarse
    refiner: Refiner | None

    @property
    def stages(self) -> list[Stage]:
        return [stage for stage in (self.coarse, self.refiner) if stage is not None]

    def __call__(self, image: Grey) -> Prediction:
        began = perf_counter()
        start = self.coarse.locate(image)
        return self.refine(image, start, coarse_ms=(perf_counter() - began) * 1000)

    def refine(self, image: Grey, start: Estimate, coarse_ms: float = 0.0) -> Prediction:
        # Refiners size their regions by the eye distance, so a lone point is passed on as it is.
        if self.refiner is None or not eye_distance(start.eyes) > 0:
            return Prediction(start.eyes, start.eyes, start.confidence, coarse_ms, 0.0)
        began = perf_counter()
        refined = self.refiner.refine(image, start)
        return Prediction(refined.eyes, start.eyes, refined.confidence, coarse_ms, (perf_counter() - began) * 1000)

    def warm_up(self) -> None:
        """Load and compile both stages, so that no image is timed with that."""
        noise = np.random.default_rng(0).integers(0, 256, (96, 128), dtype=np.uint8)
        self.coarse.locate(noise)
        self.refine(noise, Estimate(np.array([[84.0, 48.0], [44.0, 48.0]])))


@lru_cache(maxsize=32)
def parse_method(text: str) -> Method:
    """The method written as `text`. It is kept, so that its networks and cascades load once."""
    written = zip(KINDS, read_stages(text), strict=False)
    return assemble([(name, build_stage(stage_class(kind, name), name, values)) for kind, (name, values) in written])


def assemble(stages: list[tuple[str, Stage]]) -> Method:
    spelling = "+".join(write_stage(name, stage.model_dump(exclude_defaults=True)) for name, stage in stages)
    return Method(spelling, cast(Coarse, stages[0][1]), cast(Refiner, stages[1][1]) if len(stages) > 1 else None)


def build_stage(stage: type[Stage], name: str, values: dict[str, str]) -> Stage:
    if unknown := values.keys() - stage.model_fields.keys():
        known = ", ".join(stage.model_fields) or "none"
        raise BadMethod(f"{name} has no parameter '{min(unknown)}'. Its parameters: {known}.")
    try:
        return stage.model_validate(values)
    except ValidationError as error:
        causes = (": ".join([*map(str, cause["loc"]), cause["msg"]]) for cause in error.errors())
        raise BadMethod(f"{name}: {'; '.join(causes)}.") from error


def _point(x: float, y: float) -> tuple[float, float] | None:
    return None if math.isnan(x) or math.isnan(y) else (x, y)
