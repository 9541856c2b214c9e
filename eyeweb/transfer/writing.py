"""The last step of an import: one batch of images and labels becomes rows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import F, Model
from django.utils import timezone

from eyeweb.datasets.lifecycle import tick
from eyeweb.datasets.models import LABEL_FIELDS, Image, Origin, Revision, Tag
from eyeweb.transfer.models import Import
from eyeweb.vision.labels import COORDINATES, Label


def write_batch(task: Import, rows: list[Any]) -> None:
    dataset = task.dataset
    batch = _Batch(task, tick(dataset), [row[0] for row in rows])
    for path, width, height, sha256, values in rows:
        image = batch.existing.get(path)
        if image is None:
            position = dataset.image_count + len(batch.new)
            image = Image(dataset=dataset, position=position, path=path, width=width, height=height, sha256=sha256)
            batch.new.append(image)
        if image.sha256 == sha256:
            batch.apply(image, Label(*values))
    batch.save()


class _Batch:
    def __init__(self, task: Import, clock: int, paths: list[str]) -> None:
        self.task, self.clock = task, clock
        self.existing = {image.path: image for image in task.dataset.images.filter(path__in=paths).order_by()}
        self.new: list[Image] = []
        self.revisions: list[Revision] = []
        self.tags: list[Tag] = []
        self.counts: Counter[str] = Counter()

    def apply(self, image: Image, label: Label) -> None:
        image.subject, image.split = label.subject or image.subject, label.split or image.split
        self.tags += [Tag(dataset=self.task.dataset, image=image, name=name) for name in label.tags]
        current = {field: getattr(image, field) for field in LABEL_FIELDS if field != "revision"}
        stated = {name: getattr(label, name) for name in label.details() if name in LABEL_FIELDS}
        if label.labelled:
            stated |= dict(zip(COORDINATES, label.points, strict=True))
        if stated.items() <= current.items():
            return
        corrected = image.labelled and image.origin != Origin.IMPORTED
        if corrected and not label.labelled:  # only states or an exclusion: the points are still the person's own
            self._revise(image, stated, self.task.job.owner_id)
            return
        author = image.revisions.get(revision=image.revision).author_id if corrected else 0
        self._revise(image, stated | {"origin": Origin.IMPORTED, "method": ""}, self.task.job.owner_id)
        self.counts["label_count"] += label.labelled
        if corrected:  # the new label joins the history, and the correction stays on top
            self._revise(image, current, author)
            self.counts["corrections_kept"] += 1

    def _revise(self, image: Image, changes: dict[str, Any], author: int) -> None:
        vars(image).update(changes, revision=image.revision + 1)
        label = {field: getattr(image, field) for field in LABEL_FIELDS}
        self.revisions.append(Revision(dataset=image.dataset, image=image, author_id=author, clock=self.clock, **label))

    def save(self) -> None:
        dataset = self.task.dataset
        _insert(Image, self.new)
        added = dataset.images.filter(position__gte=dataset.image_count).values_list("pk", flat=True)
        for image, pk in zip(self.new, added, strict=True):
            image.pk = pk
        # An upsert is many times faster than `bulk_update`.
        changed = [*LABEL_FIELDS, "subject", "split"]
        Image.objects.bulk_create(
            self.existing.values(), update_conflicts=True, unique_fields=["id"], update_fields=changed
        )
        for revision in self.revisions:
            revision.image_id = revision.image.pk
        _insert(Revision, self.revisions, created=connection.ops.adapt_datetimefield_value(timezone.now()))
        Tag.objects.bulk_create(self.tags, ignore_conflicts=True)
        dataset.image_count += len(self.new)
        dataset.save(update_fields=["image_count"])
        self.counts["image_count"] = len(self.new)
        Import.objects.filter(pk=self.task.pk).update(**{name: F(name) + count for name, count in self.counts.items()})


def _insert(model: type[Model], rows: Sequence[Model], **shared: Any) -> None:
    """As `bulk_create` for plain values, without compiling each one. On SQLite, every editor waits for this."""
    names = [field.attname for field in model._meta.concrete_fields if not field.primary_key]
    table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *names])
    values = [[shared[name] if name in shared else vars(row)[name] for name in names] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(names))})", values
        )
