"""Small changes to a set of boxes, for the search to try."""

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from math import prod

import numpy as np

from referee.catalogue import BRICK, PLATE
from vision.arrays import Ints, Mask
from vision.lattice.prior import SHAPE_COSTS

Edit = tuple[Ints, Ints]  # the boxes that stay, and the new ones

_RESIZINGS = np.array(
    [step * np.eye(6, dtype=int)[side] for side in range(6) for step in (-2, -1, 1, 2)]
    + [step * np.tile(np.eye(3, dtype=int)[axis], 2) for axis in range(2) for step in (-1, 1)]
)
_GROWTHS = np.array(
    [step * np.diag([-1, -1, -1, 1, 1, 1])[side] for side in range(6) for step in (1, 2)] + [(0, 0, -1, 0, 0, 1)]
)
_SIZES = frozenset(map(tuple, np.argwhere(np.isfinite(SHAPE_COSTS)).tolist()))


def _size(box: list[int]) -> tuple[int, int, int]:
    return box[3] - box[0], box[4] - box[1], box[5] - box[2]


def _is_piece(box: list[int]) -> bool:
    return _size(box) in _SIZES


def _span(one: list[int], other: list[int]) -> list[int]:
    return [*map(min, one[:3], other[:3]), *map(max, one[3:], other[3:])]


def shared_extent(boxes: Ints, others: Ints) -> Ints:
    """How far two boxes overlap along each axis: 0 where they meet, and negative where they are apart."""
    return np.asarray(np.minimum(boxes[..., 3:], others[..., 3:]) - np.maximum(boxes[..., :3], others[..., :3]))


def meetings(boxes: Ints) -> Mask:
    """Shape (box, box, axis): whether the two meet face to face across that axis."""
    shared = shared_extent(boxes[:, None], boxes)
    return np.asarray((shared == 0) & ((shared > 0).sum(axis=-1, keepdims=True) == 2))


def splits(box: Ints) -> Ints:
    """Every way to cut a box in two, and a brick's height given to two plates."""
    pairs = []
    for axis in range(2):
        for cut in range(box[axis] + 1, box[axis + 3]):
            pair = np.array([box, box])
            pair[0, axis + 3] = pair[1, axis] = cut
            pairs.append(pair)
    if len(plates := sliced(box)) > 1:
        pairs += [plates[:2], plates[1:]]
    return np.array(pairs, np.int64).reshape(-1, 2, 6)


def sliced(box: Ints) -> Ints:
    """The plates that would fill a box."""
    return np.array([[*box[:2], z, *box[3:5], z + PLATE] for z in range(box[2], box[5])], np.int64)


def resizings(box: Ints) -> Ints:
    """One side moved, or the whole box: rivals that the rough ranking cannot tell apart when they are hidden."""
    return np.asarray(box + _RESIZINGS)[:, None]


def mergers(boxes: Ints) -> Iterator[Edit]:
    """One box in place of all those that lie between two of them."""
    spans = {tuple(_span(a, b)) for a, b in combinations(boxes.tolist(), 2)}
    for span in np.array(sorted(filter(lambda span: _is_piece(list(span)), spans)), np.int64):
        common = np.maximum(shared_extent(boxes, span), 0).prod(axis=1)
        if common.sum() >= 0.6 * (span[3:] - span[:3]).prod():
            yield boxes[common == 0], span[None]


def slabs(boxes: Ints) -> Iterator[Edit]:
    """Two bricks side by side as a stack of plates, where no brick is as wide as both."""
    for (a, one), (b, other) in combinations(enumerate(boxes.tolist()), 2):
        x, y, z = _size(span := _span(one, other))
        is_filled = x * y * z == prod(_size(one)) + prod(_size(other))
        if (
            is_filled
            and z == BRICK
            and (x, y, BRICK) not in _SIZES
            and (x, y, PLATE) in _SIZES
            and one[2::3] == other[2::3]
        ):
            yield np.delete(boxes, [a, b], axis=0), sliced(np.array(span))


def _remainder(box: list[int], taken: list[int]) -> list[int] | None:
    """The largest part of a box that lies to one side of another."""
    parts = []
    for low, high in ((0, 3), (1, 4), (2, 5)):
        if box[low] < taken[low]:
            parts.append([*box[:high], taken[low], *box[high + 1 :]])
        if box[high] > taken[high]:
            parts.append([*box[:low], taken[high], *box[low + 1 :]])
    return max(parts, key=lambda part: prod(_size(part)), default=None)


def encroachments(boxes: Ints) -> Iterator[Edit]:
    """One box grows into its neighbours, which give way. So a border moves, or a brick and a plate change places."""
    rows, grown = boxes.tolist(), boxes[:, None] + _GROWTHS
    in_the_way = shared_extent(grown[:, :, None], boxes).min(axis=-1) > 0
    for a, way in np.argwhere(in_the_way.sum(axis=-1) > 1).tolist():
        if _is_piece(box := grown[a, way].tolist()):
            pushed = np.flatnonzero(in_the_way[a, way]).tolist()
            new = [box, *filter(None, (_remainder(rows[b], box) for b in pushed))]
            if all(map(_is_piece, new)):
                yield boxes[~in_the_way[a, way]], np.array(new, np.int64)


def _layered(box: list[int]) -> list[list[int]]:
    """As many bricks as fit into its height, with plates on top."""
    plates_from = box[5] - (box[5] - box[2]) % BRICK
    levels = [*range(box[2], plates_from, BRICK), *range(plates_from, box[5] + 1)]
    return [[*box[:2], low, *box[3:5], high] for low, high in pairwise(levels)]


def stretchings(boxes: Ints) -> Iterator[tuple[Ints, Ints]]:
    """One slice through all the boxes made thicker or thinner, or taken out; and how far that moves all beyond it."""
    for axis, step in product(range(3), (-3, -2, -1, 1, 2)):
        for start, stop in pairwise(np.unique(boxes[:, axis::3]).tolist()):
            other = boxes.copy()
            other[:, axis::3] += step * (boxes[:, axis::3] >= stop)
            layers = [part for box in other.tolist() if box[axis] < box[axis + 3] for part in _layered(box)]
            if stop + step >= start and layers and all(map(_is_piece, layers)):
                yield np.array(layers, np.int64), step * np.eye(3, dtype=int)[axis]
