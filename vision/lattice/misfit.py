"""What a fit leaves unexplained in one view."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Ints, Mask
from vision.lattice.raster import FACES, NOTHING, painted
from vision.view import Sight

_SQUARE = np.ones((3, 3), np.uint8)
_EDGE_WIDTH_PX = 2


def labels_of(sight: Sight, boxes: Ints) -> Ints:
    return painted(sight.lens, boxes, *sight.view.own.shape)[1]


def drawn_edges(labels: Ints) -> Mask:
    return np.asarray(cv2.morphologyEx(labels.astype(np.int16), cv2.MORPH_GRADIENT, _SQUARE) > 0)


def _thick(mask: Mask) -> Mask:
    """Without the slivers that a slightly wrong camera leaves."""
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _SQUARE) > 0)


@dataclass(frozen=True)
class Misfit:
    uncovered: Mask  # parts that no box covers
    where: Mask  # every pixel that counts below
    area_studs: float  # uncovered, or covered by the wrong kind of face
    edge_studs: float  # clear edges that no box has, and edges of boxes that are not seen

    @property
    def total(self) -> float:
        return self.area_studs + 0.5 * self.edge_studs


def misfit(sight: Sight, boxes: Ints) -> Misfit:
    view, labels = sight.view, labels_of(sight, boxes)
    covered, drawn = labels != NOTHING, drawn_edges(labels)
    faces = np.take_along_axis(sight.gains.face, np.where(covered, labels % FACES, 0)[None], axis=0)[0] * view.pitch**2
    uncovered = _thick(view.own & ~covered)
    wrong = _thick(covered & view.heeded & (faces < 0.1))
    missed = (view.edges > 0.5) & (cv2.dilate(drawn.astype(np.uint8), _SQUARE) == 0)
    unseen = drawn & view.heeded & (cv2.dilate(view.edges, _SQUARE) < 0.15)
    edge_px = float((missed | unseen).sum()) / _EDGE_WIDTH_PX
    return Misfit(uncovered, uncovered | wrong | missed | unseen, float((uncovered | wrong).sum()) / view.pitch**2, edge_px / view.pitch)
