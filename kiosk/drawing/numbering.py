"""Puts each piece's number where that piece shows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import dist

from kiosk.drawing.picture import Area, Bounds, Mark, Point, badge, closed, of_piece
from kiosk.drawing.projection import project
from referee.koan import Piece

_BADGE_MM = 1.8
_STEPS = [step / 8 for step in range(1, 8)]


def numbers(indices: Mapping[Piece, int], painted: Sequence[Mark]) -> Iterator[Mark]:
    """A piece that is wholly hidden gets no number."""
    areas = [(Bounds.of([mark]), mark) for mark in reversed(painted) if isinstance(mark, Area)]

    def piece_at(point: Point) -> int | None:
        x, y = point
        near = (area for box, area in areas if 0 <= x - box.left <= box.width and 0 <= y - box.top <= box.height)
        return next((area.piece for area in near if _inside(point, area.points)), None)

    for piece, index in indices.items():
        if spots := _shown_spots(piece, index, piece_at):
            central = min(spots, key=lambda spot: sum(dist(spot, other) for other in spots))
            yield from of_piece(index, badge(central, str(index + 1), _BADGE_MM))


def _shown_spots(piece: Piece, index: int, piece_at: Callable[[Point], int | None]) -> list[Point]:
    """Points along the wall that shows most or, if neither shows, on the top."""
    xs, ys = [piece.x + piece.dx * step for step in _STEPS], [piece.y + piece.dy * step for step in _STEPS]
    middle = piece.z + piece.dz / 2

    def shown(points: list[Point]) -> list[Point]:
        return [point for point in points if piece_at(point) == index]

    front = shown([project(x, piece.y, middle) for x in xs])
    side = shown([project(piece.x + piece.dx, y, middle) for y in ys])
    wall = front if len(front) * piece.dx >= len(side) * piece.dy else side
    return wall or shown([project(x, y, piece.z + piece.dz) for x in xs for y in ys])


def _inside(point: Point, convex: tuple[Point, ...]) -> bool:
    x, y = point
    sides = [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for (ax, ay), (bx, by) in pairwise(closed(convex))]
    return min(sides) > -1e-6 or max(sides) < 1e-6
