"""Starting and deleting exports of crops."""

from itertools import groupby

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.crops.models import CropExport
from eyeweb.crops.sources import Source
from eyeweb.datasets.models import Dataset
from eyeweb.datasets.storage import delete_folder, write_file
from eyeweb.jobs.control import Work, start_job
from eyeweb.vision import limits
from eyeweb.vision.crops import Format
from eyeweb.vision.errors import BadInput

CHUNK_PIXELS = 100_000_000
CROP_COST = 6
"""Encoding a pixel of two crops takes about as long as decoding this many."""


def start_export(dataset: Dataset, owner: User, source: Source, size: int, to: Format) -> CropExport:
    count = int(source.found.sum())
    if not count:
        raise BadInput(f"There are no eyes to crop in {source.name}.")
    if count * size**2 > limits.MAX_UNPACKED_BYTES:
        most = limits.in_units(limits.MAX_UNPACKED_BYTES)
        raise limits.TooBig(f"{count:,} crops of {size} px would pass the limit of {most}. Choose a smaller size.")
    export = CropExport(dataset=dataset, centres=source.name, size=size, to=to, crop_count=count)
    write_file(export.centres_file, source.eyes.astype("<f8").tobytes())  # later edits cannot reach it halfway
    work = list(_chunks(dataset, source, size))
    with transaction.atomic():
        export.job = start_job("crops", str(export), dataset, owner, work)
        export.save()
    return export


def delete_export(export: CropExport) -> None:
    if export.job.active:
        raise BadInput("Cancel this export before deleting it.")
    export.job.delete()
    delete_folder(export.folder)


def _chunks(dataset: Dataset, source: Source, size: int) -> Work:
    positions = source.positions
    pixels = np.array(dataset.images.values_list("width", "height"))[positions].prod(axis=1)
    numbers = np.cumsum(pixels + CROP_COST * size**2) // CHUNK_PIXELS
    for _, members in groupby(zip(numbers, positions.tolist(), strict=True), lambda pair: pair[0]):
        chunk = [position for _, position in members]
        yield {"start": chunk[0], "stop": chunk[-1] + 1}, len(chunk)
