"""Asks of a fitted cluster whether anything else would explain the photos nearly as well."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vision.lattice.search import Fit, rebuilt, reposed

_REPOSED_RIVALS = 4


@dataclass(frozen=True)
class Rival:
    """Another fit, which scores `margin` less, and has no box like the winner's box number `box`."""

    box: int
    margin: float
    fit: Fit


def _shape(fit: Fit) -> frozenset[tuple[int, ...]]:
    return frozenset(map(tuple, (fit.boxes - np.tile(fit.boxes[:, :3].min(axis=0), 2)).tolist()))


def rivals(fit: Fit) -> list[Rival]:
    """The nearest rival for each box, nearest first. The nearest get cameras of their own, as the winner has."""
    found = []
    for box in range(len(fit.boxes)):
        others = [other for other in rebuilt(fit, [box]) if _shape(other) != _shape(fit)]
        found += [Rival(box, fit.score - other.score, other) for other in others]
    found.sort(key=lambda rival: rival.margin)
    for place, rival in enumerate(found[:_REPOSED_RIVALS]):
        other = reposed(rival.fit, (0.5, 0.3, 0.2))
        found[place] = Rival(rival.box, fit.score - other.score, other)
    nearest = {rival.box: rival for rival in sorted(found, key=lambda rival: -rival.margin)}
    return sorted(nearest.values(), key=lambda rival: rival.margin)
