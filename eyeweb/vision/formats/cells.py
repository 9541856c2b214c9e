"""The rows of a table, each with its line number, from text or from a workbook."""

import csv
import io
import warnings
from collections.abc import Iterator

from eyeweb.vision import limits
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.archives import open_zip

Row = tuple[int, list[str]]

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|")
MAX_COLUMNS = 4096


def text_rows(text: str, separator: str) -> Iterator[Row]:
    """Blank rows are left out."""
    lines = io.StringIO(text, newline="")
    if separator == SPACES:
        yield from ((line, cells) for line, cells in enumerate(map(str.split, lines), 1) if cells)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"Line {line} cannot be read ({error}). Is a quotation mark left open?") from error


def sheets(data: bytes) -> Iterator[list[Row]]:
    import openpyxl

    try:
        unpacked = sum(entry.file_size for entry in open_zip(io.BytesIO(data)).infolist())
        limits.check_size(unpacked, limits.MAX_LABEL_BYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # a stated size may be wrong, or vast
            rows = []
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                if len(values) > MAX_COLUMNS or line > 2 * limits.MAX_FILES:
                    raise BadInput(f"A sheet may have {MAX_COLUMNS:,} columns and {2 * limits.MAX_FILES:,} rows.")
                if any(cells := ["" if value is None else str(value) for value in values]):
                    rows.append((line, cells))
            yield rows
    except BadInput:
        raise
    except Exception as error:  # openpyxl's errors share no base class
        raise BadInput(f"The workbook is damaged ({error}).") from error
