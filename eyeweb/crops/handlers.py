"""Workers cut the crops in chunks. A last chunk then packs the parts into one file."""

import json
import tempfile
from collections.abc import Iterator

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from eyeweb.crops.models import CropExport
from eyeweb.datasets.storage import delete_folder, read_file, read_original, write_file
from eyeweb.jobs import watchdog
from eyeweb.jobs.control import add_chunks
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk, Job
from eyeweb.vision.crops import Crop, Entry, crop_eyes, write_crops
from eyeweb.vision.images import decode_colour
from eyeweb.vision.packing import pack, unpack


class CropsHandler(Handler):
    kind = "crops"

    def work(self, chunk: Chunk) -> int | None:
        export = chunk.job.crop_export
        if not chunk.payload:
            return _pack_parts(export)
        _cut_part(export, **chunk.payload)
        return None

    def commit(self, chunk: Chunk, result: int | None) -> None:
        if result is not None:
            export = chunk.job.crop_export
            export.file_size = result
            export.save()
            transaction.on_commit(lambda: delete_folder(f"{export.folder}/parts"), robust=True)

    def finish(self, job: Job) -> None:
        if job.crop_export.file_size is None:
            add_chunks(job, [({}, 1)])


def _cut_part(export: CropExport, start: int, stop: int) -> None:
    eyes = np.frombuffer(read_file(export.centres_file), "<f8").reshape(-1, 2, 2)
    crops = [
        crop
        for image in export.dataset.images.filter(position__gte=start, position__lt=stop)
        if np.isfinite(centres := eyes[image.position]).any()
        for crop in crop_eyes(image.path, decode_colour(read_original(image)), centres, export.size, export.to)  # type: ignore[arg-type]
    ]
    data = {str(number): np.frombuffer(crop.data, np.uint8) for number, crop in enumerate(crops)}
    entries = np.array(json.dumps([crop.entry for crop in crops]))
    write_file(export.part(start), pack(data | {"entries": entries}))


def _read_parts(export: CropExport) -> Iterator[Crop]:
    folder = f"{export.folder}/parts"
    for name in sorted(name for name in default_storage.listdir(folder)[1] if name.endswith(".npz")):
        watchdog.allow()
        part = unpack(read_file(f"{folder}/{name}"))
        for number, entry in enumerate(json.loads(part["entries"].item())):
            yield Crop(Entry(*entry), part[str(number)].tobytes())


def _pack_parts(export: CropExport) -> int:
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        write_crops(file, _read_parts(export), export.size, export.to)  # type: ignore[arg-type]
        default_storage.save(export.file, File(file))
    return default_storage.size(export.file)
