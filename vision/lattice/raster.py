"""Paints boxes into a view."""

import numpy as np

from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import PLATE_STUDS, STUD_MARK_STUDS

NOTHING = -1  # otherwise a pixel's label is FACES * box + face
FACES = 8
TOP_FACE = 5
STUD_MARK = STUD_MARK_STUDS / PLATE_STUDS
_OVERLAP = 1e-6  # of a pixel, so that rounding leaves no crack between faces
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
def bounds_of(lens: Floats, boxes: Ints, rows: int, columns: int) -> Bounds:
    """The pixels whose score the boxes can change."""
    left, top, right, bottom = 1e6, 1e6, -1e6, -1e6
    for b in range(len(boxes)):
        for k in range(8):
            u, v, _ = project(lens, boxes[b, k % 2 * 3], boxes[b, 1 + k // 2 % 2 * 3], boxes[b, 2 + k // 4 * 3])
            left, top, right, bottom = min(left, u), min(top, v), max(right, u), max(bottom, v)
    return max(0, int(left) - 1), max(0, int(top) - 1), max(0, min(columns, int(right) + 3)), min(rows, int(bottom) + 3)


@inlined
def _face_sides(lens: Floats, boxes: Ints, b: int, axis: int, reach: float, sides: Floats) -> None:
    """Each side of a face as the line `column = offset + slope * row`, and whether the face is to the right of it."""
    for side in range(4):
        other, sign = (axis + 1 + side // 2) % 3, 1 - 2 * (side % 2)
        share = (boxes[b, other + 3 * (side % 2)] - lens[3 + other, 3]) / reach
        across = lens[3 + other, 0] - share * lens[3 + axis, 0]
        across = across if across else 1e-30
        sides[side, 0] = (share * lens[3 + axis, 2] - lens[3 + other, 2]) / across
        sides[side, 1] = (share * lens[3 + axis, 1] - lens[3 + other, 1]) / across
        sides[side, 2] = sign * across > 0


@compiled
def paint(lens: Floats, boxes: Ints, first: int | np.int64, depths: Floats, labels: Ints) -> None:
    sides = np.empty((4, 3))
    for b in range(first, len(boxes)):
        left, top, right, bottom = bounds_of(lens, boxes[b : b + 1], *labels.shape)
        for axis in range(3):
            high = lens[3 + axis, 3] > boxes[b, axis + 3]
            if not high and lens[3 + axis, 3] >= boxes[b, axis]:
                continue
            reach, label = boxes[b, axis + 3 * high] - lens[3 + axis, 3], FACES * b + 2 * axis + high
            _face_sides(lens, boxes, b, axis, reach, sides)
            across, down, offset = lens[3 + axis, 0] / reach, lens[3 + axis, 1] / reach, lens[3 + axis, 2] / reach
            for row in range(top, bottom):
                start, stop = float(left), float(right)
                for side in range(4):
                    column = sides[side, 0] + sides[side, 1] * (row + 0.5)
                    start, stop = (max(start, column), stop) if sides[side, 2] else (start, min(stop, column))
                for i in range(int(start + 0.5 - _OVERLAP), int(stop + 0.5 + _OVERLAP)) if start < stop else range(0):
                    depth = np.float32(1) / np.float32(across * (i + 0.5) + down * (row + 0.5) + offset)
                    if depth < depths[row, np.uint32(i)]:
                        depths[row, np.uint32(i)], labels[row, np.uint32(i)] = depth, label


@compiled
def painted(lens: Floats, boxes: Ints, rows: int, columns: int) -> tuple[Floats, Ints]:
    """The depth and the label of each pixel."""
    depths, labels = np.empty((rows, columns), np.float32), np.empty((rows, columns), np.int32)
    depths[:], labels[:] = np.inf, NOTHING
    paint(lens, boxes, np.int64(0), depths, labels)  # a literal would compile it a second time
    return depths, labels


@inlined
def shows(depths: Floats, column: float, row: float, depth: float) -> bool:
    return within(depths, column, row) and depth < depths[int(row), int(column)] + 0.05


@inlined
def stud_seen(lens: Floats, depths: Floats, x: int, y: int, z: int) -> tuple[bool, float, float, float]:
    column, row, depth = project(lens, x + 0.5, y + 0.5, z + STUD_MARK)
    return shows(depths, column, row, depth), column, row, depth
