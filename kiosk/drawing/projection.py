"""The isometric view, in millimetres, from the front right: x runs down to the right and y up to the right."""

from collections import defaultdict
from collections.abc import Collection
from graphlib import TopologicalSorter
from itertools import pairwise
from math import sqrt

from kiosk.drawing.picture import Point
from referee.koan import Piece

STUD_MM = 8.0
PLATE_MM = 3.2
FLATTENING = sqrt(1 / 3)
"""How much a length on the table that points at the viewer shrinks."""
UPRIGHT = sqrt(2 / 3)
"""How much an upright length shrinks."""
ACROSS_MM = STUD_MM * sqrt(1 / 2)
"""How far to the right one stud along x or y goes."""


def project(x: float, y: float, z: float) -> Point:
    return (x + y) * ACROSS_MM, (x - y) * ACROSS_MM * FLATTENING - z * PLATE_MM * UPRIGHT


def back_to_front(pieces: Collection[Piece]) -> list[Piece]:
    """A painting order for things that stand side by side at one height.

    No distance sorts long pieces rightly, but along each line of sight the order is plain, and for rectangles
    that do not overlap those orders never contradict each other.
    """
    sight_lines: defaultdict[int, list[tuple[float, Piece]]] = defaultdict(list)
    for piece in pieces:
        for line in range(piece.x + piece.y, piece.x + piece.dx + piece.y + piece.dy):
            sight_lines[line].append((min(piece.x + piece.dx, line + 0.5 - piece.y), piece))
    order = TopologicalSorter[Piece](dict.fromkeys(pieces, ()))
    for crossed in sight_lines.values():
        for (_, behind), (_, before) in pairwise(sorted(crossed)):
            order.add(before, behind)
    return list(order.static_order())
