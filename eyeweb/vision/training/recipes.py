"""What can be trained. A recipe knows its network; folds, slices and checkpoints are the same for all of them."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.packing import Arrays

if TYPE_CHECKING:
    import torch


class Learner(Protocol):
    """A network in training. It draws every random number from the `rng` it is handed, so that it resumes exactly.

    Errors are mean squares for each coordinate, in pixels of the network's input.
    """

    network: "torch.nn.Module"
    optimiser: "torch.optim.Optimizer"

    def __init__(self, learning_rate: float, device: "torch.device", rng: np.random.Generator) -> None: ...

    @staticmethod
    def prepare(image: Grey, eyes: Eyes) -> Arrays:
        """What is kept of one image: small arrays, of the same shapes for every image. A batch stacks them."""

    def step(self, batch: Arrays, mirror: NDArray[np.bool_], rng: np.random.Generator, progress: float) -> float:
        """Learn from a batch, mirroring the examples marked, and return its error. `progress` runs from 0 to 1."""

    def error(self, batch: Arrays) -> float: ...

    def export(self) -> bytes:
        """The ONNX file that the stage loads."""


class Recipe(NamedTuple):
    title: str
    learner_name: str
    methods: tuple[str, ...]
    """The methods that are tried with the new weights on the images held out."""
    epochs: int
    batch_size: int
    learning_rate: float

    @property
    def learner(self) -> type[Learner]:
        """Imported on first use, since it brings in torch."""
        return resolve_name(self.learner_name)


RECIPES = {
    "cnn": Recipe(
        "The paper's CNN, from scratch",
        "eyeweb.vision.training.cnn:CnnLearner",
        methods=("cnn", "cnn+kothari-mitchell", "cnn+timm-barth", "cnn+merged"),
        epochs=200,
        batch_size=64,
        learning_rate=0.01,
    ),
    "patch-net": Recipe(
        "Fine-tune the default locator",
        "eyeweb.vision.training.locator.fine_tune:PatchLearner",
        methods=("heatmap-net+patch-net",),
        epochs=20,
        batch_size=64,
        learning_rate=0.0004,
    ),
}
"""By the name of the stage that each one trains."""
