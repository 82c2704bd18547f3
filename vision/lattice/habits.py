"""A koan is built from a handful of colours and sizes, so a piece is likelier if others are like it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import lgamma

from vision.arrays import Ints

# For colour, height and footprint, a Polya urn: its weight, and the balls that it starts with, of each kind and in all.
_URNS = (0.53, 0.15, 1.5), (0.86, 1.0, 2.0), (0.55, 0.15, 2.0)
_USUAL_SURPRISE = 2.0  # of one piece


def _urn_surprise(draws: Sequence[Hashable], each: float, in_all: float) -> float:
    return lgamma(len(draws) + in_all) - sum(lgamma(count + each) - lgamma(each) for count in Counter(draws).values())


def surprise(boxes: Ints, colours: Sequence[int]) -> float:
    """The log odds against this mix of pieces, beyond those against so many usual ones. Only differences count."""
    sizes = (boxes[:, 3:] - boxes[:, :3]).tolist()
    kinds = colours, [height for *_, height in sizes], [frozenset(size[:2]) for size in sizes]
    total = sum(weight * _urn_surprise(draws, *balls) for draws, (weight, *balls) in zip(kinds, _URNS, strict=True))
    return total - _USUAL_SURPRISE * len(boxes)
