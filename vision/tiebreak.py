"""Decides between a fit and its nearest rivals, by a small network that looks only where they differ.

The search's score grows with area, so it cannot tell a clear sliver from a wide smudge. The network gives odds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.differences import differences
from vision.evidence import kept_session
from vision.lattice.prior import stands_as_well
from vision.lattice.rivals import Rival, alike, merely_recuts, rivals
from vision.lattice.runs import Run
from vision.lattice.search import Fit
from vision.seams import Recutting, recut

TIEBREAK_WEIGHTS = Path(__file__).with_name("tiebreak.onnx")
_WIDEST_MARGIN, _MOST_RIVALS = 6.0, 8
_ROUNDS = 4
_CLOSE_LEAD = 4.0  # in log odds: a rival further behind is not worth recutting
_LEAD_IN_ONE_VIEW = 1.5  # that a rival needs to win: with so little to go on, the network leans on its own renders
_AFLOAT_HANDICAP = 3.0  # in log odds: a piece in the air needs a hidden one to hold it
_SAME_SIDE = np.cos(np.radians(20))


@dataclass(frozen=True)
class Decision:
    """A cluster's final fit, and what else it could be. The rivals' margins are log odds, least first."""

    fit: Fit
    rivals: Sequence[Rival]
    recuttings: Sequence[Recutting]


def contenders(fit: Fit, runs: Sequence[Run], runners_up: Sequence[Fit] = ()) -> list[Rival]:
    """The nearest rivals, but for those that are the seam network's to judge."""
    near: dict[object, Rival] = {}
    for rival in rivals(fit, runners_up):
        if rival.margin < _WIDEST_MARGIN and len(near) < _MOST_RIVALS and not merely_recuts(rival.fit, fit, runs):
            near.setdefault(rival.fit.key, rival)
    return list(near.values())


def _photos_a_side(fit: Fit) -> float:
    """Two photos from one direction double every margin, and settle nothing."""
    ways = np.array([sight.camera.rotation[2] for sight in fit.sights])
    return float((ways @ ways.T > _SAME_SIDE).sum(axis=1).mean())


def _judged(fit: Fit, near: Sequence[Rival]) -> list[Rival]:
    if not near:
        return []
    inputs = differences(fit, [rival.fit for rival in near]).inputs()
    leads = kept_session(TIEBREAK_WEIGHTS).run(None, inputs)[0] / _photos_a_side(fit)
    for number, rival in enumerate(near):
        boxes = rival.fit.boxes
        leads[number] += _AFLOAT_HANDICAP * (stands_as_well(fit.boxes, boxes) - stands_as_well(boxes, fit.boxes))
    judged = (replace(rival, margin=lead) for rival, lead in zip(near, leads.tolist(), strict=True))
    return sorted(judged, key=lambda rival: rival.margin)


def _comes_to_the_same(rival: Rival, fit: Fit) -> bool:
    """Whether a close rival is this very koan once it is cut at its seams. It may lie the other way round."""
    is_as_large = rival.fit.volumes.sum() == fit.volumes.sum()
    return rival.margin < _CLOSE_LEAD and is_as_large and alike(recut(rival.fit)[0], fit)


def decided(fit: Fit, runners_up: Sequence[Fit] = ()) -> Decision:
    """Moves on from the search's best fit for as long as a rival, or another way to cut a run, is likelier.

    Where each fit loses to another, the one that loses least stands.
    """
    beaten: list[Decision] = []
    tried: set[object] = set()
    while len(beaten) < _ROUNDS and fit.key not in tried:
        tried.add(fit.key)
        fit, recuttings = recut(fit)
        judged = _judged(fit, contenders(fit, [other.run for other in recuttings], runners_up))
        judged = [rival for rival in judged if not _comes_to_the_same(rival, fit)]
        tried.add(fit.key)
        if not judged or -judged[0].margin <= _LEAD_IN_ONE_VIEW * (len(fit.sights) == 1):
            return Decision(fit, judged, recuttings)
        beaten.append(Decision(fit, judged, recuttings))
        fit, runners_up = judged[0].fit, (fit, *runners_up)
    return max(beaten, key=lambda decision: decision.rivals[0].margin)
