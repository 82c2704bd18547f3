"""Scores painted boxes against one view's evidence."""

from typing import NamedTuple

import numpy as np

from referee.catalogue import COLOURS, PLATE
from vision.arrays import Floats, Ints, Mask, compiled, inlined
from vision.lattice.raster import NOTHING, TOP_FACE, Bounds, bounds_of, paint, painted, sample, shows, stud_seen

_STUD_MARK_PX = 3.5
_MOST_STUDS = 256
TALLIES = len(COLOURS) + 1  # for each box: what it would score in each colour, and the area of it that shows


class Gains(NamedTuple):
    """What a hypothesis gains at each pixel. Faces are numbered 2 * axis, plus 1 for the high side."""

    face: Floats  # (face, row, column)
    height: Floats  # (brick or plate, row, column), added on side faces
    edge: Floats  # (outline, crease or seam, towards the next column or row, row, column)
    line: Floats  # either kind of edge, by the pixel, with some tolerance
    stud: Floats
    colour: Floats  # (row, column, tally), for every second row and column, summed along the row so far
    room: Mask  # where a piece could be at all


class Canvas(NamedTuple):
    """Boxes painted and scored, so that what is added to them can be scored by its difference."""

    depths: Floats
    labels: Ints
    faces: Floats  # what each pixel's face is worth
    edges: Floats
    studs: Floats  # column, row and depth of those that show
    tallies: Floats  # (box, tally)
    worth: float  # of the faces and edges


@inlined
def _face_worths(face: Floats, height: Floats, boxes: Ints, label: int, row: int, start: int, worths: Floats) -> None:
    """Gives `worths` those of a run of pixels that show one face."""
    plain = face[label & 7, row, start:]
    extra = height[int(boxes[label >> 3, 5] - boxes[label >> 3, 2] == PLATE), row, start:]
    is_side = np.float32(label & 7 < 4)
    for i in range(len(worths)):
        worths[i] = plain[i] + is_side * extra[i]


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
def _add_studs(lens: Floats, boxes: Ints, depths: Floats, studs: Floats, count: int | np.int64) -> int:
    """Appends those that show to the first `count` of `studs`, and returns the new count."""
    for b in range(len(boxes)):
        for x in range(boxes[b, 0], boxes[b, 3]):
            for y in range(boxes[b, 1], boxes[b, 4]):
                seen, column, row, depth = stud_seen(lens, depths, x, y, boxes[b, 5])
                if seen and count < len(studs):
                    studs[count, 0], studs[count, 1], studs[count, 2] = column, row, depth
                    count += 1
    return int(count)


@compiled
def _studs_worth(stud: Floats, studs: Floats, depths: Floats, counted: Floats) -> float:
    """Studs that line up behind each other make one mark, which counts once."""
    worth, count = 0.0, 0
    for s in range(len(studs)):
        column, row = studs[s, 0], studs[s, 1]
        if shows(depths, column, row, studs[s, 2]):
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
def _tally(tallies: Floats, colour: Floats, label: int, row: int, start: int, stop: int, sign: int) -> None:
    if label != NOTHING and row & 1 == 0:
        before, after, tally = colour[row >> 1, start + 1 >> 1], colour[row >> 1, stop + 1 >> 1], tallies[label >> 3]
        for c in range(TALLIES):
            tally[c] += np.float32(sign) * (after[c] - before[c])


@inlined
def _run_end(labels: Ints, others: Ints, start: int, limit: int) -> int:
    """Where either row of labels next changes."""
    label, other, stop = labels[start], others[start], start + 1
    while stop < limit and (labels[np.uint32(stop)] == label) & (others[np.uint32(stop)] == other):
        stop += 1
    return stop


@compiled
def canvas_of(lens: Floats, gains: Gains, boxes: Ints) -> Canvas:
    face, height, colour = gains.face, gains.height, gains.colour
    depths, labels = painted(lens, boxes, gains.stud.shape[0], gains.stud.shape[1])
    faces, edges = np.zeros(labels.shape, np.float32), np.zeros(labels.shape, np.float32)
    tallies, studs = np.zeros((len(boxes), TALLIES), np.float32), np.empty((_MOST_STUDS, 3))
    left, top, right, bottom = bounds = bounds_of(lens, boxes, labels.shape[0], labels.shape[1])
    worth = _edges_worth(gains.edge, labels, bounds, edges)
    for row in range(top, bottom):
        here, start = labels[row], left
        while start < right:
            stop = _run_end(here, here, start, right)
            if here[start] != NOTHING:
                _face_worths(face, height, boxes, here[start], row, start, faces[row, start:stop])
                _tally(tallies, colour, here[start], row, start, stop, 1)
            start = stop
    count = _add_studs(lens, boxes, depths, studs, np.int64(0))
    return Canvas(depths, labels, faces, edges, studs[:count], tallies, worth + _total(faces, bounds))


@compiled
def add_scores(lens: Floats, gains: Gains, base: Canvas, options: Ints, scores: Floats, colours: Floats) -> None:
    """Adds one view's score for each option that is still possible: a set of boxes that begins with those of `base`.

    `colours` (option, box, tally) gains the `TALLIES` of each box.
    """
    face, height, colour, shared = gains.face, gains.height, gains.colour, len(base.tallies)
    base_depths, base_labels, base_faces = base.depths, base.labels, base.faces
    depths, labels, scratch = base_depths.copy(), base_labels.copy(), np.empty(base_labels.shape, np.float32)
    studs, counted = np.empty((_MOST_STUDS, 3)), np.empty((2, _MOST_STUDS))
    for n in range(base.studs.size):
        studs[n // 3, n % 3] = base.studs[n // 3, n % 3]
    for k in range(len(options)):
        if scores[k] == -np.inf:
            continue
        boxes, tally = options[k], colours[k]
        paint(lens, boxes, shared, depths, labels)
        left, top, right, bottom = bounds = bounds_of(lens, boxes[shared:], labels.shape[0], labels.shape[1])
        count = _add_studs(lens, boxes[shared:], depths, studs, len(base.studs))
        score = base.worth + _studs_worth(gains.stud, studs[:count], depths, counted)
        score += _edges_worth(gains.edge, labels, bounds, scratch) - _total(base.edges, bounds)
        for row in range(top, bottom):
            new, old, start = labels[row], base_labels[row], left
            while start < right:
                stop, label, was = _run_end(new, old, start, right), new[start], old[start]
                if label != was:
                    _face_worths(face, height, boxes, label, row, start, scratch[row, start:stop])
                    _tally(tally, colour, label, row, start, stop, 1)
                    _tally(tally, colour, was, row, start, stop, -1)
                    for i in range(np.uint32(start), np.uint32(stop)):
                        score += scratch[row, i] - base_faces[row, i]
                        new[i], depths[row, i] = was, base_depths[row, i]
                start = stop
        scores[k] += score
        for b in range(shared):
            for c in range(TALLIES):
                tally[b, c] += base.tallies[b, c]
