"""Looks for hairline seams at the photo's full resolution, along the lattice lines where a fit says they could be."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit, scored
from vision.lattice.settling import polished
from vision.view import Sight

_ZOOM = 6  # pixels to each of the evidence's
_STEP_STUDS = 1 / 50
_FLANK_STEPS = 4
_SLACK_STUDS = 0.1  # how far off the camera may be
_ROWS = 20
_LEAST_NOISE = 0.0035  # in log brightness
_FAINT, _PLAIN = 2.6, 5.0  # a line's depth over that of the noise between lattice lines


def _face_points(box: Ints, face: int, along: Floats, heights: Floats) -> Floats:
    """Points (height, along, xyz) of a side face, in studs. `heights` are shares of the box's height."""
    axis, points = face // 2, np.empty((len(heights), len(along), 3))
    points[..., axis], points[..., 1 - axis] = box[axis + 3 * (face % 2)], along
    points[..., 2] = (box[2] + heights * (box[5] - box[2]))[:, None]
    return np.asarray(points * LATTICE_STUDS)


def _lines(sight: Sight, brightness: Floats, labels: Ints, box: Ints, label: int) -> Iterator[tuple[Floats, float]]:
    """The two ends of each upright lattice line on a face, and how clearly a seam runs there, from 0 to 1."""
    face, run = label % FACES, 1 - label % FACES // 2
    along = np.arange(box[run], box[run + 3], _STEP_STUDS)
    spots = sight.camera.project(_face_points(box, face, along, np.linspace(0.1, 0.9, _ROWS))).astype(np.float32)
    shown = cv2.remap(labels, spots - 0.5, None, cv2.INTER_NEAREST, borderValue=NOTHING) == label
    strip = cv2.GaussianBlur(cv2.remap(brightness, spots * _ZOOM - 0.5, None, cv2.INTER_LINEAR), (5, 1), 0.8)
    left, right = np.roll(strip, _FLANK_STEPS, axis=1), np.roll(strip, -_FLANK_STEPS, axis=1)
    counts = shown.sum(axis=0)
    dips = [(np.clip(side - strip, -0.15, 0.15) * shown).sum(axis=0) / np.maximum(counts, 1) for side in (left, right)]
    # A step in the shading is darker on one side only; a seam is darker than both.
    depths = np.maximum(np.minimum(*dips), -0.6 * np.maximum(*dips))
    usable, off_line = counts > 0.4 * _ROWS, np.abs(along - np.rint(along))
    between = depths[usable & (off_line > 2 * _SLACK_STUDS)]
    if len(between) < 0.5 / _STEP_STUDS:
        return
    noise = np.hypot(np.percentile(between, 92), _LEAST_NOISE)
    for line in range(box[run] + 1, box[run + 3]):
        near = np.abs(along - line) <= _SLACK_STUDS
        if usable[near].all():
            ends = sight.camera.project(_face_points(box, face, np.array([line]), np.array([0.0, 1.0])))[:, 0]
            yield ends, float(np.clip((depths[near].max() / noise - _FAINT) / (_PLAIN - _FAINT), 0, 1))


def _with_seams(sight: Sight, boxes: Ints) -> Sight:
    view, labels = sight.view, labels_of(sight, boxes)
    inner = np.where(drawn_edges(labels) | ~view.own, NOTHING, labels).astype(np.int16)
    brightness = np.log(view.evidence.pixels(_ZOOM).sum(axis=2, dtype=np.float32) + 60)
    found = np.zeros(labels.shape, np.float32)
    for label in np.unique(inner[(inner != NOTHING) & (inner % FACES < 4)]).tolist():
        for ends, clarity in _lines(sight, brightness, inner, boxes[label // FACES], label):
            if clarity:
                stroke = np.zeros(labels.shape, np.uint8)
                start, end = np.rint((ends - 0.5) * 16).astype(int).tolist()
                cv2.line(stroke, start, end, 255, 1, cv2.LINE_AA, 4)
                line = np.minimum(1, cv2.GaussianBlur(stroke, (3, 3), 0.7) / 150) * (labels == label)
                found = np.maximum(found, 0.8 * clarity * line)
    if not found.any():
        return sight
    maps = view.evidence.maps.copy()
    maps[channels.OUTLINE] = np.maximum(maps[channels.OUTLINE], found)
    return replace(sight, view=view.changed(replace(view.evidence, maps=maps)))


def with_fine_seams(fit: Fit) -> Fit:
    """The fit searched again, if the photos show seams inside its pieces."""
    sights = [_with_seams(sight, fit.boxes) for sight in fit.sights]
    if all(new is old for new, old in zip(sights, fit.sights, strict=True)):
        return fit
    return polished(scored(sights, fit.boxes))
