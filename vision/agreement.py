"""Tells photos of one koan from photos between which it was changed.

The search joins any views that mostly agree, so it would pass over one added brick. But each photo read alone is
explained well, even where its depth is wrong; so they show one koan if the joint reading explains them as well.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from referee.catalogue import COLOURS
from vision.lattice.misfit import box_totals, misfit
from vision.lattice.search import Fit, explained, improved, scored
from vision.swatches import network_odds, normalised

_MOST_LOSS, _LOSS_SHARE = 2.8, 0.008  # a photo alone always fits a little better, the more so for a large koan
_MOST_SHARE_ON_MAT = 0.03  # or a koan of two small pieces could lose one unnoticed
_MOST_MISFIT_STUDS = 1.0  # added by joining photos of the mat, whose outlines are clean enough to tell a 1x1 brick
_PLAIN_STUDS, _PLAIN_STUDS_ON_MAT = 0.9, 0.5  # of a piece that must show for its colour to count
_SAME_COLOUR = 0.02
_MISREAD = 1.0  # by which the joint reading explains a photo better than its own does


def _changes_colour(fit: Fit, colours: Collection[str]) -> bool:
    opinions, plain_studs = [], _PLAIN_STUDS_ON_MAT if fit.on_print else _PLAIN_STUDS
    for sight in fit.sights:
        odds = network_odds(replace(fit, sights=(sight,))) * [colour in colours for colour in COLOURS]
        shown = box_totals(sight, fit.boxes, sight.view.own) > plain_studs * sight.view.pitch**2
        opinions.append(np.where(shown[:, None], normalised(odds), 1))
    return any(((one * other).sum(axis=1) < _SAME_COLOUR).any() for one, other in combinations(opinions, 2))


def _misfit_studs(fits: Sequence[Fit]) -> float:
    return sum(misfit(sight, fit.boxes).area_studs for fit in fits for sight in fit.sights)


def _at_its_best(alone: Sequence[Fit], together: Sequence[Fit]) -> Sequence[Fit]:
    """One photo's clusters. If it was misread by itself, what joining gains there could make up for a lost piece."""
    photos = {id(fit.sights[0].view.evidence.photo) for fit in alone}
    joint = [
        scored([sight], fit.boxes)
        for fit in together
        for sight in fit.sights
        if id(sight.view.evidence.photo) in photos
    ]
    if sum(map(explained, joint)) < sum(map(explained, alone)) + _MISREAD:
        return alone
    return [improved(fit, thorough=False) for fit in joint]


def show_one_koan(by_photo: Sequence[Sequence[Fit]], together: Sequence[Fit], colours: Collection[str]) -> bool:
    """`by_photo` are the clusters of each photo by itself."""
    alone = [fit for fits in by_photo for fit in _at_its_best(fits, together)]
    apart = sum(map(explained, alone))
    loss = apart - sum(map(explained, together))
    if all(fit.on_print for fit in together) and (
        loss > _MOST_SHARE_ON_MAT * apart or _misfit_studs(together) - _misfit_studs(alone) > _MOST_MISFIT_STUDS
    ):
        return False
    return loss < _MOST_LOSS + _LOSS_SHARE * apart and not any(_changes_colour(fit, colours) for fit in together)
