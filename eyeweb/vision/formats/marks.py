"""What every reader takes and gives. Readers know nothing of eyes: they give points, with names if there are any."""

import json
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from posixpath import basename, splitext
from typing import Any, NamedTuple

from eyeweb.vision.errors import BadInput
from eyeweb.vision.labels import DETAILS
from eyeweb.vision.reading.report import Report
from eyeweb.vision.reading.text import decode, storable

EYE_NAMES = ("left_eye", "right_eye")
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)


class Marks(NamedTuple):
    """What a file says about one face."""

    file: str
    line: int
    image: str
    """As written."""
    values: "array[float]"
    """x, y, x, y and so on. NaN is a point that was not placed."""
    names: tuple[str, ...] = ()
    details: Mapping[str, str] | None = None
    size: tuple[int, int] | None = None
    """The image's size, if the file states it."""
    bare: bool = False
    """Numbers without a header, which may instead be all x, then all y."""


@dataclass
class Document:
    path: str
    data: bytes
    report: Report

    @property
    def suffix(self) -> str:
        return splitext(self.path)[1].lower()

    @property
    def stem(self) -> str:
        return splitext(basename(self.path))[0]

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"Not valid JSON: {error}.") from error

    @contextmanager
    def entry(self, name: str = "", line: int = 0) -> Iterator[None]:
        """One bad entry is reported, and the rest are still read."""
        try:
            yield
        except BadInput as error:
            self.report.add(self.path, f"{name}: {error}" if name else error, line)
        except MALFORMED as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            self.report.add(self.path, f"{name or 'The file'} is malformed: {cause}.", line)


class Point(NamedTuple):
    name: str
    x: float
    y: float
    group: object = None


def faces(base: Marks, points: Iterable[Point]) -> list[Marks]:
    """Loose points, as drawing tools keep them. Their groups are faces only when a name repeats."""
    points = list(points)
    repeated = len({point.name for point in points}) < len(points)
    groups: dict[object, list[Point]] = {}
    for point in points:
        groups.setdefault(point.group if repeated else None, []).append(point)
    return [
        base._replace(
            values=array("d", [value for point in group for value in (point.x, point.y)]),
            names=numbered(tuple(point.name for point in group)),
        )
        for group in groups.values()
    ] or [base]


@lru_cache(maxsize=256)
def numbered(names: tuple[str, ...]) -> tuple[str, ...]:
    """A repeated name becomes `name #2`."""
    seen: Counter[str] = Counter()
    unique = []
    for name in map(str.strip, names):
        seen[name] += 1
        unique.append(storable(name if seen[name] == 1 else f"{name} #{seen[name]}"))
    return tuple(unique)


def pointless(document: Document, image: object, width: Any, height: Any, details: Mapping[str, Any]) -> Marks:
    """An image's entry before its points are known."""
    if not isinstance(image, str):
        raise BadInput("The image's name is missing.")
    size = (round(float(width)), round(float(height))) if width and height else None
    known = {name: str(details[name]) for name in DETAILS if isinstance(details.get(name), str | int)}
    return Marks(document.path, 0, image, array("d"), details=known or None, size=size)


def json_list(items: Iterable[object]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield (",\n" if index else "\n") + json.dumps(item)
    yield "\n]"
