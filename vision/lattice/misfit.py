"""What a fit leaves unexplained in one view."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Ints, Mask, compiled, widened
from vision.lattice.raster import FACES, NOTHING
from vision.view import Sight

_SQUARE = np.ones((3, 3), np.uint8)
_EDGE_WIDTH_PX = 2


def labels_of(sight: Sight, boxes: Ints) -> Ints:
    return sight.canvas(boxes).labels


def box_totals(sight: Sight, boxes: Ints, weights: Floats | Mask | None = None) -> Floats:
    """For each box, the sum of the weights over the pixels that show it; or else their number."""
    owners = labels_of(sight, boxes).ravel() // FACES + 1
    return np.bincount(owners, None if weights is None else weights.ravel(), len(boxes) + 1)[1:]


def drawn_edges(labels: Ints) -> Mask:
    return np.asarray(cv2.morphologyEx(labels.astype(np.int16), cv2.MORPH_GRADIENT, _SQUARE) > 0)


def _thick(mask: Mask) -> Mask:
    """Without the slivers that a slightly wrong camera leaves."""
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _SQUARE) > 0)


@dataclass(frozen=True)
class Misfit:
    uncovered: Mask  # parts that no box covers
    wrong: Mask  # covered by the wrong kind of face, or with no part there
    missed: Mask  # clear edges that no box has
    unseen: Mask  # edges of boxes that the photo lacks
    strays: Mask  # clear studs that no box has
    pitch: float

    @property
    def where(self) -> Mask:
        return np.asarray(self.uncovered | self.wrong | self.missed | self.unseen | self.strays)

    @property
    def area_studs(self) -> float:
        return np.count_nonzero(self.uncovered | self.wrong) / self.pitch**2

    @property
    def total(self) -> float:
        edge_studs = np.count_nonzero(self.missed | self.unseen) / _EDGE_WIDTH_PX / self.pitch
        return float(self.area_studs + 0.5 * edge_studs + 0.4 * np.count_nonzero(self.strays))

    def outside(self, mask: Mask) -> "Misfit":
        return Misfit(
            self.uncovered & ~mask,
            self.wrong & ~mask,
            self.missed & ~mask,
            self.unseen & ~mask,
            self.strays & ~mask,
            self.pitch,
        )


@compiled
def _unlike(labels: Ints, face_gains: Floats, least: float, unlike: Mask) -> None:
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            label = labels[row, column]
            unlike[row, column] &= label != NOTHING and face_gains[label % FACES, row, column] < least


def misfit(sight: Sight, boxes: Ints) -> Misfit:
    view, labels = sight.view, labels_of(sight, boxes)
    drawn, wrong, strays = drawn_edges(labels), view.heeded.copy(), view.clear_studs.copy()
    _unlike(labels, sight.gains.face, 0.1 / view.pitch**2, wrong)
    missed = (view.edges > 0.5) & ~widened(drawn)
    for column, row in sight.canvas(boxes).studs[:, :2].astype(int).tolist():
        strays[max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] = False
    return Misfit(
        _thick(view.own & (labels == NOTHING)), _thick(wrong), missed, drawn & view.edgeless, strays, view.pitch
    )


def suspects(sight: Sight, boxes: Ints) -> Mask:
    """Which boxes have something unexplained on or beside them, or hardly show."""
    shown, doubted = box_totals(sight, boxes), box_totals(sight, boxes, widened(misfit(sight, boxes).where, 2))
    return np.asarray((doubted > 0.12 * sight.view.pitch**2) | (shown < 0.5 * sight.view.pitch**2))


def peeping_studs(sight: Sight, boxes: Ints) -> float:
    """The area of parts that stick out past the boxes, however thinly."""
    near = widened(labels_of(sight, boxes) != NOTHING)
    return float((sight.view.own & ~near).sum()) / sight.view.pitch**2
