"""A chain as an ONNX file with 8-bit inner layers, and back again."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from eyeweb.vision.training.locator.network import CEILING, FLATNESS, Chain

LARGEST_WEIGHT = 63
"""Seven bits: with eight, sums overflow on x86 processors that lack VNNI."""
STEP = np.float32(CEILING / 255)


def export(chain: Chain, addend: torch.Tensor | None = None) -> bytes:
    """`addend` is added to the chain's output."""
    constants: dict[str, Any] = {"step": STEP, "zero": np.uint8(0), "one": np.ones(1, "f"), "none": np.zeros(1, "f")}
    nodes: list[onnx.NodeProto] = []

    def then(operator: str, *inputs: str, **attributes: Any) -> None:
        previous = nodes[-1].output[0] if nodes else "image"
        nodes.append(helper.make_node(operator, [previous, *inputs], [f"after{len(nodes)}"], **attributes))

    then("Cast", to=TensorProto.FLOAT)
    then("InstanceNormalization", "one", "none", epsilon=FLATNESS)
    for index, layer in enumerate(chain.layers):
        kernel, bias = (tensor.numpy(force=True) for tensor in (chain.kernel(index), chain.biases[index]))
        shape = {"strides": [layer.stride] * 2, "pads": [layer.padding] * 4, "dilations": [layer.dilation] * 2}
        names = [f"{part}{index}" for part in ("kernel", "scale", "offset", "bias")]
        if 0 < index < len(chain.layers) - 1:
            constants.update(zip(names, _quantise(kernel, bias), strict=True))
            then("QLinearConv", "step", "zero", *names[:3], "step", "zero", names[3], **shape)
            continue
        constants.update({names[0]: kernel, names[3]: bias})
        if index:
            then("DequantizeLinear", "step", "zero")
        then("Conv", names[0], names[3], **shape)
        if not index:
            then("QuantizeLinear", "step", "zero")  # it saturates, which is the activation
    if addend is not None:
        constants["addend"] = addend.numpy(force=True)
        then("Add", "addend")

    graph = helper.make_graph(
        nodes,
        "chain",
        [helper.make_tensor_value_info("image", TensorProto.UINT8, ["count", 1, "height", "width"])],
        [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, ["count", None, None, None])],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()],
    )
    return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()


@torch.no_grad()
def load(chain: Chain, model: bytes) -> None:
    """Set a chain's parameters from the file that `export` wrote."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load_from_string(model).graph.initializer}
    for index in range(len(chain.layers)):
        kernel, bias = stored[f"kernel{index}"], stored[f"bias{index}"]
        if (scale := stored.get(f"scale{index}")) is not None:
            kernel, bias = kernel * scale[:, None, None, None], bias * scale * STEP
        chain.kernel(index).copy_(torch.tensor(kernel))
        chain.biases[index].copy_(torch.tensor(bias))


def _quantise(kernel: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, ...]:
    scale = np.maximum(np.abs(kernel).max(axis=(1, 2, 3)), 1e-3) / LARGEST_WEIGHT
    whole = np.round(kernel / scale[:, None, None, None]).astype(np.int8)
    return whole, scale, np.zeros(len(scale), np.int8), np.round(bias / scale / STEP).astype(np.int32)
