"""Names each piece's colour, from all that the views show of it."""

from collections.abc import Collection

import numpy as np

from referee.catalogue import COLOURS
from vision import channels
from vision.arrays import Floats
from vision.lattice.misfit import drawn_edges, labels_of
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit


def colour_odds(fit: Fit, allowed: Collection[str] = COLOURS) -> Floats:
    """Shape (box, colour); each row sums to 1. A box that no view shows has even odds."""
    totals, areas = np.zeros((len(fit.boxes), len(COLOURS))), np.full((len(fit.boxes), 1), 1e-6)
    for sight in fit.sights:
        labels = labels_of(sight, fit.boxes)
        seen = (labels != NOTHING) & sight.view.heeded
        weights = (np.where(drawn_edges(labels), 0.2, 1) * sight.view.evidence.solid)[seen]
        members = (labels[seen] // FACES == np.arange(len(fit.boxes))[:, None]) * weights
        totals += members @ np.log(sight.view.evidence.maps[channels.COLOUR][:, seen].T + 1e-3)
        areas += members.sum(axis=1, keepdims=True)
    odds = np.exp(totals / areas) * [colour in allowed for colour in COLOURS]
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
