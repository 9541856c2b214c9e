"""Every method on one photo, which is never stored."""

import base64
from typing import Any

import cv2

from eyeweb.runs.plans import ready_stages
from eyeweb.vision.errors import BadInput
from eyeweb.vision.images import as_grey, decode_colour
from eyeweb.vision.pipeline import parse_method
from eyeweb.vision.registry import BUILT_IN, DEFAULT_METHOD

PREVIEW_SIZE = 1600


def trial_methods() -> list[str]:
    """Each built-in stage once beside the default's other half. Plug-ins run only where a crash can be contained."""
    coarse, refiner = DEFAULT_METHOD.split("+")
    refiners = [f"{coarse}+{name}" for name in BUILT_IN["refine"]]
    others = [f"{name}+{refiner}" for name in ready_stages("coarse") if name in BUILT_IN["coarse"]]
    return list(dict.fromkeys([DEFAULT_METHOD, *refiners, *others, "viola-jones+timm-barth"]))


def try_methods(name: str, data: bytes) -> dict[str, Any]:
    try:
        pixels = decode_colour(data)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from error
    image, answers = as_grey(pixels), []
    for method in map(parse_method, trial_methods()):
        method.warm_up()
        found = method(image)
        times = {"coarse": found.coarse_ms, "refine": found.refine_ms, "total": found.coarse_ms + found.refine_ms}
        answers.append({"method": method.name, "left": found.left, "right": found.right, "time_ms": times})
    height, width = image.shape
    scale = min(1, PREVIEW_SIZE / max(height, width))
    small = cv2.resize(
        pixels, (max(1, round(width * scale)), max(1, round(height * scale))), interpolation=cv2.INTER_AREA
    )
    preview = base64.b64encode(cv2.imencode(".jpg", small)[1].tobytes()).decode()
    return {"width": width, "height": height, "preview": f"data:image/jpeg;base64,{preview}", "results": answers}
