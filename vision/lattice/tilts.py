"""Koans that look nearly like a fitted one from another tilt of the camera. No edit of one piece would find them."""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.catalogue import BRICK, PLATE
from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS, facing
from vision.lattice.misfit import box_totals
from vision.lattice.search import Fit, reposed, scored
from vision.view import Sight

_TILTS = (-0.12, 0.0, 0.12)  # radians, about the tilt that the network reports
_STRIP_STUDS = 0.7


def _other_depths(boxes: Ints) -> Iterator[Ints]:
    """A wall made one stud thinner or thicker all over."""
    low, depths = boxes[:, :2].min(axis=0), boxes[:, 3:5].max(axis=0) - boxes[:, :2].min(axis=0)
    axis = int(depths.argmin())
    for start, stop in {1: [(0, 2), (-1, 1)], 2: [(0, 1), (1, 2)]}.get(depths[axis], []):
        other = boxes.copy()
        other[:, axis], other[:, axis + 3] = low[axis] + start, low[axis] + stop
        yield np.unique(other, axis=0)


def _other_height(boxes: Ints) -> Iterator[Ints]:
    """One layer of bricks as plates, or the reverse."""
    if len(np.unique(boxes[:, 2::3], axis=0)) == 1:
        other = boxes.copy()
        other[:, 2] = other[:, 5] - (BRICK + PLATE - (boxes[:, 5] - boxes[:, 2]))
        yield other


def _without_undersides(sight: Sight, boxes: Ints) -> Ints:
    """From too level a camera, only one more piece can cover the underside of a koan that lies on its side."""
    maps = sight.view.evidence.maps
    lead = box_totals(sight, boxes, maps[channels.UNDERSIDE] - maps[channels.SIDE])
    widths = box_totals(sight, boxes) / (boxes[:, 3:5] - boxes[:, :2]).max(axis=1)
    kept = (lead <= 0) | (widths > _STRIP_STUDS * sight.view.pitch**2)  # a black piece looks hollow too
    return boxes[kept] if kept.any() else boxes


def _tilted(sight: Sight, boxes: Ints, beyond: float) -> Sight:
    """Turned about the middle of the cluster's front, until its up is `beyond` the network's."""
    camera, view = sight.camera, sight.view
    frame = facing(camera.rays(view.middle)) @ camera.rotation
    low, high = boxes[:, :3].min(axis=0) * LATTICE_STUDS, boxes[:, 3:].max(axis=0) * LATTICE_STUDS
    front = np.eye(3)[np.abs(frame[2] / (high - low)).argmax()]
    pivot = (low + high) / 2 - front * np.sign(frame[2]) * (high - low) / 2
    angle = np.arcsin(view.up[2] / (np.linalg.norm(view.up) + 1e-9)) + beyond - np.arcsin(frame[2, 2].clip(-1, 1))
    hinge = np.cross([0, 0, 1], frame[2])
    turn: Floats = cv2.Rodrigues(angle * hinge / (np.linalg.norm(hinge) + 1e-9))[0]
    return Sight(view, camera.moved(turn, pivot - turn @ pivot), frame @ turn[:, 2])


def retilted(fit: Fit) -> Iterator[Fit]:
    """Each with the cameras that suit it. The mat, or a second view, leaves the tilt little room."""
    first, options = fit.sights[0], list(_other_depths(fit.boxes))
    cameras = [fit.sights]
    if len(fit.sights) == 1 and not first.stands_on_mat:
        boxes = _without_undersides(first, fit.boxes)
        options = [*_other_depths(boxes), *_other_height(boxes), *([boxes] if len(boxes) < len(fit.boxes) else [])]
        cameras += [(_tilted(first, boxes, beyond),) for beyond in _TILTS if options]
    for boxes in options:
        other = max((scored(sights, boxes) for sights in cameras), key=lambda other: other.score)
        if np.isfinite(other.score):
            yield reposed(reposed(other, (0.5, 0.35)))
