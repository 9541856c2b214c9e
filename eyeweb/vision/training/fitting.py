"""The training of one network, a step at a time. Step n depends only on the seed and n, so it resumes exactly."""

import io
import math
import zlib

import numpy as np
import torch

from eyeweb.vision.errors import BadInput
from eyeweb.vision.packing import Arrays
from eyeweb.vision.training.outcome import Curve
from eyeweb.vision.training.recipes import RECIPES
from eyeweb.vision.training.settings import Settings
from eyeweb.vision.training.splits import Fit, Integers

VALIDATION_BATCH = 64


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Fitting:
    def __init__(self, fit: Fit, examples: Arrays, settings: Settings) -> None:
        torch.set_num_threads(1)  # the other cores belong to other workers, and a result then depends on no core count
        self.fit, self.examples, self.settings = fit, examples, settings
        self.learner = RECIPES[settings.stage].learner(settings.learning_rate, best_device(), self._rng(0))
        self.epoch_size = 2 * len(fit.train)  # each image, and its mirror image
        self.epoch_steps = math.ceil(self.epoch_size / settings.batch_size)
        self.steps = 0
        self.squares = 0.0
        self.curve = Curve(training=[], validation=[])

    @property
    def progress(self) -> float:
        return self.steps / (self.epoch_steps * self.fit.epochs)

    def step(self) -> None:
        epoch, position = divmod(self.steps, self.epoch_steps)
        size = self.settings.batch_size
        chosen = self._rng(1, epoch).permutation(self.epoch_size)[position * size : (position + 1) * size]
        batch = self._batch(self.fit.train[chosen // 2])
        error = self.learner.step(batch, chosen % 2 == 1, self._rng(2, self.steps), self.progress)
        if not math.isfinite(error):
            raise BadInput(f"Training diverged in epoch {epoch + 1}. Lower the learning rate.")
        self.steps += 1
        self.squares += error * len(chosen)
        if position == self.epoch_steps - 1:
            self._end_epoch()

    def checkpoint(self) -> bytes:
        file = io.BytesIO()
        states = self.learner.network.state_dict(), self.learner.optimiser.state_dict()
        torch.save((self.steps, self.squares, self.curve, *states), file)
        return file.getvalue()

    def resume(self, checkpoint: bytes) -> None:
        saved = torch.load(io.BytesIO(checkpoint), "cpu", weights_only=True)
        self.steps, self.squares, self.curve, network, optimiser = saved
        self.learner.network.load_state_dict(network)
        self.learner.optimiser.load_state_dict(optimiser)

    def _end_epoch(self) -> None:
        self.curve["training"].append(math.sqrt(self.squares / self.epoch_size))
        self.squares = 0.0
        if len(held := self.fit.validation):
            batches = np.array_split(held, math.ceil(len(held) / VALIDATION_BATCH))
            squares = sum(self.learner.error(self._batch(batch)) * len(batch) for batch in batches)
            self.curve["validation"].append(math.sqrt(squares / len(held)))

    def _batch(self, indices: Integers) -> Arrays:
        return {key: values[indices] for key, values in self.examples.items()}

    def _rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, zlib.crc32(self.fit.name.encode()), *purpose])
