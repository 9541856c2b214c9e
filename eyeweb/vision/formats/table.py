"""Tables: CSV, TSV, workbooks, and lists without a header such as MTFL's and GI4E's."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.cells import MAX_COLUMNS, SEPARATORS, SPACES, Row, sheets, text_rows
from eyeweb.vision.formats.header import Header, read_header
from eyeweb.vision.formats.marks import Document, Marks
from eyeweb.vision.formats.spreadsheet import csv_lines, unguarded
from eyeweb.vision.images import is_image
from eyeweb.vision.labels import COORDINATES, DETAILS, MEASUREMENTS, Sample
from eyeweb.vision.reading.text import is_number, numbers

FIRST_ROWS = 24
FIRST_CHARACTERS = 2**17
MAX_ATTRIBUTE = 10
NOT_A_TABLE = (
    "No labels found. A table needs the columns image, left_x, left_y, right_x and right_y,"
    " or rows of an image's name and its points."
)


def recognises(document: Document) -> bool:
    return True


def read(document: Document) -> Iterator[Marks]:
    if document.suffix == ".xlsx":
        tables = [rows for rows in sheets(document.data) if any(_fit(rows[:FIRST_ROWS]))]
        if not tables:
            raise BadInput(NOT_A_TABLE)
        for rows in tables:
            yield from _table(document, rows[:FIRST_ROWS], rows, "")
        return
    starts = {separator: _start(document.text, separator) for separator in (*SEPARATORS, SPACES)}
    fits = {separator: _fit(starts[separator]) for separator in SEPARATORS}
    if not all(max(fits.values())):  # spaces also occur within the cells of a proper table
        fits[SPACES] = _fit(starts[SPACES], prose=True)
    separator = max(fits, key=fits.__getitem__)
    if not any(fits[separator]):
        raise BadInput(NOT_A_TABLE)
    yield from _table(document, starts[separator], text_rows(document.text, separator), separator)


def _start(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(BadInput):  # the wrong separator can leave a quote open; the right one will say so itself
        rows.extend(islice(text_rows(text[:FIRST_CHARACTERS], separator), FIRST_ROWS))
    return [row for row in rows if len(row[1]) <= MAX_COLUMNS]


def _fit(start: list[Row], prose: bool = False) -> tuple[int, int]:
    """How well these rows read as labels: the header's known columns, then the numbers in rows that name an image."""
    _, header = _header(start)
    known = header.known if header and (header.names or not prose) else 0
    return known, sum(len(found[1]) for _, cells in start if (found := _bare_row(cells)) and len(found[1]) >= 4)


def _header(start: list[Row]) -> tuple[int, Header | None]:
    """The best header above the first row of data, so that a title does no harm."""
    best: tuple[int, Header | None] = (0, None)
    for index, (line, cells) in enumerate(start):
        if (found := _bare_row(cells)) and len(found[1]) >= 4:
            break
        header = read_header(cells, [cells for _, cells in start[index + 1 : index + 6]])
        if header and (best[1] is None or header.known > best[1].known):
            best = line, header
    return best


def _table(document: Document, start: list[Row], rows: Iterable[Row], separator: str) -> Iterator[Marks]:
    header_line, header = _header(start)
    if header is None:
        yield from _bare_table(document, rows, separator)
        return
    for line, cells in rows:
        if line > header_line and cells != header.cells:
            with document.entry(line=line):
                yield _marks(document, header, line, cells, separator)


def _marks(document: Document, header: Header, line: int, cells: list[str], separator: str) -> Marks:
    width = len(header.cells)
    if separator == SPACES and header.image == 0 and (found := _bare_row(cells)) and len(found[1]) == width - 1:
        cells = [found[0], *found[1]]  # a name with spaces in it
    if any(map(str.strip, cells[width:])) or (separator == SPACES and len(cells) not in (1, width)):
        raise BadInput(f"The row has {len(cells)} cells, and the header has {width}.")
    cells += [""] * (width - len(cells))
    if not (image := unguarded(cells[header.image].strip())):
        raise BadInput("The row names no image.")
    values = numbers([cells[column] for column in header.coordinates], separator == ";")
    details = {name: text for name, column in header.extras.items() if (text := unguarded(cells[column].strip()))}
    for name in details.keys() & MEASUREMENTS:
        details[name] = repr(numbers([details[name]], decimal_comma=True)[0])
    return Marks(document.path, line, image, values, header.names, details or None)


def _bare_row(cells: list[str]) -> tuple[str, list[str]] | None:
    """An image's name and the numbers after it, or before it when it comes last."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    at = next((column for column, cell in enumerate(cells) if is_image(cell)), None)
    if at is None:
        return None
    if at == len(cells) - 1 and at >= 4:
        name, rest = cells[at], cells[:at]
    else:
        name, rest = " ".join(cells[: at + 1]).strip(), cells[at + 1 :]
    return (name, rest) if not rest or is_number(rest[0]) else None


def _bare_table(document: Document, rows: Iterable[Row], separator: str) -> Iterator[Marks]:
    found: list[Marks] = []
    for line, cells in rows:
        with document.entry(line=line):
            if row := _bare_row(cells):
                values = numbers(row[1], separator == ";")
                found.append(Marks(document.path, line, unguarded(row[0].strip('"')), values, bare=True))
            elif found or sum(map(is_number, cells)) >= 4:
                raise BadInput("Expected an image's name and then numbers.")
            elif len(cells) > 4 and not cells[0].startswith("#"):
                document.report.note(f"{document.path}: line {line} names no x and y columns, so it was passed over.")
    width = sorted(len(marks.values) for marks in found)[len(found) // 2] if found else 0
    kept = _coordinate_count([marks.values for marks in found if len(marks.values) == width], width)
    for marks in found:
        if len(marks.values) == width:
            del marks.values[kept:]
            yield marks
        else:
            cause = f"The row has {len(marks.values)} numbers, and most have {width}."
            document.report.add(document.path, cause, marks.line)


def _coordinate_count(rows: Sequence["array[float]"], width: int) -> int:
    """Columns at the end that only ever hold small whole numbers are attributes, such as MTFL's glasses and pose."""
    while width and all(abs(row[width - 1]) <= MAX_ATTRIBUTE and row[width - 1].is_integer() for row in rows):
        width -= 1
    if not width:
        raise BadInput(NOT_A_TABLE)
    return min(max(width + width % 2, 4), len(rows[0]) // 2 * 2)


def write(samples: Sequence[Sample]) -> Iterator[str]:
    """Optional columns appear only when some image has a value for them."""
    used = {name for sample in samples for name in sample.label.details()}
    optional = [name for name in DETAILS if name in used]
    rows = (
        (sample.path, *sample.label.points, *(map(sample.label.details().get, optional) if optional else ()))
        for sample in samples
    )
    return csv_lines(("image", *COORDINATES, *optional), rows)
