"""Fine-tuning of the shipped `patch-net` on a user's labels."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from eyeweb.vision.geometry import Eyes, Grey
from eyeweb.vision.packing import Arrays
from eyeweb.vision.refine.patch_net import HEIGHT, PatchNet
from eyeweb.vision.resampling import View, as_points
from eyeweb.vision.training.locator import quantised
from eyeweb.vision.training.locator.faces import Face
from eyeweb.vision.training.locator.lighting import degrade
from eyeweb.vision.training.locator.network import Chain
from eyeweb.vision.training.locator.patches import LAYERS, cut, misses, surprise

BAND, SPAN = (168, 96), 80
"""What is kept of an image: a level band of this width and height, with the eyes this far apart."""
LEFT, RIGHT = (complex(BAND[0] + side * SPAN, BAND[1]) / 2 for side in (1, -1))
WARM_UP = 0.05
LEAN_HASTE = 12
"""The lean has few parameters and far to go, so it learns this much faster."""


class PatchLearner:
    def __init__(self, learning_rate: float, device: torch.device, rng: np.random.Generator) -> None:
        self.device = device
        self.network = Chain(LAYERS)
        quantised.load(self.network, PatchNet().weights_file().read_bytes())
        # The right eye is seen mirrored, so labels that all lean one way need a correction for each side.
        self.lean = self.network.lean = torch.nn.Parameter(torch.zeros(2, LAYERS[-1].channels, 1, 1))
        self.network.to(device)
        groups = [{"params": [*self.network.weights, *self.network.biases]}, {"params": [self.lean]}]
        self.optimiser = torch.optim.Adam(groups, learning_rate)

    @staticmethod
    def prepare(image: Grey, eyes: Eyes) -> Arrays:
        left, right = as_points(eyes)
        step = (left - right) / SPAN
        return {"band": View((left + right) / 2, step, step * 1j).sample(image, *BAND)}

    def step(self, batch: Arrays, mirror: NDArray[np.bool_], rng: np.random.Generator, progress: float) -> float:
        """An image's mirror image stands for its right eye."""
        rate = self.optimiser.defaults["lr"] * min(0.1 + progress / WARM_UP, 1 - progress)
        for group, haste in zip(self.optimiser.param_groups, (1, LEAN_HASTE), strict=True):
            group["lr"] = rate * haste
        sides = mirror.astype(int).tolist()
        patches, pupils = cut([Face([band], LEFT, RIGHT) for band in batch["band"]], sides, rng)
        miss, log_spread = self._misses(degrade(patches, rng, glare=0.05), sides, pupils)
        self.optimiser.zero_grad()
        surprise(miss, log_spread).backward()
        self.optimiser.step()
        return _mean_square(miss, pupils)

    @torch.no_grad()
    def error(self, batch: Arrays) -> float:
        """On patches that are misplaced as in training, the same way at every call."""
        faces = [Face([band], LEFT, RIGHT) for band in batch["band"] for _ in range(2)]
        sides = [0, 1] * len(batch["band"])
        patches, pupils = cut(faces, sides, np.random.default_rng(0))
        return _mean_square(self._misses(torch.from_numpy(patches).float(), sides, pupils)[0], pupils)

    def export(self) -> bytes:
        return quantised.export(self.network, self.lean)

    def _misses(self, patches: Tensor, sides: list[int], pupils: Tensor) -> tuple[Tensor, Tensor]:
        return misses(self.network(patches.to(self.device)) + self.lean[sides], pupils.to(self.device))


def _mean_square(miss: Tensor, pupils: Tensor) -> float:
    """Without the few patches that miss the eye on purpose, which would drown the rest."""
    in_view = pupils.abs().amax(1) < HEIGHT / 2
    return (miss.cpu().square() @ in_view.float() / in_view.sum().clamp(min=1)).item() / 2
