"""Many koans judged at once: a world whose truths and numbers are arrays with one entry per koan."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from random import Random

import numpy as np
from numpy.typing import NDArray

from referee.box import Box
from referee.catalogue import Shape
from referee.koan import Koan
from referee.rules.judging import RealKoan
from referee.rules.meaning import Meaning
from referee.rules.tree import Check, Rule
from referee.rules.world import Joint, World
from referee.solver.edits import random_koan

Truths = NDArray[np.bool_]
Numbers = NDArray[np.int64]

_SAMPLED_KOANS = 500
_SIZES = (1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8)


class Bank(World[Truths, Numbers]):
    def __init__(self, koans: Sequence[Koan]) -> None:
        self.koans = koans
        self._worlds = list(map(RealKoan, koans))
        self._sizes = [len(koan.pieces) for koan in koans]
        self._facts: dict[tuple[object, ...], Numbers] = {}
        self.present = [np.array(self._sizes) > i for i in range(max(self._sizes))]
        self._meaning = Meaning(self)

    def whites(self, rule: Rule) -> int:
        """A bit for each koan, set if it follows the rule."""
        return int.from_bytes(np.packbits(self._meaning.holds(rule), bitorder="little").tobytes(), "little")

    def _fact(self, ask: Callable[..., int], pieces: tuple[int, ...], *more: object) -> Numbers:
        """What each koan's own judge says; 0 for a koan without those pieces."""
        if (key := (ask, pieces, *more)) not in self._facts:
            last = max(pieces)
            answers = [
                ask(world, *pieces, *more) if size > last else 0
                for world, size in zip(self._worlds, self._sizes, strict=True)
            ]
            self._facts[key] = np.array(answers, dtype=np.int64)
        return self._facts[key]

    def all(self, truths: Iterable[Truths]) -> Truths:
        return reduce(self.both, truths, self.present[0])

    def any(self, truths: Iterable[Truths]) -> Truths:
        return reduce(lambda a, b: a | b, truths, ~self.present[0])

    def no(self, truth: Truths) -> Truths:
        return ~truth

    def both(self, a: Truths, b: Truths) -> Truths:
        return a & b

    def possible(self, truths: Sequence[Truths]) -> list[int]:
        return [i for i, truth in enumerate(truths) if np.count_nonzero(truth)]

    def constant(self, number: int) -> Numbers:
        return np.full(len(self.koans), number, dtype=np.int64)

    def count(self, truths: Iterable[Truths]) -> Numbers:
        return self.total(truth.astype(np.int64) for truth in truths)

    def total(self, numbers: Iterable[Numbers]) -> Numbers:
        return sum(numbers, self.constant(0))

    def greatest(self, numbers: Iterable[Numbers]) -> Numbers:
        return reduce(np.maximum, numbers)

    def least(self, numbers: Iterable[Numbers]) -> Numbers:
        return reduce(np.minimum, numbers)

    def excess(self, a: Numbers, b: Numbers) -> Numbers:
        return (a - b) * (a > b)

    def times(self, factor: int, number: Numbers) -> Numbers:
        return factor * number

    def choose(self, truth: Truths, a: Numbers, b: Numbers) -> Numbers:
        return np.where(truth, a, b)

    def at_least(self, a: Numbers, b: Numbers) -> Truths:
        return a >= b

    def equal(self, a: Numbers, b: Numbers) -> Truths:
        return np.equal(a, b)

    def passes(self, number: Numbers, check: Check) -> Truths:
        values, places = np.unique(number, return_inverse=True)
        return np.array([check.passes(value) for value in values.tolist()])[places]

    def coloured(self, i: int, name: str) -> Truths:
        return self._fact(RealKoan.coloured, (i,), name) > 0

    def same_colour(self, i: int, j: int) -> Truths:
        return self._fact(RealKoan.same_colour, (min(i, j), max(i, j))) > 0

    def of_shape(self, i: int, measure: Callable[[Shape], int]) -> Numbers:
        return self._fact(RealKoan.of_shape, (i,), measure)

    def level(self, i: int) -> Numbers:
        return self._fact(RealKoan.level, (i,))

    def start(self, i: int, axis: int) -> Numbers:
        return self._fact(RealKoan.start, (i,), axis)

    def end(self, i: int, axis: int) -> Numbers:
        return self._fact(RealKoan.end, (i,), axis)

    def side(self, i: int, axis: int) -> Numbers:
        return self._fact(RealKoan.side, (i,), axis)

    def on(self, i: int, j: int) -> Truths:
        return self.grip(i, j) > 0

    def beside(self, i: int, j: int) -> Truths:
        return self._fact(RealKoan.beside, (min(i, j), max(i, j))) > 0

    def grip(self, i: int, j: int) -> Numbers:
        return self._fact(RealKoan.grip, (i, j))

    def joined(self, i: int, j: int, joint: Joint) -> Truths:
        return self._fact(RealKoan.joined, (min(i, j), max(i, j)), joint) > 0


@lru_cache(maxsize=8)
def sample_of(box: Box) -> Bank:
    """Koans such as students might build from the box; always the same ones."""
    rng = Random(0)
    return Bank([random_koan(box, min(rng.choice(_SIZES), box.most_pieces), rng) for _ in range(_SAMPLED_KOANS)])
