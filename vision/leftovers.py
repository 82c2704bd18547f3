"""What a cluster's final fit leaves unexplained, apart from what has an innocent cause."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, Mask, widened
from vision.lattice.misfit import Misfit, drawn_edges, labels_of, misfit
from vision.lattice.raster import FACES, NOTHING
from vision.lattice.search import Fit
from vision.view import Sight

_ALLOWED, _ALLOWED_PER_STUD = 0.6, 0.015
_FAINT_SEAM_SHARE = 0.3  # that counts in a single view; the seam network has judged them, and with a finer eye
_SLACK_IN_SEVERAL_VIEWS = 1.5  # a blemish that only one of them shows is more often a glint or a shadow than a piece


def _taken_by(neighbours: Sequence[Fit], sight: Sight) -> Mask:
    """The pixels of a view that other clusters explain."""
    evidence, taken = sight.view.evidence, np.zeros_like(sight.view.own)
    for neighbour in neighbours:
        for other in neighbour.sights:
            if other.view.evidence.photo is evidence.photo:
                points = other.view.evidence.photo_points(labels_of(other, neighbour.boxes) != NOTHING)
                taken[evidence.spots_at(points)] = True
    return widened(taken, 3)


def leftovers(fit: Fit, neighbours: Sequence[Fit]) -> list[Misfit]:
    """For each view. A stone in front of a piece looks like a gap in it, but not from every side."""
    lefts = [misfit(sight, fit.boxes).outside(_taken_by(neighbours, sight)) for sight in fit.sights]
    gaps = [left.wrong & (sight.view.evidence.solid < 0.5) for sight, left in zip(fit.sights, lefts, strict=True)]
    if all(gap.any() for gap in gaps):
        return lefts
    return [left.outside(widened(gap, 2)) for left, gap in zip(lefts, gaps, strict=True)]


def excesses(fit: Fit, lefts: Sequence[Misfit]) -> Floats:
    """Each view's leftovers, as a multiple of what a right reading may leave."""
    slack, faint_share = (1.0, _FAINT_SEAM_SHARE) if len(lefts) == 1 else (_SLACK_IN_SEVERAL_VIEWS, 0.0)
    result = []
    for sight, left in zip(fit.sights, lefts, strict=True):
        plain = replace(left, unseen=left.unseen & drawn_edges(labels_of(sight, fit.boxes) % FACES)).total
        allowed = slack * (_ALLOWED + _ALLOWED_PER_STUD * sight.view.own.sum() / sight.view.pitch**2)
        result.append((plain + faint_share * (left.total - plain)) / allowed)
    return np.array(result)
