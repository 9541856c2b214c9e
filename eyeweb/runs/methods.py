"""From a method as a web user writes it to one that can run, and the record of what decides its predictions."""

import hashlib
import inspect
import platform
import re
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db.models import QuerySet

from eyeweb import __version__, vision
from eyeweb.datasets.storage import AtomicFolder, read_file
from eyeweb.runs.models import TrainedModel
from eyeweb.runs.predictor import Spec
from eyeweb.vision.errors import BadMethod
from eyeweb.vision.learned import Learned
from eyeweb.vision.notation import read_stages
from eyeweb.vision.pipeline import Method
from eyeweb.vision.stages import Stage


def models_of(user: User) -> QuerySet[TrainedModel]:
    return TrainedModel.objects.filter(dataset__memberships__user=user).select_related("dataset").order_by("-pk")


def resolve(text: str, allowed: QuerySet[TrainedModel] | None = None) -> Spec:
    """Here `weights` names one of the `allowed` trained models, and never a file on the server."""
    models = TrainedModel.objects.all() if allowed is None else allowed
    return Spec(text, tuple(_weights(name, values.get("weights", ""), models) for name, values in read_stages(text)))


def settings_of(method: Method) -> dict[str, Any]:
    names = [name for name, _ in read_stages(method.name)]
    return {
        "stages": [_stage_settings(name, stage) for name, stage in zip(names, method.stages, strict=True)],
        "code_version": f"{__version__}+{_code_hash(tuple(type(stage) for stage in method.stages))}",
    }


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*:\s*(.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def _weights(stage: str, reference: str, models: QuerySet[TrainedModel]) -> str:
    if not reference:
        return ""
    number = re.fullmatch(r"model-([1-9]\d{0,14})", reference)
    model = models.filter(pk=number[1], stage=stage).first() if number else None
    if model is None:
        raise BadMethod(f"{stage}: you have no trained model '{reference}' for it. The Training page lists them.")
    folder = AtomicFolder(settings.MEDIA_ROOT)  # with another store, this is the machine's own copy
    if not folder.exists(model.file):
        folder.save(model.file, ContentFile(read_file(model.file)))
    return folder.path(model.file)


def _stage_settings(name: str, stage: Stage) -> dict[str, Any]:
    return {
        "name": name,
        "parameters": stage.model_dump(mode="json", exclude={"weights"}),
        "weights_sha256": stage.weights_hash() if isinstance(stage, Learned) else None,
        "trained_on": list(stage.trained_on),
    }


@cache
def _code_hash(stages: tuple[type[Stage], ...]) -> str:
    """Of the sources that decide a prediction, since installs from git share a version number."""
    root = Path(vision.__file__).parent
    files = [*root.glob("*.py"), *root.glob("coarse/*.py"), *root.glob("refine/*.py")]
    sources = sorted({file.read_bytes() for file in [*files, *(Path(inspect.getfile(stage)) for stage in stages)]})
    return hashlib.sha256(b"".join(sources)).hexdigest()[:10]
