"""How a method is written: `viola-jones+kothari-mitchell(bin_size=3)`."""

import json
import re
from collections.abc import Mapping

from eyeweb.vision.errors import BadMethod

MAX_LENGTH = 1000

_VALUE = r"""(?:"(?:[^"\\]|\\["\\])*"|'[^']*'|[^\s,()"'=]+)"""
_PARAMETER = re.compile(rf"\s*(\w+)\s*=\s*({_VALUE})\s*(?:,\s*|(?=\)))")
_STAGE = rf"\s*([\w.-]+)\s*(\((?:\s*|(?:\s*\w+\s*=\s*{_VALUE}\s*(?:,\s*+|(?=\))))++)\))?\s*"
_METHOD = re.compile(rf"{_STAGE}(?:\+{_STAGE})?")


def read_stages(text: str) -> list[tuple[str, dict[str, str]]]:
    """The name and the parameters of each stage. Values stay text: the stage's own types convert them."""
    if len(text) > MAX_LENGTH:
        raise BadMethod(f"A method may be {MAX_LENGTH} characters long at most.")
    match = _METHOD.fullmatch(text)
    if match is None:
        raise BadMethod(f"Cannot read the method '{text}'. Write it like viola-jones+kothari-mitchell(bin_size=3).")
    stages = (match.group(1, 2), match.group(3, 4))
    return [(name.lower(), _read_parameters(name, parameters or "")) for name, parameters in stages if name]


def write_stage(name: str, parameters: Mapping[str, object]) -> str:
    written = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in parameters.items())
    return f"{name}({written})" if written else name


def _read_parameters(stage: str, text: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for key, value in _PARAMETER.findall(text):
        if key in parameters:
            raise BadMethod(f"{stage}: {key} is given twice.")
        parameters[key] = json.loads(value, strict=False) if value.startswith('"') else value.strip("'")
    return parameters
