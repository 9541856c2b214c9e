"""All labels of a dataset at one version, as arrays indexed by image position."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from eyeweb.datasets.models import Dataset, Origin, Revision
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Eyes, no_eyes
from eyeweb.vision.labels import COORDINATES

CURRENT, IMPORTED = "current", "imported"


@dataclass
class LabelTable:
    """Shared between requests: read it, never write to it."""

    clock: int
    eyes: Eyes
    states: NDArray[np.object_]
    excluded: NDArray[np.bool_]
    accepted_from: NDArray[np.object_]
    """The method whose suggestion became the label unchanged, or ""."""

    @property
    def scored(self) -> NDArray[np.bool_]:
        return np.isfinite(self.eyes[:, 0, 0]) & ~self.excluded


def version_names(dataset: Dataset) -> list[str]:
    return [CURRENT, IMPORTED, *dataset.versions.values_list("name", flat=True)]


def label_table(dataset: Dataset, version: str = CURRENT) -> LabelTable:
    """After an edit, only the new revisions are read."""
    if version in (IMPORTED, "as imported"):
        return _caught_up(dataset, IMPORTED, _first_imports(dataset), dataset.clock)
    if version == CURRENT:
        return _caught_up(dataset, CURRENT, dataset.revisions.all(), dataset.clock)
    named = dataset.versions.filter(name=version).first()
    if named is None:
        raise BadInput(f"There is no label version '{version}'. Choose from {', '.join(version_names(dataset))}.")
    return label_table_at(dataset, named.clock)


def label_table_at(dataset: Dataset, clock: int) -> LabelTable:
    return _caught_up(dataset, clock, dataset.revisions.all(), clock)


def _first_imports(dataset: Dataset) -> QuerySet[Revision]:
    earlier = Revision.objects.filter(
        image=OuterRef("image"), revision__lt=OuterRef("revision"), origin=Origin.IMPORTED
    )
    return dataset.revisions.filter(~Exists(earlier), origin=Origin.IMPORTED)


@lru_cache(maxsize=16)
def _latest(dataset: UUID, version: str | int) -> list[LabelTable]:
    """A slot for the last table built."""
    return []


def _caught_up(dataset: Dataset, version: str | int, revisions: QuerySet[Revision], clock: int) -> LabelTable:
    slot, count = _latest(dataset.key, version), dataset.image_count
    known = next((table for table in slot[:] if table.clock <= clock and len(table.eyes) == count), None)
    if known and known.clock == clock:
        return known
    table = _copy(known) if known else _blank(count)
    fresh = revisions.filter(clock__gt=table.clock, clock__lte=clock, image__position__lt=count)
    columns = (*COORDINATES, "left_state", "right_state", "excluded", "method")
    newest = {row[0]: row for row in fresh.order_by("clock", "pk").values_list("image__position", *columns)}
    if newest:
        rows, positions = np.array(list(newest.values()), dtype=object), list(newest)
        table.eyes[positions] = rows[:, 1:5].astype(float).reshape(-1, 2, 2)
        table.states[positions] = rows[:, 5:7]
        table.excluded[positions] = rows[:, 7]
        table.accepted_from[positions] = rows[:, 8]
    table.clock = clock
    slot[:] = [table]
    return table


def _blank(count: int) -> LabelTable:
    return LabelTable(
        -1, no_eyes(count), np.full((count, 2), "", object), np.zeros(count, bool), np.full(count, "", object)
    )


def _copy(table: LabelTable) -> LabelTable:
    return LabelTable(
        table.clock, table.eyes.copy(), table.states.copy(), table.excluded.copy(), table.accepted_from.copy()
    )
