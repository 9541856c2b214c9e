"""Starting an import, and answering its question."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from eyeweb.datasets.models import Dataset, Membership, Role
from eyeweb.datasets.storage import delete_folder
from eyeweb.jobs.control import resume, start_job
from eyeweb.jobs.models import ACTIVE, Status
from eyeweb.transfer.models import Import
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import Choices

KIND = "import"
SCAN_WEIGHT, WRITE_WEIGHT = 800, 200


def start_import(dataset: Dataset, owner: User, files: Sequence[File], choices: Choices | None = None) -> Import:
    """An unsaved dataset is created, but only once its upload is safely stored."""
    name = str(files[0].name) if len(files) == 1 else f"{len(files)} files"
    with preparing(dataset, name, choices or Choices()) as task:
        if len(files) == 1:
            default_storage.save(task.upload, files[0])
        else:
            _store_as_zip(files, task.upload)
        queue(task, owner, {"start": 0, "slices": []}, SCAN_WEIGHT + WRITE_WEIGHT)
    return task


@contextmanager
def preparing(dataset: Dataset, name: str, choices: Choices) -> Iterator[Import]:
    """An import that is not saved yet. If it never is, its files go."""
    is_new = dataset.pk is None
    if not is_new and dataset.imports.filter(job__status__in=(*ACTIVE, Status.NEEDS_INPUT)).exists():
        raise BadInput("Another import into this dataset is not finished. Wait for it, answer it or cancel it.")
    task = Import(dataset=dataset, name=name, choices=asdict(choices))
    try:
        yield task
    except BaseException:
        delete_folder(dataset.folder if is_new else task.scratch)
        raise


@transaction.atomic
def queue(task: Import, owner: User, step: dict[str, Any], weight: int) -> None:
    if task.dataset.pk is None:
        task.dataset.save()
        Membership.objects.create(dataset=task.dataset, user=owner, role=Role.OWNER)
    task.job = start_job(KIND, f"Import {task.name}", task.dataset, owner, [(step, weight)])
    task.save()


@transaction.atomic
def answer(task: Import, choices: Choices) -> None:
    if not task.asking:
        raise BadInput("This import is not waiting for an answer.")
    if not choices.eyes and not choices.skip_unnamed:
        raise BadInput("Choose the two points that are the eyes.")
    if choices.eyes and max(choices.eyes) >= (count := task.question["count"]):
        raise BadInput(f"eyes: the points are numbered from 0 to {count - 1}.")
    task.choices = asdict(choices)
    task.save(update_fields=["choices"])
    resume(task.job, [({"slices": task.question["slices"]}, WRITE_WEIGHT)])


def _store_as_zip(files: Sequence[File], name: str) -> None:
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for file in files:
                with archive.open(str(file.name), "w", force_zip64=True) as member:
                    member.writelines(file.chunks())
        default_storage.save(name, File(packed))
