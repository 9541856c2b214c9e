"""What a person's edit changes."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.lifecycle import tick
from eyeweb.datasets.models import LABEL_FIELDS, Image, Origin, Revision, Tag
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import SIDES
from eyeweb.vision.labels import COORDINATES


def edit_label(image: Image, author: User, revision: int, revert_to: int | None = None, **changes: Any) -> Revision:
    """`changes` has `left` and `right` as points, `method` if they were accepted from one, and fields of `Label`."""
    for side in SIDES:
        if side in changes:
            changes[f"{side}_x"], changes[f"{side}_y"] = changes.pop(side) or (None, None)
    base = image if revert_to is None else _revision(image, revert_to)
    label = {field: getattr(base, field) for field in LABEL_FIELDS if field != "revision"}
    if any(changes.get(name, label[name]) != label[name] for name in COORDINATES):
        label["method"] = ""
    untouched = revert_to is not None and all(label[name] == value for name, value in changes.items())
    label |= changes
    if (label["left_x"] is None) != (label["right_x"] is None):
        raise BadInput("A label has both eyes, or neither.")
    if not label["excluded"]:
        label["reason"] = ""
    if not untouched:
        label["origin"] = Origin.ACCEPTED if label["method"] else Origin.PLACED
    # Carrying over from `image` is sound only if it is the revision that was edited; any other number is stale.
    return save_label(image, author, revision if revision == image.revision else -1, **label)


@transaction.atomic
def describe(
    image: Image, subject: str | None = None, add_tags: Sequence[str] = (), remove_tags: Sequence[str] = ()
) -> None:
    """Tags are added and removed one by one, so that two people's changes never undo each other."""
    tick(image.dataset)
    if subject is not None:
        image.subject = subject
        image.save(update_fields=["subject"])
    image.tags.filter(name__in=remove_tags).delete()
    tags = [Tag(dataset=image.dataset, image=image, name=name) for name in add_tags]
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


def _revision(image: Image, number: int) -> Revision:
    found = image.revisions.filter(revision=number).first()
    if not found:
        raise BadInput(f"revert_to: this image has no revision {number}.")
    return found
