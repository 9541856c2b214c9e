"""Convolution, 2x2 max pooling and ReLU in one step, for training on a CPU.

torch's kernels vectorise over channels, and the paper's network has only 1, 4 and 16. Here the batch is the last axis,
so every loop runs over a long contiguous line of columns times images. Layers are (channels, rows, columns, batch).
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from eyeweb.vision.compiled import compiled

Floats = NDArray[np.float32]
Taps = tuple[int, ...]
"""Where each of a filter's weights reads in the flat input."""


class ConvolvePool(torch.autograd.Function):
    """`relu(max_pool2d(conv2d(layer, weight, bias), 2))`, with the batch last and filters in fours."""

    @staticmethod
    def forward(ctx: Any, layer: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        _, rows, columns, batch = layer.shape
        filters, channels, size, _ = weight.shape
        taps = tuple(((c * rows + i) * columns + j) * batch for c, i, j in np.ndindex(channels, size, size))
        pooled = torch.empty(filters, (rows - size + 1) // 2, (columns - size + 1) // 2, batch)
        # Which of each four was largest, or 4 where the ReLU let none through.
        winners = torch.empty(pooled.shape, dtype=torch.uint8)
        inputs = _array(layer).ravel(), _array(weight).reshape(filters, -1), taps, columns * batch, winners.numpy()
        ctx.inputs, ctx.shapes = inputs, (layer.shape, weight.shape)
        _forward(*inputs, _array(bias), pooled.numpy())
        return pooled

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        layer_shape, weight_shape = ctx.shapes
        to_layer = torch.zeros(layer_shape if ctx.needs_input_grad[0] else 0)
        inputs: tuple[Floats, Floats, Taps, int, NDArray[np.uint8]] = ctx.inputs
        to_weight, to_bias = _backward(*inputs, _array(upstream[0]), to_layer.numpy().ravel())
        return (
            to_layer if ctx.needs_input_grad[0] else None,
            torch.from_numpy(to_weight).view(weight_shape),
            torch.from_numpy(to_bias),
        )


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().contiguous().numpy()


@compiled
def _convolve(layer: Floats, weights: Floats, taps: Taps, start: int, line: Floats) -> None:
    """Four taps a pass where it can: a loop that reads more lines than that is not vectorised."""
    line[:] = 0
    whole = len(taps) // 4 * 4
    for t in range(0, whole, 4):
        a, b, c, d = start + taps[t], start + taps[t + 1], start + taps[t + 2], start + taps[t + 3]
        _add_blend(line, weights[t : t + 4], layer[a:], layer[b:], layer[c:], layer[d:])
    for t in range(whole, len(taps)):
        weight, source = weights[t], layer[start + taps[t] :]
        for i in range(len(line)):
            line[i] += weight * source[i]


@compiled
def _forward(
    layer: Floats, weights: Floats, taps: Taps, row_length: int, winners: NDArray[np.uint8], bias: Floats, out: Floats
) -> None:
    filters, rows, columns, batch = out.shape
    lines = np.empty((2, columns, 2, batch), np.float32)
    for row in range(rows):
        for k in range(filters):
            for i in range(2):
                _convolve(layer, weights[k], taps, (2 * row + i) * row_length, lines[i].ravel())
            offset = bias[k]
            for column in range(columns):
                for image in range(batch):
                    a, b = lines[0, column, 0, image], lines[0, column, 1, image]
                    c, d = lines[1, column, 0, image], lines[1, column, 1, image]
                    upper, lower = (a if a >= b else b), (c if c >= d else d)
                    value = (upper if upper >= lower else lower) + offset
                    winner = np.uint8(b > a) if upper >= lower else np.uint8(2 + (d > c))
                    out[k, row, column, image] = value if value > 0 else np.float32(0)
                    winners[k, row, column, image] = winner if value > 0 else np.uint8(4)


@compiled
def _backward(
    layer: Floats,
    weights: Floats,
    taps: Taps,
    row_length: int,
    winners: NDArray[np.uint8],
    upstream: Floats,
    to_layer: Floats,
) -> tuple[Floats, Floats]:
    filters, rows, columns, batch = upstream.shape
    to_weights, to_bias = np.zeros_like(weights), np.zeros(filters, np.float32)
    unpooled = np.empty((filters, columns, 2, batch), np.float32)
    lines = unpooled.reshape(filters, -1)
    for row in range(2 * rows):
        left = np.uint8(2 * (row % 2))
        for k in range(filters):
            for column in range(columns):
                for image in range(batch):
                    winner, value = winners[k, row // 2, column, image], upstream[k, row // 2, column, image]
                    unpooled[k, column, 0, image] = value if winner == left else np.float32(0)
                    unpooled[k, column, 1, image] = value if winner == left + 1 else np.float32(0)
        # Four filters at a time share each read of the layer.
        for k in range(0, filters, 4):
            a, b, c, d = lines[k], lines[k + 1], lines[k + 2], lines[k + 3]
            for j in range(k, k + 4):
                to_bias[j] += _total(lines[j])
            for tap in range(len(taps)):
                start = row * row_length + taps[tap]
                for j, product in enumerate(_products(layer[start:], a, b, c, d)):
                    to_weights[k + j, tap] += product
                if len(to_layer):
                    _add_blend(to_layer[start:], weights[k : k + 4, tap], a, b, c, d)
    return to_weights, to_bias


@compiled
def _total(line: Floats) -> np.float32:
    total = np.float32(0)
    for i in range(len(line)):
        total += line[i]
    return total


@compiled
def _products(line: Floats, a: Floats, b: Floats, c: Floats, d: Floats) -> tuple[np.float32, ...]:
    p = q = r = s = np.float32(0)
    for i in range(len(a)):
        p, q, r, s = p + line[i] * a[i], q + line[i] * b[i], r + line[i] * c[i], s + line[i] * d[i]
    return p, q, r, s


@compiled
def _add_blend(line: Floats, weights: Floats, a: Floats, b: Floats, c: Floats, d: Floats) -> None:
    p, q, r, s = weights[0], weights[1], weights[2], weights[3]
    for i in range(min(len(line), len(a))):
        line[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]
