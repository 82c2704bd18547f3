"""Lists the pixels where two fits would look different, with what the photos show there and what each fit draws."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from referee.catalogue import PLATE
from vision import channels
from vision.arrays import Floats, Ints, compiled
from vision.camera import LATTICE_STUDS
from vision.lattice.habits import surprise
from vision.lattice.raster import FACES, NOTHING, TOP_FACE
from vision.lattice.search import Fit, explained
from vision.threads import side_by_side
from vision.view import Sight, View

SEEN, DRAWN, LEADS, FACTS = 17, 13, 4, 4
_MARKS = 10  # the first of the drawn planes: a change in any of them makes a difference
_MOST_PIXELS = 300  # of one view; more are thinned out
_SAME_CAMERA_STUDS = 0.25
_SQUARE = np.ones((3, 3), np.uint8)


class Differences(NamedTuple):
    """Between one fit and each of some others."""

    seen: Floats  # (pixel, SEEN)
    ours: Floats  # (pixel, DRAWN)
    theirs: Floats
    areas: Floats  # (pixel): in square studs
    pairs: Ints  # (pixel): the number of the other fit
    leads: Floats  # (pair, LEADS): these change sign if the fits change places
    facts: Floats  # (pair, FACTS): these do not

    def inputs(self) -> dict[str, Floats]:
        """For the tie-break network."""
        members = (self.pairs == np.arange(len(self.leads))[:, None]) * self.areas
        named = {"members": members, **self._asdict()}
        return {
            name: named[name].astype(np.float32) for name in ("seen", "ours", "theirs", "members", "leads", "facts")
        }


@compiled
def _mean_tones(labels: Ints, tones: Floats, count: int) -> tuple[Floats, Floats]:
    """Of each face and of each box, with the ground last."""
    faces, boxes = np.zeros((FACES * count + 1, 4)), np.zeros((count + 1, 4))
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label = labels[row, column]
            for i in range(4):
                tone = tones[row, column, i] if i < 3 else 1.0
                faces[label, i] += tone
                boxes[label >> 3, i] += tone
    for means in (faces, boxes):
        for n in range(len(means)):
            for i in range(3):
                means[n, i] /= max(means[n, 3], 1.0)
    return faces, boxes


@compiled
def _draw(
    labels: Ints, boxes: Ints, names: Ints, tones: Floats, colours: Floats, gains: Floats, planes: Floats
) -> None:
    """Fills all the planes (row, column, DRAWN) but the studs'. `names` are the boxes' colours, and the ground's."""
    face_tones, box_tones = _mean_tones(labels, tones, len(boxes))
    for row in range(len(labels) - 1):
        for column in range(labels.shape[1] - 1):
            label, here = labels[row, column], planes[row, column]
            box, face = label >> 3, label & 7
            if label != NOTHING:
                here[0 if face == TOP_FACE else 1] = 1
                here[2] = face != TOP_FACE and boxes[box, 5] - boxes[box, 2] == PLATE
                here[3], here[9] = gains[face, row, column], colours[row, column, names[box]]
            here[10] = abs(tones[row, column, 0] - face_tones[label, 0])
            for plane, mean in ((11, face_tones[label]), (12, box_tones[box])):
                here[plane] = np.sqrt((tones[row, column, 1] - mean[1]) ** 2 + (tones[row, column, 2] - mean[2]) ** 2)
            for r, c in ((row + 1, column), (row, column + 1)):
                other = labels[r, c]
                if other != label:
                    alike = names[box] == names[other >> 3]
                    kind = 4 if not alike else 5 if box == other >> 3 else 6 if face == other & 7 else 7
                    here[kind] = planes[r, c, kind] = 1


@compiled
def _keep_differing(one: Floats, other: Floats, kept: Ints) -> None:
    for row in range(kept.shape[0]):
        for column in range(kept.shape[1]):
            change = 0.0
            for plane in range(_MARKS):
                change = max(change, abs(one[row, column, plane] - other[row, column, plane]))
            kept[row, column] &= change > 0.3


class _Backdrop:
    """One view, ready to have fits drawn on it."""

    def __init__(self, view: View) -> None:
        self._view, maps, solid = view, view.evidence.maps, view.evidence.solid
        fine = view.evidence.pixels(channels.STRIDE).astype(np.float32) + 25
        lab = cv2.transform(np.log(fine), np.array([[1.5, 3, 0.5], [5, -5, 0], [2.5, 2.5, -5]], np.float32))
        self._tones = cv2.resize(lab, solid.shape[::-1], interpolation=cv2.INTER_AREA)
        self._colours = np.ascontiguousarray(np.moveaxis(np.log(maps[channels.COLOUR] + 0.01) / 3, 0, -1))
        steps = cv2.morphologyEx(self._tones, cv2.MORPH_GRADIENT, _SQUARE)
        level = np.ascontiguousarray(lab[..., 0])
        hairlines = cv2.resize(cv2.GaussianBlur(level, (0, 0), 1.5) - level, solid.shape[::-1])
        edges = np.sqrt(view.edges).astype(np.float32)
        self.unclear = float((4 * solid * (1 - solid)).sum() / np.sqrt(view.own.sum()) / view.pitch)
        planes = [
            *maps[[channels.TOP, channels.SIDE, channels.PLATE]],
            *np.sqrt(maps[[channels.OUTLINE, channels.CREASE]]),
            np.log((solid + 2e-3) / (1.002 - solid)) / 4,
            cv2.blur(solid, (5, 5)),
            cv2.dilate(edges, _SQUARE),
            cv2.erode(edges, _SQUARE),
            cv2.blur(edges, (7, 7)),
            view.studs,
            self._tones[..., 0] / 2.5 - 9.5,
            np.log1p(3 * steps[..., 0]),
            np.log1p(3 * np.hypot(steps[..., 1], steps[..., 2])),
            np.arcsinh(20 * hairlines) / 2,
            maps[channels.COLOUR].max(axis=0),
        ]
        self._seen = np.stack(planes, axis=-1)

    def drawn(self, sight: Sight, fit: Fit) -> Floats:
        canvas, planes = sight.canvas(fit.boxes), np.zeros((*self._view.own.shape, DRAWN), np.float32)
        gains = sight.gains.face * np.float32(self._view.pitch**2)
        _draw(canvas.labels, fit.boxes, np.array([*fit.colours, NOTHING]), self._tones, self._colours, gains, planes)
        for column, row in canvas.studs[:, :2].astype(int).tolist():
            planes[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2, 8] = 1
        return planes

    def differences(self, one: Floats, other: Floats) -> tuple[Floats, ...]:
        """`seen`, `ours`, `theirs` and `areas`, from two drawings."""
        differs = self._view.heeded.astype(np.uint8)
        _keep_differing(one, other, differs)
        every = int(differs.sum()) // _MOST_PIXELS + 1
        spots = tuple(np.argwhere(differs)[::every].T)
        seen = np.column_stack([self._seen[spots], cv2.blur(differs.astype(np.float32), (5, 5))[spots]])
        one, other = one[spots], other[spots]
        for drawn in (one, other):
            drawn[:, 10:] = np.log1p(3 * drawn[:, 10:])
        return seen, one, other, np.full(len(seen), every / self._view.pitch**2)


def _with_one_camera(ours: Sight, theirs: Sight, boxes: Ints) -> tuple[Sight, Sight]:
    """Halfway between two that are nearly alike, so that only the boxes make a difference."""
    corners = boxes.reshape(-1, 3) * LATTICE_STUDS
    apart = np.abs(ours.camera.project(corners) - theirs.camera.project(corners)).max()
    if not 0 < apart < _SAME_CAMERA_STUDS * ours.view.pitch:
        return ours, theirs
    between = replace(ours, camera=ours.camera.unpacked((ours.camera.packed + theirs.camera.packed) / 2))
    return between, between


def _in_one_view(fits: Sequence[Fit], view: int) -> tuple[list[tuple[Floats, ...]], float]:
    """The pixels of each pair that the first fit makes with another; and how unclear the view is."""
    fit, *others = fits
    backdrop, parts = _Backdrop(fit.sights[view].view), []
    as_it_is = backdrop.drawn(fit.sights[view], fit)
    for number, other in enumerate(others):
        ours, theirs = _with_one_camera(fit.sights[view], other.sights[view], fit.boxes)
        drawing = as_it_is if ours is fit.sights[view] else backdrop.drawn(ours, fit)
        pixels = backdrop.differences(drawing, backdrop.drawn(theirs, other))
        parts.append((*pixels, np.full(len(pixels[0]), number)))
    return parts, backdrop.unclear


def _merits(fit: Fit) -> Floats:
    return np.array([fit.score, explained(fit), len(fit.boxes), surprise(fit.boxes, fit.colours)])


def differences(fit: Fit, others: Sequence[Fit]) -> Differences:
    ours, *theirs = map(_merits, (fit, *others))
    by_view, unclear = zip(*side_by_side(partial(_in_one_view, [fit, *others]), range(len(fit.sights))), strict=True)
    area = np.mean([sight.view.own.sum() / sight.view.pitch**2 for sight in fit.sights])
    facts = [len(fit.sights) > 1, fit.on_print, np.log(area) - 3, np.log(np.mean(unclear) + 0.01)]
    pixels = map(np.concatenate, zip(*chain(*by_view), strict=True))
    return Differences(*pixels, ours - theirs, np.tile(facts, (len(others), 1)))  # type: ignore[call-arg]
