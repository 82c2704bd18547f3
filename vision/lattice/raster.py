"""Paints boxes into a view, and scores the painting against the evidence."""

import numpy as np

from referee.catalogue import COLOURS, PLATE
from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import PLATE_STUDS, STUD_MARK_STUDS
from vision.view import Gains

NOTHING = -1  # otherwise a pixel's label is FACES * box + face
FACES = 8
TOP_FACE = 5
STUD_MARK = STUD_MARK_STUDS / PLATE_STUDS
_STUD_MARK_PX = 3.5
_MOST_STUDS = 256
TALLIES = len(COLOURS) + 1  # for each box: what it would score in each colour, and the area of it that shows
Bounds = tuple[int, int, int, int]


@inlined
def project(lens: Floats, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Column, row and depth."""
    depth = max(lens[2, 0] * x + lens[2, 1] * y + lens[2, 2] * z + lens[2, 3], 1e-3)
    column = (lens[0, 0] * x + lens[0, 1] * y + lens[0, 2] * z + lens[0, 3]) / depth
    return column, (lens[1, 0] * x + lens[1, 1] * y + lens[1, 2] * z + lens[1, 3]) / depth, depth


@inlined
def within(picture: Floats, column: float, row: float) -> bool:
    return bool(0 <= column < picture.shape[1] and 0 <= row < picture.shape[0])


@inlined
def sample(picture: Floats, column: float, row: float) -> float:
    """Bilinear, and 0 outside."""
    column, row = column - 0.5, row - 0.5
    if not (0 <= column < picture.shape[1] - 1 and 0 <= row < picture.shape[0] - 1):
        return 0.0
    c, r = int(column), int(row)
    upper = picture[r, c] + (column - c) * (picture[r, c + 1] - picture[r, c])
    lower = picture[r + 1, c] + (column - c) * (picture[r + 1, c + 1] - picture[r + 1, c])
    return float(upper + (row - r) * (lower - upper))


@compiled
def _bounds(lens: Floats, boxes: Ints, rows: int, columns: int) -> Bounds:
    """The pixels whose score the boxes can change."""
    left, top, right, bottom = 1e6, 1e6, -1e6, -1e6
    for b in range(len(boxes)):
        for k in range(8):
            u, v, _ = project(lens, boxes[b, k % 2 * 3], boxes[b, 1 + k // 2 % 2 * 3], boxes[b, 2 + k // 4 * 3])
            left, top, right, bottom = min(left, u), min(top, v), max(right, u), max(bottom, v)
    return max(0, int(left) - 1), max(0, int(top) - 1), max(0, min(columns, int(right) + 3)), min(rows, int(bottom) + 3)


@compiled
def _paint(lens: Floats, boxes: Ints, first: int | np.int64, depths: Floats, labels: Ints) -> None:
    for b in range(first, len(boxes)):
        left, top, right, bottom = _bounds(lens, boxes[b : b + 1], *labels.shape)
        for axis in range(3):
            high = lens[3 + axis, 3] > boxes[b, axis + 3]
            if not high and lens[3 + axis, 3] >= boxes[b, axis]:
                continue
            p, q = (axis + 1) % 3, (axis + 2) % 3
            reach, label = boxes[b, axis + 3 * high] - lens[3 + axis, 3], FACES * b + 2 * axis + high
            p0, p1 = np.float32(boxes[b, p] - lens[3 + p, 3]), np.float32(boxes[b, p + 3] - lens[3 + p, 3])
            q0, q1 = np.float32(boxes[b, q] - lens[3 + q, 3]), np.float32(boxes[b, q + 3] - lens[3 + q, 3])
            da, dp, dq = np.float32(lens[3 + axis, 0] / reach), np.float32(lens[3 + p, 0]), np.float32(lens[3 + q, 0])
            for row in range(top, bottom):
                u, v = left + 0.5, row + 0.5
                a = np.float32((lens[3 + axis, 0] * u + lens[3 + axis, 1] * v + lens[3 + axis, 2]) / reach)
                at_p = np.float32(lens[3 + p, 0] * u + lens[3 + p, 1] * v + lens[3 + p, 2])
                at_q = np.float32(lens[3 + q, 0] * u + lens[3 + q, 1] * v + lens[3 + q, 2])
                depth_row, label_row = depths[row, left:right], labels[row, left:right]
                for i in range(len(depth_row)):
                    step = np.float32(i)
                    t = np.float32(1) / (a + step * da)
                    on_p, on_q = (at_p + step * dp) * t, (at_q + step * dq) * t
                    hit = (t > 0) & (t < depth_row[i]) & (on_p >= p0) & (on_p <= p1) & (on_q >= q0) & (on_q <= q1)
                    depth_row[i] = t if hit else depth_row[i]
                    label_row[i] = label if hit else label_row[i]


@compiled
def painted(lens: Floats, boxes: Ints, rows: int, columns: int) -> tuple[Floats, Ints]:
    """The depth and the label of each pixel."""
    depths, labels = np.empty((rows, columns), np.float32), np.empty((rows, columns), np.int32)
    depths[:], labels[:] = np.inf, NOTHING
    _paint(lens, boxes, np.int64(0), depths, labels)  # a literal would compile it a second time
    return depths, labels


@inlined
def _face_worth(face: Floats, height: Floats, boxes: Ints, label: int, row: int, column: int) -> float:
    worth = float(face[label & 7, row, column])
    if label & 7 < 4:
        worth += height[int(boxes[label >> 3, 5] - boxes[label >> 3, 2] == PLATE), row, column]
    return worth


@inlined
def _edge_kind(label: int, other: int) -> int:
    """1 for a crease within a box, 2 for a seam between like faces of two boxes, and 0 for any other outline."""
    return int(label >> 3 == other >> 3) + 2 * int(label & 7 == other & 7)


@inlined
def _step_worth(edge: Floats, labels: Ints, row: int, column: int, down: int) -> float:
    """Of the edge between a pixel and the next one, to the right or below."""
    label, across = labels[row, column], 1 - down
    worth = float(edge[_edge_kind(label, labels[row + down, column + across]), down, row, column])
    # The two sides of a sliver lie on one edge in the picture, which must not pay twice.
    on_top = label & 7 == TOP_FACE and labels[row + down, column + across] & 7 == TOP_FACE  # studs blur its edges
    claimed, later = 0.0, label
    for back in range(1, 5 if on_top else 3):
        r, c = max(row - back * down, 0), max(column - back * across, 0)
        if labels[r, c] != later:
            claimed = max(claimed, worth if on_top else float(edge[_edge_kind(later, labels[r, c]), down, r, c]))
            later = labels[r, c]
    return worth - max(0.0, min(worth, claimed))


@compiled
def _edges_worth(edge: Floats, labels: Ints, bounds: Bounds, by_pixel: Floats) -> float:
    left, top, right, bottom = bounds
    right, total = min(right, labels.shape[1] - 1), 0.0
    for row in range(top, min(bottom, len(labels) - 1)):
        here, beside, below = labels[row, left:right], labels[row, left + 1 : right + 1], labels[row + 1, left:right]
        for i in range(len(here)):
            if (here[i] ^ beside[i]) | (here[i] ^ below[i]):
                worth = _step_worth(edge, labels, row, left + i, 0) if here[i] != beside[i] else 0.0
                worth += _step_worth(edge, labels, row, left + i, 1) if here[i] != below[i] else 0.0
                by_pixel[row, left + i] = worth
                total += worth
    return total


@compiled
def worths(lens: Floats, gains: Gains, boxes: Ints, labels: Ints) -> tuple[Floats, Floats]:
    """What each pixel's face is worth, and its edges."""
    face, height = gains.face, gains.height
    of_faces, of_edges = np.zeros(labels.shape, np.float32), np.zeros(labels.shape, np.float32)
    left, top, right, bottom = bounds = _bounds(lens, boxes, labels.shape[0], labels.shape[1])
    _edges_worth(gains.edge, labels, bounds, of_edges)
    for row in range(top, bottom):
        here = labels[row, left:right]
        for i in range(len(here)):
            if here[i] != NOTHING:
                of_faces[row, left + i] = _face_worth(face, height, boxes, here[i], row, left + i)
    return of_faces, of_edges


@inlined
def stud_seen(lens: Floats, depths: Floats, x: int, y: int, z: int) -> tuple[bool, float, float]:
    column, row, depth = project(lens, x + 0.5, y + 0.5, z + STUD_MARK)
    return within(depths, column, row) and depth < depths[int(row), int(column)] + 0.05, column, row


@compiled
def seen_studs(lens: Floats, boxes: Ints, depths: Floats) -> Ints:
    """The pixel (column, row) of each stud that shows."""
    found, count = np.empty((_MOST_STUDS, 2), np.int64), 0
    for b in range(len(boxes)):
        for x in range(boxes[b, 0], boxes[b, 3]):
            for y in range(boxes[b, 1], boxes[b, 4]):
                seen, column, row = stud_seen(lens, depths, x, y, boxes[b, 5])
                if seen and count < _MOST_STUDS:
                    found[count, 0], found[count, 1] = int(column), int(row)
                    count += 1
    return found[:count]


@compiled
def _studs_worth(lens: Floats, stud: Floats, boxes: Ints, depths: Floats, counted: Floats) -> float:
    """Studs that line up behind each other make one mark, which counts once."""
    worth, count = 0.0, 0
    for b in range(len(boxes)):
        for x in range(boxes[b, 0], boxes[b, 3]):
            for y in range(boxes[b, 1], boxes[b, 4]):
                seen, column, row = stud_seen(lens, depths, x, y, boxes[b, 5])
                if seen and count < counted.shape[1]:
                    nearest = _STUD_MARK_PX**2
                    for i in range(count):
                        nearest = min(nearest, (counted[0, i] - column) ** 2 + (counted[1, i] - row) ** 2)
                    counted[0, count], counted[1, count] = column, row
                    worth += sample(stud, column, row) * (nearest / _STUD_MARK_PX**2) ** 2
                    count += 1
    return worth


@compiled
def _total(values: Floats, bounds: Bounds) -> float:
    total = np.float32(0)
    for row in range(bounds[1], bounds[3]):
        part = values[row, bounds[0] : bounds[2]]
        for i in range(len(part)):
            total += part[i]
    return float(total)


@inlined
def _tally(tally: Floats, colour: Floats, label: int, row: int, column: int, sign: int) -> None:
    # Colour changes slowly, so a quarter of the pixels will do.
    if label != NOTHING and (row | column) & 1 == 0:
        for c in range(TALLIES):
            tally[label >> 3, c] += np.float32(4 * sign) * colour[row, column, c]


@compiled
def add_scores(lens: Floats, gains: Gains, options: Ints, shared: int, scores: Floats, colours: Floats) -> None:
    """Adds one view's score for each option, a set of boxes of which the first `shared` are the same in all.

    `colours` (option, box, tally) gains the `TALLIES` of each box.
    """
    face, height, colour, kept = gains.face, gains.height, gains.colour, options[0, :shared]
    rows, columns = gains.stud.shape
    base_depths, base_labels = painted(lens, kept, rows, columns)
    base_faces, base_edges = worths(lens, gains, kept, base_labels)
    left, top, right, bottom = bounds = _bounds(lens, kept, rows, columns)
    base, base_colours = _total(base_faces, bounds) + _total(base_edges, bounds), np.zeros_like(colours[0])
    for row in range(top & ~1, bottom, 2):
        for column in range(left & ~1, right, 2):
            _tally(base_colours, colour, base_labels[row, column], row, column, 1)
    depths, labels, scratch, counted = (
        base_depths.copy(),
        base_labels.copy(),
        np.empty_like(base_edges),
        np.empty((2, _MOST_STUDS)),
    )
    for k in range(len(options)):
        boxes, tally = options[k], colours[k]
        _paint(lens, boxes, shared, depths, labels)
        left, top, right, bottom = bounds = _bounds(lens, boxes[shared:], rows, columns)
        score = base + _studs_worth(lens, gains.stud, boxes, depths, counted)
        score += _edges_worth(gains.edge, labels, bounds, scratch) - _total(base_edges, bounds)
        for row in range(top, bottom):
            new, old = labels[row, left:right], base_labels[row, left:right]
            for i in range(len(new)):
                if new[i] != old[i]:
                    column = left + i
                    score += _face_worth(face, height, boxes, new[i], row, column) - base_faces[row, column]
                    _tally(tally, colour, new[i], row, column, 1)
                    _tally(tally, colour, old[i], row, column, -1)
                    new[i], depths[row, column] = old[i], base_depths[row, column]
        scores[k] += score
        for b in range(shared):
            for c in range(TALLIES):
                tally[b, c] += base_colours[b, c]
