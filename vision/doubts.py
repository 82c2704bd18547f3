"""Turns what a fit leaves open into questions for the players."""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.catalogue import COLOURS
from referee.describe import piece_name
from referee.koan import Piece
from vision import channels
from vision.arrays import Floats
from vision.lattice.edits import sliced
from vision.lattice.misfit import labels_of, misfit, peeping_studs
from vision.lattice.raster import FACES
from vision.lattice.rivals import Rival, merely_recuts, rivals
from vision.lattice.runs import Z
from vision.lattice.search import Fit, as_piece
from vision.reading import Doubt
from vision.seams import Recutting
from vision.view import Sight

SURE_MARGIN = 1.1
_SIZE_MARGIN_ON_MAT = 2.0  # a right size wins by much there, so this costs few sure readings
_SPLIT_MARGIN = 0.8  # a seam that would lie out of sight loses by little more than a piece's price
_SEAM_MARGIN_IF_TURNED = 0.55  # a second view leaves a seam few places to hide
_SEAM_LEAD, _SPLIT_LEAD = 4.0, 2.5  # in log odds
_SEAM_LEAD_IN_ONE_VIEW = 5.2  # more than a piece's price, so the photo must speak against every seam
SURE_COLOUR, _SURE_NEUTRAL = 0.7, 0.9
_NEUTRALS = {"white", "grey", "black"}  # only brightness tells them apart, and light changes that
SURE_MISFIT, _MISFIT_PER_STUD = 0.6, 0.015
_MISFIT_SHARE_ON_MAT = 0.5  # its network leaves fewer blemishes, so one means more
_SAME_SIDE = np.cos(np.radians(20))
_ODD_AREA_STUDS = 0.25
_PEEPING_STUDS = 0.06  # in one view, a sliver is all that shows of a piece behind the others
_SIDE_ON = 0.2  # the sine of the camera's elevation, below which depth hardly shows

TURN = "Turn it half round and add a photo."
_STAND = "Stand it up and photograph it from a little above."
_LOWER = "Photograph it from lower down, so that its sides show."


def _advice(fit: Fit) -> str:
    elevations = [abs(sight.expected_up[2]) for sight in fit.sights]
    if max(elevations) < _SIDE_ON:
        return _STAND
    if min(elevations) > 0.93:
        return _LOWER
    return TURN if len(fit.sights) == 1 else "Give it a quarter turn and add a photo."


def _photos_a_side(fit: Fit) -> float:
    """Two photos from one direction double every margin, and settle nothing."""
    ways = np.array([sight.camera.rotation[2] for sight in fit.sights])
    return float((ways @ ways.T > _SAME_SIDE).sum(axis=1).mean())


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
    return Doubt("size", rival.box, f"Is the {name} perhaps a {piece_name(other)}?", advice)


def _box_under(fit: Fit, sight: Sight, heat: Floats) -> int | None:
    tally = np.bincount(labels_of(sight, fit.boxes).ravel() // FACES + 1, heat.ravel())
    return int(tally.argmax()) - 1 if tally.argmax() else None


def _sight_doubts(fit: Fit, sight: Sight) -> Iterator[Doubt]:
    view = sight.view
    odd = view.evidence.maps[channels.ODD_PART] * view.own
    if odd[odd > 0.25].sum() > _ODD_AREA_STUDS * view.pitch**2:
        advice = "Only plain bricks and plates count. Swap it, or let the Master judge by eye."
        yield Doubt("odd part", _box_under(fit, sight, odd), "Is there a part that is no plain brick?", advice)
    if view.evidence.at_frame(view.own):
        yield Doubt("cut off", None, "Does the koan go on outside the picture?", "Step back, so that all of it shows.")


def _misfit_doubts(fit: Fit) -> Iterator[Doubt]:
    """A blemish that one view shows and another does not is more often a glint or a shadow than a piece."""
    lefts = [misfit(sight, fit.boxes) for sight in fit.sights]
    allowed = [SURE_MISFIT + _MISFIT_PER_STUD * sight.view.own.sum() / sight.view.pitch**2 for sight in fit.sights]
    excess = np.divide([left.total for left in lefts], allowed) / (_MISFIT_SHARE_ON_MAT if fit.on_print else 1)
    if excess.mean() > 1:
        for worst in np.flatnonzero(excess > 1):
            box = _box_under(fit, fit.sights[worst], lefts[worst].where)
            yield Doubt("unexplained", box, "Is there more here than the pieces drawn?", _advice(fit))
    elif len(fit.sights) == 1 and peeping_studs(fit.sights[0], fit.boxes) > _PEEPING_STUDS:
        yield Doubt("unexplained", None, "Is there another piece behind these?", _advice(fit))


def _sure_margin(fit: Fit, rival: Fit) -> float:
    if fit.key < rival.key:
        return SURE_MARGIN
    moves_a_seam = len(rival.boxes) != len(fit.boxes) and not rival.key <= fit.key
    if moves_a_seam and len(fit.sights) > 1:
        return _SEAM_MARGIN_IF_TURNED
    if fit.on_print and len(rival.boxes) == len(fit.boxes):
        return _SIZE_MARGIN_ON_MAT
    return _SPLIT_MARGIN if len(rival.boxes) > len(fit.boxes) else SURE_MARGIN


def _sure_lead(fit: Fit, other: Recutting) -> float:
    if len(fit.sights) == 1:
        return _SEAM_LEAD_IN_ONE_VIEW
    splits_a_row = other.run.axis != Z and len(other.boxes) > len(other.run.members)
    return _SPLIT_LEAD if splits_a_row else _SEAM_LEAD


def doubts_about(
    fit: Fit, runners_up: Sequence[Fit], recuttings: Sequence[Recutting], pieces: Sequence[Piece], colour_odds: Floats
) -> Iterator[Doubt]:
    """Each doubt's `piece` is a box of the fit."""
    runs, repeats = [other.run for other in recuttings], _photos_a_side(fit)
    near = [
        rival
        for rival in rivals(fit, runners_up)
        if rival.margin < _sure_margin(fit, rival.fit) * repeats and not merely_recuts(rival.fit, fit, runs)
    ]
    near += [other.as_rival(fit) for other in recuttings if other.lead < _sure_lead(fit, other)]
    for box in dict.fromkeys(rival.box for rival in near):
        yield _rival_doubt(fit, next(rival for rival in near if rival.box == box), pieces[box])
    for box, odds in enumerate(colour_odds):
        best, second = (COLOURS[colour] for colour in np.argsort(-odds)[:2])
        if odds.max() < (_SURE_NEUTRAL if {best, second} <= _NEUTRALS else SURE_COLOUR):
            question = f"Is the {piece_name(pieces[box])} perhaps {second}?"
            yield Doubt("colour", box, question, "Try it in brighter, whiter light.")
    if _advice(fit) == _STAND and np.min([sight.end_on for sight in fit.sights], axis=0).any():
        yield Doubt("size", None, "Is it as deep as it is drawn, with nothing behind?", _STAND)
    for sight in fit.sights:
        yield from _sight_doubts(fit, sight)
    yield from _misfit_doubts(fit)
