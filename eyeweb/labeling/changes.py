"""Naming a label version, and what differs between two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from eyeweb.datasets.models import Dataset, LabelVersion
from eyeweb.datasets.versions import CURRENT, IMPORTED, LabelTable, label_table
from eyeweb.labeling.queues import images_at
from eyeweb.labeling.suggestions import points
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import LEFT, RIGHT
from eyeweb.vision.scoring.errors import eye_errors, image_errors


def name_version(dataset: Dataset, name: str, author: User) -> LabelVersion:
    if name.lower() in (CURRENT, IMPORTED, "as imported"):
        raise BadInput(f"name: '{name}' always exists. Choose another.")
    try:
        with transaction.atomic():
            return dataset.versions.create(name=name, clock=dataset.clock, author=author)
    except IntegrityError:
        raise BadInput(f"name: there is already a version called '{name}'.") from None


class Changes:
    """The images whose label differs between two versions, those that moved furthest first."""

    def __init__(self, dataset: Dataset, before: str, after: str) -> None:
        self.dataset, self.before, self.after = dataset, label_table(dataset, before), label_table(dataset, after)
        had, has = (np.isfinite(table.eyes[:, 0, 0]) for table in (self.before, self.after))
        self.distance = np.where(had & has, image_errors(eye_errors(self.before.eyes, self.after.eyes), "worst"), 0)
        self.kinds = {
            "moved": self.distance > 0,
            "labelled": has & ~had,
            "cleared": had & ~has,
            "eye state": had & has & (self.before.states != self.after.states).any(axis=1),
            "excluded": self.after.excluded & ~self.before.excluded,
            "included": self.before.excluded & ~self.after.excluded,
        }
        differing = np.flatnonzero(np.any(list(self.kinds.values()), axis=0))
        self.positions = differing[np.argsort(-self.distance[differing], kind="stable")]

    @property
    def counts(self) -> dict[str, int]:
        return {kind: int(where.sum()) for kind, where in self.kinds.items()}

    def rows(self, positions: Sequence[int]) -> list[dict[str, Any]]:
        return [
            {
                "image": image,
                "before": _label(self.before, image.position),
                "after": _label(self.after, image.position),
                "distance": float(self.distance[image.position]),
                "kinds": [kind for kind, where in self.kinds.items() if where[image.position]],
            }
            for image in images_at(self.dataset, positions)
        ]


def _label(table: LabelTable, position: int) -> dict[str, Any]:
    states = {"left_state": table.states[position, LEFT], "right_state": table.states[position, RIGHT]}
    return {**points(table.eyes[position]), **states, "excluded": bool(table.excluded[position])}
