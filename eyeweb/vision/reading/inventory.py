"""What a source holds, file by file."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import Size, checked_size, is_image
from eyeweb.vision.reading import sources
from eyeweb.vision.reading.collection import Collection


class Found(NamedTuple):
    path: str
    data: bytes = b""
    problem: str = ""
    refused: bool = False
    """Never opened, so its path says nothing about the top folder."""
    width: int = 0
    height: int = 0
    sha256: str = ""
    """Set for an image that decodes."""

    @property
    def size(self) -> Size | None:
        return (self.width, self.height) if self.sha256 else None


def fetched(file: sources.Member) -> Found:
    try:
        return Found(file.path, sources.read(file))
    except BadInput as error:
        return Found(file.path, problem=str(error), refused=bool(file.refusal))


def checked(found: Found) -> Found:
    if found.problem or not is_image(found.path):
        return found
    try:
        width, height = checked_size(found.data)
    except BadInput as error:
        return Found(found.path, problem=str(error))
    return found._replace(width=width, height=height, sha256=hashlib.sha256(found.data).hexdigest())


@dataclass
class Inventory:
    collection: Collection = field(default_factory=Collection)
    images: dict[str, Found] = field(default_factory=dict)
    """By their paths in the source, broken ones too, and without their data."""
    _tops: set[str] = field(default_factory=set)

    @property
    def top(self) -> str:
        return sources.top_folder(self._tops)

    def add(self, found: Found) -> None:
        if not found.refused:
            self._tops.add(sources.top_folder([found.path]))
        if found.path in self.images:
            self.collection.report.add(found.path, "Another file has the same path, and came first.")
            return
        if found.problem:
            self.collection.report.add(found.path, found.problem)
        if is_image(found.path):
            self.images[found.path] = found._replace(data=b"")
        elif not found.problem:
            self.collection.add(found.path, found.data)

    def report_duplicates(self, first_with: dict[str, str]) -> None:
        """`first_with` has the paths of earlier images, by their hashes."""
        for path, found in sorted(self.images.items()):
            if found.sha256 and (first := first_with.setdefault(found.sha256, path)) != path:
                self.collection.report.add(path, f"A duplicate of {first}. Both came in.")

    def require_an_image(self, name: str) -> None:
        if not any(found.sha256 for found in self.images.values()):
            first = "".join(f" {problem}" for problem in self.collection.report.problems[:1])
            raise BadInput(f"{name}: There is no image that can be read.{first}")
