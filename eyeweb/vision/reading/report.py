"""What an import left out and what it decided."""

from dataclasses import dataclass, field
from typing import NamedTuple

from eyeweb.vision.reading.text import storable


class Problem(NamedTuple):
    file: str
    line: int
    """From 1, or 0 when it concerns the whole file or the format has no lines."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Decisions that the user may want to override."""

    def add(self, file: str, cause: object, line: int = 0) -> None:
        self.problems.append(Problem(storable(file[:500]), line, storable(str(cause)[:700])))

    def note(self, text: str) -> None:
        self.notes.append(storable(text[:700]))
