"""What a set of boxes costs before any picture is seen: fewer, commoner and better held pieces cost less."""

import numpy as np

from referee.catalogue import BRICK, CATALOGUE, PLATE
from vision.arrays import Floats, Ints, compiled, inlined

_PIECE = 0.5
_PLATE = 0.5
_BY_LENGTH = {1: 0.05, 2: 0.05, 3: 0.25, 4: 0.2, 5: 0.7, 6: 0.33, 8: 0.45, 10: 0.62, 12: 0.8, 16: 1.0}
_BY_WIDTH = {1: 0.03, 2: 0.0, 4: 0.4}
_APART = 4.0  # for each further lump that touches nothing
_AFLOAT = 2.0  # for each stack that does not reach the table
_LOOSE = 0.25  # for each further stack that merely stands beside the rest
_TOPPLING = 1.5  # for each stack that would fall over, if the koan is known to stand
_OVERHANG = 0.03  # for each stud of underside that rests on nothing
_BARE = 0.012  # for each uncovered stud, so that a piece does not run on behind another for nothing
_SLIVER, _SLIVER_STUDS = 2.0, 0.35
_UNSEEN_DEPTH = 0.9

LONGEST = max(shape.length for shape in CATALOGUE)


def _shape_costs() -> Floats:
    """Indexed by a box's size; infinite outside the catalogue."""
    costs = np.full((LONGEST + 1, LONGEST + 1, BRICK + 1), np.inf)
    for width, length, height in CATALOGUE:
        cost = _PIECE + _BY_WIDTH[width] + _BY_LENGTH[length] + _PLATE * (height == PLATE)
        costs[width, length, height] = costs[length, width, height] = cost
    return costs


SHAPE_COSTS = _shape_costs()


@compiled
def add_colours(options: Ints, colours: Floats, scores: Floats) -> None:
    """Each box takes its best colour. One that shows only as a thin strip is more often a shadow than a piece."""
    for k in range(len(options)):
        for b in range(options.shape[1]):
            best, length = -np.inf, max(options[k, b, 3] - options[k, b, 0], options[k, b, 4] - options[k, b, 1], 1)
            for c in range(colours.shape[2] - 1):
                best = max(best, colours[k, b, c])
            scores[k] += best - _SLIVER * max(0, 1 - colours[k, b, -1] / (_SLIVER_STUDS * min(length, 6)))


@inlined
def _depth_cost(boxes: Ints, axis: int) -> float:
    """Along an axis that no camera sees the length of, a koan is likeliest to be thin and flush."""
    lowest, highest, thick, above, below = 1 << 30, -(1 << 30), 0, 0, 0
    for b in range(len(boxes)):
        lowest, highest = min(lowest, boxes[b, axis]), max(highest, boxes[b, axis + 3])
        thick += max(boxes[b, axis + 3] - boxes[b, axis] - 2, 0)
    for b in range(len(boxes)):
        above, below = above + (boxes[b, axis] > lowest), below + (boxes[b, axis + 3] < highest)
    return _UNSEEN_DEPTH * (thick + min(above, below))


@inlined
def shared_extent(boxes: Ints, a: int, b: int, axis: int) -> int:
    return int(min(boxes[a, axis + 3], boxes[b, axis + 3]) - max(boxes[a, axis], boxes[b, axis]))


@inlined
def _join(roots: Ints, a: int, b: int) -> None:
    old, new = roots[a], roots[b]
    for i in range(len(roots)):
        if roots[i] == old:
            roots[i] = new


@inlined
def _topples(boxes: Ints, stacks: Ints, stack: int, table: int, axis: int) -> bool:
    """Whether its centre of mass lies beyond all its feet along one axis."""
    mass, moment, low, high = 0, 0, 1 << 30, -(1 << 30)
    for b in range(len(boxes)):
        if stacks[b] == stack:
            volume = (boxes[b, 3] - boxes[b, 0]) * (boxes[b, 4] - boxes[b, 1]) * (boxes[b, 5] - boxes[b, 2])
            mass, moment = mass + volume, moment + volume * (boxes[b, axis] + boxes[b, axis + 3])
            if boxes[b, 2] == table:
                low, high = min(low, boxes[b, axis]), max(high, boxes[b, axis + 3])
    return not 2 * low * mass <= moment <= 2 * high * mass


@compiled
def subtract_costs(options: Ints, shape_costs: Floats, end_on: Floats, standing: bool, scores: Floats) -> None:
    """An option whose boxes overlap, or are not in the catalogue, ends at minus infinity.

    `end_on` says, for x and y, how nearly all the cameras look along that axis.
    """
    count = options.shape[1]
    lumps, stacks = np.empty(count, np.int64), np.empty(count, np.int64)
    for k in range(len(options)):
        boxes, table = options[k], 1 << 30
        cost = end_on[0] * _depth_cost(boxes, 0) + end_on[1] * _depth_cost(boxes, 1)
        for a in range(count):
            lumps[a], stacks[a], table = a, a, min(table, boxes[a, 2])
        for a in range(count):
            dx, dy, dz = boxes[a, 3] - boxes[a, 0], boxes[a, 4] - boxes[a, 1], boxes[a, 5] - boxes[a, 2]
            known = min(dx, dy, dz) > 0 and max(dx, dy) < len(shape_costs) and dz < shape_costs.shape[2]
            cost += (shape_costs[dx, dy, dz] if known else np.inf) + dx * dy * (
                _BARE + _OVERHANG * (boxes[a, 2] > table)
            )
            for b in range(a):
                x, y, z = shared_extent(boxes, a, b, 0), shared_extent(boxes, a, b, 1), shared_extent(boxes, a, b, 2)
                if min(x, y, z) > 0:
                    cost = np.inf
                elif min(x, y, z) == 0 and (x > 0) + (y > 0) + (z > 0) == 2:
                    _join(lumps, a, b)
                    if z == 0:
                        _join(stacks, a, b)
                        cost -= (_BARE + _OVERHANG) * x * y
        for a in range(count):
            if stacks[a] == a:
                grounded = False
                for b in range(count):
                    grounded |= stacks[b] == a and boxes[b, 2] == table
                cost += _LOOSE if grounded else _AFLOAT
                if standing and grounded:
                    cost += _TOPPLING * (_topples(boxes, stacks, a, table, 0) or _topples(boxes, stacks, a, table, 1))
            cost += _APART * (lumps[a] == a)
        scores[k] -= cost - (_APART + _LOOSE) * (count > 0)


def stands_as_well(boxes: Ints, others: Ints) -> bool:
    """Whether the same shape, cut into `boxes`, leaves no more afloat than when cut into `others`."""
    holding_costs = []
    for each in (boxes, others):
        score = np.zeros(1)
        subtract_costs(each[None], np.zeros_like(SHAPE_COSTS), np.zeros(2), False, score)
        holding_costs.append(-score[0])
    return bool(holding_costs[0] < holding_costs[1] + _AFLOAT * 0.9)
