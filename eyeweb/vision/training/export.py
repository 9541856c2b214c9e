"""From a torch network to the ONNX file that a stage loads."""

import io
import warnings
from collections.abc import Iterable

import onnx
import torch

from eyeweb.vision.fingerprints import METADATA_KEY


def to_onnx(network: torch.nn.Module, example: torch.Tensor, input_name: str) -> bytes:
    file = io.BytesIO()
    # The newer exporter needs another large package, and takes seconds over what this one does at once.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(network, (example,), file, input_names=[input_name], dynamo=False)  # type: ignore[arg-type]
    return file.getvalue()


def remembering(model: bytes, fingerprints: Iterable[str]) -> bytes:
    """The model with the fingerprints of its training images inside it, so that they go wherever it goes."""
    proto = onnx.load_from_string(model)
    proto.metadata_props.add(key=METADATA_KEY, value=" ".join(sorted(set(fingerprints))))
    return proto.SerializeToString()
