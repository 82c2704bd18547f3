"""Fits the worth of each clue, so that rendered koans outscore the rivals that the search finds for them."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS, Camera, facing
from vision.evidence import EVERY_WAY, UPRIGHT, Eye
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.prior import SHAPE_COSTS, add_colours, subtract_costs
from vision.lattice.scoring import TALLIES, add_scores, canvas_of
from vision.lattice.search import Fit, improved, rearranged, rebuilt, reposed, scored
from vision.training.portraits import random_sitting, staged
from vision.training.scene import Scene
from vision.training.sensor import photographed
from vision.training.tracer import render
from vision.training.visibility import boxes_of
from vision.view import Sight, View
from vision.worths import FIRST_WORTHS

_MARGIN_STUDS = 1.6
_MOST_RIVALS = 40
_LEAST_DIFFERENCE_STUDS = 0.7  # of drawn edge; with less, no photo could settle the rival
_HOPELESS = 0.03  # the chance left to a koan whose photos mislead
_PULL = 10.0  # towards the first worths
_FIXED = 3  # the prior, the face and the height: the last would only learn how common plates are in the renders


def _sight(rng: Generator, eye: Eye, scene: Scene, camera: Camera, boxes: Ints, lying: bool) -> Sight | None:
    """Renders only the part of a photo that the reader would look at closely."""
    group = scene.groups[0]
    own = camera.moved(group["turn"], group["origin"])
    corners = (boxes[:, [[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)]] * LATTICE_STUDS).reshape(-1, 3)
    pitch, zoom = channels.PITCH_PX * np.exp(rng.normal(0, 0.07)), rng.uniform(0.65, 1)
    own = own.scaled(float(pitch / zoom * own.depth(corners.mean(axis=0)) / own.focal_px))
    pixels, margin = own.project(corners), _MARGIN_STUDS * pitch / zoom
    own = replace(own, centre_px=own.centre_px - pixels.min(axis=0) + margin)
    width, height = (np.ptp(pixels, axis=0) + 2 * margin).astype(int).tolist()
    light = render(rng, scene, replace(camera, focal_px=own.focal_px, centre_px=own.centre_px), width, height)
    photo = np.rint(255 * photographed(rng, light, 0.5)).astype(np.uint8)
    evidence = eye.look(photo, (0, 0, width, height), zoom, EVERY_WAY[:4] if lying else UPRIGHT)
    count, numbers = cv2.connectedComponents((evidence.solid > 0.5).astype(np.uint8))
    if count < 2:
        return None
    view = View(evidence, numbers == 1 + np.bincount(numbers.ravel())[1:].argmax(), pitch / channels.STRIDE)
    own = own.scaled(float(evidence.scale.mean()))
    view.focal_px, view.centre_px = own.focal_px, own.centre_px
    return Sight(view, own, facing(own.rays(view.middle)) @ own.rotation[:, 2])


def _clues(fit: Fit, others: list[Fit]) -> Floats:
    """Shape (1 + others, 1 + clue): each one's score from the prior, and from each clue at a worth of 1."""
    fits = [fit, *others]
    clues = np.zeros((len(fits), 1 + len(FIRST_WORTHS)))
    for row, each in zip(clues, fits, strict=True):
        subtract_costs(each.boxes[None], SHAPE_COSTS, np.zeros(2), row[:1])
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
    seen = (_sight(rng, eye, scene, camera, boxes, sitting.lying) for camera in cameras[: rng.choice([1, 2, 2])])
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
