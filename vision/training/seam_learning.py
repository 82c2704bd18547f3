"""The small network that says, of each line where a seam could be, how much the photos speak for one."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from referee.catalogue import BRICK
from vision.arrays import Ints
from vision.lattice.runs import Z
from vision.lattice.search import Fit
from vision.seam_patches import COLUMNS, FACTS, PLANES, ROWS, Patches, joined, patches_of
from vision.seams import runs_in
from vision.training.convolution import PRECISION, Convolution
from vision.training.export import export_plainly
from vision.training.muon import minimise

_DEPTH, _WIDTH = 32, 96
_EPOCHS, _KOANS_A_STEP = 8, 16
_PLAIN_SHARE = 0.4  # of the lines with no seam, which far outnumber the others, only so many are shown each time
_ONE_VIEW_SHARE = 0.2
_SHAPES = 2, 9, 4, 4, 3


class Lesson(NamedTuple):
    """One koan's lines."""

    views: Sequence[Patches]
    seams: Ints  # 1 where there is one
    level: Ints  # 1 where it would lie between plates
    shapes: Ints  # a number for the size of each line's run, and its height in that


def lesson(fit: Fit) -> Lesson:
    runs, lines = runs_in(fit), []
    for run in runs:
        size, level = run.span[3:] - run.span[:3], run.axis == Z
        for number, place in enumerate(run.places):
            kind = level, size[run.axis], *np.delete(size, run.axis), level * number % BRICK
            is_seam = place in fit.boxes[list(run.members), run.axis]
            lines.append((is_seam, level, np.ravel_multi_index(kind, _SHAPES, "clip")))
    views = (patches_of(sight, fit.boxes, runs) for sight in fit.sights)
    compact = [view._replace(pictures=view.pictures.astype(np.float16)) for view in views]
    return Lesson(compact, *np.array(lines, int).reshape(-1, 3).T)


def _prior_log_odds(lessons: Sequence[Lesson]) -> Tensor:
    """For each shape of run. The network is told these, so that it learns only what the photos add."""
    seams, shapes = (
        np.concatenate([each.seams for each in lessons]),
        np.concatenate([each.shapes for each in lessons]),
    )
    cut, whole = (np.bincount(shapes, weights, np.prod(_SHAPES)) for weights in (seams, 1 - seams))
    return torch.tensor(np.log((cut + 1) / (whole + 8) / _PLAIN_SHARE))


class SeamNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.eye = nn.Sequential(
            *(Convolution(PLANES, 16), nn.ReLU(), Convolution(16, _DEPTH, 2, 2), nn.ReLU()),
            *(Convolution(_DEPTH, _DEPTH), nn.ReLU()),
        )
        self.face = nn.Sequential(
            nn.Linear(_DEPTH * COLUMNS + FACTS, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU()
        )
        # With no bias, a line that no photo shows gets no word either way.
        self.line = nn.Sequential(nn.Linear(_WIDTH, _WIDTH, bias=False), nn.ReLU(), nn.Linear(_WIDTH, 1, bias=False))

    def forward(self, pictures: Tensor, facts: Tensor, members: Tensor) -> Tensor:
        """For each line, the log of how much likelier its patches are with a seam. `members` is (line, patch)."""
        rows = self.eye(pictures).float()
        faces = self.face(torch.cat([rows.mean(dim=2).flatten(1), rows.amax(dim=2).flatten(1), facts], dim=1))
        return torch.flatten(self.line(members @ faces))


def _sampled(rng: Generator, lessons: Sequence[Lesson]) -> tuple[Patches, Ints, Ints]:
    parts, first = [], 0
    for views, seams, *_ in lessons:
        for view in views[: 1 if rng.random() < _ONE_VIEW_SHARE else None]:
            parts.append(view._replace(lines=view.lines + first))
        first += len(seams)
    patches, seams, level, shapes = joined(parts), *(np.concatenate([each[n] for each in lessons]) for n in (1, 2, 3))
    kept = (seams > 0) | (rng.random(len(seams)) < _PLAIN_SHARE)
    pictures, facts, lines = (part[kept[patches.lines]] for part in patches)
    upturned, mirrored = rng.random((2, len(lines))) < 0.5
    mirrored &= level[lines] == 0  # light comes from above, so a level seam has a top and a bottom
    pictures[upturned] = pictures[upturned, :, ::-1]
    pictures[mirrored] = pictures[mirrored, ..., ::-1]
    pictures[:, :2] *= rng.uniform(0.8, 1.2, (len(lines), 1, 1, 1))
    return Patches(pictures, facts, np.cumsum(kept)[lines] - 1), seams[kept], shapes[kept]


def trained(lessons: Sequence[Lesson], epochs: int = _EPOCHS, after: Path | None = None) -> SeamNetwork:
    torch.manual_seed(0)
    rng, network, steps = np.random.default_rng(0), SeamNetwork(), epochs * len(lessons) // _KOANS_A_STEP
    prior_log_odds = _prior_log_odds(lessons)

    def batch_loss() -> Tensor:
        patches, seams, shapes = _sampled(rng, [lessons[n] for n in rng.integers(len(lessons), size=_KOANS_A_STEP)])
        pictures, *others = map(torch.from_numpy, patches.inputs(len(seams)).values())
        said = network(pictures.to(PRECISION, memory_format=torch.channels_last), *others)
        return functional.binary_cross_entropy_with_logits(said + prior_log_odds[shapes], torch.from_numpy(1.0 * seams))

    minimise(network, batch_loss, steps, decay=0.2, after=after)
    return network


def export_seams(network: SeamNetwork, path: Path) -> None:
    example = Patches(np.zeros((3, PLANES, ROWS, COLUMNS), np.float32), np.zeros((3, FACTS), np.float32), np.zeros(3))
    axes = {"pictures": {0: "patch"}, "facts": {0: "patch"}, "members": {0: "line", 1: "patch"}}
    export_plainly(network, example.inputs(2), axes, path)
