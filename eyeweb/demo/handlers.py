import hashlib
from typing import NamedTuple

import cv2

from eyeweb.datasets.labels import save_label
from eyeweb.datasets.lifecycle import tick
from eyeweb.datasets.models import Dataset, Image, Origin, Tag
from eyeweb.datasets.storage import write_file
from eyeweb.demo.datasets import DEMOS
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk
from eyeweb.runs.models import Run
from eyeweb.runs.queueing import draft_run, start_run
from eyeweb.vision.geometry import Eyes
from eyeweb.vision.labels import COORDINATES
from eyeweb.vision.synthetic import render_face, render_upper_face

RENDERERS = {"faces": render_face, "frames": render_upper_face}


class Face(NamedTuple):
    image: Image
    eyes: Eyes
    tags: tuple[str, ...]


class DemoHandler(Handler):
    kind = "demo"

    def work(self, chunk: Chunk) -> tuple[list[Face], list[Run]]:
        key, dataset = chunk.payload["demo"], chunk.job.dataset
        faces = [_render(dataset, key, seed) for seed in range(DEMOS[key].images)]
        return faces, [draft_run(dataset, chunk.job.owner, method) for method in DEMOS[key].methods]

    def commit(self, chunk: Chunk, result: tuple[list[Face], list[Run]]) -> None:
        (faces, runs), dataset = result, chunk.job.dataset
        tick(dataset)
        for position, (image, eyes, tags) in enumerate(faces, dataset.image_count):
            image.position = position
            image.save()
            points = dict(zip(COORDINATES, eyes.ravel().tolist(), strict=True))
            save_label(image, chunk.job.owner, 0, origin=Origin.IMPORTED, **points)
            Tag.objects.bulk_create(Tag(dataset=dataset, image=image, name=name) for name in tags)
        dataset.image_count += len(faces)
        dataset.save(update_fields=["image_count"])
        for run in runs:
            start_run(run)


def _render(dataset: Dataset, key: str, seed: int) -> Face:
    subject = seed % DEMOS[key].subjects
    pixels, eyes, tags = RENDERERS[key](seed, subject)
    data = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 95))[1].tobytes()
    sha256 = hashlib.sha256(data).hexdigest()
    write_file(dataset.original(sha256), data)
    height, width = pixels.shape[:2]
    path = f"synthetic_{seed:03}.jpg"
    image = Image(dataset=dataset, path=path, width=width, height=height, sha256=sha256, subject=f"s{subject + 1:02}")
    return Face(image, eyes, tags)
