"""Looks for hairline seams at the photo's full resolution, along the lattice lines where a fit says they could be.

Whether a seam shows depends on the light on each face. So where one face shows it, the others do not deny it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit, scored
from vision.lattice.settling import polished
from vision.threads import side_by_side
from vision.view import Sight, View

_ZOOM = 6  # pixels to each of the evidence's
_STEP_STUDS = 1 / 50
_FLANK_STEPS, _RIDGE_STEPS = 4, 10
_SLACK_STUDS, _LEVEL_SLACK_STUDS = 0.1, 0.06  # how far off the camera may be
_ROWS = 20
_LEAST_NOISE, _LEAST_LEVEL_NOISE = 0.0035, 0.002  # in log brightness
# From where each sign of a seam begins to count, to where it is plain.
_UPRIGHT = 2.6, 5.0  # a line's depth over that of the noise between lattice lines
_LEVEL = 1.7, 2.8  # the depth of the fainter of a brick's two lines, over the grain
_RIDGE = 0.28, 0.5  # by how much the network's outline is stronger on a line than beside it
_DRAWN = 0.8  # the outline that a plain seam is given
_UNDENIED, _LEVEL_UNDENIED = 0.09, 0.3  # and on other faces: an upright line may be a scratch, so they say neither way
_Z = 2


class _Sign(NamedTuple):
    """That a box is cut across an axis at some place."""

    box: int
    axis: int
    place: int
    clarity: float  # from 0 to 1
    missed_on: tuple[View, int] | None  # the view and the face whose pixels show it, if the network may have missed it


@dataclass(frozen=True)
class _Strip:
    """A face laid flat. Its columns are small steps along `axis`, so that each cut across that axis is a column."""

    axis: int
    places: Floats  # of the columns, in lattice units
    spots: Floats  # (row, column, xy) in the view
    shown: Floats
    length_studs: float  # of a column

    def near(self, place: int, slack_studs: float) -> Floats:
        return np.asarray(np.abs(self.places - place) * LATTICE_STUDS[self.axis] <= slack_studs)

    def sampled(self, picture: Floats, zoom: int = 1) -> Floats:
        return cv2.remap(picture, self.spots * zoom - 0.5, None, cv2.INTER_LINEAR)

    def mean(self, values: Floats) -> Floats:
        return np.asarray((values * self.shown).sum(axis=0) / np.maximum(self.shown.sum(axis=0), 1))

    def dips(self, brightness: Floats) -> Floats:
        """How much darker each column is than its left flank, and than its right."""
        strip = cv2.GaussianBlur(self.sampled(brightness, _ZOOM), (5, 1), 0.8)
        flanks = (np.roll(strip, steps, axis=1) for steps in (_FLANK_STEPS, -_FLANK_STEPS))
        return np.array([self.mean(np.clip(flank - strip, -0.15, 0.15)) for flank in flanks])


def _face_points(box: Ints, face: int, axis: int, places: Floats, shares: Floats) -> Floats:
    """Points (share, place, xyz) in studs. `shares` are of the face's extent along its other axis."""
    normal, points = face // 2, np.empty((len(shares), len(places), 3))
    other = 3 - normal - axis
    points[..., normal], points[..., axis] = box[normal + 3 * (face % 2)], places
    points[..., other] = (box[other] + shares * (box[other + 3] - box[other]))[:, None]
    return np.asarray(points * LATTICE_STUDS)


def _strip(sight: Sight, labels: Ints, box: Ints, label: int, axis: int) -> _Strip:
    places = np.arange(box[axis], box[axis + 3], _STEP_STUDS / LATTICE_STUDS[axis])
    points = _face_points(box, label % FACES, axis, places, np.linspace(0.1, 0.9, _ROWS))
    spots = sight.camera.project(points).astype(np.float32)
    shown = cv2.remap(labels, spots - 0.5, None, cv2.INTER_NEAREST, borderValue=NOTHING) == label
    return _Strip(axis, places, spots, shown, float(np.linalg.norm(points[-1, 0] - points[0, 0])))


def _clarity(sign: float, bounds: tuple[float, float]) -> float:
    return float(np.interp(sign, bounds, (0, 1)))


def _upright_seams(strip: _Strip, brightness: Floats, lines: range) -> Iterator[tuple[int, float]]:
    dips = strip.dips(brightness)
    # A step in the shading is darker on one side only; a seam is darker than both.
    depths = np.maximum(dips.min(axis=0), -0.6 * dips.max(axis=0))
    usable = strip.shown.sum(axis=0) > 0.4 * _ROWS
    between = depths[usable & (np.abs(strip.places - np.rint(strip.places)) > 2 * _SLACK_STUDS)]
    if len(between) >= 0.5 / _STEP_STUDS:
        noise = np.hypot(np.percentile(between, 92), _LEAST_NOISE)
        for line in lines:
            if usable[near := strip.near(line, _SLACK_STUDS)].all():
                yield line, _clarity(depths[near].max() / noise, _UPRIGHT)


def _level_seams(strip: _Strip, brightness: Floats, lines: range) -> Iterator[tuple[int, float]]:
    """A brick is three plates only if both lines show, which a reflection or a scratch seldom brings about."""
    nears = [strip.near(line, _LEVEL_SLACK_STUDS) for line in lines]
    rows = strip.shown[:, np.any(nears, axis=0)].all(axis=1)
    if rows.sum() > 0.2 * _ROWS:
        inner = strip.sampled(brightness, _ZOOM)[rows, _RIDGE_STEPS:-_RIDGE_STEPS:_FLANK_STEPS]
        samples = min(rows.sum(), 6 * strip.length_studs * rows.mean())  # closer rows share their grain
        noise = np.hypot(np.diff(inner, 2).std(axis=0).mean() / np.sqrt(samples), _LEAST_LEVEL_NOISE)
        depths = strip.dips(brightness).min(axis=0)
        clarity = _clarity(min(depths[near].max() for near in nears) / noise, _LEVEL)
        yield from ((line, clarity) for line in lines)


def _outlined_seams(strip: _Strip, outline: Floats, lines: range) -> Iterator[tuple[int, float]]:
    strength = strip.mean(strip.sampled(outline))
    ridge = strength - (np.roll(strength, _RIDGE_STEPS) + np.roll(strength, -_RIDGE_STEPS)) / 2
    ridge *= np.minimum(1, strip.shown.mean(axis=0) * strip.length_studs / 0.7)
    return ((line, _clarity(ridge[strip.near(line, 0.05)].max(), _RIDGE)) for line in lines)


def _seams_in(sight: Sight, boxes: Ints) -> Iterator[_Sign]:
    view, labels = sight.view, labels_of(sight, boxes)
    inner = np.where(drawn_edges(labels) | ~view.own, NOTHING, labels).astype(np.int16)
    brightness = np.log(view.evidence.pixels(_ZOOM).sum(axis=2, dtype=np.float32) + 60)
    for label in np.unique(inner[inner != NOTHING]).tolist():
        number, normal = label // FACES, label % FACES // 2
        for axis in {0, 1, _Z} - {normal}:
            lines = range(boxes[number, axis] + 1, boxes[number, axis + 3])
            if not lines or (normal == _Z and not view.on_print):
                continue
            strip = _strip(sight, inner, boxes[number], label, axis)
            if normal != _Z:
                for line, clarity in (_level_seams if axis == _Z else _upright_seams)(strip, brightness, lines):
                    yield _Sign(number, axis, line, clarity, (view, label % FACES))
            if view.on_print and axis != _Z:
                for line, clarity in _outlined_seams(strip, view.evidence.maps[channels.OUTLINE], lines):
                    yield _Sign(number, axis, line, clarity, None)


def _with_seams(sight: Sight, boxes: Ints, signs: Sequence[_Sign]) -> Sight:
    view, labels = sight.view, labels_of(sight, boxes)
    maps = view.evidence.maps.copy()
    for number, axis, place, clarity, missed_on in signs:
        undenied = _LEVEL_UNDENIED if axis == _Z else _UNDENIED
        for face in (face for face in range(6) if face // 2 != axis and FACES * number + face in labels):
            ends = sight.camera.project(_face_points(boxes[number], face, axis, np.array([place]), np.arange(2))[:, 0])
            stroke = np.zeros(labels.shape, np.uint8)
            start, end = np.rint((ends - 0.5) * 16).astype(int).tolist()
            cv2.line(stroke, start, end, 255, 1, cv2.LINE_AA, 4)
            line = np.minimum(1, cv2.GaussianBlur(stroke, (3, 3), 0.7) / 150) * (labels == FACES * number + face)
            strength = clarity * (_DRAWN if missed_on == (view, face) else undenied)
            maps[channels.OUTLINE] = np.maximum(maps[channels.OUTLINE], strength * line)
    return replace(sight, view=view.changed(replace(view.evidence, maps=maps)))


def with_fine_seams(fit: Fit) -> Fit:
    """The fit searched again, if the photos show seams inside its pieces."""
    by_view = side_by_side(lambda sight: list(_seams_in(sight, fit.boxes)), fit.sights)
    signs = [sign for signs in by_view for sign in signs if sign.clarity]
    return polished(scored([_with_seams(sight, fit.boxes, signs) for sight in fit.sights], fit.boxes)) if signs else fit
