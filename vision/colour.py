"""Names each piece's colour, from what the network says and from the photo's own pixels."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from calibration.arrays import linear
from calibration.mat_finding import MatView
from referee.catalogue import COLOURS, PLATE
from vision import channels
from vision.arrays import Floats, Ints
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING, TOP_FACE, painted
from vision.lattice.search import Fit
from vision.lighting import RealColours, lights_by_paper, lights_by_table, likeness, measured_odds
from vision.on_mat import balanced_paper, foot_mm
from vision.view import Sight, View

_ZOOM = 2
# The network's say on most pieces, its say on one that shows only a thin side, and the say of the measured colours.
_SAYS, _SAYS_ON_MAT = (0.9, 0.35, 0.7), (1.2, 0.9, 1.5)
_LEVEL = 0.9  # the cosine to the mat's up, above which a face is lit as the paper is
# Most bricks in most homes are of the six classic colours. The network already leans to white and black.
_CLASSIC = {"red": 1.5, "blue": 1.5, "yellow": 1.5, "green": 1.5, "white": 1.1, "black": 1.1}
_COMMONNESS = np.array([_CLASSIC.get(name, 1) for name in COLOURS])


def _normalised(odds: Floats) -> Floats:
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
    return _normalised(np.exp(totals / areas))


class _Face(NamedTuple):
    piece: int
    side: int
    colour: Floats  # linear RGB
    exposure: float  # how fully lit it is likely to be
    trust: float
    is_thin: bool  # the side of a plate: too thin for the network to tell its colour from its neighbours'

    @property
    def weight(self) -> float:
        return self.trust * (0.5 + 0.5 * self.exposure)


def _faces(sight: Sight, boxes: Ints, first: int) -> list[_Face]:
    """Those that show. Boxes are numbered from `first`."""
    pixels, own = sight.view.evidence.pixels(_ZOOM), sight.view.own.repeat(_ZOOM, 0).repeat(_ZOOM, 1)
    labels = painted(sight.camera.scaled(_ZOOM).lens(), boxes, *own.shape)[1]
    labels[drawn_edges(labels) | ~own] = NOTHING
    faces = []
    for label in np.unique(labels[labels != NOTHING]).tolist():
        (box, side), inside = divmod(label, FACES), pixels[labels == label]
        trust = min(1.0, len(inside) / (0.5 * (_ZOOM * sight.view.pitch) ** 2))
        if side == TOP_FACE and sight.view.on_print:  # it is set against the paper, so leave out the studs' shadows
            inside = inside[inside.sum(axis=1) >= np.percentile(inside.sum(axis=1), 55)]
        facing_camera = abs(sight.camera.rotation[2, side // 2])
        exposure = 1.0 if side == TOP_FACE else float(np.clip(3 * facing_camera - 1.9, 0, 1) ** 2)
        is_thin = side != TOP_FACE and boxes[box, 5] - boxes[box, 2] == PLATE
        faces.append(_Face(first + box, side, linear(np.median(inside, axis=0)), exposure, trust, is_thin))
    return faces


def _best_lit(faces: Sequence[_Face]) -> list[_Face]:
    """One for each piece."""
    ranked = sorted(faces, key=lambda face: face.trust * face.colour.mean() * (1 + 0.5 * face.exposure))
    return list({face.piece: face for face in ranked}.values())


def _table(view: View) -> Floats:
    """The colour of the lit part of what lies round the cluster."""
    pixels, solid = view.evidence.pixels(), view.evidence.solid
    around = pixels[solid <= max(0.2, solid.min())]
    return linear(np.median(around[around.sum(axis=1) >= np.median(around.sum(axis=1))], axis=0)) + 1e-3


def _paper(mat: MatView, views: Sequence[View]) -> Floats:
    return balanced_paper(mat, foot_mm(mat, np.array([view.evidence.to_photo(view.middle) for view in views])))


def _lit_alike(
    seen: Sequence[tuple[Sight, list[_Face]]], best_lit: list[_Face]
) -> Iterator[tuple[list[_Face], Floats]]:
    """One photo's faces in groups that share a light, each with the odds of that light.

    On the mat, the faces that look one way make a group: a lamp behind the koan darkens them all by the same share.
    """
    views = [sight.view for sight, _ in seen]
    mat = views[0].mat
    if mat is None:
        yield best_lit, lights_by_table(np.median([_table(view) for view in views], axis=0))
    elif not mat.is_printed:
        yield best_lit, lights_by_paper(_paper(mat, views))
    else:
        for sight, faces in seen:
            paper, rises = _paper(mat, [sight.view]), np.abs(mat.rotation[:, 2] @ sight.camera.rotation)
            for side in {face.side for face in faces}:
                group = [face._replace(exposure=1.0) for face in faces if face.side == side]
                yield group, lights_by_paper(paper, level=rises[side // 2] > _LEVEL)


def colour_odds(fits: Sequence[Fit], allowed: Collection[str] = COLOURS, real: RealColours = ()) -> list[Floats]:
    """For each fit, shape (box, colour); each row sums to 1."""
    firsts = np.cumsum([0, *(len(fit.boxes) for fit in fits)]).tolist()
    said = _normalised(np.vstack([network_odds(fit) for fit in fits]) * [colour in allowed for colour in COLOURS])
    by_photo: defaultdict[int, list[tuple[Sight, list[_Face]]]] = defaultdict(list)
    for fit, first in zip(fits, firsts, strict=False):
        for sight in fit.sights:
            by_photo[id(sight.view.evidence.photo)].append((sight, _faces(sight, fit.boxes, first)))
    totals, trusts, alike = np.zeros_like(said), np.zeros(len(said)), np.zeros((len(said), len(said)))
    say, say_if_thin, measured_say = _SAYS_ON_MAT if all(fit.on_print for fit in fits) else _SAYS
    network_say = np.full((len(said), 1), say_if_thin)
    for seen in by_photo.values():
        best = [face for _, faces in seen for face in _best_lit(faces)]
        if not best:
            continue
        for faces, lights in _lit_alike(seen, best):
            pieces, _, colours, exposures, _, is_thin = map(np.array, zip(*faces, strict=True))
            odds = measured_odds(colours, exposures, lights, _normalised(said[pieces] ** 0.5), real)
            weights = np.array([face.weight for face in faces])
            totals[pieces] += weights[:, None] * np.log(_normalised(odds) + 1e-3)
            trusts[pieces] += weights
            network_say[pieces[~is_thin]] = say
        pieces, colours, weights = map(np.array, zip(*((f.piece, f.colour, f.weight) for f in best), strict=True))
        alike[np.ix_(pieces, pieces)] += np.outer(weights, weights) * np.log(likeness(colours)) / len(by_photo)
    odds = _normalised(
        _COMMONNESS * said**network_say * np.exp(measured_say * totals / np.maximum(trusts, 0.7)[:, None])
    )
    np.fill_diagonal(alike, 0)
    company = np.log1p(np.expm1(alike)[..., None] * odds).sum(axis=1) / np.sqrt(max(1, len(odds) - 1))
    return np.split(_normalised(odds * np.exp(company)), firsts[1:-1])
