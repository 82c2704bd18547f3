"""Takes a small baseplate for part of the table. The network sees too little at once to tell it from a wide plate."""

from dataclasses import replace

import cv2
import numpy as np

from referee.catalogue import CATALOGUE, PLATE
from vision import channels
from vision.arrays import Mask, widened
from vision.evidence import Evidence
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit

_WIDEST = max(shape.width for shape in CATALOGUE)
_LEAST_STUDS = 24
_SEEN_SEAM = 0.3
_SQUARE = np.ones((3, 3), np.uint8)


def baseplate_in(fit: Fit) -> Mask | None:
    """The pixels of a floor of plates that is wider than any piece, and shows none of the seams that it would need."""
    (sight,), boxes = fit.sights, fit.boxes
    sizes = boxes[:, 3:] - boxes[:, :3]
    floor = np.flatnonzero((boxes[:, 2] == boxes[:, 2].min()) & (sizes[:, 2] == PLATE))
    if sizes[floor, :2].prod(axis=1).sum() < _LEAST_STUDS:
        return None
    if (boxes[floor, 3:5].max(axis=0) - boxes[floor, :2].min(axis=0)).min() <= _WIDEST:
        return None
    maps, owners = sight.view.evidence.maps, labels_of(sight, boxes) // FACES
    covered, colours = np.isin(owners, floor), maps[channels.COLOUR].argmax(axis=0)
    seams = drawn_edges(owners) & (cv2.erode(covered.astype(np.uint8), _SQUARE, iterations=2) > 0)
    if not seams.any() or cv2.dilate(maps[channels.OUTLINE], _SQUARE)[seams].mean() > _SEEN_SEAM:
        return None
    left_over = (owners == NOTHING) & (colours == np.bincount(colours[covered]).argmax())
    return np.asarray(covered | left_over)


def as_table(evidence: Evidence, where: Mask) -> Evidence:
    """What still stands there keeps its outline."""
    maps = evidence.maps.copy()
    maps[channels.SURFACE, where] = 0
    maps[channels.BACKGROUND, where] = 1
    standing = widened(maps[channels.BACKGROUND] < 0.5, 2)
    maps[channels.MARKS] *= standing
    return replace(evidence, maps=maps)
