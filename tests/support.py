"""Datasets and jobs for tests that run inside one process."""

import hashlib
import io
import zipfile
from functools import cache
from uuid import uuid4

import cv2

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.lifecycle import create_dataset, tick
from eyeweb.datasets.models import Image
from eyeweb.datasets.storage import write_file
from eyeweb.jobs.execution import execute
from eyeweb.jobs.models import ACTIVE, Chunk
from eyeweb.vision.labels import COORDINATES
from eyeweb.vision.synthetic import render_face


@cache
def face(seed):
    """A rendered face as PNG bytes, and its eyes."""
    rendered = render_face(seed)
    return cv2.imencode(".png", rendered.image)[1].tobytes(), rendered.eyes, rendered.image.shape


def faces_zip(count, labelled=True):
    """An upload of rendered faces, with a label CSV."""
    buffer, rows = io.BytesIO(), [",".join(("image", *COORDINATES))]
    with zipfile.ZipFile(buffer, "w") as archive:
        for seed in range(count):
            data, eyes, _ = face(seed)
            archive.writestr(f"face_{seed:03}.png", data)
            rows.append(",".join([f"face_{seed:03}.png", *map(repr, eyes.ravel().tolist())]))
        if labelled:
            archive.writestr("labels.csv", "\n".join(rows))
    return buffer.getvalue()


def make_dataset(owner, count=6, labelled=True, name="Faces"):
    dataset = create_dataset(name, owner)
    add_faces(dataset, owner, range(count), labelled)
    return dataset


def add_faces(dataset, owner, seeds, labelled=True):
    for seed in seeds:
        data, eyes, (height, width, *_) = face(seed)
        sha256 = hashlib.sha256(data).hexdigest()
        write_file(dataset.original(sha256), data)
        tick(dataset)
        image = Image.objects.create(
            dataset=dataset,
            position=dataset.image_count,
            path=f"face_{seed:03}.png",
            width=width,
            height=height,
            sha256=sha256,
        )
        dataset.image_count += 1
        dataset.save(update_fields=["image_count"])
        if labelled:
            save_label(image, owner, 0, origin="imported", **coordinates(eyes))


def coordinates(eyes):
    return dict(zip(COORDINATES, eyes.ravel().tolist(), strict=True))


def drain():
    """Do every queued chunk here and now, as a worker would."""
    while chunk := Chunk.objects.filter(job__status__in=ACTIVE).exclude(state="running").order_by("pk").first():
        execute(chunk.pk, uuid4())
