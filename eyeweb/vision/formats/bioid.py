"""BioID: beside each image, a comment line and then the left eye's x and y and the right eye's."""

import re
from collections.abc import Iterator

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats.marks import EYE_NAMES, Document, Marks
from eyeweb.vision.labels import Sample
from eyeweb.vision.reading.text import is_number, numbers


def recognises(document: Document) -> bool:
    return True


def read(document: Document) -> Iterator[Marks]:
    rows = list(number_rows(document))
    if not rows:
        raise BadInput("A .eye file needs a line of four numbers: LX LY RX RY.")
    for line, cells in rows:
        with document.entry(line=line):
            if len(cells) != 4:
                raise BadInput(f"Expected four numbers, LX LY RX RY, and found {len(cells)}.")
            yield Marks(document.path, line, document.stem, numbers(cells), EYE_NAMES)


def number_rows(document: Document) -> Iterator[tuple[int, list[str]]]:
    """The lines that start with a number. Commas separate only where nothing else does."""
    for line, text in enumerate(document.text.splitlines(), 1):
        cells = re.sub(r",\s|[;|\"]", " ", text.partition("#")[0]).split()
        cells = cells[0].rstrip(",").split(",") if len(cells) == 1 else cells
        if cells and is_number(cells[0]):
            yield line, cells


def write_one(sample: Sample) -> str:
    return "#LX\tLY\tRX\tRY\n" + "\t".join(repr(value).removesuffix(".0") for value in sample.label.points) + "\n"
