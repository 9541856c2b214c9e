"""Label files, read and then matched to images."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from eyeweb.vision.errors import BadInput
from eyeweb.vision.formats import FORMATS, Format
from eyeweb.vision.formats.marks import Document, Marks
from eyeweb.vision.images import Size
from eyeweb.vision.reading.names import ImageIndex, Match
from eyeweb.vision.reading.pairs import Layout, Placed
from eyeweb.vision.reading.report import Report

SIDES_FILE = "eyeweb-sides.txt"
SIDES_TEXT = "In these labels, left is the person's left eye, even where a face is upside down.\n"

Sizes = Mapping[str, Size | None]
"""By image path. None is an image that was refused: its labels must not go to a namesake."""


@dataclass
class Collection:
    report: Report = field(default_factory=Report)
    sides_stated: bool = False
    _groups: dict[tuple[bool, str, int], list[Marks]] = field(default_factory=lambda: defaultdict(list))

    @property
    def has_points(self) -> bool:
        return any(count for _, _, count in self._groups)

    def add(self, path: str, data: bytes) -> None:
        if path.rpartition("/")[2] == SIDES_FILE:
            self.sides_stated = True
            return
        document = Document(path, data, self.report)
        with document.entry():
            kind = _format_of(document)
            known_problems, found = len(self.report.problems), list(kind.code.read(document))
            if not found and len(self.report.problems) == known_problems:
                raise BadInput("The file holds no labels.")
            for marks in found:
                source = f"The {kind.title} files" if kind.one_file_an_image else path
                count = -1 if marks.names else len(marks.values)
                self._groups[not kind.one_file_an_image, source, count].append(marks)

    def layouts(self, sizes: Sizes, top: str = "") -> list[Layout]:
        """Files beside their images come first, then the others by name. `top` is a folder that `sizes` leaves out."""
        index = ImageIndex(sizes)
        layouts = [
            Layout(key[1], list(self._placed(sorted(self._groups[key], key=lambda m: m.file), index, sizes, top)))
            for key in sorted(self._groups)
        ]
        return [layout for layout in layouts if layout.rows]

    def _placed(self, group: list[Marks], index: ImageIndex, sizes: Sizes, top: str) -> Iterator[Placed]:
        matches: list[tuple[Marks, Match]] = []
        for marks in group:
            try:
                matches.append((marks, index.find(marks.image, marks.file.removeprefix(top))))
            except BadInput as error:
                self.report.add(marks.file, error, marks.line)
        best: dict[str, Match] = {}
        contested = set()
        for match in sorted({match for _, match in matches}):
            if (first := best.setdefault(match.path, match)) != match and first.doubt == match.doubt:
                contested.add(match.path)
        for marks, match in matches:
            path, size = match.path, sizes[match.path]
            if match != best[path] or path in contested:
                cause = f"There is no sure image for '{marks.image}': another label fits {path} at least as well."
            elif size is None:
                cause = f"Its image, {path}, could not be read."
            elif marks.size and marks.size != size:
                cause = "{} is {} x {} pixels, but was labelled at {} x {}.".format(path, *size, *marks.size)
            else:
                yield Placed(marks, path)
                continue
            self.report.add(marks.file, cause, marks.line)


def _format_of(document: Document) -> Format:
    kinds = [kind for kind in FORMATS.values() if document.suffix in kind.suffixes] or [FORMATS["csv"]]
    for kind in kinds:
        if kind.code.recognises(document):
            return kind
    raise BadInput(f"Not in a format that is read: {', '.join(kind.title for kind in kinds)}.")
