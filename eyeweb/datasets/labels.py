"""Saving one label."""

import math
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.datasets.lifecycle import tick
from eyeweb.datasets.models import LABEL_FIELDS, Image, Revision
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import eye_distance


class StaleLabel(Exception):
    """Someone saved another revision since the one that was edited. The image now holds theirs."""


@transaction.atomic
def save_label(image: Image, author: User, edited: int, **changes: Any) -> Revision:
    """Add a revision on top of number `edited`. `changes` are fields of `Label`; the rest carry over."""
    clock = tick(image.dataset)
    image.refresh_from_db(fields=LABEL_FIELDS)
    if image.revision != edited:
        raise StaleLabel
    for field, value in {"method": "", **changes, "revision": edited + 1}.items():
        setattr(image, field, value)
    if image.labelled and not 0 < eye_distance(image.eyes) < math.inf:
        raise BadInput("The two eyes must be finite points that do not coincide.")
    image.save(update_fields=LABEL_FIELDS)
    label = {field: getattr(image, field) for field in LABEL_FIELDS}
    return Revision.objects.create(dataset=image.dataset, image=image, author=author, clock=clock, **label)
