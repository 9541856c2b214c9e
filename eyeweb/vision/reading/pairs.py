"""Which two of a file's points are the eyes, and which of those is the left."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import NamedTuple

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.marks import Marks

ORIGINS = {"corner": 0.0, "pixel": 0.5, "matlab": -0.5}
"""What to add to a file's numbers: `pixel` has the first pixel's centre at (0, 0), and `matlab` at (1, 1)."""
SIDE_RULES = ("auto", "as-named", "swapped")

Pair = tuple[int, int]

_PART = re.compile(r"pupil|iris|cent(?:er|re)|eyes?")
_SIDE = {"l": 0, "left": 0, "le": 0, "r": 1, "right": 1, "re": 1}
_LEVEL_DEGREES = 20


@dataclass(frozen=True)
class Choices:
    eyes: Pair | None = None
    sides: str = "auto"
    origin: str = "corner"
    skip_unnamed: bool = False
    """The answer for points among which there are no pupils."""

    def __post_init__(self) -> None:
        for name, value, allowed in (("sides", self.sides, SIDE_RULES), ("origin", self.origin, ORIGINS)):
            if value not in allowed:
                raise BadInput(f"{name} must be one of {', '.join(allowed)}.")


def parse_eyes(text: str) -> Pair | None:
    if not text.strip():
        return None
    match = re.fullmatch(r"\s*(\d{1,5})\s*[, ]\s*(\d{1,5})\s*", text)
    if not match or int(match[1]) == int(match[2]):
        raise BadInput(f"The eyes are two different point numbers, counted from 0, such as 0,1; not '{text[:40]}'.")
    return int(match[1]), int(match[2])


class Placed(NamedTuple):
    marks: Marks
    path: str


@dataclass
class Layout:
    """Labels that share one list of points: those of one file, or of all files of one image each in one format."""

    title: str
    rows: list[Placed] = field(default_factory=list)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """In the order of their first appearance. Unnamed points go by their numbers."""
        spellings = dict.fromkeys(row.marks.names for row in self.rows)
        named = tuple(dict.fromkeys(name for names in spellings for name in names))
        return named or tuple(map(str, range(len(self.rows[0].marks.values) // 2)))

    def point(self, marks: Marks, index: int, by_axis: bool = False) -> tuple[float, float]:
        values = marks.values
        if by_axis:
            return values[index], values[len(values) // 2 + index]
        if marks.names and marks.names != self.names:
            if self.names[index] not in marks.names:
                return math.nan, math.nan
            index = marks.names.index(self.names[index])
        return values[2 * index], values[2 * index + 1]

    def tilt(self, pair: Pair, by_axis: bool = False) -> float:
        """The pair's usual angle from the horizontal, in degrees."""
        rows = self.rows[:: len(self.rows) // 200 + 1]
        ends = ((self.point(row.marks, pair[0], by_axis), self.point(row.marks, pair[1], by_axis)) for row in rows)
        angles = [math.degrees(math.atan2(abs(a[1] - b[1]), abs(a[0] - b[0]))) for a, b in ends if a != b]
        return median([angle for angle in angles if not math.isnan(angle)] or [90])

    def is_by_axis(self, pair: Pair) -> bool:
        """Whether bare numbers are every x and then every y, as in MTFL: only that order leaves the eyes level."""
        return self.rows[0].marks.bare and self.tilt(pair) > max(2 * self.tilt(pair, by_axis=True), 8)

    @cached_property
    def evident_pair(self) -> Pair | None:
        """The pair that needs no question, the one named left first."""
        if pair := _sided_pair(self.names):
            return pair
        alike = [index for index, name in enumerate(self.names) if _is_eye(name.removesuffix(" #2"))]
        if len(alike) == 2:
            return alike[0], alike[1]
        if len(self.names) == 2 and all(re.fullmatch(r"(p|pt|point)?\d*", name) for name in self.names):
            return (0, 1) if self.tilt((0, 1), self.is_by_axis((0, 1))) < _LEVEL_DEGREES else None
        return None


class NeedsEyes(BadInput):
    def __init__(self, layout: Layout, cause: str = "Their names do not say which two are the eyes.") -> None:
        names = layout.names
        listed = "" if names[0] == "0" else ", ".join(f"{index} {name}" for index, name in enumerate(names[:30]))
        super().__init__(
            f"{layout.title}: {len(names)} points a face{f' ({listed})' if listed else ''}. {cause}"
            " Give their two numbers, counted from 0, as --eyes I,J."
        )
        self.layout = layout
        self.cause = cause


def _sided_pair(names: tuple[str, ...]) -> Pair | None:
    """Where several pairs are eyes, the one nearest in meaning to the pupil."""
    kinds: dict[tuple[str, ...], dict[int, int]] = {}
    for index, name in enumerate(names):
        compact = re.sub(r"[\W_]", "", name.casefold())
        rest = _PART.sub("", compact)
        if len(names) == 2:  # as in `pred_left`
            rest = re.sub(r"^(pred(icted|iction)?|est(imated)?|gt|true)|(pred|gt)$", "", rest)
        if rest in _SIDE:
            kinds.setdefault(tuple(_PART.findall(compact)), {})[_SIDE[rest]] = index
    whole = [kind for kind, sides in kinds.items() if len(sides) == 2]
    if not whole:
        return None
    sides = kinds[max(whole, key=lambda kind: ("pupil" in kind, "iris" in kind, len(kind)))]
    return sides[0], sides[1]


def _is_eye(name: str) -> bool:
    compact = re.sub(r"[\W_]", "", name.casefold())
    return " #" not in name and bool(re.search("eye|pupil|iris", compact)) and _PART.sub("", compact) in "012"
