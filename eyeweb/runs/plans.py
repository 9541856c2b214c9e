"""Ways to name many methods at once: a suite, the whole grid, or a sweep of one parameter."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.conf import settings

from eyeweb.runs.predictor import TRUTH, Truth
from eyeweb.vision.errors import BadInput
from eyeweb.vision.learned import Learned
from eyeweb.vision.notation import read_stages, write_stage
from eyeweb.vision.registry import KINDS, Kind, stage_class, stage_names
from eyeweb.vision.stages import Stage


@cache
def suites() -> dict[str, dict[str, Any]]:
    """The suites that list methods, by file name."""
    files = sorted((settings.RESOURCES / "benchmarks" / "suites").glob("*.toml"))
    read = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
    return {name: suite for name, suite in read.items() if "methods" in suite}


def suite(name: str) -> list[str]:
    if name not in suites():
        raise BadInput(f"There is no suite '{name}'. Choose from {', '.join(suites())}.")
    return suites()[name]["methods"]


def ready_stages(kind: Kind) -> list[str]:
    """Those that run without being trained first."""
    return [name for name in stage_names(kind) if _is_ready(stage_class(kind, name))]


def grid() -> list[str]:
    refiners = ["", *(f"+{name}" for name in ready_stages("refine"))]
    return [coarse + refiner for coarse in ready_stages("coarse") for refiner in refiners]


def sweep(method: str, parameter: str, values: Sequence[str]) -> list[str]:
    """`parameter` is written `stage.name`, such as `kothari-mitchell.bin_size`."""
    stages = read_stages(method)
    swept, _, key = parameter.rpartition(".")
    if swept not in (name for name, _ in stages):
        raise BadInput(f"Write the parameter with one of the method's stages, such as {stages[-1][0]}.{key}.")
    return [
        "+".join(write_stage(name, fixed | {key: value} if name == swept else fixed) for name, fixed in stages)
        for value in values
    ]


@cache
def catalogue() -> list[dict[str, Any]]:
    """Every stage, with the JSON schema of its parameters."""
    stages = [(kind, name, stage_class(kind, name)) for kind in KINDS for name in stage_names(kind)]
    stages.append(("coarse", TRUTH, Truth))
    return [
        {
            "name": name,
            "kind": kind,
            "summary": (stage.__doc__ or "").strip().partition("\n")[0],
            "ready": _is_ready(stage),
            "parameters": stage.model_json_schema()["properties"],
        }
        for kind, name, stage in stages
    ]


def _is_ready(stage: type[Stage]) -> bool:
    return not issubclass(stage, Learned) or bool(stage.shipped)
