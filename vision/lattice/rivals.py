"""Asks of a fitted cluster whether anything else would explain the photos nearly as well."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from referee.koan import at_origin, quarter_turns
from vision.lattice.runs import Run
from vision.lattice.search import Fit, as_piece, enlarged, rearranged, rebuilt, reposed
from vision.lattice.tilts import retilted

_REPOSED_RIVALS = 5
_TILT_DOUBT = 0.04  # of the score: a wrong tilt errs in every piece at once, so its evidence does not add up


@dataclass(frozen=True)
class Rival:
    """Another fit, which scores `margin` less, and has no box like the winner's box number `box`, or one more by it."""

    box: int
    margin: float
    fit: Fit


_KNOWN = WeakKeyDictionary[Fit, tuple[Rival, ...]]()  # the search asks, and then the doubts do


def alike(one: Fit, other: Fit) -> bool:
    """Whether two fits differ only by a shift or quarter turns."""
    ours, theirs = (list(map(as_piece, fit.boxes.tolist())) for fit in (one, other))
    if sorted(piece.shape for piece in ours) != sorted(piece.shape for piece in theirs):
        return False
    return one.key == other.key or sorted(at_origin(ours)) in map(sorted, quarter_turns(theirs))


def _edited(fit: Fit) -> tuple[Rival, ...]:
    """What changing each piece gives. The nearest get cameras of their own, as the winner has."""
    found = []
    for box in range(len(fit.boxes)):
        others = [other for other in rebuilt(fit, [box], effort=1) if not alike(other, fit)]
        found += [Rival(box, fit.score - other.score, other) for other in others]
    for other in enlarged(fit):
        gaps = np.maximum(fit.boxes[:, :3] - other.boxes[-1, 3:], other.boxes[-1, :3] - fit.boxes[:, 3:])
        found.append(Rival(int(gaps.clip(-1).sum(axis=1).argmin()), fit.score - other.score, other))
    found.sort(key=lambda rival: rival.margin)
    for place, rival in enumerate(found[:_REPOSED_RIVALS]):
        other = reposed(rival.fit, (0.5, 0.3, 0.2))
        found[place] = Rival(rival.box, fit.score - other.score, other)
    return tuple(found)


def _as_rivals(fit: Fit, others: Iterable[Fit]) -> Iterator[Rival]:
    for other in others:
        lacking = [box for box, cells in enumerate(fit.boxes.tolist()) if tuple(cells) not in other.key]
        if lacking and not alike(other, fit):
            yield Rival(lacking[0], fit.score - other.score, other)


def merely_recuts(other: Fit, fit: Fit, runs: Sequence[Run]) -> bool:
    """Whether the other fit differs only in how one of the fit's runs is cut."""
    for run in runs:
        outside = fit.key - set(map(tuple, fit.boxes[list(run.members)].tolist()))
        if outside < other.key and run.is_tiled_by(np.array(list(other.key - outside))):
            return True
    return False


def rivals(fit: Fit, runners_up: Sequence[Fit] = ()) -> list[Rival]:
    """Nearest first."""
    if fit not in _KNOWN:
        tilted = (replace(other, score=other.score + _TILT_DOUBT * fit.score) for other in retilted(fit))
        _KNOWN[fit] = (*_edited(fit), *_as_rivals(fit, (*rearranged(fit), *tilted)))
    return sorted([*_KNOWN[fit], *_as_rivals(fit, runners_up)], key=lambda rival: rival.margin)
