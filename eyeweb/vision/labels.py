"""What is known about one image, in the vocabulary of label CSV."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.reading.text import storable

T = TypeVar("T")

COORDINATES = ("left_x", "left_y", "right_x", "right_y")
DETAILS = ("left_state", "right_state", "excluded", "reason", "subject", "split", "tags")
MEASUREMENTS = ("confidence", "coarse_ms", "refine_ms", "time_ms")
NOWHERE = (math.nan,) * 4
MAX_TEXT = 200

_STATES = {"": "open", "open": "open", "closed": "closed", "hidden": "hidden"}
_TRUTHS = dict.fromkeys(("1", "true", "yes", "y", "x"), True) | dict.fromkeys(("", "0", "false", "no", "n"), False)


@dataclass(slots=True)
class Label:
    points: tuple[float, ...] = NOWHERE
    """In the order of `COORDINATES`. NaN is no answer."""
    left_state: str = "open"
    right_state: str = "open"
    excluded: bool = False
    reason: str = ""
    subject: str = ""
    split: str = ""
    tags: tuple[str, ...] = ()
    confidence: float = math.nan
    coarse_ms: float = math.nan
    refine_ms: float = math.nan

    @property
    def eyes(self) -> Eyes:
        return np.reshape(self.points, (2, 2))

    @property
    def labelled(self) -> bool:
        return not math.isnan(sum(self.points))

    def details(self) -> dict[str, str]:
        """The `DETAILS` that differ from their defaults, as text."""
        values = (
            "" if self.left_state == "open" else self.left_state,
            "" if self.right_state == "open" else self.right_state,
            "true" if self.excluded else "",
            self.reason,
            self.subject,
            self.split,
            ";".join(tag.replace("%", "%25").replace(";", "%3B") for tag in self.tags) if self.tags else "",
        )
        return {name: value for name, value in zip(DETAILS, values, strict=True) if value} if any(values) else {}

    def add_details(self, details: Mapping[str, str]) -> None:
        for name, text in details.items():
            if name == "tags":
                tags = (_short(tag.strip().replace("%3B", ";").replace("%25", "%")) for tag in text.split(";"))
                self.tags = tuple(dict.fromkeys((*self.tags, *filter(None, tags))))
            elif name == "excluded":
                self.excluded = _one_of(_TRUTHS, name, text, "true or false")
            elif name.endswith("_state"):
                setattr(self, name, _one_of(_STATES, name, text, "open, closed or hidden"))
            elif name not in MEASUREMENTS:
                setattr(self, name, _short(text))
        if "time_ms" in details and "coarse_ms" not in details and "refine_ms" not in details:
            self.coarse_ms = float(details["time_ms"])  # with no refine time, it is scored as a total
        elif "coarse_ms" in details or "refine_ms" in details:
            self.refine_ms = float(details.get("refine_ms", 0))
            total = float(details.get("time_ms", self.refine_ms))
            self.coarse_ms = float(details.get("coarse_ms", total - self.refine_ms))
        self.confidence = float(details.get("confidence", self.confidence))


@dataclass(slots=True)
class Sample:
    """An image of a dataset."""

    path: str
    width: int
    height: int
    label: Label


def _one_of(meanings: Mapping[str, T], name: str, text: str, expected: str) -> T:
    if text.lower() not in meanings:
        raise BadInput(f"{name} must be {expected}, not '{text[:40]}'.")
    return meanings[text.lower()]


def _short(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise BadInput(f"'{text[:20]}…' is longer than {MAX_TEXT} characters.")
    return storable(text)
