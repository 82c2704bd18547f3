"""Small changes to a set of boxes, for the search to try."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from referee.catalogue import BRICK, PLATE
from vision.arrays import Ints, Mask
from vision.lattice.prior import SHAPE_COSTS

Edit = tuple[Ints, Ints]  # the boxes that stay, and the new ones

_RESIZINGS = np.array(
    [step * np.eye(6, dtype=int)[side] for side in range(6) for step in (-2, -1, 1, 2)]
    + [step * np.tile(np.eye(3, dtype=int)[axis], 2) for axis in range(2) for step in (-1, 1)]
)
_SIZES = frozenset(map(tuple, np.argwhere(np.isfinite(SHAPE_COSTS)).tolist()))


def _is_piece(box: list[int]) -> bool:
    return (box[3] - box[0], box[4] - box[1], box[5] - box[2]) in _SIZES


def _shared(boxes: Ints, others: Ints) -> Ints:
    """How far two boxes overlap along each axis: 0 where they meet, and negative where they are apart."""
    return np.asarray(np.minimum(boxes[..., 3:], others[..., 3:]) - np.maximum(boxes[..., :3], others[..., :3]))


def meetings(boxes: Ints) -> Mask:
    """Shape (box, box, axis): whether the two meet face to face across that axis."""
    shared = _shared(boxes[:, None], boxes)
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
    spans = {(*map(min, a[:3], b[:3]), *map(max, a[3:], b[3:])) for a, b in permutations(boxes.tolist(), 2)}
    for span in np.array(sorted(filter(lambda span: _is_piece(list(span)), spans)), np.int64):
        common = np.maximum(_shared(boxes, span), 0).prod(axis=1)
        if common.sum() >= 0.6 * (span[3:] - span[:3]).prod():
            yield boxes[common == 0], span[None]


def moved_borders(boxes: Ints) -> Iterator[Edit]:
    """One box grows into those that it touches on one side, so that a brick and a plate may change places."""
    rows, meeting = boxes.tolist(), meetings(boxes)
    for a, axis in np.argwhere(meeting.any(axis=1)).tolist():
        step = BRICK - PLATE if axis == 2 else 1
        for side, opposite, move in ((axis + 3, axis, step), (axis, axis + 3, -step)):
            pushed = [b for b in np.flatnonzero(meeting[a, :, axis]).tolist() if rows[b][opposite] == rows[a][side]]
            new = [rows[b].copy() for b in (a, *pushed)]
            new[0][side] += move
            for box in new[1:]:
                box[opposite] += move
            if pushed and all(map(_is_piece, new)):
                yield np.delete(boxes, [a, *pushed], axis=0), np.array(new, np.int64)
