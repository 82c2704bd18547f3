"""The small network that names the colours of a cluster on the mat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from referee.catalogue import COLOURS
from vision.colour import palette_odds
from vision.lattice.raster import FACES
from vision.lattice.search import Fit
from vision.mat_colour import FACTS, Clues, clues_in
from vision.swatches import swatches_of
from vision.training.export import export_plainly
from vision.training.muon import minimise
from vision.training.specimens import viewings

_WIDTH, _LOOKS = 48, 8
_EPOCHS, _KOANS_A_STEP = 12, 16


class Lesson(NamedTuple):
    clues: Clues
    colours: Sequence[int]


def lessons_from(specimen: Fit, colours: Sequence[int], one_view_too: bool) -> Iterator[Lesson]:
    for cluster in map(swatches_of, viewings(specimen, one_view_too)):
        yield Lesson(clues_in(cluster, *palette_odds([cluster])), colours)


def _layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, outputs))


class ColourNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.face, self.light = _layers(FACTS + len(COLOURS), _WIDTH), _layers(2 * _WIDTH, _WIDTH)
        self.piece, self.look = _layers(_WIDTH + 2 * len(COLOURS), len(COLOURS)), nn.Linear(_WIDTH, _LOOKS)
        self.pair = nn.Sequential(nn.Linear(5, 2 * _LOOKS), nn.SiLU(), nn.Linear(2 * _LOOKS, 1))
        self.says = nn.Parameter(torch.tensor([0, 0.6, 1]))

    def forward(
        self,
        facts: Tensor,
        lit_alike: Tensor,
        members: Tensor,
        said: Tensor,
        odds: Tensor,
        company: Tensor,
        contrasts: Tensor,
    ) -> Tensor:
        """Log odds (piece, colour). Faces under one light inform each other; so do pieces, like or unlike."""
        faces = self.face(facts)
        faces = faces + self.light(torch.cat([faces, lit_alike @ faces / (lit_alike.sum(1, True) + 0.5)], dim=1))
        pieces = members @ faces / (members.sum(1, True) + 0.3)
        alone = self.piece(torch.cat([pieces, said / 5, odds / 5], dim=1)) + self.says[0] * said + self.says[1] * odds
        looks = self.look(pieces)
        apart = (looks[:, None] - looks).square().sum(dim=2, keepdim=True).log1p()
        likeness = company[..., None] * self.pair(torch.cat([contrasts, apart], dim=2)).clamp(-6, 6)
        votes = torch.log1p((likeness.exp() - 1) * alone.softmax(dim=1)).sum(dim=1)
        return torch.add(alone, self.says[2] * votes / (company.sum(1, True) + 1).sqrt())


def _joined(lessons: Sequence[Lesson]) -> Clues:
    firsts = np.cumsum([0, *(len(lesson.colours) for lesson in lessons)])
    numbered = (
        clues._replace(pieces=clues.pieces + first, lights=clues.lights + 2 * FACES * n, clusters=clues.clusters + n)
        for n, ((clues, _), first) in enumerate(zip(lessons, firsts, strict=False))
    )
    return Clues(*map(np.concatenate, zip(*numbered, strict=True)))


def trained(lessons: Sequence[Lesson], epochs: int = _EPOCHS, after: Path | None = None) -> ColourNetwork:
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), ColourNetwork()

    def batch_loss() -> Tensor:
        batch = [lessons[n] for n in rng.integers(len(lessons), size=_KOANS_A_STEP)]
        said = network(*map(torch.from_numpy, _joined(batch).inputs().values()))
        return functional.cross_entropy(said, torch.tensor([colour for lesson in batch for colour in lesson.colours]))

    minimise(network, batch_loss, epochs * len(lessons) // _KOANS_A_STEP, decay=0.2, after=after)
    return network


def export_colours(network: ColourNetwork, example: Lesson, path: Path) -> None:
    face, piece = {0: "face"}, {0: "piece"}
    axes = {
        "facts": face,
        "lit_alike": {**face, 1: "face"},
        "members": {**piece, 1: "face"},
        "said": piece,
        "odds": piece,
        "company": {**piece, 1: "piece"},
        "contrasts": {**piece, 1: "piece"},
    }
    export_plainly(network, example.clues.inputs(), axes, path)
