"""The small network that says which of two nearly tied fits is the koan, and how surely."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.differences import DRAWN, FACTS, LEADS, SEEN, Differences, differences
from vision.lattice.search import Fit, reposed, scored
from vision.seams import runs_in
from vision.tiebreak import contenders
from vision.training.export import export_plainly
from vision.training.muon import minimise
from vision.training.specimens import viewings

_DEPTH, _POOLED, _WIDTH = 96, 32, 64
_EPOCHS, _KOANS_A_STEP = 14, 16


def lessons_from(specimen: Fit, one_view_too: bool) -> Iterator[Differences]:
    """The true koan against its nearest rivals."""
    for seen in viewings(specimen, one_view_too):
        truth = reposed(scored(seen.sights, seen.boxes))
        if rivals := contenders(truth, runs_in(truth)):
            yield differences(truth, [rival.fit for rival in rivals])


class TiebreakNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pixel = nn.Sequential(
            nn.Linear(SEEN + 2 * DRAWN, _DEPTH), nn.ReLU(), nn.Linear(_DEPTH, _POOLED), nn.ReLU()
        )
        self.pair = nn.Sequential(
            *(nn.Linear(2 * _POOLED + LEADS + FACTS, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU()),
            nn.Linear(_WIDTH, 1),
        )

    def forward(
        self, seen: Tensor, ours: Tensor, theirs: Tensor, members: Tensor, leads: Tensor, facts: Tensor
    ) -> Tensor:
        """For each pair, the log odds of our fit. With the two swapped, they are exactly the opposite."""
        one, other = (
            (3 * members @ self.pixel(torch.cat([seen, *drawn], dim=1))).log1p()
            for drawn in ((ours, theirs), (theirs, ours))
        )
        leads = leads / (2 + leads.abs() / 4)
        said_for = self.pair(torch.cat([one, other, leads, facts], dim=1))
        said_against = self.pair(torch.cat([other, one, -leads, facts], dim=1))
        return torch.flatten(said_for - said_against) + 2 * leads[:, 0]


def _inputs(lessons: Sequence[Differences]) -> list[Tensor]:
    firsts = np.cumsum([0, *(len(each.leads) for each in lessons)])
    numbered = (each._replace(pairs=each.pairs + first) for each, first in zip(lessons, firsts, strict=False))
    return list(map(torch.from_numpy, Differences(*map(np.concatenate, zip(*numbered, strict=True))).inputs().values()))


def trained(lessons: Sequence[Differences], epochs: int = _EPOCHS, after: Path | None = None) -> TiebreakNetwork:
    """In each lesson, ours is the true koan."""
    torch.manual_seed(0)
    rng, network, steps = np.random.default_rng(0), TiebreakNetwork(), epochs * len(lessons) // _KOANS_A_STEP

    def batch_loss() -> Tensor:
        said = network(*_inputs([lessons[n] for n in rng.integers(len(lessons), size=_KOANS_A_STEP)]))
        return -functional.logsigmoid(said).sum() / _KOANS_A_STEP

    minimise(network, batch_loss, steps, decay=0.3, after=after)
    return network


def export_tiebreak(network: TiebreakNetwork, example: Differences, path: Path) -> None:
    pixel, pair = {0: "pixel"}, {0: "pair"}
    axes = {
        "seen": pixel,
        "ours": pixel,
        "theirs": pixel,
        "members": {**pair, 1: "pixel"},
        "leads": pair,
        "facts": pair,
    }
    export_plainly(network, example.inputs(), axes, path)
