"""A dataset's labels at one version, for the writers in `vision.formats`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from django.db.models import QuerySet

from eyeweb.datasets.models import Dataset, Image, Origin
from eyeweb.datasets.storage import read_file
from eyeweb.datasets.versions import CURRENT, IMPORTED, label_table
from eyeweb.vision.formats.export import Export, export
from eyeweb.vision.labels import COORDINATES, NOWHERE, Label, Sample

Said = tuple[tuple[float, ...], str, str, bool, str]
"""The first fields of a `Label`: points, two states, excluded and why."""


def export_dataset(dataset: Dataset, images: QuerySet[Image], version: str, to: str, with_images: bool) -> Export:
    images = images.filter(position__lt=dataset.image_count)  # an import may be adding more
    samples = list(_samples(dataset, images, version))
    if not with_images:
        return export(samples, to)
    hashes = dict(images.values_list("path", "sha256"))
    samples = [sample for sample in samples if sample.path in hashes]
    return export(samples, to, lambda sample: read_file(dataset.original(hashes[sample.path])))


def _samples(dataset: Dataset, images: QuerySet[Image], version: str) -> Iterator[Sample]:
    tags = defaultdict(list)
    for position, name in dataset.tags.order_by("name").values_list("image__position", "name"):
        tags[position].append(name)
    earlier = None if version == CURRENT else _said_at(dataset, version)
    now = (*COORDINATES, "left_state", "right_state", "excluded", "reason")
    for row in images.values_list("position", "path", "width", "height", "subject", "split", *now).iterator(5000):
        position, path, width, height, subject, split = row[:6]
        said: Said = earlier[position] if earlier else cast(Said, (NOWHERE if row[6] is None else row[6:10], *row[10:]))
        yield Sample(path, width, height, Label(*said, subject, split, tuple(tags.get(position, ()))))


def _said_at(dataset: Dataset, version: str) -> list[Said]:
    table = label_table(dataset, version)
    exclusions = dataset.revisions.filter(excluded=True, clock__lte=table.clock).order_by("pk")
    if version in (IMPORTED, "as imported"):
        exclusions = exclusions.filter(origin=Origin.IMPORTED).reverse()
    reasons = dict(exclusions.values_list("image__position", "reason"))
    rows = zip(table.eyes.reshape(-1, 4).tolist(), table.states.tolist(), table.excluded.tolist(), strict=True)
    return [
        (tuple(points), left or "open", right or "open", excluded, reasons[position] if excluded else "")
        for position, (points, (left, right), excluded) in enumerate(rows)
    ]
