"""Paints boxes into a view, and scores the painting against the evidence."""

import numpy as np

from referee.catalogue import PLATE
from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import PLATE_STUDS, STUD_MARK_STUDS
from vision.view import Gains

NOTHING = -1  # otherwise a pixel's label is FACES * box + face
FACES = 8
STUD_MARK = STUD_MARK_STUDS / PLATE_STUDS
_STUD_MARK_PX = 3.5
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
    return max(0, int(left) - 1), max(0, int(top) - 1), min(columns, int(right) + 3), min(rows, int(bottom) + 3)


@compiled
def _paint(lens: Floats, boxes: Ints, first: int, depths: Floats, labels: Ints) -> None:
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
    _paint(lens, boxes, np.int64(0), depths, labels)
    return depths, labels


@inlined
def _worth(face: Floats, height: Floats, edge: Floats, boxes: Ints, labels: Ints, row: int, column: int) -> float:
    """A pixel's face, and its edges with the next pixel to the right and below."""
    label, worth = labels[row, column], 0.0
    if label != NOTHING:
        worth = face[label & 7, row, column]
        if label & 7 < 4:
            worth += height[int(boxes[label >> 3, 5] - boxes[label >> 3, 2] == PLATE), row, column]
    for way in range(2):
        down, across = way, 1 - way
        following = labels[min(row + down, labels.shape[0] - 1), min(column + across, labels.shape[1] - 1)]
        if following != label:
            gain = edge[int(following >> 3 == label >> 3), way, row, column]
            # The two sides of a sliver lie on one edge in the picture, which must not pay twice.
            for back in range(1, 3):
                r, c = max(row - back * down, 0), max(column - back * across, 0)
                if labels[r, c] != label:
                    gain -= max(0.0, min(gain, edge[int(labels[r, c] >> 3 == label >> 3), way, r, c]))
                    break
            worth += gain
    return worth


@compiled
def worths(gains: Gains, boxes: Ints, labels: Ints) -> Floats:
    face, height, edge = gains.face, gains.height, gains.edge
    result = np.empty(labels.shape, np.float32)
    for row in range(labels.shape[0]):
        for column in range(labels.shape[1]):
            result[row, column] = _worth(face, height, edge, boxes, labels, row, column)
    return result


@inlined
def stud_seen(lens: Floats, depths: Floats, x: int, y: int, z: int) -> tuple[bool, float, float]:
    column, row, depth = project(lens, x + 0.5, y + 0.5, z + STUD_MARK)
    return within(depths, column, row) and depth < depths[int(row), int(column)] + 0.05, column, row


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
def add_scores(lens: Floats, gains: Gains, options: Ints, shared: int, scores: Floats, colours: Floats) -> None:
    """Adds one view's score for each option, a set of boxes of which the first `shared` are the same in all.

    `colours` (option, box, colour) gains what each box would score in each colour.
    """
    face, height, edge, colour = gains.face, gains.height, gains.edge, gains.colour
    rows, columns = gains.stud.shape
    base_depths, base_labels = painted(lens, options[0, :shared], rows, columns)
    base_worths, base_colours = worths(gains, options[0], base_labels), np.zeros(colours.shape[1:], np.float32)
    base = 0.0
    for row in range(rows):
        for column in range(columns):
            base += base_worths[row, column]
            # Colour changes slowly, so a quarter of the pixels will do.
            if base_labels[row, column] != NOTHING and (row | column) & 1 == 0:
                for c in range(colour.shape[2]):
                    base_colours[base_labels[row, column] >> 3, c] += 4 * colour[row, column, c]
    depths, labels = base_depths.copy(), base_labels.copy()
    counted = np.empty((2, 256))
    for k in range(len(options)):
        boxes, tally = options[k], colours[k]
        _paint(lens, boxes, shared, depths, labels)
        score = base + _studs_worth(lens, gains.stud, boxes, depths, counted)
        left, top, right, bottom = _bounds(lens, boxes[shared:], rows, columns)
        for row in range(top, bottom):
            for column in range(left, right):
                score += _worth(face, height, edge, boxes, labels, row, column) - base_worths[row, column]
                new, old = labels[row, column], base_labels[row, column]
                if new != old:
                    for c in range(colour.shape[2] if (row | column) & 1 == 0 else 0):
                        tally[new >> 3, c] += 4 * colour[row, column, c]
                        if old != NOTHING:
                            tally[old >> 3, c] -= 4 * colour[row, column, c]
        for row in range(top, bottom):
            for column in range(left, right):
                depths[row, column], labels[row, column] = base_depths[row, column], base_labels[row, column]
        scores[k] += score
        for b in range(shared):
            for c in range(colour.shape[2]):
                tally[b, c] += base_colours[b, c]
