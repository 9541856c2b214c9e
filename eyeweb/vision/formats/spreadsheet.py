"""CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

# Apostrophes that are already there get one more, so that `unguarded` is an exact inverse.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """One line a row. None and NaN are empty cells, floats keep every digit, and text is never a formula."""
    writer = csv.writer(_Echo())  # it quotes only the line breaks of its own terminator, so that stays CRLF here
    for row in chain([header], rows):
        cells = [_guarded(cell) if isinstance(cell, str) else cell if cell == cell else None for cell in row]
        yield writer.writerow(cells)[:-2] + "\n"


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
