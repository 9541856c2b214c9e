"""Training of the paper's network: Table 2's layers, dropout, Glorot weights, mean squared error and Nesterov SGD."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import max_pool2d, mse_loss

from eyeweb.vision.coarse.cnn import SIDE, central_square, crop, to_targets
from eyeweb.vision.geometry import Eyes, Grey, mirrored
from eyeweb.vision.packing import Arrays
from eyeweb.vision.training.convolution import ConvolvePool
from eyeweb.vision.training.export import to_onnx

HIDDEN = 500
DROPOUT = 0.5
MOMENTUM = 0.9


class Network(nn.Module):
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv2d(1, 4, 3), nn.Conv2d(4, 16, 2)
        self.fc3, self.fc4 = nn.Linear(16 * 23 * 23, HIDDEN), nn.Linear(HIDDEN, 4)
        generator = torch.Generator().manual_seed(int(rng.integers(2**63)))
        for name, parameter in self.named_parameters():
            if name.endswith("weight"):
                nn.init.xavier_uniform_(parameter, generator=generator)
            else:
                nn.init.zeros_(parameter)

    def forward(self, images: Tensor) -> Tensor:
        return self.fc4(self.hidden(images))

    def hidden(self, images: Tensor) -> Tensor:
        for convolution in (self.conv1, self.conv2):
            images = max_pool2d(convolution(images).relu(), 2)
        return self.fc3(images.flatten(1)).relu()


class CpuPass:
    """`Network.hidden` and its gradients, several times as fast on a CPU.

    FC3 holds nearly all of the weights. Its products use bfloat16 where the processor has it, and its large buffers are
    kept from step to step, because allocating them costs as much as the arithmetic.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        self.weight = torch.empty_like(network.fc3.weight, dtype=dtype)
        self.gradient = torch.empty_like(self.weight)

    def hidden(self, images: Tensor) -> Tensor:
        network, layer = self.network, images.permute(1, 2, 3, 0)
        for convolution in (network.conv1, network.conv2):
            layer = ConvolvePool.apply(layer, convolution.weight, convolution.bias)
        self.features = layer.flatten(0, 2)
        self.inputs = self.features.detach().to(self.weight.dtype)
        self.product = (self.weight.copy_(network.fc3.weight.detach()) @ self.inputs).float().requires_grad_()
        return (self.product.T + network.fc3.bias).relu()

    def finish_backward(self) -> None:
        """Carry the gradient on from FC3's output, where autograd stops."""
        assert self.product.grad is not None
        upstream, weight = self.product.grad.to(self.weight.dtype), self.network.fc3.weight
        if weight.grad is None:
            weight.grad = torch.empty_like(weight)
        weight.grad.copy_(torch.mm(upstream, self.inputs.T, out=self.gradient))
        self.features.backward((upstream.T @ self.weight).T.contiguous().float())


class CnnLearner:
    def __init__(self, learning_rate: float, device: torch.device, rng: np.random.Generator) -> None:
        self.device = device
        self.network = Network(rng).to(device)
        self.optimiser = torch.optim.SGD(self.network.parameters(), learning_rate, MOMENTUM, nesterov=True, fused=True)
        self.on_cpu = CpuPass(self.network) if device.type == "cpu" else None

    @staticmethod
    def prepare(image: Grey, eyes: Eyes) -> Arrays:
        box = central_square(image.shape)
        return {"image": crop(image, box), "target": to_targets(eyes, box)}

    def step(self, batch: Arrays, mirror: NDArray[np.bool_], rng: np.random.Generator, progress: float) -> float:
        images, targets = batch["image"].copy(), batch["target"].copy()
        images[mirror], targets[mirror] = images[mirror, :, ::-1], mirrored(targets[mirror], width=0)
        kept = rng.random((len(images), HIDDEN), np.float32) >= DROPOUT
        for parameter in self.network.parameters():
            if not (self.on_cpu and parameter is self.network.fc3.weight):
                parameter.grad = None
        loss = self._loss(images, targets, self._tensor(kept) / (1 - DROPOUT))
        loss.backward()
        if self.on_cpu:
            self.on_cpu.finish_backward()
        self.optimiser.step()
        return loss.item() * (SIDE / 2) ** 2

    @torch.no_grad()
    def error(self, batch: Arrays) -> float:
        return self._loss(batch["image"], batch["target"], 1.0).item() * (SIDE / 2) ** 2

    def export(self) -> bytes:
        return to_onnx(self.network, torch.zeros(1, 1, SIDE, SIDE, device=self.device), "image")

    def _loss(self, images: NDArray[np.uint8], targets: Eyes, dropout: Tensor | float) -> Tensor:
        # Stored with the batch last, which `CpuPass` then takes without a copy.
        pixels = self._tensor(np.ascontiguousarray(images.transpose(1, 2, 0))).permute(2, 0, 1)[:, None] / 255
        hidden = (self.on_cpu or self.network).hidden(pixels)
        return mse_loss(self.network.fc4(hidden * dropout), self._tensor(targets).flatten(1))

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self.device, torch.float32)
