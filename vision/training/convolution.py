"""A convolution that trains quickly on a CPU.

PyTorch's own backward pass has no bfloat16 kernel on Arm. Written as a forward convolution and one matrix product,
it runs about four times as fast as in float32.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

PRECISION = torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


def _kernel(weight: Tensor, side: int) -> Tensor:
    return weight.view(len(weight), side, side, -1).permute(0, 3, 1, 2)


def _rows(features: Tensor) -> Tensor:
    """One row a pixel."""
    return features.permute(0, 2, 3, 1).reshape(-1, features.shape[1])


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, side: int, stride: int) -> Tensor:
        weight, padding = weight.to(features.dtype), (side - stride) // 2
        ctx.save_for_backward(features, weight)
        ctx.geometry = side, stride, padding
        return functional.conv2d(features, _kernel(weight, side), bias.to(features.dtype), stride, padding)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (features, weight), (side, stride, padding) = ctx.saved_tensors, ctx.geometry
        gradient = gradients[0].contiguous(memory_format=torch.channels_last)
        batch, depth, height, width = features.shape
        rows = _rows(gradient)
        planes = functional.pad(_rows(features).T.contiguous().view(depth, batch, height, width), (padding,) * 4)
        patches = planes.unfold(2, side, stride).unfold(3, side, stride).permute(4, 5, 0, 1, 2, 3)
        of_weight = (patches.reshape(weight.shape[1], -1) @ rows).T.float()
        if not ctx.needs_input_grad[0]:
            of_features = None
        elif side == stride:
            tiles = (rows @ weight).view(batch, height // side, width // side, side, side * depth)
            of_features = tiles.transpose(2, 3).reshape(batch, height, width, depth).permute(0, 3, 1, 2)
        else:
            mirrored = _kernel(weight, side).flip(2, 3).transpose(0, 1).contiguous(memory_format=torch.channels_last)
            of_features = functional.conv2d(gradient, mirrored, padding=padding)
        return of_features, of_weight, rows.sum(0).float(), None, None


class Convolution(nn.Module):
    """Has a stride of 1 or of its side, unless it is the first layer. The weight is a matrix, as Muon wants."""

    def __init__(self, inputs: int, outputs: int, side: int = 3, stride: int = 1, gain: float = 1.4) -> None:
        super().__init__()
        self.side, self.stride = side, stride
        self.weight = nn.Parameter(torch.randn(outputs, side * side * inputs) * gain / (side * inputs**0.5))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, features: Tensor) -> Tensor:
        result: Tensor = _Convolve.apply(features, self.weight, self.bias, self.side, self.stride)  # type: ignore[no-untyped-call]
        return result

    def plain(self) -> nn.Conv2d:
        """The same layer as PyTorch's own, for export."""
        kernel = _kernel(self.weight.detach(), self.side).contiguous()
        layer = nn.Conv2d(kernel.shape[1], len(kernel), self.side, self.stride, (self.side - self.stride) // 2)
        layer.load_state_dict({"weight": kernel, "bias": self.bias.detach()})
        return layer
