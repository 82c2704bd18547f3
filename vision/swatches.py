"""What the photos show of each piece's colour: the evidence network's opinion, and the pixels of its faces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.arrays import linear
from calibration.mat_finding import MatView
from referee.catalogue import COLOURS, PLATE
from vision import channels
from vision.arrays import Floats, Ints, Picture
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING, TOP_FACE, painted
from vision.lattice.search import Fit
from vision.on_mat import balanced_paper, foot_mm
from vision.view import Sight, View

_ZOOM = 2
_SHADES = (0.1, 0.3), (0.4, 0.6), (0.7, 0.9)  # of some pixels, from the darkest up


class Face(NamedTuple):
    """Colours are linear RGB."""

    piece: int
    side: int
    colour: Floats
    shades: Floats  # its dark, middling and bright parts
    area_studs: float
    facing: float  # the cosine to the camera's axis
    is_plate: bool

    @property
    def exposure(self) -> float:
        """How fully lit it is likely to be."""
        return 1.0 if self.side == TOP_FACE else min(max(3 * self.facing - 1.9, 0.0), 1.0) ** 2

    @property
    def trust(self) -> float:
        return min(1.0, 2 * self.area_studs)


class Swatches(NamedTuple):
    fit: Fit
    said: Floats  # as `network_odds`
    faces: Sequence[list[Face]]  # those that show, in each view


def normalised(odds: Floats) -> Floats:
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def network_odds(fit: Fit) -> Floats:
    """Shape (box, colour); each row sums to 1. A box that no view shows has even odds."""
    totals, areas = np.zeros((len(fit.boxes), len(COLOURS))), np.full((len(fit.boxes), 1), 1e-6)
    for sight in fit.sights:
        labels = labels_of(sight, fit.boxes)
        seen = (labels != NOTHING) & sight.view.heeded
        # Tops take less colour from the table than sides do.
        weights = np.where(drawn_edges(labels), 0.2, 1) * np.where(labels % FACES == TOP_FACE, 2, 1)
        members = (labels[seen] // FACES == np.arange(len(fit.boxes))[:, None]) * (weights * sight.view.evidence.solid)[
            seen
        ]
        totals += members @ np.log(sight.view.evidence.maps[channels.COLOUR][:, seen].T + 2e-3)
        areas += members.sum(axis=1, keepdims=True)
    return normalised(np.exp(totals / areas))


def shades_of(pixels: Picture) -> Floats:
    ordered, count = pixels[pixels.sum(axis=1).argsort()], len(pixels)
    parts = (ordered[int(low * count) : max(int(low * count) + 1, int(high * count))] for low, high in _SHADES)
    return linear(np.array([part.mean(axis=0) for part in parts]))


def ground_pixels(view: View, first_row: int = 0) -> Picture:
    """What lies round the cluster."""
    solid = view.evidence.solid[first_row:]
    return np.asarray(view.evidence.pixels()[first_row:][solid <= max(0.2, solid.min())])


def paper_by(mat: MatView, views: Sequence[View]) -> Floats:
    return balanced_paper(mat, foot_mm(mat, np.array([view.evidence.to_photo(view.middle) for view in views])))


def _faces(sight: Sight, boxes: Ints) -> list[Face]:
    pixels, own = sight.view.evidence.pixels(_ZOOM), sight.view.own.repeat(_ZOOM, 0).repeat(_ZOOM, 1)
    labels = painted(sight.camera.scaled(_ZOOM).lens(), boxes, *own.shape)[1]
    shown = own & (labels != NOTHING) & ~drawn_edges(labels)
    pixels, labels, faces = pixels[shown], labels[shown], []
    for label in np.unique(labels).tolist():
        (box, side), inside = divmod(label, FACES), pixels[labels == label]
        shades, area = shades_of(inside), len(inside) / (_ZOOM * sight.view.pitch) ** 2
        if side == TOP_FACE and sight.view.on_print:  # it is set against the paper, so leave out the studs' shadows
            inside = inside[inside.sum(axis=1) >= np.percentile(inside.sum(axis=1), 55)]
        facing, is_plate = abs(sight.camera.rotation[2, side // 2]), boxes[box, 5] - boxes[box, 2] == PLATE
        faces.append(Face(box, side, linear(np.median(inside, axis=0)), shades, area, facing, is_plate))
    return faces


def swatches_of(fit: Fit) -> Swatches:
    return Swatches(fit, network_odds(fit), [_faces(sight, fit.boxes) for sight in fit.sights])
