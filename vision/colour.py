"""Names each piece's colour, from what the network says and from the photo's own pixels."""

from collections.abc import Collection

import numpy as np

from referee.catalogue import COLOURS
from vision import channels
from vision.arrays import Floats, Ints
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit
from vision.lighting import measured_odds
from vision.palette import linear
from vision.view import Sight

_TOP_FACE = 5
_NETWORK_SAY, _MEASURED_SAY = 0.7, 0.7


def _normalised(odds: Floats) -> Floats:
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def network_odds(fit: Fit) -> Floats:
    """Shape (box, colour); each row sums to 1. A box that no view shows has even odds."""
    totals, areas = np.zeros((len(fit.boxes), len(COLOURS))), np.full((len(fit.boxes), 1), 1e-6)
    for sight in fit.sights:
        labels = labels_of(sight, fit.boxes)
        seen = (labels != NOTHING) & sight.view.heeded
        # Tops take less colour from the table than sides do.
        weights = np.where(drawn_edges(labels), 0.2, 1) * np.where(labels % FACES == _TOP_FACE, 2, 1)
        members = (labels[seen] // FACES == np.arange(len(fit.boxes))[:, None]) * (weights * sight.view.evidence.solid)[seen]
        totals += members @ np.log(sight.view.evidence.maps[channels.COLOUR][:, seen].T + 2e-3)
        areas += members.sum(axis=1, keepdims=True)
    return _normalised(np.exp(totals / areas))


def _lit_face(sight: Sight, pixels: Floats, labels: Ints, box: int) -> tuple[Floats, float, float]:
    """The colour of a box's best lit face, how fully lit that is likely to be, and how far to trust it."""
    best: tuple[float, Floats, float, float] = 0.0, np.full(3, 0.2), 0.0, 0.0
    for label in np.unique(labels[labels // FACES == box]):
        face = pixels[labels == label]
        trust = min(1.0, len(face) / (0.6 * sight.view.pitch**2))
        colour = linear(np.median(face, axis=0))
        facing_camera = abs(sight.camera.rotation[2, label % FACES // 2])
        exposure = 1.0 if label % FACES == _TOP_FACE else float(np.clip(3 * facing_camera - 1.9, 0, 1) ** 2)
        merit = trust * colour.mean() ** 0.5 * (1 + exposure)
        if merit > best[0]:
            best = merit, colour, exposure, trust
    return best[1:]


def colour_odds(fit: Fit, allowed: Collection[str] = COLOURS) -> Floats:
    """Shape (box, colour); each row sums to 1."""
    said = _normalised(network_odds(fit) * [colour in allowed for colour in COLOURS])
    totals, trusts = np.zeros_like(said), np.zeros(len(said))
    for sight in fit.sights:
        pixels, labels, solid = sight.view.evidence.pixels(), labels_of(sight, fit.boxes), sight.view.evidence.solid
        labels[drawn_edges(labels) | ~sight.view.own] = NOTHING
        faces = [_lit_face(sight, pixels, labels, box) for box in range(len(said))]
        colours, exposures, trust = (np.array(column) for column in zip(*faces, strict=True))
        around = pixels[solid <= max(0.2, solid.min())]
        table = linear(np.median(around[around.sum(axis=1) >= np.median(around.sum(axis=1))], axis=0))
        odds = measured_odds(colours, exposures, table + 1e-3, _normalised(said**0.5))
        weights = trust * (0.5 + 0.5 * exposures)
        totals += weights[:, None] * np.log(_normalised(odds) + 1e-3)
        trusts += weights
    return _normalised(said**_NETWORK_SAY * np.exp(_MEASURED_SAY * totals / np.maximum(trusts, 0.7)[:, None]))
