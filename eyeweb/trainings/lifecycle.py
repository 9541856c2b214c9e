"""Starting and deleting trainings."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID, uuid4

import numpy as np
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from eyeweb.datasets.models import Dataset, Image
from eyeweb.datasets.storage import delete_folder
from eyeweb.jobs.control import start_job
from eyeweb.jobs.models import Status
from eyeweb.runs.models import TrainedModel
from eyeweb.trainings.models import Training
from eyeweb.vision.errors import BadInput
from eyeweb.vision.packing import pack
from eyeweb.vision.training.outcome import MAX_IMAGES, PLAN, make_plan, read_outcome
from eyeweb.vision.training.reproduction import Table, compare, read_suite
from eyeweb.vision.training.settings import Settings, choose_settings, default_protocol

POSITIONS = "positions.npz"
STEPS = 10_000
"""The weight of a whole training's job."""


def usable_images(dataset: Dataset) -> QuerySet[Image]:
    return dataset.images.filter(left_x__isnull=False, excluded=False)


def has_subjects(dataset: Dataset) -> bool:
    return usable_images(dataset).exclude(subject="").exists()


def start_training(dataset: Dataset, owner: User, stage: str, protocol: str | None = None, **chosen: Any) -> Training:
    settings = choose_settings(stage, protocol or default_protocol(has_subjects(dataset)), **chosen)
    return _start(dataset, owner, [settings], suite=None)[0]


def start_reproduction(dataset: Dataset, owner: User, **overrides: Any) -> list[Training]:
    return _start(dataset, owner, read_suite(has_subjects(dataset), **overrides).trainings.values(), uuid4())


def latest_reproduction(dataset: Dataset) -> tuple[list[Training], list[Table]]:
    """Its trainings, and the tables of those that have finished."""
    of_suites = dataset.trainings.exclude(suite=None).select_related("job")
    latest = list(of_suites.filter(suite__in=of_suites.values("suite")[:1]).order_by("pk"))
    finished = (training for training in latest if training.job.status == Status.DONE)
    return latest, compare({training.settings["protocol"]: read_outcome(training.store) for training in finished})


def delete_training(training: Training) -> None:
    """With its model and its out-of-fold runs. Other runs of the model keep their predictions."""
    if training.job.active:
        raise BadInput("Cancel this training before deleting it.")
    model = training.model
    with transaction.atomic():
        training.runs.all().delete()
        training.job.delete()
        if model:
            model.delete()
    delete_folder(training.store.folder)
    if model and not TrainedModel.objects.filter(dataset=training.dataset, sha256=model.sha256).exists():
        default_storage.delete(model.file)


def _start(dataset: Dataset, owner: User, each: Iterable[Settings], suite: UUID | None) -> list[Training]:
    """The labels are copied now, so that later edits cannot reach a training halfway."""
    images = list(usable_images(dataset)[: MAX_IMAGES + 1])
    paths, subjects = [image.path for image in images], [image.subject for image in images]
    trainings = []
    for plan in [make_plan(settings, paths, [image.eyes for image in images], subjects) for settings in each]:
        training = Training(dataset=dataset, settings=dict(plan.settings), image_count=len(images), suite=suite)
        training.store[PLAN] = plan.model_dump_json().encode()
        training.store[POSITIONS] = pack({"positions": np.array([image.position for image in images])})
        trainings.append(training)
    with transaction.atomic():
        for training in trainings:
            title = f"Training {training.settings['stage']}: {training.protocol_name}"
            training.job = start_job("training", title, dataset, owner, [({}, STEPS)])
            training.save()
    return trainings
