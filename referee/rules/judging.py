"""The verdict on one real koan."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations

from referee.catalogue import Shape
from referee.koan import Koan, clutching, groups, shared_extent, touching
from referee.rules.meaning import Meaning
from referee.rules.tree import Check, Rule
from referee.rules.world import Joint, World


class RealKoan(World[bool, int]):
    # Built-ins, not methods: these run thousands of times for one verdict.
    all = staticmethod(all)
    any = staticmethod(any)
    no = staticmethod(operator.not_)
    both = staticmethod(operator.and_)
    constant = staticmethod(int)
    count = staticmethod(sum)
    times = staticmethod(operator.mul)
    at_least = staticmethod(operator.ge)
    equal = staticmethod(operator.eq)

    def __init__(self, koan: Koan) -> None:
        self._pieces = koan.pieces
        self.present = [True] * len(koan.pieces)
        self._group_numbers: dict[Joint, list[int]] = {}

    def possible(self, truths: Sequence[bool]) -> list[int]:
        return [i for i, truth in enumerate(truths) if truth]

    def total(self, numbers: Iterable[int]) -> int:
        return sum(numbers)

    def greatest(self, numbers: Iterable[int]) -> int:
        return max(numbers)

    def least(self, numbers: Iterable[int]) -> int:
        return min(numbers)

    def excess(self, a: int, b: int) -> int:
        return max(a - b, 0)

    def choose(self, truth: bool, a: int, b: int) -> int:
        return a if truth else b

    def passes(self, number: int, check: Check) -> bool:
        return check.passes(number)

    def coloured(self, i: int, name: str) -> bool:
        return is_shade(self._pieces[i].colour, name)

    def same_colour(self, i: int, j: int) -> bool:
        return self._pieces[i].colour == self._pieces[j].colour

    def of_shape(self, i: int, measure: Callable[[Shape], int]) -> int:
        return measure(self._pieces[i].shape)

    def level(self, i: int) -> int:
        return self._pieces[i].z

    def start(self, i: int, axis: int) -> int:
        return self._pieces[i].y if axis else self._pieces[i].x

    def side(self, i: int, axis: int) -> int:
        return self._pieces[i].dy if axis else self._pieces[i].dx

    def end(self, i: int, axis: int) -> int:
        return self.start(i, axis) + self.side(i, axis)

    @cached_property
    def _contacts(self) -> dict[tuple[int, int], int]:
        """For each pair that touches, the studs of the second inside the first; 0 both ways for a pair side by side."""
        contacts = {}
        for (i, a), (j, b) in combinations(enumerate(self._pieces), 2):
            if a.z > b.z + b.dz or b.z > a.z + a.dz or not touching(a, b):
                continue
            if clutching(a, b):
                x, y, _ = shared_extent(a, b)
                contacts[(i, j) if a.z > b.z else (j, i)] = x * y
            else:
                contacts[i, j] = contacts[j, i] = 0
        return contacts

    def on(self, i: int, j: int) -> bool:
        return self._contacts.get((i, j), 0) > 0

    def beside(self, i: int, j: int) -> bool:
        return self._contacts.get((i, j)) == 0

    def grip(self, i: int, j: int) -> int:
        return self._contacts.get((i, j), 0)

    def joined(self, i: int, j: int, joint: Joint) -> bool:
        if joint not in self._group_numbers:
            found = groups(self._pieces, clutching if joint == "stack" else touching)
            numbers = {piece: number for number, group in enumerate(found) for piece in group}
            self._group_numbers[joint] = [numbers[piece] for piece in self._pieces]
        return self._group_numbers[joint][i] == self._group_numbers[joint][j]


def is_shade(colour: str, name: str) -> bool:
    """A rule that says "grey" takes in a venue's "dark grey" too."""
    return colour == name or colour.endswith(" " + name)


def judge(rule: Rule, koan: Koan) -> bool:
    """Whether the koan follows the rule: true for a white stone."""
    return Meaning(RealKoan(koan)).holds(rule)
