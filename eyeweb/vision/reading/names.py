"""Which image a label means, when the two spell their paths differently."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import dirname, normpath
from typing import NamedTuple

from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import is_image

Folder = tuple[str, ...]

_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # Label Studio puts one before each name
_MAX_DEPTH = 12


class Match(NamedTuple):
    doubt: tuple[int, bool]
    """How far the folder was loosened, and whether the extension differs. Less is better."""
    path: str
    folder: Folder = ()
    """As the label has it, when that is not the image's."""


class _Name(NamedTuple):
    folder: Folder
    stem: str
    suffix: str

    @classmethod
    def of(cls, path: str) -> "_Name":
        *folder, name = unicodedata.normalize("NFC", path.casefold()).split("/")
        stem, _, suffix = name.rpartition(".") if is_image(name) else (name, "", "")
        return cls(tuple(filter(None, folder[-_MAX_DEPTH:])), stem.strip(), suffix)


class ImageIndex:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._folders: set[Folder] = set()
        self._namesakes: dict[str, dict[tuple[bool, Folder, str], list[str]]] = {}

    def find(self, written: str, label_file: str) -> Match:
        spelled = written.replace("\\", "/")
        beside = normpath(f"{dirname(label_file) or '.'}/{spelled}")
        for path in (beside, spelled):
            if path in self._paths:
                return Match((0, False), path)
        self._index()
        name, near = _Name.of(normpath(spelled)), _Name.of(beside).folder
        stem = name.stem if name.stem in self._by_stem else _UPLOAD_PREFIX.sub("", name.stem)
        places = [(True, near), (True, name.folder)]
        # A label that names a folder of images means that folder, not a namesake in another.
        if not (name.folder and name.folder in self._folders):
            places += [(False, folder) for folder in (*_loosened(near), *_loosened(name.folder), ())]
        candidates, rivals = self._by_folder(stem), []
        for step, (exact, folder) in enumerate(places, 1):
            found = candidates.get((exact, folder, name.suffix)) or candidates.get((exact, folder, ""), [])
            if len(found) == 1 and (exact or self._may_reach(near, found[0])):
                return Match((step, not found[0].lower().endswith(name.suffix)), found[0], () if exact else near)
            if len(found) == 1:
                continue
            if found and exact:
                rivals = found
                break
            rivals = rivals or found
        if rivals:
            raise BadInput(f"'{written}' could be {rivals[0]} or {rivals[1]}. Give its full path.")
        raise BadInput(f"There is no image for '{written}'.")

    def _may_reach(self, folder: Folder, path: str) -> bool:
        """A label that lies among images speaks of those, and of any below them."""
        return folder not in self._folders or _Name.of(path).folder[: len(folder)] == folder

    def _index(self) -> None:
        if not self._by_stem:
            for path in sorted(self._paths):
                name = _Name.of(path)
                self._by_stem[name.stem].append(path)
                self._folders.add(name.folder)

    def _by_folder(self, stem: str) -> dict[tuple[bool, Folder, str], list[str]]:
        """The images of one stem under each key that may find them. Kept when they are many, to stay linear."""
        if stem in self._namesakes:
            return self._namesakes[stem]
        keyed = defaultdict(list)
        paths = self._by_stem.get(stem, [])
        for path in paths:
            folder, _, suffix = _Name.of(path)
            for exact, key in {(True, folder), (False, ()), *((False, loose) for loose in _loosened(folder))}:
                keyed[exact, key, suffix].append(path)
                keyed[exact, key, ""].append(path)
        if len(paths) > 4:
            self._namesakes[stem] = keyed
        return keyed


def _loosened(folder: Folder) -> Iterator[Folder]:
    """Itself, then less one part (`labels` beside `images`), then ever shorter ends (another root)."""
    without_one = (folder[:part] + folder[part + 1 :] for part in range(len(folder)))
    return filter(None, (folder, *without_one, *(folder[start:] for start in range(2, len(folder)))))
