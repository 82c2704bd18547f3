"""Writes the network as the reader runs it: in 8-bit integers, which is about four times as fast."""

import copy
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn
from torch.nn import functional

from vision import channels
from vision.arrays import Floats
from vision.training.convolution import Convolution
from vision.training.network import EvidenceNetwork


def with_plain_layers(network: nn.Module) -> nn.Module:
    plain = copy.deepcopy(network).eval()
    for name, layer in list(plain.named_modules()):
        if isinstance(layer, Convolution):
            plain.set_submodule(name, layer.plain())
    return plain


class Maps(nn.Module):
    """From `channels.network_input` to the maps, with their softmaxes and sigmoids applied."""

    def __init__(self, network: EvidenceNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, picture: Tensor) -> Tensor:
        fine, broad = self.network(picture.permute(0, 3, 1, 2))
        first_colour = channels.COLOUR.start - channels.UP.start
        broad = torch.cat([broad[:, :first_colour], _softmax(broad[:, first_colour:])], dim=1)
        parts = [
            _softmax(fine[:, channels.SURFACE]),
            fine[:, channels.MARKS].sigmoid(),
            fine[:, channels.NORMAL],
            functional.interpolate(broad, scale_factor=2.0),
        ]
        return torch.cat(parts, dim=1)


def _softmax(logits: Tensor) -> Tensor:
    """Spelt out, as the runtime's own is slow across channels."""
    odds = (logits - logits.amax(dim=1, keepdim=True)).exp()
    return odds / odds.sum(dim=1, keepdim=True)


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Iterable[Floats]) -> None:
        self._pictures = ({"picture": np.ascontiguousarray(picture[None])} for picture in pictures)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._pictures, None)


def export_plainly(
    network: nn.Module, example: Mapping[str, Floats], free_axes: Mapping[str, Mapping[int, str]], path: Path
) -> None:
    """In floats. `free_axes` names, for each input, the axes that may have any length."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            with_plain_layers(network),
            tuple(map(torch.from_numpy, example.values())),
            path,
            input_names=list(example),
            dynamic_axes=free_axes,
            opset_version=13,
            dynamo=False,
            # Folding takes a linear layer's name, by which it is restored. The maps have none, and unfolded,
            # their scale factors would be rounded with the weights.
            do_constant_folding=isinstance(network, Maps),
        )


def export(network: EvidenceNetwork, examples: Iterable[Floats], path: Path) -> None:
    """`examples` are inputs of the network, from which the range of each layer is taken."""
    blank = np.zeros((1, 64, 64, 6), np.float32)
    export_plainly(Maps(network), {"picture": blank}, {"picture": {1: "height", 2: "width"}}, path)
    # The heads stay exact, as their channels have very different ranges.
    inner = [node.name for node in onnx.load(path).graph.node if node.name.startswith("/network/")]
    heads = ("/network/fine_head", "/network/broad_head")
    quantization.quantize_static(
        path,
        path,
        _Examples(examples),
        nodes_to_quantize=[name for name in inner if not name.startswith(heads)],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # or sums overflow on x86 processors that lack VNNI
        extra_options={"CalibMovingAverage": True},
    )
