"""Turns what a fit leaves open into questions for the players."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from referee.catalogue import COLOURS
from referee.describe import piece_name, with_article
from referee.koan import Piece
from vision import channels
from vision.arrays import Floats
from vision.lattice.edits import sliced
from vision.lattice.misfit import Misfit, labels_of, peeping_studs
from vision.lattice.raster import FACES
from vision.lattice.rivals import Rival
from vision.lattice.search import Fit, as_piece
from vision.leftovers import excesses, leftovers
from vision.on_mat import is_burnt_out
from vision.reading import Doubt
from vision.tiebreak import Decision
from vision.view import Sight

_MOST_RISK = 0.05  # the odds of all the rivals that raise no doubt, added up
# The log odds by which a reading must lead some kinds of rival, each by itself.
_LEAD_OVER_ONE_MORE = 1.5  # there is nearly always room for a piece that no photo shows
_LEAD_IF_UNCOVERED, _UNCOVERED_STUDS = 3.5, 0.1  # but a plate at the foot may show as no more than a sliver
_SEAM_LEAD_IN_ONE_VIEW = 4.0
_SURE_COLOUR, _SURER_COLOUR = 0.75, 0.9  # the second is for neutrals, and for the bolder odds on the mat
_NEUTRALS = {"white", "grey", "black"}  # only brightness tells them apart, and light changes that
_ODD_AREA_STUDS, _ODD_BAR, _ODD_BAR_ON_MAT = 0.25, 0.25, 0.5
_PEEPING_STUDS = 0.06  # in one view, a sliver or a stud is all that shows of a piece behind the others
_SIDE_ON = 0.2  # the sine of the camera's elevation, below which depth hardly shows

TURN = "Turn it half round and add a photo."
_STAND = "Stand it up and photograph it from a little above."
_LOWER = "Photograph it from lower down, so that its sides show."
_DARKER = "Dim the light, or tap the mat's white border in the camera app, and try again."


def _advice(fit: Fit) -> str:
    elevations = [abs(sight.expected_up[2]) for sight in fit.sights]
    if max(elevations) < _SIDE_ON:
        return _STAND
    if min(elevations) > 0.93:
        return _LOWER
    return TURN if len(fit.sights) == 1 else "Give it a quarter turn and add a photo."


def _rival_doubt(fit: Fit, rival: Rival, piece: Piece) -> Doubt:
    name, advice = piece_name(piece), _advice(fit)
    new = sorted(rival.fit.key - fit.key)
    if not new:
        return Doubt("presence", rival.box, f"Is the {name} really there?", advice)
    if fit.key < rival.fit.key:
        return Doubt("presence", rival.box, f"Is there another piece by the {name}?", advice)
    if len(rival.fit.boxes) > len(fit.boxes):
        parts = "three plates" if set(new) == set(map(tuple, sliced(fit.boxes[rival.box]).tolist())) else "two"
        return Doubt("seam", rival.box, f"Is the {name} one piece or {parts}?", advice)
    if len(rival.fit.boxes) < len(fit.boxes):
        return Doubt("seam", rival.box, f"Is the {name} a piece of its own, or part of its neighbour?", advice)
    other = as_piece(new[0], piece.colour)
    if other.shape == piece.shape:
        return Doubt("size", rival.box, f"Does the {name} sit exactly where it is drawn?", advice)
    return Doubt("size", rival.box, f"Is the {name} perhaps {with_article(piece_name(other))}?", advice)


def _box_under(fit: Fit, sight: Sight, heat: Floats) -> int | None:
    tally = np.bincount(labels_of(sight, fit.boxes).ravel() // FACES + 1, heat.ravel())
    return int(tally.argmax()) - 1 if tally.argmax() else None


def _odd_part_doubts(fit: Fit) -> Iterator[Doubt]:
    least = _ODD_BAR_ON_MAT if fit.on_print and len(fit.sights) > 1 else _ODD_BAR
    for sight in fit.sights:
        odd = sight.view.evidence.maps[channels.ODD_PART] * sight.view.own
        if odd[odd > least].sum() > _ODD_AREA_STUDS * sight.view.pitch**2:
            advice = "Only plain bricks and plates count. Swap it, or let the Master judge by eye."
            yield Doubt("odd part", _box_under(fit, sight, odd), "Is there a part that is no plain brick?", advice)


def _leftover_doubts(fit: Fit, lefts: Sequence[Misfit]) -> Iterator[Doubt]:
    excess = excesses(fit, lefts)
    if excess.mean() > 1:
        for worst in np.flatnonzero(excess > 1).tolist():
            box = _box_under(fit, fit.sights[worst], lefts[worst].where)
            yield Doubt("unexplained", box, "Is there more here than the pieces drawn?", _advice(fit))
    elif len(lefts) == 1 and (lefts[0].strays.any() or peeping_studs(fit.sights[0], fit.boxes) > _PEEPING_STUDS):
        yield Doubt("unexplained", None, "Is there another piece behind these?", _advice(fit))


def _near_rivals(decision: Decision, lefts: Sequence[Misfit]) -> list[Rival]:
    """Several long shots together are as risky as one close rival."""
    fit, recuttings = decision.fit, [other.as_rival(decision.fit) for other in decision.recuttings]
    changes = [rival for rival in decision.rivals if not fit.key < rival.fit.key] + recuttings
    changes.sort(key=lambda rival: -rival.margin)
    near = list(compress(changes, np.cumsum(np.exp([-rival.margin for rival in changes])) > _MOST_RISK))[::-1]
    is_covered = all(left.uncovered.sum() < _UNCOVERED_STUDS * left.pitch**2 for left in lefts)
    least_lead = _LEAD_OVER_ONE_MORE if is_covered else _LEAD_IF_UNCOVERED
    near += [rival for rival in decision.rivals if fit.key < rival.fit.key and rival.margin < least_lead]
    return near + [rival for rival in recuttings if len(fit.sights) == 1 and rival.margin < _SEAM_LEAD_IN_ONE_VIEW]


def doubts_about(
    decision: Decision, pieces: Sequence[Piece], colour_odds: Floats, neighbours: Sequence[Fit] = ()
) -> Iterator[Doubt]:
    """Each doubt's `piece` is a box of the decision's fit. `neighbours` are the koan's other clusters."""
    fit, lefts = decision.fit, leftovers(decision.fit, neighbours)
    near = _near_rivals(decision, lefts)
    for box in dict.fromkeys(rival.box for rival in near):
        yield _rival_doubt(fit, next(rival for rival in near if rival.box == box), pieces[box])
    for box, odds in enumerate(colour_odds):
        best, second = (COLOURS[colour] for colour in np.argsort(-odds)[:2])
        if odds.max() < (_SURER_COLOUR if fit.on_print or {best, second} <= _NEUTRALS else _SURE_COLOUR):
            question = f"Is the {piece_name(pieces[box])} perhaps {second}?"
            yield Doubt("colour", box, question, "Try it in brighter, whiter light.")
    if any(sight.view.mat and is_burnt_out(sight.view.mat) for sight in fit.sights):
        yield Doubt("colour", None, "Are the colours right? The photo is burnt out.", _DARKER)
    if _advice(fit) == _STAND and np.min([sight.end_on for sight in fit.sights], axis=0).any():
        yield Doubt("size", None, "Is it as deep as it is drawn, with nothing behind?", _STAND)
    yield from _odd_part_doubts(fit)
    if all(sight.view.evidence.at_frame(sight.view.own) for sight in fit.sights):
        yield Doubt("cut off", None, "Does the koan go on outside the picture?", "Step back, so that all of it shows.")
    yield from _leftover_doubts(fit, lefts)
