"""Bad light and bad cameras, applied to a batch of shape (count, height, width)."""

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor


def degrade(images: np.ndarray, rng: np.random.Generator, glare: float = 0.0) -> Tensor:
    """Grey levels as floats. `glare` is the share that get reflections, as from glasses; fewer are covered."""
    count, height, width = images.shape

    def each(values: ArrayLike) -> Tensor:
        return torch.from_numpy(np.asarray(values, np.float32))[:, None, None]

    def sometimes(share: float, most: float) -> Tensor:
        return each((rng.random(count) < share) * rng.uniform(0, most, count))

    def spot(spread: float, smallest: float, largest: float) -> Tensor:
        across, down = (
            (axis - each(rng.normal(0, spread, count))) / each(smallest * (largest / smallest) ** rng.random(count))
            for axis in (x, y)
        )
        return (-across.square().clamp(max=20)).exp() * (-down.square().clamp(max=20)).exp()

    x, y = torch.linspace(-1, 1, width), torch.linspace(-1, 1, height)[:, None]
    blurred = cv2.GaussianBlur(images.reshape(-1, width), (5, 5), 1.2).reshape(images.shape)
    softness = sometimes(0.35, 1) - sometimes(0.2, 0.8)  # below 0 it sharpens
    light = torch.from_numpy(images).float().lerp_(torch.from_numpy(blurred).float(), softness)
    light = light.clamp_(1, 255).div_(255).log_().mul_(each(np.exp(rng.normal(0, 0.3, count)))).exp_()
    light *= (x * each(rng.normal(0, 0.25, count))).exp() * (y * each(rng.normal(0, 0.2, count))).exp()
    light *= 1 - sometimes(0.3, 0.75) * spot(0.5, 0.3, 1)
    for _ in range(2 if glare else 0):
        light += sometimes(glare, 1.5) * (2 * spot(0.3, 0.03, 0.25)).clamp_(max=1)
    if glare:
        cover = each(rng.random(count) < glare / 4) * (4 * spot(0.4, 0.15, 0.6)).clamp_(max=1)
        light.lerp_(each(rng.uniform(0, 0.7, count)), cover)
    light = light.mul_(each(rng.uniform(0.7, 1.3, count))).clamp_(max=1)
    grain = torch.from_numpy(rng.standard_normal((height, width), np.float32))
    return light.mul_(255 - sometimes(0.3, 220)).addcmul_(grain, sometimes(0.6, 5))
