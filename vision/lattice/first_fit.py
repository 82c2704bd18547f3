"""Fits boxes and a camera to one view, from nothing."""

from itertools import islice

import numpy as np

from vision.camera import middle_of
from vision.lattice.misfit import misfit
from vision.lattice.proposals import around
from vision.lattice.search import NO_BOXES, Fit, extended, grown, improved, reposed
from vision.lattice.settling import polished
from vision.lattice.starts import starts
from vision.view import View

_WIDE_REACHES_STUDS = (0.5, 0.35, 0.2)
_MOST_STARTS, FEW_STARTS = 10, 4
_MOST_PLACINGS = 50
_OFF_RHYTHM = 0.3
GOOD_MISFIT = 0.25


def stretch_of(fit: Fit) -> float:
    """The fit's pitch, as a multiple of its view's."""
    (sight,) = fit.sights
    return float(sight.camera.focal_px / sight.camera.depth(middle_of(fit.boxes)) / sight.view.pitch)


def _merit(fit: Fit) -> float:
    """Fewer and larger bricks explain a face with unseen seams better, but not the rhythm of its studs."""
    off_rhythm = fit.sights[0].view.rhythm is not None and abs(np.log(stretch_of(fit))) > 0.15
    return fit.score - _OFF_RHYTHM * off_rhythm * abs(fit.score)


def best_fit(view: View, most_starts: int = _MOST_STARTS) -> Fit | None:
    """Tries one first camera after another, until a fit leaves little unexplained or keeps coming back."""
    fits: list[Fit] = []
    best_rough, pieces_placed = 0.0, 0
    enough = 2 if view.on_print else 3  # the mat leaves few cameras to choose from
    for sight, cells in islice(starts(view), most_starts):
        seeds = extended([sight], NO_BOXES, around(cells, 9, 1.2), cells, 3)
        if not seeds:
            continue
        seed = max((reposed(seed, _WIDE_REACHES_STUDS) for seed in seeds), key=lambda fit: fit.score)
        fit = reposed(grown(seed), _WIDE_REACHES_STUDS)
        best_rough, pieces_placed = max(best_rough, fit.score), pieces_placed + len(fit.boxes)
        if fit.score > 0.9 * best_rough:
            fit = improved(fit, thorough=False)
        fits = sorted([*fits, fit], key=_merit, reverse=True)
        repeats = sum(other.score > 0.98 * fits[0].score for other in fits)
        good = misfit(fits[0].sights[0], fits[0].boxes).total < GOOD_MISFIT * repeats**2
        if (good and len(fits) >= enough - 1) or repeats >= enough or pieces_placed > _MOST_PLACINGS:
            break
    return polished(fits[0]) if fits else None
