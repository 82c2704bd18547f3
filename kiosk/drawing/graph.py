"""A koan's graph: a box for each piece, a row for each layer. A solid line is "on", a dotted one "beside"."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import filterfalse, product
from math import dist

from kiosk.drawing.palette import INK, fill_of, ink_on
from kiosk.drawing.picture import Area, Label, Line, Mark, Picture, Point, arc, badge, closed, of_piece
from referee.describe import summary
from referee.graph import Contact, Graph, Node, graph_of
from referee.koan import Koan, Piece

_NODE_WIDTH, _NODE_HEIGHT = 30.0, 13.0
_COLUMN, _ROW = 42.0, 31.0
_LINE = 0.5
_BADGE = 3.0
_CURVE_STEPS = 32

_Cell = tuple[int, int]


def graph_picture(koan: Koan) -> Picture:
    graph = graph_of(koan)
    blocks = [list(_cluster(graph, _centres(koan, graph, cluster))) for cluster in koan.clusters()]
    return Picture.shelved(f"Graph of {summary(koan)}", blocks, gap=12)


def _cluster(graph: Graph, centres: dict[int, Point]) -> Iterator[Mark]:
    boxes = centres.values()
    paths = {c: _path(centres[c.a], centres[c.b], boxes) for c in graph.contacts if c.a in centres}
    for contact, path in paths.items():
        yield from _contact(contact, path)
    traffic = Counter(cell for path in paths.values() for cell in {near for p in path for near in _cells_round(p)})
    for contact, path in paths.items():
        if contact.kind == "on":
            yield from badge(_free_spot(path, boxes, traffic), str(contact.studs), _BADGE)
    for index, centre in centres.items():
        yield from of_piece(index, _node(graph.nodes[index], index + 1, centre))


def _centres(koan: Koan, graph: Graph, cluster: Collection[Piece]) -> dict[int, Point]:
    """In a row, pieces go left to right as in the koan's picture."""
    rows: dict[int, list[int]] = {}
    for index in map(koan.pieces.index, sorted(cluster, key=lambda p: 2 * (p.x + p.y) + p.dx + p.dy)):
        rows.setdefault(graph.nodes[index].layer, []).append(index)
    return {
        index: ((place - len(row) / 2) * _COLUMN, -layer * _ROW)
        for layer, row in rows.items()
        for place, index in enumerate(row)
    }


def _on_node(point: Point, centre: Point, margin: float) -> bool:
    across, down = abs(point[0] - centre[0]), abs(point[1] - centre[1])
    return across < _NODE_WIDTH / 2 + margin and down < _NODE_HEIGHT / 2 + margin


def _path(a: Point, b: Point, centres: Collection[Point]) -> tuple[Point, ...]:
    """The least bowed line from a to b that passes behind the fewest other boxes, where it would seem to end."""
    others = [centre for centre in centres if centre not in (a, b)]
    curves = (_bowed(a, b, bow) for bow in (0, 12, -12, 22, -22, 32, -32))
    return min(curves, key=lambda curve: sum(any(_on_node(p, centre, 2) for p in curve) for centre in others))


def _bowed(a: Point, b: Point, bow: float) -> tuple[Point, ...]:
    (x, y), dx, dy, length = a, b[0] - a[0], b[1] - a[1], dist(a, b)
    steps = [step / _CURVE_STEPS for step in range(_CURVE_STEPS + 1)]
    asides = [4 * t * (1 - t) * bow / length for t in steps]
    return tuple((x + t * dx - aside * dy, y + t * dy + aside * dx) for t, aside in zip(steps, asides, strict=True))


def _cell(point: Point) -> _Cell:
    return round(point[0] / _BADGE), round(point[1] / _BADGE)


def _cells_round(point: Point) -> Iterator[_Cell]:
    column, row = _cell(point)
    return product(range(column - 1, column + 2), range(row - 1, row + 2))


def _free_spot(path: tuple[Point, ...], centres: Collection[Point], traffic: Counter[_Cell]) -> Point:
    """The point nearest the middle of a path that is clear of boxes, and where no other line passes."""

    def blocked(point: Point) -> bool:
        return traffic[_cell(point)] > 1 or any(_on_node(point, centre, _BADGE) for centre in centres)

    middle = path[len(path) // 2]
    return next(filterfalse(blocked, sorted(path, key=lambda point: dist(point, middle))), middle)


def _contact(contact: Contact, path: tuple[Point, ...]) -> Iterator[Mark]:
    if contact.kind == "on":
        yield Line(path, INK, _LINE)
        return
    last = path[0]
    for point in path:
        if dist(point, last) > 1.8:
            yield Area(arc(point, _LINE, _LINE), INK)
            last = point


def _node(node: Node, number: int, centre: Point) -> list[Mark]:
    (x, y), fill = centre, fill_of(node.colour)
    left, right, top, bottom = x - _NODE_WIDTH / 2, x + _NODE_WIDTH / 2, y - _NODE_HEIGHT / 2, y + _NODE_HEIGHT / 2
    box = ((left, top), (right, top), (right, bottom), (left, bottom))
    lines = {y - 2.7: f"{number}. {node.colour}", y + 2.7: f"{node.shape.size} {node.shape.kind}"}
    return [
        Area(box, fill),
        Line(closed(box), INK, _LINE),
        *(Label((x, at), text, ink_on(fill), min(4.6, 52 / len(text))) for at, text in lines.items()),
    ]
