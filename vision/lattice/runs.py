"""Rows and stacks of like pieces, whose outline is the same however they are cut: only seams tell the ways apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.arrays import Floats, Ints
from vision.lattice.edits import meetings
from vision.lattice.prior import SHAPE_COSTS

Z = 2
_KEPT = 6
# For each axis, what a piece costs in log odds: a price, and a multiple of its shape's cost to the search.
_PRICES, _SHAPE_SHARES = (2.6, 2.6, 2.3), (3.75, 3.75, 0.1)


@dataclass(frozen=True, eq=False)
class Run:
    """Boxes of one colour and one cross-section, end to end along an axis, that together fill the box `span`."""

    axis: int
    members: tuple[int, ...]
    span: Ints

    @property
    def places(self) -> range:
        """Where it could be cut."""
        return range(self.span[self.axis] + 1, self.span[self.axis + 3])

    def cut_at(self, places: Sequence[int]) -> Ints:
        boxes = np.tile(self.span, (len(places) + 1, 1))
        boxes[1:, self.axis] = boxes[:-1, self.axis + 3] = places
        return boxes

    @property
    def prices(self) -> list[float]:
        """Of a piece of each length, in log odds."""
        size = self.span[3:] - self.span[:3]
        costs = SHAPE_COSTS[tuple(slice(None) if axis == self.axis else size[axis] for axis in range(3))]
        return list(_PRICES[self.axis] + _SHAPE_SHARES[self.axis] * costs)

    def log_odds(self, boxes: Ints, seams: Floats) -> float:
        """Of one way to cut it, given those of each seam. The boxes are in order."""
        starts, ends = boxes[:, self.axis], boxes[:, self.axis + 3]
        return float(seams[starts[1:] - self.places.start].sum() - np.take(self.prices, ends - starts).sum())

    def is_tiled_by(self, boxes: Ints) -> bool:
        ordered = boxes[boxes[:, self.axis].argsort()]
        return np.array_equal(ordered, self.cut_at(ordered[1:, self.axis].tolist()))


def runs_of(boxes: Ints, colours: Sequence[int]) -> Iterator[Run]:
    """Each box is in one run along each axis, perhaps alone. Those too short to cut are left out."""
    for axis in range(3):
        kinds = np.column_stack([np.delete(boxes, [axis, axis + 3], axis=1), colours])
        order = np.lexsort([boxes[:, axis], *kinds.T]).tolist()
        ends = [(kinds[a] != kinds[b]).any() or boxes[a, axis + 3] != boxes[b, axis] for a, b in pairwise(order)]
        for members in np.split(order, np.flatnonzero(ends) + 1):
            run = Run(axis, tuple(members.tolist()), np.append(boxes[members[0], :3], boxes[members[-1], 3:]))
            if run.places:
                yield run


def joints_of(boxes: Ints, colours: Sequence[int]) -> Iterator[Run]:
    """Where boxes of one colour meet that are in no run together: their shapes alone show that there is a seam."""
    for a, b, axis in np.argwhere(meetings(boxes) & (boxes[:, None, :3] < boxes[:, :3])).tolist():
        if colours[a] == colours[b] and np.delete(boxes[a] - boxes[b], [axis, axis + 3]).any():
            low, high, step = boxes[[a, b], :3].max(axis=0), boxes[[a, b], 3:].min(axis=0), np.eye(3, dtype=int)[axis]
            yield Run(axis, (a, b), np.append(low - step, high + step))


def cuttings(run: Run, seams: Floats) -> list[tuple[float, Ints]]:
    """The likeliest ways to make a run of real pieces, best first with their log odds, given those of each seam."""
    start, prices, gains = int(run.span[run.axis]), run.prices, [*seams.tolist(), 0.0]
    ways: list[list[tuple[float, tuple[int, ...]]]] = [[(0.0, ())]]
    for end, gain in enumerate(gains, 1):
        longer = [
            (odds + gain - prices[length], (*cuts, start + end))
            for length in range(1, min(end + 1, len(prices)))
            for odds, cuts in ways[end - length]
        ]
        ways.append(sorted(longer, reverse=True)[:_KEPT])
    return [(odds, run.cut_at(cuts[:-1])) for odds, cuts in ways[-1] if odds > -np.inf]
