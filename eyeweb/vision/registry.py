"""The stages by name. Each is imported on first use, so that a method pays only for its own libraries."""

from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Literal

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.stages import Stage

Kind = Literal["coarse", "refine"]
KINDS: tuple[Kind, Kind] = ("coarse", "refine")

DEFAULT_METHOD = "heatmap-net+patch-net"

BUILT_IN: dict[Kind, dict[str, str]] = {
    "coarse": {
        "heatmap-net": "eyeweb.vision.coarse.heatmap_net:HeatmapNet",
        "viola-jones": "eyeweb.vision.coarse.viola_jones:ViolaJones",
        "haar-ensemble": "eyeweb.vision.coarse.haar_ensemble:HaarEnsemble",
        "cnn": "eyeweb.vision.coarse.cnn:Cnn",
    },
    "refine": {
        "patch-net": "eyeweb.vision.refine.patch_net:PatchNet",
        "merged": "eyeweb.vision.refine.merged:Merged",
        "timm-barth": "eyeweb.vision.refine.timm_barth:TimmBarth",
        "kothari-mitchell": "eyeweb.vision.refine.kothari_mitchell:KothariMitchell",
    },
}


@cache
def _plug_ins(kind: Kind) -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group=f"eyeweb.{kind}")}


def stage_names(kind: Kind) -> list[str]:
    return list(BUILT_IN[kind] | _plug_ins(kind))


def stage_class(kind: Kind, name: str) -> type[Stage]:
    target = BUILT_IN[kind].get(name) or _plug_ins(kind).get(name)
    if target is None:
        raise BadMethod(f"There is no {kind} stage called '{name}'. Choose from {', '.join(stage_names(kind))}.")
    return resolve_name(target)
