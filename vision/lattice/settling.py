"""The last and dearest steps of the search, which get a fit out of a dead end."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest

import numpy as np

from referee.koan import touching
from vision.arrays import Ints
from vision.camera import LATTICE_STUDS
from vision.lattice.edits import stretchings
from vision.lattice.misfit import box_totals, misfit
from vision.lattice.proposals import around, halos
from vision.lattice.rivals import merely_recuts, rivals
from vision.lattice.runs import runs_of
from vision.lattice.search import Fit, as_piece, extended, improved, reposed, scored
from vision.lattice.tilts import retilted

_POOR_MISFIT = 1.0
_CLEAN_MISFIT = 0.3  # on the mat, such a fit gains nothing from a search that its rivals do not show
_ROUNDS = 3
_BEAM, _SETBACK = 3, 4.0
_UNCOVERED_STUDS = 0.8
_CLEARINGS, _MOST_CLEARED = 3, 5
_STRETCHINGS, _STRETCHED_MISFIT = 2, 0.5
_BETTER, _NEAR = 0.05, 1.0


def _score(fit: Fit) -> float:
    return fit.score


def _worst_misfit(fit: Fit) -> float:
    return max(misfit(sight, fit.boxes).total for sight in fit.sights)


def is_poor(fit: Fit) -> bool:
    return _worst_misfit(fit) > _POOR_MISFIT


def polished(fit: Fit) -> Fit:
    """After a thorough search, and from another tilt if it does better so."""
    is_clean = fit.on_print and _worst_misfit(fit) < _CLEAN_MISFIT
    fit = reposed(improved(fit, thorough=not is_clean))
    other = max(retilted(fit), key=_score, default=fit)
    return reposed(improved(other, thorough=False)) if other.score > fit.score else fit


def _refilled(fit: Fit, region: Ints) -> Fit:
    """Grown along several paths at once, as the largest box is often not the right one to begin with."""
    beam, idle_steps = [fit], 0
    while beam and idle_steps < 2:  # the first of two plates may not pay alone
        steps = {
            step.key: step
            for each in beam
            for step in extended(each.sights, each.boxes, region, halos(each.boxes), _BEAM)
            if step.score > each.score - _SETBACK
        }
        beam = sorted(steps.values(), key=_score, reverse=True)[:_BEAM]
        fit, idle_steps = (beam[0], 0) if beam and beam[0].score > fit.score else (fit, idle_steps + 1)
    return fit


def _cleared(fit: Fit, doubted: list[int]) -> Iterator[Fit]:
    """The fit with the pieces round its worst or doubted spots taken out together, and built anew."""
    blame, pieces = np.zeros(len(fit.boxes)), list(map(as_piece, fit.boxes.tolist()))
    for sight in fit.sights:
        blame += box_totals(sight, fit.boxes, misfit(sight, fit.boxes).where)
    worst = np.argsort(-blame).tolist()
    if any(misfit(s, fit.boxes).uncovered.sum() > _UNCOVERED_STUDS * s.view.pitch**2 for s in fit.sights):
        yield reposed(_refilled(fit, around(fit.boxes, 3, 1.6)))
    spots = [*doubted[:2], *(worst[:_CLEARINGS] if is_poor(fit) else ())]
    near = ([a, *(b for b in worst if a != b and touching(pieces[a], pieces[b]))] for a in spots)
    for taken in {tuple(sorted(boxes[: min(_MOST_CLEARED, len(pieces) - 1)])) for boxes in near} - {()}:
        rest = reposed(scored(fit.sights, np.delete(fit.boxes, taken, axis=0)))
        yield reposed(_refilled(rest, around(fit.boxes[list(taken)], 3, 1.6)))


def _stretched(fit: Fit) -> list[Fit]:
    """A koan seen end on can be too long in every piece, and a tower too tall. Each camera keeps to one end."""
    others = []
    for boxes, step in stretchings(fit.boxes):
        ends = (
            (sight, replace(sight, camera=sight.camera.moved(np.eye(3), -step * LATTICE_STUDS))) for sight in fit.sights
        )
        others.append(scored([max(pair, key=lambda sight: sight.canvas(boxes).worth) for pair in ends], boxes))
    return [reposed(reposed(other, (0.6, 0.4))) for other in nlargest(_STRETCHINGS, others, key=_score)]


def settled(fit: Fit) -> Fit:
    """A polished fit, unless a rival does better once its cameras suit it, or a poor part is better built anew."""
    for _ in range(_ROUNDS):
        near = [rival for rival in rivals(fit) if rival.margin < _NEAR]
        others = [rival.fit for rival in near[:1] if rival.margin < -_BETTER]
        if not others and len(fit.sights) > 1:
            # A possible seam is for the photos' pixels to settle.
            runs = list(runs_of(fit.boxes, [0] * len(fit.boxes)))
            doubted = list(dict.fromkeys(rival.box for rival in near if not merely_recuts(rival.fit, fit, runs)))
            anew = {other.key: other for other in _cleared(fit, doubted)}
            others = [improved(other, thorough=False) for key, other in anew.items() if key != fit.key]
            others += _stretched(fit) if _worst_misfit(fit) > (_STRETCHED_MISFIT if doubted else _POOR_MISFIT) else []
        best = max(others, key=_score, default=fit)
        if best.score < fit.score + _BETTER or best.key == fit.key:
            break
        fit = reposed(improved(best, thorough=False))
    return fit
