"""Koans with their true boxes and the evidence for them, as the reader has it once the search has found their shape."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from referee.catalogue import CATALOGUE, COLOURS
from referee.koan import Piece
from vision import channels
from vision.evidence import EVERY_WAY, UPRIGHT, Eye
from vision.lattice.edits import sliced, splits
from vision.lattice.pose import refitted
from vision.lattice.search import Fit, as_piece
from vision.training.glimpses import glimpse
from vision.training.mat_crops import from_any_printer
from vision.training.portraits import random_sitting, staged
from vision.training.staging import log_uniform
from vision.training.visibility import boxes_of

_MOST_PIECES = 6
_CUT_SHARE, _MAT_SHARE = 0.45, 0.72


def _cut_up(rng: Generator, piece: Piece) -> Sequence[Piece]:
    """So that seams are common, and a face's shape gives no hint of them."""
    (box,) = boxes_of([piece])
    ways = [
        [as_piece(part, piece.colour) for part in parts.tolist()]
        for parts in (*(pair for pair in splits(box) if (pair[:, 2::3] == box[2::3]).all()), sliced(box))
    ]
    ways = [way for way in ways if all(part.shape in CATALOGUE for part in way)]
    return ways[rng.integers(len(ways))] if ways and rng.random() < _CUT_SHARE else [piece]


def specimen(eye: Eye, mat_eye: Eye, seed: int, cut_up: bool = False) -> tuple[Fit, list[int]]:
    """With its true colours. A view in which nothing was seen is left out.

    One that is `cut_up` is small, and has many seams.
    """
    rng = np.random.default_rng([4, seed])
    sitting = random_sitting(rng, "", mat=rng.random() < _MAT_SHARE)
    pieces = sitting.clusters[0]
    if cut_up:
        pieces = [part for piece in pieces[:_MOST_PIECES] for part in _cut_up(rng, piece)]
    scene, cameras = staged(rng, replace(sitting, clusters=[pieces]))
    scene = from_any_printer(rng, scene) if sitting.mat else scene
    boxes, pitch = boxes_of(pieces), log_uniform(rng, 16, 48)
    pitches = pitch, 26 if sitting.mat else channels.PITCH_PX if sitting.lying else float(np.clip(pitch, 20, 26))
    eye, attitudes = mat_eye if sitting.mat else eye, EVERY_WAY if sitting.lying else UPRIGHT
    sights = (glimpse(rng, eye, scene, camera, boxes, pitches, attitudes, sitting.mat) for camera in cameras)
    fit = Fit(boxes, tuple(refitted(sight, boxes, (0.3, 0.2, 0.2)) for sight in sights if sight), 0)
    return fit, [COLOURS.index(piece.colour) for piece in pieces]


def viewings(fit: Fit, one_view_too: bool) -> list[Fit]:
    """A specimen from both sides, and perhaps from the second alone."""
    return [replace(fit, sights=fit.sights[first:]) for first in range(len(fit.sights))[: 1 + one_view_too]]
