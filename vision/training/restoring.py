"""Reads an exported network back, so that training can go on from the weights that ship."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn


def _stored(path: Path) -> dict[str, Tensor]:
    tensors = onnx.load(path).graph.initializer
    return {tensor.name.removeprefix("network."): torch.tensor(to_array(tensor)) for tensor in tensors}


def _as_floats(stored: dict[str, Tensor], name: str) -> Tensor:
    if name in stored:
        return stored[name]
    scales = stored[f"{name}_quantized_scale" if name.endswith("bias") else f"{name}_scale"]
    return (stored[f"{name}_quantized"].movedim(0, -1) * scales).movedim(-1, 0)  # one scale an output, and no offset


def restore(network: nn.Module, path: Path) -> None:
    """Weights that were exported in integers keep their rounding."""
    stored = _stored(path)
    state = {name: _as_floats(stored, name) for name in network.state_dict()}
    kernels = {name: kernel.movedim(1, -1).flatten(1) for name, kernel in state.items() if kernel.ndim == 4}
    network.load_state_dict(state | kernels)
