"""Methods run with freshly trained weights, on images that the training never saw."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from eyeweb.vision.geometry import Grey
from eyeweb.vision.notation import read_stages
from eyeweb.vision.packing import Arrays
from eyeweb.vision.pipeline import Method, parse_method
from eyeweb.vision.training.recipes import RECIPES


def methods_with(stage: str, model: bytes) -> list[Method]:
    """The recipe's methods, with `model` as the weights of `stage`."""
    methods = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.onnx")
        file.write_bytes(model)
        for text in RECIPES[stage].methods:
            method, place = parse_method(text), [name for name, _ in read_stages(text)].index(stage)
            old = method.stages[place]
            new = old.model_validate(old.model_dump() | {"weights": str(file)})
            methods.append(replace(method, **{("coarse", "refiner")[place]: new}))  # type: ignore[arg-type]
            methods[-1].warm_up()  # this also loads the weights, while their file exists
    return methods


def predict(methods: Sequence[Method], image: Grey) -> Arrays:
    """The fields of `Predictions`, with a row for each method."""
    answers = [method(image) for method in methods]
    return {
        "eyes": np.array([answer.eyes for answer in answers]),
        "coarse": np.array([answer.coarse for answer in answers]),
        "confidence": np.array([answer.confidence for answer in answers]),
        "times": np.array([(answer.coarse_ms, answer.refine_ms) for answer in answers]),
    }
