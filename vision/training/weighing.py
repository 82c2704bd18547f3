"""Fits the worth of each clue, so that rendered koans outscore the rivals that the search finds for them."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from vision import channels
from vision.arrays import Floats
from vision.evidence import EVERY_WAY, UPRIGHT, Eye
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.prior import SHAPE_COSTS, add_colours, subtract_costs
from vision.lattice.scoring import TALLIES, add_scores, canvas_of
from vision.lattice.search import Fit, improved, rearranged, rebuilt, reposed, scored
from vision.training.glimpses import glimpse
from vision.training.portraits import random_sitting, staged
from vision.training.visibility import boxes_of
from vision.worths import FIRST_WORTHS

_MOST_RIVALS = 40
_LEAST_DIFFERENCE_STUDS = 0.7  # of drawn edge; with less, no photo could settle the rival
_HOPELESS = 0.03  # the chance left to a koan whose photos mislead
_PULL = 10.0  # towards the first worths
_FIXED = 3  # the prior, the face and the height: the last would only learn how common plates are in the renders


def _clues(fit: Fit, others: list[Fit]) -> Floats:
    """Shape (1 + others, 1 + clue): each one's score from the prior, and from each clue at a worth of 1."""
    fits = [fit, *others]
    clues = np.zeros((len(fits), 1 + len(FIRST_WORTHS)))
    for row, each in zip(clues, fits, strict=True):
        subtract_costs(each.boxes[None], SHAPE_COSTS, np.zeros(2), False, row[:1])
    for column, name in enumerate(FIRST_WORTHS, 1):
        alone = {other: float(other == name) for other in FIRST_WORTHS}
        gains = [sight.view.gains(sight.camera.rotation, alone) for sight in fit.sights]
        for row, each in zip(clues, fits, strict=True):
            colours = np.zeros((1, len(each.boxes), TALLIES), np.float32)
            for sight, gain in zip(each.sights, gains, strict=True):
                canvas = canvas_of(sight.lens, gain, each.boxes)
                add_scores(sight.lens, gain, canvas, each.boxes[None], row[column : column + 1], colours)
            row[column] += colours[..., :-1].max(axis=2).sum()
            if name == "colour":  # what is left without the colours is the cost of slivers, a part of the prior
                colours[..., :-1] = 0
                add_colours(each.boxes[None], colours, row[:1])
    return clues


def contest(eye: Eye, seed: int) -> Floats | None:
    """The clues of a random koan, and then of its nearest rivals."""
    rng = np.random.default_rng([2, seed])
    sitting = random_sitting(rng, "")
    sitting = replace(sitting, clusters=sitting.clusters[:1], stones=0)
    scene, cameras = staged(rng, sitting)
    boxes = boxes_of(sitting.clusters[0])
    pitch, attitudes = channels.PITCH_PX * np.exp(rng.normal(0, 0.07)), EVERY_WAY if sitting.lying else UPRIGHT
    pitches, cameras = (pitch / rng.uniform(0.65, 1), pitch), cameras[: rng.choice([1, 2, 2])]
    seen = (glimpse(rng, eye, scene, camera, boxes, pitches, attitudes) for camera in cameras)
    if not (sights := [sight for sight in seen if sight]):
        return None
    truth = reposed(scored(sights, boxes))
    found = [improved(truth, thorough=False), improved(truth), *rearranged(truth)]
    found += [other for box in range(len(boxes)) for other in rebuilt(truth, [box])]
    edges = [cv2.dilate(drawn_edges(labels_of(s, boxes)).astype(np.uint8), np.ones((2, 2))) for s in truth.sights]

    def difference(other: Fit) -> float:
        drawn = [drawn_edges(labels_of(sight, other.boxes)) for sight in truth.sights]
        drawn = [cv2.dilate(each.astype(np.uint8), np.ones((2, 2))) for each in drawn]
        return float(sum((a != b).sum() for a, b in zip(drawn, edges, strict=True)) / 3 / sights[0].view.pitch)

    ranked = sorted({other.key: other for other in found}.values(), key=lambda other: -other.score)
    rivals = [
        other
        for other in ranked
        if np.isfinite(other.score) and (len(other.boxes) > len(boxes) or difference(other) > _LEAST_DIFFERENCE_STUDS)
    ]
    nearest = [reposed(other) for other in rivals[:4]]
    return _clues(truth, nearest + rivals[4:_MOST_RIVALS]) if rivals else None


def fitted(contests: list[Floats]) -> dict[str, float]:
    """The worths under which the koans are likeliest."""
    leads = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(clues - clues[0]) for clues in contests], True)
    absent = torch.arange(leads.shape[1]) >= torch.tensor([len(clues) for clues in contests])[:, None]
    first = torch.tensor([1.0, *FIRST_WORTHS.values()], dtype=torch.float64)
    changes, sharpness = torch.zeros(len(first) - _FIXED, requires_grad=True), torch.tensor(1.5, requires_grad=True)
    optimiser = torch.optim.Adam([changes, sharpness], 0.02)
    for _ in range(500):
        worths = first + torch.nn.functional.pad(changes, (_FIXED, 0))
        chances = (sharpness * leads @ worths).masked_fill(absent, -torch.inf).softmax(1)[:, 0]
        optimiser.zero_grad()
        torch.autograd.backward(_PULL * changes.square().sum() - (chances + _HOPELESS).log().sum())
        optimiser.step()
    return {name: round(worth, 2) for name, worth in zip(FIRST_WORTHS, worths[1:].tolist(), strict=True)}


def write_worths(eye: Eye, koans: int, path: Path) -> None:
    contests = [clues for seed in range(koans) if (clues := contest(eye, seed)) is not None]
    path.write_text(json.dumps(fitted(contests), indent=1) + "\n")
