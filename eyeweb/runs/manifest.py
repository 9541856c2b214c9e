"""The record from which a run repeats with the same predictions."""

import hashlib
from typing import Any

from django.contrib.auth.models import User

from eyeweb.datasets.models import Dataset
from eyeweb.runs.models import Run, Source
from eyeweb.runs.queueing import draft_run, start_run
from eyeweb.vision.errors import BadInput


def manifest_of(run: Run) -> dict[str, Any]:
    count = run.covered or run.dataset.image_count
    return {
        "method": run.name,
        "source": run.source,
        **run.settings,
        "images": {"count": count, "sha256": _image_set(run.dataset, count)},
        "dataset": str(run.dataset.key),
        "processor": run.processor,
        "created": run.created.isoformat(),
    }


def repeat(dataset: Dataset, owner: User, manifest: Any) -> Run:
    """Queue the run again, or say why its predictions could differ."""
    match manifest:
        case {
            "method": str(method),
            "source": Source.METHOD | Source.TRUTH,
            "images": {"count": int(count), "sha256": images},
        }:
            run = draft_run(dataset, owner, method)
        case _:
            raise BadInput("manifest: this is not the manifest of a method that was run here.")
    if not 0 < count <= dataset.image_count or images != _image_set(dataset, count):
        raise BadInput("manifest: this dataset does not hold the images of that run.")
    if manifest.get("stages") != run.settings["stages"]:
        raise BadInput("manifest: the method's weights or default parameters differ from those of that run.")
    if (version := manifest.get("code_version")) != run.settings["code_version"]:
        raise BadInput(f"manifest: that run used code {version}, and this is {run.settings['code_version']}.")
    if run.source == Source.TRUTH:
        if manifest.get("dataset") != str(dataset.key) or manifest.get("label_clock") not in range(dataset.clock + 1):
            raise BadInput("manifest: that run started from the labels of another dataset.")
        run.settings["label_clock"] = manifest["label_clock"]
    return start_run(run)


def _image_set(dataset: Dataset, count: int) -> str:
    hashes = dataset.images.filter(position__lt=count).values_list("sha256", flat=True)
    return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()
