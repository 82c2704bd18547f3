"""What a fit leaves unexplained in one view."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Ints, Mask
from vision.evidence import peaks
from vision.lattice.raster import FACES, NOTHING
from vision.view import Sight

_SQUARE = np.ones((3, 3), np.uint8)
_EDGE_WIDTH_PX = 2


def labels_of(sight: Sight, boxes: Ints) -> Ints:
    return sight.canvas(boxes).labels


def drawn_edges(labels: Ints) -> Mask:
    return np.asarray(cv2.morphologyEx(labels.astype(np.int16), cv2.MORPH_GRADIENT, _SQUARE) > 0)


def _thick(mask: Mask) -> Mask:
    """Without the slivers that a slightly wrong camera leaves."""
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _SQUARE) > 0)


@dataclass(frozen=True)
class Misfit:
    uncovered: Mask  # parts that no box covers
    where: Mask  # every pixel that counts below
    unseen: Mask  # edges of boxes that the photo lacks
    area_studs: float  # uncovered, or covered by the wrong kind of face
    edge_studs: float  # clear edges that no box has, and edges of boxes that are not seen
    studs: int  # clear studs that no box has

    @property
    def total(self) -> float:
        return self.area_studs + 0.5 * self.edge_studs + 0.4 * self.studs


def misfit(sight: Sight, boxes: Ints) -> Misfit:
    view, labels = sight.view, labels_of(sight, boxes)
    covered, drawn = labels != NOTHING, drawn_edges(labels)
    faces = np.take_along_axis(sight.gains.face, np.where(covered, labels % FACES, 0)[None], axis=0)[0] * view.pitch**2
    uncovered = _thick(view.own & ~covered)
    wrong = _thick(covered & view.heeded & (faces < 0.1))
    missed = (view.edges > 0.5) & (cv2.dilate(drawn.astype(np.uint8), _SQUARE) == 0)
    unseen = drawn & view.heeded & (cv2.dilate(view.edges, _SQUARE) < 0.15)
    strays = peaks(view.studs) & (view.studs > 0.55)
    for column, row in sight.canvas(boxes).studs[:, :2].astype(int).tolist():
        strays[max(0, row - 2) : row + 3, max(0, column - 2) : column + 3] = False
    return Misfit(
        uncovered,
        uncovered | wrong | missed | unseen | strays,
        unseen,
        float((uncovered | wrong).sum()) / view.pitch**2,
        float((missed | unseen).sum()) / _EDGE_WIDTH_PX / view.pitch,
        int(strays.sum()),
    )


def suspects(sight: Sight, boxes: Ints) -> Mask:
    """Which boxes have something unexplained on or beside them, or hardly show."""
    owners = labels_of(sight, boxes) // FACES + 1
    near = cv2.dilate(misfit(sight, boxes).where.astype(np.uint8), _SQUARE, iterations=2) > 0
    shown, doubted = (np.bincount(pixels.ravel(), minlength=len(boxes) + 1)[1:] for pixels in (owners, owners[near]))
    return np.asarray((doubted > 0.12 * sight.view.pitch**2) | (shown < 0.5 * sight.view.pitch**2))


def faint_seam_studs(sight: Sight, boxes: Ints, left: Misfit) -> float:
    """The part of a misfit's unseen edges that lies between like faces."""
    return (
        float((left.unseen & ~drawn_edges(labels_of(sight, boxes) % FACES)).sum()) / _EDGE_WIDTH_PX / sight.view.pitch
    )


def peeping_studs(sight: Sight, boxes: Ints) -> float:
    """The area of parts that stick out past the boxes, however thinly."""
    near = cv2.dilate((labels_of(sight, boxes) != NOTHING).astype(np.uint8), _SQUARE) > 0
    return float((sight.view.own & ~near).sum()) / sight.view.pitch**2
