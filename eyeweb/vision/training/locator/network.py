"""Both networks are one plain chain of convolutions, which 8-bit arithmetic runs with little loss."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, relu6

CEILING = 6
"""Activations are clipped here, so that quantising them needs no calibration."""
FLATNESS = 4.0
"""Added to an input's variance, in grey levels squared, so that noise on a blank wall is not blown up."""


class Layer(NamedTuple):
    channels: int
    kernel: int = 3
    stride: int = 1
    dilation: int = 1

    @property
    def padding(self) -> int:
        return self.dilation * ((self.kernel - 1) // 2)


class Chain(nn.Module):
    """Grey levels in, float32 out. Kernels are kept as matrices, the form that the Muon optimiser works on."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        super().__init__()
        self.layers = layers
        self.weights, self.biases = nn.ParameterList(), nn.ParameterList()
        generator, channels = torch.Generator().manual_seed(0), 1
        for layer in layers:
            inputs = channels * layer.kernel**2
            gain = 0.05 if layer is layers[-1] else math.sqrt(2)
            self.weights.append(torch.randn(layer.channels, inputs, generator=generator) * gain / math.sqrt(inputs))
            self.biases.append(torch.zeros(layer.channels))
            channels = layer.channels

    def kernel(self, index: int) -> Tensor:
        layer = self.layers[index]
        return self.weights[index].view(layer.channels, layer.kernel, layer.kernel, -1).permute(0, 3, 1, 2)

    def forward(self, images: Tensor) -> Tensor:
        images = images - images.mean((1, 2), keepdim=True)
        images = images * (images.square().mean((1, 2), keepdim=True) + FLATNESS).rsqrt()
        features = images[..., None].permute(0, 3, 1, 2)
        fast = images.is_cpu and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        with torch.autocast("cpu", enabled=fast):
            for index, layer in enumerate(self.layers[:-1]):
                kernel, bias = self.kernel(index), self.biases[index]
                features = relu6(conv2d(features, kernel, bias, layer.stride, layer.padding, layer.dilation))
        return (features.float().permute(0, 2, 3, 1) @ self.weights[-1].T + self.biases[-1]).permute(0, 3, 1, 2)
