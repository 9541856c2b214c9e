"""A backup is a zip of `manifest.json`, `tables/APP.MODEL.jsonl` and `files/`, taken while people go on labelling.

Jobs pause while the rows and their working files are copied. The images, which are the bulk and never change, follow.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.utils import timezone

from eyeweb import __version__
from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import Job
from eyeweb.jobs.pausing import jobs_paused
from eyeweb.operations.tables import kept_models, schema, snapshot, write_table
from eyeweb.vision.errors import BadInput

MANIFEST, TABLES, FILES = "manifest.json", "tables/", "files/"
ORIGINALS, CACHE = "images", "previews"
ATTEMPTS = 5

Track = Callable[[list[str]], Iterable[str]]
"""Yields the names that it is given, and may show the progress."""


def back_up(target: Path, track: Track = iter) -> None:
    """`target` appears only when it is whole, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
        partial = Path(folder, "partial")
        partial.touch(mode=0o600)
        for _ in range(ATTEMPTS):
            with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                whole = _write(archive, track)
            if whole:
                partial.replace(target)
                return
    raise BadInput(f"Datasets or jobs were deleted or stopped during each of {ATTEMPTS} attempts. Try again later.")


def _write(archive: ZipFile, track: Track) -> bool:
    """False if files that the copied rows need may have gone before they were copied."""
    manifest = {"version": __version__, "created": timezone.now().isoformat(), "migrations": schema()}
    archive.writestr(MANIFEST, json.dumps(manifest))
    with jobs_paused():
        with snapshot():
            datasets, jobs = list(Dataset.objects.all()), _job_states()
            for model in kept_models():
                with archive.open(f"{TABLES}{model._meta.label}.jsonl", "w", force_zip64=True) as file:
                    write_table(model, file)
        _copy(archive, (name for dataset in datasets for name in _walk(dataset.folder, skip=(ORIGINALS, CACHE))))
        if not jobs <= _job_states():
            return False
    _copy(archive, track([name for dataset in datasets for name in _walk(f"{dataset.folder}/{ORIGINALS}")]))
    return set(datasets) <= set(Dataset.objects.all())


def _job_states() -> set[tuple[int, str, int]]:
    return set(Job.objects.values_list("pk", "status", "done"))


def _walk(folder: str, skip: tuple[str, ...] = ()) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in sorted(files) if not name.startswith("."))
        for name in sorted(set(folders).difference(skip)):
            yield from _walk(f"{folder}/{name}")


def _copy(archive: ZipFile, names: Iterable[str]) -> None:
    for name in names:
        entry = ZipInfo(FILES + name)  # not compressed: images and archives already are
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
            archive.open(entry, "w", force_zip64=True) as copy,
        ):
            shutil.copyfileobj(source, copy, 2**20)
