"""Tells a koan that was turned from one that was changed or swapped.

The reader joins any views that mostly agree, so it would pass over one added brick. But each view read alone fits its
own picture well, even where it has the depth wrong. So the views show one koan if reading them together leaves each
picture as it was explained alone.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from vision.reading import Reading

_SPAN_PX = 200
_SLACK_PX = 5
_LEAST_SHARE = 0.2  # of a piece's visible area that must go unexplained


def could_be_one_koan(before: Reading, now: Reading) -> bool:
    """A quick test, to save reading together two koans that have little in common."""
    if before.koan is None or now.koan is None:
        return False
    ours, theirs = ({piece.colour for piece in koan.pieces} for koan in (before.koan, now.koan))
    return bool(ours & theirs) or not (before.status == now.status == "sure")


def is_one_koan(together: Reading, apart: dict[int, tuple[Reading, int]]) -> bool:
    """`apart` gives, for views of `together`, another reading of that picture and the picture's number in it."""
    if together.koan is None or any(doubt.kind == "views disagree" for doubt in together.doubts):
        return False
    return all(_explain_alike(together, view, alone, number) for view, (alone, number) in apart.items())


def _shapes(reading: Reading, view: int) -> Iterator[tuple[int, Floats]]:
    return ((outline.piece, np.array(outline.points)) for outline in reading.outlines if outline.view == view)


def _explain_alike(together: Reading, view: int, alone: Reading, number: int) -> bool:
    shapes = dict(_shapes(together, view)), dict(_shapes(alone, number))
    if not (all(shapes) and together.koan and alone.koan):
        return not any(shapes)
    points = np.concatenate([polygon for polygons in shapes for polygon in polygons.values()])
    low, span = points.min(axis=0), np.ptp(points, axis=0).max() + 1e-6

    def painted(polygon: Floats) -> Picture:
        mask = np.zeros((_SPAN_PX, _SPAN_PX), np.uint8)
        return cv2.fillPoly(mask, [np.rint((polygon - low) / span * (_SPAN_PX - 1)).astype(np.int32)], (1,))

    joint, single = ({piece: painted(polygon) for piece, polygon in polygons.items()} for polygons in shapes)
    any_colour = {doubt.piece for doubt in alone.doubts if doubt.kind == "colour"}

    def alike(in_joint: int, in_single: int) -> bool:
        assert together.koan and alone.koan
        return in_single in any_colour or together.koan.pieces[in_joint].colour == alone.koan.pieces[in_single].colour

    # One piece must answer to one piece only if the seams were beyond doubt.
    whole = alone.status == "sure"
    return all(
        _is_covered(mask, [other for j, other in joint.items() if alike(j, s)], whole) for s, mask in single.items()
    ) and all(
        _is_covered(mask, [other for s, other in single.items() if alike(j, s)], whole) for j, mask in joint.items()
    )


def _is_covered(mask: Picture, covers: list[Picture], by_one: bool) -> bool:
    slack = np.ones((2 * _SLACK_PX + 1,) * 2, np.uint8)
    unions = covers if by_one and covers else [np.max([0 * mask, *covers], axis=0)]
    bare = min(int(np.count_nonzero(mask > cv2.dilate(union, slack))) for union in unions)
    return bare < max(slack.size / 2, _LEAST_SHARE * cv2.countNonZero(mask))
