"""What a stage is: a frozen set of typed parameters with one method that looks at pixels."""

import math
from typing import ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from eyeweb.vision.geometry import Eyes, Grey


class Estimate(NamedTuple):
    eyes: Eyes
    confidence: float = math.nan
    """From 0 to 1, or NaN from a stage that has none."""


class Stage(BaseModel):
    """The fields of a subclass are its parameters, and the first line of its docstring is shown to users."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    trained_on: ClassVar[tuple[str, ...]] = ()
    """The public datasets that a pretrained stage has seen."""


class Coarse(Stage):
    def locate(self, image: Grey) -> Estimate:
        """Find the eyes of the largest face. Either or both may be NaN."""
        raise NotImplementedError


class Refiner(Stage):
    def refine(self, image: Grey, start: Estimate) -> Estimate:
        """Improve on `start`, whose two eyes are finite and apart but may lie off the image."""
        raise NotImplementedError
