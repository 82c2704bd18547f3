"""Asks of a fitted cluster whether anything else would explain the photos nearly as well."""


from collections.abc import Sequence
from dataclasses import dataclass

from referee.koan import Piece, quarter_turns
from vision.lattice.search import Fit, rebuilt, reposed

_REPOSED_RIVALS = 4


@dataclass(frozen=True)
class Rival:
    """Another fit, which scores `margin` less, and has no box like the winner's box number `box`."""

    box: int
    margin: float
    fit: Fit


def _shape(fit: Fit) -> list[Piece]:
    """The same for two fits that differ only by a shift or quarter turns."""
    pieces = [Piece("", x, y, z, x1 - x, y1 - y, z1 - z) for x, y, z, x1, y1, z1 in fit.boxes.tolist()]
    return min(sorted(turn) for turn in quarter_turns(pieces))


def rivals(fit: Fit, runners_up: Sequence[Fit] = ()) -> list[Rival]:
    """The nearest rival for each box, nearest first. The nearest get cameras of their own, as the winner has."""
    found, shape = [], _shape(fit)
    for box in range(len(fit.boxes)):
        others = [other for other in rebuilt(fit, [box]) if _shape(other) != shape]
        found += [Rival(box, fit.score - other.score, other) for other in others]
    found.sort(key=lambda rival: rival.margin)
    for place, rival in enumerate(found[:_REPOSED_RIVALS]):
        other = reposed(rival.fit, (0.5, 0.3, 0.2))
        found[place] = Rival(rival.box, fit.score - other.score, other)
    for other in runners_up:
        lacking = [box for box, cells in enumerate(fit.boxes.tolist()) if tuple(cells) not in other.key]
        if lacking and _shape(other) != shape:
            found.append(Rival(lacking[0], fit.score - other.score, other))
    nearest = {rival.box: rival for rival in sorted(found, key=lambda rival: -rival.margin)}
    return sorted(nearest.values(), key=lambda rival: rival.margin)
