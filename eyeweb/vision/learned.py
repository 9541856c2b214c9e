"""Stages that run a network through ONNX Runtime."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from eyeweb.vision.errors import BadMethod
from eyeweb.vision.stages import Stage

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SHIPPED = Path(__file__).parent / "weights"


class Learned(Stage):
    shipped: ClassVar[str | None] = None
    """The file in `weights/` that serves when the user names none."""

    weights: str = ""
    """A trained model to use."""

    def weights_file(self) -> Path:
        if self.weights:
            return Path(self.weights)
        if self.shipped:
            return SHIPPED / self.shipped
        raise BadMethod('This stage ships without weights. Train it, then name the result with (weights="...").')

    def weights_hash(self) -> str:
        return hashlib.sha256(self.weights_file().read_bytes()).hexdigest()

    @cached_property
    def network(self) -> "InferenceSession":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        file = self.weights_file()
        try:
            return onnxruntime.InferenceSession(file.read_bytes(), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise BadMethod(f"{file}: cannot load these weights: {error}") from error
