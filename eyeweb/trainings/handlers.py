import hashlib
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from eyeweb import __version__
from eyeweb.datasets.storage import read_original, write_file
from eyeweb.jobs.control import hand_back
from eyeweb.jobs.handler import Handler
from eyeweb.jobs.models import Chunk
from eyeweb.runs.methods import processor
from eyeweb.runs.models import Source, TrainedModel
from eyeweb.runs.predictions import store_run
from eyeweb.runs.rows import Predictions
from eyeweb.trainings.lifecycle import POSITIONS, STEPS
from eyeweb.trainings.models import Training
from eyeweb.vision.geometry import Grey
from eyeweb.vision.images import decode_grey
from eyeweb.vision.notation import read_stages
from eyeweb.vision.packing import unpack
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.training import outcome
from eyeweb.vision.training.outcome import MODEL, PLAN, Plan, Progress, read_outcome

SLICE_SECONDS = 3.0
"""Long enough to make up for loading and saving a checkpoint, and short enough for other jobs not to notice."""


class Finished(NamedTuple):
    model: TrainedModel | None
    runs: dict[str, Predictions]


class TrainingHandler(Handler):
    kind = "training"

    def work(self, chunk: Chunk) -> Progress | Finished:
        from eyeweb.vision.training.session import Session  # a worker that never trains is spared torch

        training = chunk.job.training
        store = training.store
        positions = unpack(store[POSITIONS])["positions"]

        def read(index: int) -> Grey:
            return decode_grey(read_original(training.dataset.images.get(position=positions[index])))

        session = Session(Plan.model_validate_json(store[PLAN]), store, read, SLICE_SECONDS)
        if progress := next(session.slices(), None):
            return progress
        found = read_outcome(store).predictions
        runs = {method: _rows(found[method], positions, training.dataset.image_count) for method in found}
        return Finished(_saved_model(training) if session.settings.epochs else None, runs)

    def commit(self, chunk: Chunk, result: Progress | Finished) -> None:
        training = chunk.job.training
        if isinstance(result, Progress):
            hand_back(chunk, {}, max(round(STEPS * (1 - result.share)), 1))
            training.note = result.note
        else:
            _publish(training, result)
        training.save()


def _saved_model(training: Training) -> TrainedModel:
    data = training.store[MODEL]
    sha256 = hashlib.sha256(data).hexdigest()
    model = TrainedModel(dataset=training.dataset, stage=training.settings["stage"], sha256=sha256)
    write_file(model.file, data)
    return model


def _rows(found: outcome.Predictions, positions: NDArray[np.int64], count: int) -> Predictions:
    predictions = Predictions(count)
    for field, values in found._asdict().items():
        getattr(predictions, field)[positions] = values
    # No fold answered for the images that had no label. If they get one, they are left out and not counted as misses.
    predictions.rows[:, -1] = ~np.isin(np.arange(count), positions)
    return predictions


def _stages(method: str) -> list[dict[str, Any]]:
    """As a queued run records them, but without a hash: each fold had weights of its own."""
    return [
        {"name": name, "parameters": stage.model_dump(exclude={"weights"}), "trained_on": list(stage.trained_on)}
        for (name, _), stage in zip(read_stages(method), parse_method(method).stages, strict=True)
    ]


def _publish(training: Training, finished: Finished) -> None:
    if finished.model:
        finished.model.save()
        transaction.on_commit(lambda: training.store.pop(MODEL, None), robust=True)
    training.model, training.note = finished.model, ""
    for method, predictions in finished.runs.items():
        run = store_run(
            training.dataset,
            training.job.owner,
            f"{method} (training {training.pk})",
            Source.OUT_OF_FOLD,
            predictions,
            processor=processor(),
            settings={"training": training.settings, "stages": _stages(method), "code_version": __version__},
        )
        training.runs.add(run)
