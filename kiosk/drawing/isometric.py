"""A koan as a building manual would draw it."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise, product

from kiosk.drawing.numbering import numbers
from kiosk.drawing.palette import HIGHLIGHT, INK, PAPER, fill_of, luma, mixed
from kiosk.drawing.picture import Area, Line, Mark, Picture, Point, arc, closed, of_piece
from kiosk.drawing.projection import FLATTENING, UPRIGHT, back_to_front, project
from referee.describe import summary
from referee.koan import Koan, Piece, quarter_turns

_STUD_RADIUS_MM = 2.4
_STUD_HEIGHT_MM = 1.7
_EDGE_MM = 0.3
_CLUSTER_GAP_MM = 9
_LAP_PLATES = 0.2  # slices of one wall lap over each other, or a hairline would show between them


def koan_picture(koan: Koan, turns: int = 0, highlight: Collection[int] = (), numbered: bool = False) -> Picture:
    """The koan after `turns` quarter turns. `highlight` holds the indices of pieces to outline brightly."""
    blocks = []
    for cluster in koan.clusters():
        indices = dict(zip(quarter_turns(cluster)[turns % 4], map(koan.pieces.index, cluster), strict=True))
        painted = list(_paint(indices, highlight))
        blocks.append([*painted, *numbers(indices, painted)] if numbered else painted)
    return Picture.shelved(summary(koan), blocks, _CLUSTER_GAP_MM)


def _paint(indices: Mapping[Piece, int], highlight: Collection[int]) -> Iterator[Mark]:
    """Paints level slices from the table up: whole pieces can hide each other in a ring, but slices cannot."""
    levels = sorted({z for piece in indices for z in (piece.z, piece.z + piece.dz)})
    for low, high in pairwise([*levels, levels[-1] + 1]):
        standing = {
            piece: of_piece(index, _walls(piece, low, high, index in highlight))
            for piece, index in indices.items()
            if piece.z <= low < piece.z + piece.dz
        }
        covered = {cell for piece in standing for cell in _cells(piece)}
        for piece, index in indices.items():
            if piece.z + piece.dz == low:
                yield from of_piece(index, _top(piece, index in highlight))
                studs = (Piece(piece.colour, *cell, low, 1, 1, 0) for cell in _cells(piece) if cell not in covered)
                standing |= {stud: of_piece(index, _stud(stud)) for stud in studs}
        for thing in back_to_front(standing):
            yield from standing[thing]


def _cells(piece: Piece) -> Iterator[tuple[int, int]]:
    return product(range(piece.x, piece.x + piece.dx), range(piece.y, piece.y + piece.dy))


def _face_fills(colour: str) -> tuple[str, str, str]:
    """The top, the front and the right-hand side."""
    fill = fill_of(colour)
    return mixed(fill, PAPER, 0.12), mixed(fill, INK, 0.06), mixed(fill, INK, 0.2)


def _edge(points: tuple[Point, ...], colour: str, highlighted: bool = False, width: float = _EDGE_MM) -> Line:
    if highlighted:
        return Line(points, HIGHLIGHT, 3 * width)
    return Line(points, INK if luma(fill_of(colour)) > 0.25 else "#b4b9c0", width)


def _corners(piece: Piece, z: float) -> tuple[Point, Point, Point, Point]:
    """Left, nearest, right and farthest."""
    x, y = piece.x + piece.dx, piece.y + piece.dy
    return project(piece.x, piece.y, z), project(x, piece.y, z), project(x, y, z), project(piece.x, y, z)


def _top(piece: Piece, highlighted: bool) -> list[Mark]:
    corners = _corners(piece, piece.z + piece.dz)
    return [Area(corners, _face_fills(piece.colour)[0]), _edge(closed(corners), piece.colour, highlighted)]


def _walls(piece: Piece, low: int, high: int, highlighted: bool) -> Iterator[Mark]:
    below = _corners(piece, low)[:3]
    above = _corners(piece, min(high + _LAP_PLATES, piece.z + piece.dz))[:3]
    for side, fill in enumerate(_face_fills(piece.colour)[1:]):
        yield Area((below[side], below[side + 1], above[side + 1], above[side]), fill)
    for upright in zip(below, above, strict=True):
        yield _edge(upright, piece.colour, highlighted)
    if low == piece.z:
        yield _edge(below, piece.colour, highlighted)


def _stud(stud: Piece) -> list[Mark]:
    x, y = project(stud.x + 0.5, stud.y + 0.5, stud.z)
    radii = _STUD_RADIUS_MM, _STUD_RADIUS_MM * FLATTENING
    cap = arc((x, y - _STUD_HEIGHT_MM * UPRIGHT), *radii)
    side = (cap[0], *arc((x, y), *radii, stop=180), cap[len(cap) // 2])
    top_fill, _, side_fill = _face_fills(stud.colour)
    return [
        Area(side, side_fill),
        Area(cap, top_fill),
        _edge(cap + side[1:], stud.colour, width=_EDGE_MM * 0.7),
    ]
