"""Scoring a method, or a file of predictions, on a dataset."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from eyeweb.vision.errors import BadInput
from eyeweb.vision.fingerprints import fingerprint, training_images
from eyeweb.vision.labels import Label, Sample
from eyeweb.vision.pipeline import Prediction, parse_method
from eyeweb.vision.reading.archives import naming_damage
from eyeweb.vision.reading.dataset import Dataset, Progress, eyes_of, load_dataset
from eyeweb.vision.reading.single import read_predictions
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.vision.scoring.summary import Scores, score


def evaluate(
    dataset: Dataset | str | os.PathLike[str], method: str = DEFAULT_METHOD, progress: Progress = lambda share: None
) -> Scores:
    """Run `method` on the labelled images, less any on which it was trained. Notes go to the dataset's report."""
    run = parse_method(method)
    dataset = dataset if isinstance(dataset, Dataset) else load_dataset(dataset)
    samples, seen = _scored(dataset), training_images(run)
    truth: list[Label] = []
    found: list[Prediction] = []
    with _one_thread():
        run.warm_up()
        for done, sample in enumerate(samples, 1):
            image = dataset.grey(sample)
            if not (seen and fingerprint(image) in seen):
                truth.append(sample.label)
                found.append(run(image))
            progress(done / len(samples))
    if not found:
        raise BadInput(f"{run.name} was trained on every labelled image here, so it cannot be scored on them.")
    if len(found) < len(samples):
        dataset.report.note(f"{run.name} is not scored on the {len(samples) - len(found):,} images that trained it.")
    times = np.array([(prediction.coarse_ms, prediction.refine_ms) for prediction in found])
    return score(run.name, np.array([prediction.eyes for prediction in found]), eyes_of(truth), times)


def evaluate_predictions(dataset: Dataset, file: Path) -> Scores:
    """An image that the file does not mention is a miss. Its problems go to the dataset's report."""
    samples = _scored(dataset)
    with naming_damage(str(file)):
        data = file.read_bytes()
    predictions, report = read_predictions(data, file.name, dataset.sizes)
    dataset.report.problems += report.problems
    dataset.report.notes += report.notes
    found = [predictions.get(sample.path) or Label() for sample in samples]
    times = np.array([(label.coarse_ms, label.refine_ms) for label in found])
    return score(file.name, eyes_of(found), eyes_of([sample.label for sample in samples]), times)


def _scored(dataset: Dataset) -> list[Sample]:
    if not (samples := dataset.scored):
        raise BadInput("No image has a label, so there is nothing to score against.")
    return samples


@contextmanager
def _one_thread() -> Iterator[None]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)
