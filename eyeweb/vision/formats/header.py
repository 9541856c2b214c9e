"""What the columns of a table hold, however their names are spelled."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import is_image
from eyeweb.vision.labels import DETAILS, MEASUREMENTS
from eyeweb.vision.reading.text import is_number

_IMAGE = re.compile(r"(image|img|file|photo|picture|frame)?(file)?(name|path|id|url)?")
_NOISE = re.compile(r"[(\[](px|pixels?)[)\]]|[\W_](px|pixels?|coord(inate)?|pos(ition)?)\s*$|[\W_]")
_AXIS = (re.compile(r"(?P<a>.*)(?P<axis>[xy])(?P<b>\d*)"), re.compile(r"(?P<a>)(?P<axis>[xy])(?P<b>.*)"))
_EXTRAS = {name.replace("_", ""): name for name in (*DETAILS, *MEASUREMENTS)} | {
    "subjectid": "subject",
    "person": "subject",
    "personid": "subject",
    "identity": "subject",
    "subset": "split",
    "tag": "tags",
    "exclude": "excluded",
}


class Header(NamedTuple):
    cells: list[str]
    image: int
    names: tuple[str, ...]
    coordinates: list[int]
    """Columns: x, y, x, y and so on, in the order of `names`."""
    extras: dict[str, int]

    @property
    def known(self) -> int:
        return len(self.coordinates) + len(self.extras)


def read_header(cells: list[str], below: Sequence[list[str]]) -> Header | None:
    """`below` are the next rows, which tell an image's column when its name does not."""
    if any(is_image(cell.strip()) for cell in cells):
        return None
    if cells[0] == "#" and below and len(cells) == len(below[0]) + 1:
        cells = cells[1:]
    names = [_NOISE.sub("", cell[:100].casefold()) for cell in cells]
    if below and len(below[0]) == len(names) + 1 and is_image(below[0][0]) and not _IMAGE.fullmatch(names[0]):
        names, cells = ["image", *names], ["image", *cells]  # as R and CelebA leave it out
    points = _points(names)
    extras = {_EXTRAS[name]: column for column, name in enumerate(names) if name in _EXTRAS}
    columns = [column for pair in points.values() for column in pair]
    image = _image_column(names, below, {*columns, *extras.values()})
    if image is None or not (points or extras):
        return None
    if twice := next((column for column in columns if names.count(names[column]) > 1), None):
        raise BadInput(f"Two columns are called '{cells[twice]}'.")
    return Header(cells, image, tuple(points), columns, extras)


def _points(names: list[str]) -> dict[str, tuple[int, int]]:
    points: dict[str, tuple[int, int]] = {}
    for pattern in _AXIS:
        taken = {column for pair in points.values() for column in pair}
        axes: dict[str, dict[str, int]] = {}
        for column, name in enumerate(names):
            if column not in taken and (match := pattern.fullmatch(name)):
                axes.setdefault(match["a"] + match["b"], {})[match["axis"]] = column
        points |= {name: (axis["x"], axis["y"]) for name, axis in axes.items() if len(axis) == 2}
    return dict(sorted(points.items(), key=lambda point: min(point[1])))


def _image_column(names: list[str], below: Sequence[list[str]], taken: set[int]) -> int | None:
    def evidence(column: int) -> tuple[bool, bool, bool, bool]:
        cells = [row[column].strip() for row in below if column < len(row)]
        named = bool(names[column] and _IMAGE.fullmatch(names[column]))
        return any(map(is_image, cells)), named, not all(map(is_number, cells)), any("/" in cell for cell in cells)

    best = max((column for column in range(len(names)) if column not in taken), key=evidence, default=None)
    return best if best is not None and any(evidence(best)[:2]) else None
