"""First guesses at a camera, from the directions and the pitch that the network reports."""

from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from referee.catalogue import BRICK
from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import PLATE_STUDS, STUD_MARK_STUDS, Camera
from vision.evidence import peaks
from vision.lattice.orientation import orientations
from vision.lattice.pose import camera_at, squared_up, turn_at
from vision.on_mat import foot_mm, pitch_px
from vision.view import Sight, View

_STRETCHES = np.linspace(-0.8, 0.8, 81)
_LATER_ANCHOR = 0.2
_FAILED_TURN = 0.3
_OFF_RHYTHM = 0.1
_ALONG_EDGES = 2.0
_SAME_TURN = np.cos(np.radians(7))
_ABOVE_FOOT, _DUPLO_FROM = 1.06, 1.6  # pitches, as multiples of the mat's where the cluster stands
_ANCHORS = 4
# Where each kind of mark is on the lattice, and the cells of which a first box must hold one.
_STUD = np.array([0.5, 0.5, STUD_MARK_STUDS]), np.array([[0, 0, -1, 1, 1, 0]])
_CORNER = np.zeros(3), np.array([[-1, -1, -1, 1, 1, 1]])


def _anchors(view: View) -> list[tuple[Floats, tuple[Floats, Ints]]]:
    """Clear studs and corners, well apart, and near the middle, where an error in the pitch does least harm."""
    near = cv2.dilate(view.own.astype(np.uint8), np.ones((5, 5), np.uint8))
    middle, spread = view.middle[::-1], np.sqrt(view.own.sum())
    marks = []
    for channel, kind in ((channels.STUD, _STUD), (channels.CORNER, _CORNER)):
        heat = view.evidence.maps[channel] * near
        for row, column in np.argwhere(peaks(heat) & (heat > 0.08)):
            moments = cv2.moments(cv2.getRectSubPix(heat, (3, 3), (float(column), float(row))) ** 3)
            pixel = np.array([column, row]) - 0.5 + np.array([moments["m10"], moments["m01"]]) / moments["m00"]
            marks.append((heat[row, column] - 0.3 * np.hypot(*(middle - (row, column))) / spread, pixel, kind))
    chosen: list[tuple[Floats, tuple[Floats, Ints]]] = []
    for _, pixel, kind in sorted(marks, key=lambda mark: -mark[0]):
        if len(chosen) < _ANCHORS and all(np.hypot(*(pixel - other)) > 1.3 * view.pitch for other, _ in chosen):
            chosen.append((pixel, kind))
    return chosen


def _pitches(view: View, turn: Floats, guess: float) -> list[tuple[float, float]]:
    """Pitches near the network's guess at which studs and corners repeat along the lattice, each with its merit."""
    pitches, support = guess * np.exp(_STRETCHES), np.zeros(len(_STRETCHES))
    level, rise = turn[:2, :2].T, turn[:2, 2:].T * BRICK * PLATE_STUDS
    for heat, steps in ((view.studs, level), (view.evidence.maps[channels.CORNER], np.vstack([rise, 2 * level]))):
        steps = steps[np.linalg.norm(steps, axis=1) > 0.55]
        marks = np.argwhere(peaks(heat) & (heat > 0.2))[:100, ::-1]
        if len(marks) and len(steps):
            spots = marks[:, None] + pitches[:, None, None, None] * np.vstack([steps, -steps])
            found = cv2.remap(heat, spots.reshape(len(pitches), -1, 2).astype(np.float32), None, cv2.INTER_LINEAR)
            support += found.sum(axis=1) / (len(marks) + 2)
    merits = support - 0.7 * np.log1p((_STRETCHES / 0.35) ** 2)
    chosen = []
    for _ in range(3):
        best = merits.argmax()
        chosen.append((float(pitches[best]), float(merits[best])))
        merits[np.abs(_STRETCHES - _STRETCHES[best]) < 0.16] = -np.inf
    if view.rhythm:
        others = [(pitch, merit - chosen[0][1] - _OFF_RHYTHM) for pitch, merit in chosen[:2]]
        chosen = [(view.pitch, 0.0), (view.pitch * 1.07, -0.15), (view.pitch / 1.07, -0.15)]
        chosen += [(pitch, merit) for pitch, merit in others if abs(np.log(pitch / view.pitch)) > 0.12]
    return chosen


def _squared(view: View, weights: Floats, pixel: Floats, pitch: float) -> list[tuple[Camera, float]]:
    """Distinct cameras whose axes run along the edges, each with its merit."""
    found: list[tuple[Camera, float]] = []
    for turn, merit in orientations(view, weights):
        camera = camera_at(turn, np.zeros(3), pixel, pitch, view.focal_px, view.centre_px)
        sight, along = squared_up(Sight(view, camera, turn[:, 2]), np.zeros(3))
        betweens = [other.rotation.T @ sight.camera.rotation for other, _ in found]
        if all(min(between[2, 2], np.abs(between[0]).max()) < _SAME_TURN for between in betweens):
            found.append((sight.camera, 2 * merit + _ALONG_EDGES * along))
    return found


def starts(view: View) -> Iterator[tuple[Sight, Ints]]:
    """Cameras to try, likeliest first, each with the cells where its first box must be."""
    anchors = _anchors(view)
    if not anchors:
        return
    rows, columns = np.indices(view.own.shape)
    distances = np.hypot(columns - anchors[0][0][0], rows - anchors[0][0][1]) / view.pitch
    weights = cv2.dilate(view.own.astype(np.float32), np.ones((3, 3))) / (1 + (distances / 3) ** 2) ** 2
    guess = view.evidence.pitch(weights * view.own)
    if view.mat:
        points = view.evidence.to_photo(np.argwhere(view.own)[:, ::-1])
        at_foot = pitch_px(view.mat, foot_mm(view.mat, points)) * view.evidence.scale[0]
        guess = _ABOVE_FOOT * at_foot if guess < _DUPLO_FROM * at_foot else guess
    trials = [
        (turn_merit + pitch_merit - _LATER_ANCHOR * place, camera, pitch, anchor)
        for camera, turn_merit in _squared(view, weights * view.evidence.solid, anchors[0][0], guess)
        for pitch, pitch_merit in _pitches(view, turn_at(camera, anchors[0][0]), guess)
        for place, anchor in enumerate(anchors)
    ]
    tried: Counter[int] = Counter()
    while trials:
        # Each failure makes its rotation less likely, so that the others get their turn.
        best = int(np.argmax([merit - _FAILED_TURN * tried[id(camera)] for merit, camera, *_ in trials]))
        _, camera, pitch, (pixel, (point, cells)) = trials.pop(best)
        tried[id(camera)] += 1
        turn = turn_at(camera, pixel)
        yield Sight(view, camera_at(turn, point, pixel, pitch, camera.focal_px, camera.centre_px), turn[:, 2]), cells
