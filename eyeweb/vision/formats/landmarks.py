"""`.pts` (iBUG, FGnet) and `.tem` (Psychomorph, WebMorph): a count, then one unnamed point a line."""

import re
from array import array
from collections.abc import Iterator

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.bioid import number_rows
from eyeweb.vision.formats.marks import Document, Marks
from eyeweb.vision.reading.text import numbers


def recognises(document: Document) -> bool:
    return True


def read(document: Document) -> Iterator[Marks]:
    rows = list(number_rows(document))
    if stated := re.search(r"n_points\W{0,9}(\d{1,9})", document.text, re.IGNORECASE):
        count = int(stated[1])
    elif rows and len(rows[0][1]) == 1:
        count = int(rows[0][1][0])
        rows = rows[1 : count + 1]  # lines between the points follow
    else:
        count = len(rows)
    if not rows or len(rows) != count:
        raise BadInput(f"The file has {len(rows)} points, and says that it has {count}." if count else "No points.")
    values = array("d")
    for line, cells in rows:
        if len(cells) != 2:
            raise BadInput(f"Line {line} should hold a point's x and y.")
        values += numbers(cells)
    yield Marks(document.path, 0, document.stem, values)
