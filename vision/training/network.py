"""The evidence network, a small residual U-Net, and what it is trained to minimise."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision import channels
from vision.training.convolution import Convolution
from vision.training.truth import COLOUR_INDEX

_MARK_WEIGHTS = torch.tensor([7.0, 4.0, 5.0, 12.0, 4.0])


class _Residual(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.first, self.second = Convolution(depth, depth), Convolution(depth, depth, gain=0.3)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.second(torch.relu(self.first(features))))


def _layer(inputs: int, outputs: int, side: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(Convolution(inputs, outputs, side, stride), nn.ReLU())


class _Doubled(nn.Module):
    def __init__(self, inputs: int, outputs: int, gain: float = 0.7) -> None:
        super().__init__()
        self.mix = Convolution(inputs, outputs, 1, gain=gain)

    def forward(self, features: Tensor) -> Tensor:
        return functional.interpolate(self.mix(features), scale_factor=2.0)


class EvidenceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down2 = _layer(6, 32, 4, 2)
        self.down4 = nn.Sequential(_layer(32, 48, 2, 2), _Residual(48))
        self.down8 = nn.Sequential(_layer(48, 96, 2, 2), _Residual(96))
        self.down16 = nn.Sequential(_layer(96, 128, 2, 2), _Residual(128), _Residual(128))
        self.lift16, self.up8 = _Doubled(128, 96), _Residual(96)
        self.lift8, self.up4 = _Doubled(96, 48), _Residual(48)
        self.lift4, self.up2 = _Doubled(48, 32), _layer(32, 24)
        self.fine_head = Convolution(24, channels.NORMAL.stop, 1, gain=0.1)
        self.broad_head = Convolution(48, channels.COUNT - channels.NORMAL.stop, 1, gain=0.1)

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        """The channels up to the normal at the output stride, and the slowly varying rest at twice that stride."""
        at2 = self.down2(picture)
        at4 = self.down4(at2)
        at8 = self.down8(at4)
        at8 = self.up8(at8 + self.lift16(self.down16(at8)))
        at4 = self.up4(at4 + self.lift8(at8))
        return self.fine_head(self.up2(torch.relu(at2 + self.lift4(at4)))), self.broad_head(at4)


def _distance(guess: Tensor, wanted: Tensor) -> Tensor:
    """Nearly the plain distance, so that hopeless pixels do not drown the precise ones."""
    return ((guess - wanted).square().sum(-1) + 0.01).sqrt().sum()


def _within_one_colour(labels: Tensor, in_piece: Tensor) -> Tensor:
    """There, an outline shows only as a seam or a change of shade, and yet a miss costs the whole reading."""
    colours = torch.where(in_piece, labels[..., COLOUR_INDEX], -1)
    return in_piece & (functional.max_pool2d(colours, 5, 1, 2) == -functional.max_pool2d(-colours, 5, 1, 2))


def losses(fine: Tensor, broad: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """`labels` is (batch, height, width, channel). Each loss is a mean over all pixels."""
    said, area = fine.permute(0, 2, 3, 1).float(), labels[..., 0].numel()
    marks = slice(channels.OUTLINE, channels.PLATE)
    surface = -(
        said[..., channels.SURFACE].permute(3, 0, 1, 2).log_softmax(0).movedim(0, -1) * labels[..., channels.SURFACE]
    )
    in_piece = labels[..., channels.TOP : channels.ODD_PART].sum(-1) > 0.99
    guess, wanted = said[in_piece], labels[in_piece]
    sparse = in_piece[:, ::2, ::2] & in_piece[:, 1::2, 1::2]
    rest = functional.pad(broad.permute(0, 2, 3, 1)[sparse].float(), (channels.NORMAL.stop, 0))
    rest_wanted, pitch = labels[:, 1::2, 1::2][sparse], slice(channels.LOG_PITCH, channels.LOG_PITCH + 1)
    miscoloured = functional.cross_entropy(
        rest[:, channels.COLOUR], rest_wanted[:, COLOUR_INDEX].long(), reduction="sum"
    )
    binary = functional.binary_cross_entropy_with_logits
    plain = _within_one_colour(labels, in_piece)
    sums = {
        "surface": 2 * surface.sum(),
        "marks": binary(said[..., marks], labels[..., marks], _MARK_WEIGHTS, reduction="sum"),
        "seams": 14 * binary(said[..., channels.OUTLINE][plain], labels[..., channels.OUTLINE][plain], reduction="sum"),
        "plate": binary(guess[:, channels.PLATE], wanted[:, channels.PLATE], reduction="sum"),
        "normal": 2.5 * _distance(guess[:, channels.NORMAL], wanted[:, channels.NORMAL]),
        "up": 14 * _distance(rest[:, channels.UP], rest_wanted[:, channels.UP]),
        "heading": 4 * _distance(rest[:, channels.HEADING], rest_wanted[:, channels.HEADING]),
        "pitch": 9 * _distance(2 * rest[:, pitch], 2 * rest_wanted[:, pitch]),
        "colour": 8 * miscoloured,
    }
    return {name: total / area for name, total in sums.items()}
