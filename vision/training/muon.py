"""The Muon optimiser: momentum, with each matrix's step made nearly orthogonal.

PyTorch's own takes a slow bfloat16 path on Arm, and costs six times as much as the rest of a training step.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import trange

from vision.training.restoring import restore

_RATE, _LATER_RATE = 4e-3, 1e-3


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz rounds, which bring every singular value near 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class Muon(torch.optim.SGD):
    """Steps are scaled to the size of Adam's, so the two take similar rates."""

    def __init__(self, matrices: Iterable[Tensor], rate: float, decay: float) -> None:
        super().__init__(matrices, rate, momentum=0.93, weight_decay=decay)

    @torch.no_grad()
    def advance(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            velocity = self.state[matrix].setdefault("velocity", torch.zeros_like(matrix))
            velocity.lerp_(matrix.grad, 1 - group["momentum"])
            ahead = matrix.grad.lerp(velocity, group["momentum"])
            step = _orthogonalised(ahead) * 0.2 * max(matrix.shape) ** 0.5
            matrix.sub_(step + group["weight_decay"] * matrix, alpha=group["lr"])


def minimise(
    network: nn.Module, batch_loss: Callable[[], Tensor], steps: int, decay: float, after: Path | None
) -> None:
    """For a small network: Muon moves its matrices, and Adam the rest. `after` is an exported one to go on from."""
    if after:
        restore(network, after)
    rate = _LATER_RATE if after else _RATE
    is_matrix = {p: p.ndim == 2 and len(p) > 1 for p in network.parameters()}
    muon = Muon([p for p in is_matrix if is_matrix[p]], 0, decay)
    adam = torch.optim.Adam([p for p in is_matrix if not is_matrix[p]])
    for step in trange(steps, disable=None):
        muon.param_groups[0]["lr"] = adam.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / steps)
        torch.autograd.backward(batch_loss())
        muon.advance()
        adam.step()
        network.zero_grad()
