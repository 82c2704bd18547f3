"""Cuts out of the photos, at full resolution, a patch round each line where a fit says that a seam could be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import channels
from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS
from vision.lattice.misfit import labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.runs import Run, Z
from vision.view import Sight

PLANES, ROWS, COLUMNS, FACTS = 6, 8, 24, 9
_ZOOM = 4  # pixels to each of the evidence's
_COLUMNS_PER_STUD, _SAMPLES_PER_STUD = 40, 32  # across a line, and along it
_LEAST_SHOWN = 0.08
_LUMA = np.array([[0.3, 0.59, 0.11]], np.float32)


class Patches(NamedTuple):
    """One for each face, in each view, on which a line shows. The line runs down the middle of its patch."""

    pictures: Floats  # (patch, plane, row, column)
    facts: Floats  # (patch, fact): how it was seen
    lines: Ints  # (patch): counted through the places of all the runs

    def inputs(self, line_count: int) -> dict[str, Floats]:
        """For the seam network."""
        members = (self.lines == np.arange(line_count)[:, None]).astype(np.float32)
        return {"pictures": self.pictures, "facts": self.facts, "members": members}


def joined(parts: Sequence[Patches]) -> Patches:
    none = Patches(np.zeros((0, PLANES, ROWS, COLUMNS), np.float32), np.zeros((0, FACTS), np.float32), np.zeros(0, int))
    return Patches(*map(np.concatenate, zip(none, *parts, strict=True)))


def _squashed(levels: Floats, middling: float) -> Floats:
    return np.asarray(2 * levels / (middling + np.abs(levels)))


def _flattening(run: Run, face: int, rows: int) -> Floats:
    """Takes (column, row, 1) on a face laid flat to its lattice point. Its first patch starts at column 0."""
    normal = face // 2
    other = 3 - normal - run.axis
    step, extent = 1 / (_COLUMNS_PER_STUD * LATTICE_STUDS[run.axis]), run.span[other + 3] - run.span[other]
    matrix = np.zeros((4, 3))
    matrix[run.axis] = step, 0, run.places.start - step * (COLUMNS - 1) / 2
    matrix[other] = 0, extent / rows, run.span[other] + extent / rows / 2
    matrix[normal, 2], matrix[3, 2] = run.span[normal + 3 * (face % 2)], 1
    return matrix


class _Sheet:
    """One view, ready to have patches cut from it."""

    def __init__(self, sight: Sight, boxes: Ints) -> None:
        evidence = sight.view.evidence
        self._sight, self._boxes = sight, boxes
        self._labels = np.where(sight.view.heeded, labels_of(sight, boxes), NOTHING)
        self._shown = set(np.unique(self._labels).tolist())
        self._luma = cv2.transform(evidence.pixels(_ZOOM).astype(np.float32), _LUMA)
        self._marks = np.dstack([evidence.maps[channels.OUTLINE], evidence.maps[channels.CREASE], evidence.solid])
        detail = [self._luma - cv2.GaussianBlur(self._luma, (0, 0), sigma) for sigma in (1, 3)]
        fine, coarse = (np.square(each[::_ZOOM, ::_ZOOM][sight.view.own]).sum() + 1 for each in detail)
        self._sharpness = np.log(fine / coarse) + 3  # a plain face says more in a sharp photo

    def _flat(self, picture: Floats, zoom: int, to_view: Floats, size: tuple[int, int]) -> Floats:
        to_pixels = np.array([[zoom, 0, -0.5], [0, zoom, -0.5], [0, 0, 1]]) @ to_view
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        flat = cv2.warpPerspective(picture, to_pixels, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(flat.reshape(ROWS, -1, *flat.shape[1:]).mean(axis=1))

    def _face(self, run: Run, face: int, first_line: int) -> Patches:
        camera, normal = self._sight.camera, face // 2
        other = 3 - normal - run.axis
        length_studs = (run.span[other + 3] - run.span[other]) * LATTICE_STUDS[other]
        stride = round(_COLUMNS_PER_STUD * LATTICE_STUDS[run.axis])
        columns, rows = stride * (len(run.places) - 1) + COLUMNS, ROWS * round(length_studs * _SAMPLES_PER_STUD / ROWS)
        fine, coarse = (self._sight.lens[:3] @ _flattening(run, face, count) for count in (rows, ROWS))
        is_face = np.zeros(FACES * len(self._boxes) + 1, np.float32)
        is_face[FACES * np.array(run.members) + face] = 1
        shown = self._flat(is_face[self._labels], 1, coarse, (columns, ROWS))
        luma = self._flat(self._luma, _ZOOM, fine, (columns, rows))
        marks = np.moveaxis(self._flat(self._marks, 1, coarse, (columns, ROWS)), -1, 0)
        hairlines = _squashed(luma - cv2.GaussianBlur(luma, (17, 1), 3.0), 2)
        planes = np.stack([luma, hairlines, shown, 2 * np.sqrt(marks[0]), *marks[1:]])
        pictures = np.moveaxis(sliding_window_view(planes, COLUMNS, axis=2)[:, :, ::stride], 2, 0)
        kept = np.flatnonzero(pictures[:, 2, :, COLUMNS // 2].mean(axis=1) > _LEAST_SHOWN)
        pictures = pictures[kept]
        facts = np.empty((len(kept), FACTS), np.float32)
        facts[:, 0] = pictures[:, 0].mean(axis=(1, 2)) / 64 - 2
        pictures[:, 0] = _squashed(pictures[:, 0] - pictures[:, 0].mean(axis=2, keepdims=True), 15)
        middle = (run.span[:3] + run.span[3:]) / 2 * LATTICE_STUDS
        ray = middle - camera.position
        pitch_px = camera.focal_px / camera.depth(middle) / self._sight.view.evidence.scale[0]
        facts[:, 1:4] = np.abs(ray[[run.axis, other, normal]]) / np.linalg.norm(ray)
        facts[:, 4:] = np.log(length_studs), np.log(min(pitch_px, 45) / 26), self._sharpness, run.axis == Z, normal == Z
        return Patches(pictures, facts, first_line + kept)

    def patches(self, run: Run, first_line: int) -> Iterator[Patches]:
        is_flush = (self._boxes[list(run.members)] == run.span).all(axis=0).reshape(2, 3).T.ravel()
        for face in np.flatnonzero(is_flush).tolist():
            if face // 2 != run.axis and any(FACES * box + face in self._shown for box in run.members):
                yield self._face(run, face, first_line)


def patches_of(sight: Sight, boxes: Ints, runs: Sequence[Run]) -> Patches:
    sheet, firsts = _Sheet(sight, boxes), np.cumsum([0, *(len(run.places) for run in runs)]).tolist()
    return joined([part for run, first in zip(runs, firsts, strict=False) for part in sheet.patches(run, first)])
