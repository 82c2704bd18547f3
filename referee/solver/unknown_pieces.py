"""An unknown koan's colours and shapes. This is all the world that a rule needs if it says nothing of position."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from referee.box import Box
from referee.catalogue import Shape
from referee.koan import Koan
from referee.rules.judging import is_shade
from referee.rules.tree import Check
from referee.rules.world import World
from referee.solver.arithmetic import Arithmetic, Number
from referee.solver.balance import tower
from referee.solver.circuit import FALSE, TRUE, Circuit


class UnknownPieces(World[int, Number]):
    """Grows a piece at a time. The pieces are kept sorted, so that the solver meets each koan in few orders."""

    def __init__(self, circuit: Circuit, box: Box, colour_matters: bool) -> None:
        self.circuit, self.box, self.numbers = circuit, box, Arithmetic(circuit)
        self.present: list[int] = []
        self._colour_matters = colour_matters
        self._colours: list[tuple[int, ...]] = []
        self._shapes: list[tuple[int, ...]] = []
        self._same_colour: dict[tuple[int, int], int] = {}

    def grow(self) -> None:
        self.present.append(TRUE)
        self._colours.append(self._one_of(len(self.box.colours)))
        self._shapes.append(self._one_of(len(self.box.shapes)))
        last = len(self.present) - 1
        self._place(last)
        if last:
            tied = TRUE
            for before, after in zip(self._sort_key(last - 1), self._sort_key(last), strict=True):
                self.circuit.require(-tied, self.at_least(after, before))
                tied = self.both(tied, self.at_least(before, after))

    def _one_of(self, options: int) -> tuple[int, ...]:
        truths = tuple(self.circuit.fresh() for _ in range(options))
        self.circuit.require(*truths)
        for a, b in combinations(truths, 2):
            self.circuit.require(-a, -b)
        return truths

    def _place(self, i: int) -> None:
        """Position is left out here."""

    def _sort_key(self, i: int) -> list[Number]:
        choices = [self._colours[i], self._shapes[i]] if self._colour_matters else [self._shapes[i]]
        return [self.numbers.selected(options, tuple(range(len(options)))) for options in choices]

    # What a search asks

    def supplied_by(self, box: Box) -> int:
        limits = []
        for c, colour in enumerate(self.box.colours):
            for s, shape in enumerate(self.box.shapes):
                if (stock := box.count((colour, shape))) is not None and stock < len(self.present):
                    used = self.count(
                        self.both(cs[c], ss[s]) for cs, ss in zip(self._colours, self._shapes, strict=True)
                    )
                    limits.append(-used.at_least(stock + 1))
        return self.all(limits)

    def buildable(self) -> int:
        return TRUE

    def one_lump(self) -> int:
        return TRUE

    def surely_standing(self) -> int:
        return TRUE

    def solve(self, assumed: Sequence[int], most_conflicts: int | None = None) -> bool | None:
        return self.circuit.solve(assumed, most_conflicts)

    def solution(self) -> Koan:
        return tower(sorted(map(self._kind, range(len(self.present))), key=lambda kind: kind[1], reverse=True))

    def as_solved(self) -> int:
        """Holds for the last solution, and for no koan that differs from it."""
        return self.all(filter(self.circuit.is_true, (t for options in self._colours + self._shapes for t in options)))

    def _kind(self, i: int) -> tuple[str, Shape]:
        colour, shape = (
            [*map(self.circuit.is_true, options)].index(True) for options in (self._colours[i], self._shapes[i])
        )
        return self.box.colours[colour], self.box.shapes[shape]

    # The world

    def all(self, truths: Iterable[int]) -> int:
        return self.circuit.all(truths)

    def any(self, truths: Iterable[int]) -> int:
        return self.circuit.any(truths)

    def no(self, truth: int) -> int:
        return -truth

    def both(self, a: int, b: int) -> int:
        return self.circuit.both(a, b)

    def possible(self, truths: Sequence[int]) -> list[int]:
        return [i for i, truth in enumerate(truths) if truth != FALSE]

    def constant(self, number: int) -> Number:
        return self.numbers.constant(number)

    def count(self, truths: Iterable[int]) -> Number:
        return self.numbers.count(truths)

    def total(self, numbers: Iterable[Number]) -> Number:
        return self.numbers.total(numbers)

    def greatest(self, numbers: Iterable[Number]) -> Number:
        return self.numbers.greatest(numbers)

    def least(self, numbers: Iterable[Number]) -> Number:
        return self.numbers.least(numbers)

    def excess(self, a: Number, b: Number) -> Number:
        return self.numbers.excess(a, b)

    def times(self, factor: int, number: Number) -> Number:
        return self.numbers.times(factor, number)

    def choose(self, truth: int, a: Number, b: Number) -> Number:
        return self.numbers.choose(truth, a, b)

    def at_least(self, a: Number, b: Number) -> int:
        return self.numbers.at_least(a, b)

    def equal(self, a: Number, b: Number) -> int:
        return self.numbers.equal(a, b)

    def passes(self, number: Number, check: Check) -> int:
        return self.numbers.passes(number, check)

    def coloured(self, i: int, name: str) -> int:
        options = zip(self._colours[i], self.box.colours, strict=True)
        return self.any(truth for truth, colour in options if is_shade(colour, name))

    def same_colour(self, i: int, j: int) -> int:
        if (pair := (min(i, j), max(i, j))) not in self._same_colour:
            same = self._same_colour[pair] = self.circuit.fresh()
            for a, b in zip(self._colours[i], self._colours[j], strict=True):
                self.circuit.require(-a, -b, same)
                self.circuit.require(-same, -a, b)
                self.circuit.require(-same, a, -b)
        return self._same_colour[pair]

    def of_shape(self, i: int, measure: Callable[[Shape], int]) -> Number:
        return self.numbers.selected(self._shapes[i], tuple(map(measure, self.box.shapes)))
