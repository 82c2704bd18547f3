"""Brings the cameras of one fit into the lattice of another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS, middle_of, turn_about
from vision.lattice.edits import shared_extent
from vision.lattice.misfit import labels_of
from vision.lattice.pose import camera_at, turn_at
from vision.lattice.raster import NOTHING
from vision.lattice.search import Fit, reposed, scored
from vision.view import Sight

_ALIGNMENTS = 14
_GRAFT_DEPTHS = np.linspace(0.88, 1.12, 49)  # of the one that a small part seems to have
_SEATING_REACHES_STUDS = (0.9, 0.7, 0.5, 0.35)


def _turned(boxes: Ints, quarters: int) -> Ints:
    turn = np.rint(turn_about(2, quarters * np.pi / 2)).astype(np.int64)
    one, other = boxes[:, :3] @ turn.T, boxes[:, 3:] @ turn.T
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def _moved(fit: Fit, quarters: int, shift: Ints) -> Fit:
    back = turn_about(2, -quarters * np.pi / 2)
    sights = [replace(sight, camera=sight.camera.moved(back, -back @ (shift * LATTICE_STUDS))) for sight in fit.sights]
    return Fit(_turned(fit.boxes, quarters) + np.tile(shift, 2), tuple(sights), fit.score)


def alignments(first: Fit, second: Fit, likeness: Floats) -> list[Fit]:
    """`second` in the frames in which its pieces lie most on the like pieces of `first`."""
    overlaps: Counter[tuple[int, ...]] = Counter()
    a = first.boxes
    for quarters in range(4):
        b = _turned(second.boxes, quarters)
        i, j = np.nonzero(likeness >= min(0.1, likeness.max()))
        gaps = a[i] - b[j]
        shifts = np.unique(np.concatenate([gaps[:, [x, y, 5]] for x, y in product((0, 3), (1, 4))]), axis=0)
        low = np.maximum(a[None, :, None, :3], b[None, None, :, :3] + shifts[:, None, None])
        high = np.minimum(a[None, :, None, 3:], b[None, None, :, 3:] + shifts[:, None, None])
        common = np.maximum(high - low, 0).prod(axis=-1)
        either = first.volumes[:, None] + second.volumes - common
        merits = (common / either * (likeness + 0.1)).sum(axis=(1, 2))
        overlaps.update({(quarters, *shift): merit for shift, merit in zip(shifts.tolist(), merits, strict=True)})
    return [_moved(second, key[0], np.array(key[1:])) for key, _ in overlaps.most_common(_ALIGNMENTS)]


def grafted(fit: Fit, other: Fit) -> Fit:
    """The fit with the boxes of another, from the same view, at the distance from the camera that suits them best."""
    ours, theirs = fit.sights[0].camera, other.sights[0].camera
    between = ours.rotation.T @ theirs.rotation
    boxes = _turned(other.boxes, round(np.arctan2(between[1, 0], between[0, 0]) / (np.pi / 2)))
    middle = middle_of(other.boxes)
    seen = np.outer(_GRAFT_DEPTHS * theirs.depth(middle), ours.rays(theirs.project(middle)))
    shifts = ((seen - ours.shift) @ ours.rotation - middle_of(boxes)) / LATTICE_STUDS
    options = []
    for shift in np.unique(np.rint(shifts).astype(np.int64), axis=0):
        new = boxes + np.tile(shift, 2)
        is_clear = (shared_extent(new[:, None], fit.boxes).min(axis=-1) <= 0).all(axis=1)
        options.append(scored(fit.sights, np.vstack([fit.boxes, new[is_clear]])))
    return max(options, key=lambda option: option.score)


def seatings(boxes: Ints, sight: Sight) -> Iterator[Sight]:
    """Cameras that show the boxes over the whole of a view's patch. Of the given camera, only its turn counts."""
    view, pivot = sight.view, middle_of(boxes)
    for quarters in range(4):
        turn = turn_at(sight.camera, view.middle) @ turn_about(2, quarters * np.pi / 2)
        pixel, pitch = view.middle, min(view.pitch, float(np.sqrt(view.own.sum() / len(boxes))) / 3)
        for _ in range(4):
            seated = replace(sight, camera=camera_at(turn, pivot, pixel, pitch, view.focal_px, view.centre_px))
            covered = np.argwhere(labels_of(seated, boxes) != NOTHING)
            if len(covered):
                growth = np.sqrt(view.own.sum() / len(covered))
                pixel, pitch = view.middle + (pixel - covered.mean(axis=0)[::-1]) * growth, pitch * growth
        yield reposed(reposed(scored([seated], boxes), _SEATING_REACHES_STUDS)).sights[0]
