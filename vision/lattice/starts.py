"""First guesses at a camera, from the directions and the pitch that the network reports."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import STUD_MARK_STUDS, turn_about
from vision.lattice.pose import camera_at
from vision.view import Sight, View

_HEADINGS = np.radians(np.arange(0, 90, 1.5))
_ANCHORS = 4
# Where each kind of mark is on the lattice, and the cells of which a first box must hold one.
_STUD = np.array([0.5, 0.5, STUD_MARK_STUDS]), np.array([[0, 0, -1, 1, 1, 0]])
_CORNER = np.zeros(3), np.array([[-1, -1, -1, 1, 1, 1]])


def _anchors(view: View) -> list[tuple[Floats, tuple[Floats, Ints]]]:
    """Clear studs and corners, well apart, and near the middle, where an error in the pitch does least harm."""
    near = cv2.dilate(view.own.astype(np.uint8), np.ones((5, 5), np.uint8))
    middle, spread = np.argwhere(view.own).mean(axis=0), np.sqrt(view.own.sum())
    marks = []
    for channel, kind in ((channels.STUD, _STUD), (channels.CORNER, _CORNER)):
        heat = view.evidence.maps[channel] * near
        for row, column in np.argwhere((heat == cv2.dilate(heat, np.ones((5, 5), np.uint8))) & (heat > 0.08)):
            moments = cv2.moments(cv2.getRectSubPix(heat, (3, 3), (float(column), float(row))) ** 3)
            pixel = np.array([column, row]) - 0.5 + np.array([moments["m10"], moments["m01"]]) / moments["m00"]
            marks.append((heat[row, column] - 0.3 * np.hypot(*(middle - (row, column))) / spread, pixel, kind))
    chosen: list[tuple[Floats, tuple[Floats, Ints]]] = []
    for _, pixel, kind in sorted(marks, key=lambda mark: -mark[0]):
        if len(chosen) < _ANCHORS and all(np.hypot(*(pixel - other)) > 1.3 * view.pitch for other, _ in chosen):
            chosen.append((pixel, kind))
    return chosen


def _turn(view: View, up: Floats, weights: Floats) -> Floats:
    """The rotation with this `up` whose heading suits the side faces, the heading channel and the edges best."""
    maps = view.evidence.maps[:, view.own]
    across = np.cross(up, np.eye(3)[np.abs(up).argmin()])
    across /= np.linalg.norm(across)
    level = np.column_stack([across, np.cross(up, across)])
    normals = np.array([1, 1j]) @ (level.T @ maps[channels.NORMAL])
    by_faces = np.average(normals**4 * maps[channels.SIDE], weights=weights)
    x_axes = level[:2] @ np.array([np.cos(_HEADINGS), np.sin(_HEADINGS)])
    y_axes = level[:2] @ np.array([-np.sin(_HEADINGS), np.cos(_HEADINGS)])
    x_axes, y_axes = np.array([1, 1j]) @ x_axes, np.array([1, 1j]) @ y_axes
    heading = np.array([1, 1j]) @ np.average(maps[channels.HEADING], axis=1, weights=weights)
    merit = (by_faces * np.exp(-4j * _HEADINGS)).real - 0.4 * np.abs(x_axes**4 + y_axes**4 - heading) ** 2
    return np.asarray(np.column_stack([level, up]) @ turn_about(2, _HEADINGS[merit.argmax()]))


def starts(view: View) -> Iterator[tuple[Sight, Ints]]:
    """Cameras to try, likeliest first, each with the cells where its first box must be."""
    anchors, spots = _anchors(view), np.argwhere(view.own)[:, ::-1] + 0.5
    tried = [*product([1.0], anchors[:3]), *product([0.87, 1.15], anchors[:2]), *product([1.0], anchors[3:])]
    for stretch, (pixel, (point, cells)) in [*tried, *product([0.75, 1.33], anchors[:1])]:
        weights = view.evidence.solid[view.own] / (1 + ((spots - pixel) ** 2).sum(axis=1) / (2.5 * view.pitch) ** 2) ** 2
        up = np.average(view.evidence.maps[channels.UP][:, view.own], axis=1, weights=weights)
        log_pitch = np.average(view.evidence.maps[channels.LOG_PITCH][view.own], weights=weights)
        log_pitch += np.log(stretch * channels.PITCH_PX / channels.STRIDE)
        settings = np.array([*pixel, log_pitch, np.log(view.focal_px), *view.centre_px])
        yield Sight(view, camera_at(_turn(view, up / np.linalg.norm(up), weights), point, settings)), cells
