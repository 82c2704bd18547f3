"""Whether a koan stands by itself."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import atan2, pi, tau

from referee.box import Kind
from referee.koan import Koan, Piece

_ROUNDING = 1e-9


def stands(koan: Koan) -> bool:
    """Each stack's centre of mass is strictly over the outline of its feet. Leaning on a neighbour does not count."""
    return all(map(_balances, koan.stacks()))


def _balances(stack: Sequence[Piece]) -> bool:
    masses = [piece.dx * piece.dy * piece.dz for piece in stack]
    x = sum(mass * (piece.x + piece.dx / 2) for mass, piece in zip(masses, stack, strict=True)) / sum(masses)
    y = sum(mass * (piece.y + piece.dy / 2) for mass, piece in zip(masses, stack, strict=True)) / sum(masses)
    feet = (piece for piece in stack if piece.z == 0)
    corners = {corner for p in feet for corner in product((p.x, p.x + p.dx), (p.y, p.y + p.dy))} - {(x, y)}
    # A point is inside the hull of the corners when they leave no half turn round it empty.
    bearings = sorted(atan2(corner_y - y, corner_x - x) for corner_x, corner_y in corners)
    return all(later - earlier < pi - _ROUNDING for earlier, later in pairwise([*bearings, bearings[0] + tau]))


def tower(kinds: Iterable[Kind]) -> Koan:
    """The pieces centred one on another, from the table up. It stands: every centre is over the first piece."""
    pieces, z = [], 0
    for colour, shape in kinds:
        pieces.append(
            Piece(colour, -(shape.length // 2), -(shape.width // 2), z, shape.length, shape.width, shape.height)
        )
        z += shape.height
    return Koan.of_clusters([pieces])
