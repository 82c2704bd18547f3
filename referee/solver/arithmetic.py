"""Unknown whole numbers.

A number is the list of values that it can take, and a truth for each "at least k", built when first asked for. That
suits counting, where a solver reasons best on thresholds. Coordinates range too widely for it, so they are binary.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import groupby, pairwise, zip_longest
from typing import TypeVar

from referee.rules.tree import Check
from referee.solver.circuit import FALSE, TRUE, Circuit

T = TypeVar("T")
# With more values than this, "is a multiple of" is cheaper worked out from the terms of a sum than from its thresholds.
_MOST_VALUES_TESTED_DIRECTLY = 20


class Number:
    def __init__(self, values: Iterable[int], threshold: Callable[[int], int], terms: Sequence["Number"] = ()) -> None:
        self.values = sorted(set(values))
        self.terms = terms
        self._threshold = threshold
        self._truths: dict[int, int] = {0: TRUE, len(self.values): FALSE}

    def at_least(self, bound: int) -> int:
        place = bisect_left(self.values, bound)
        if place not in self._truths:
            self._truths[place] = self._threshold(self.values[place])
        return self._truths[place]


class Binary(Number):
    def __init__(self, circuit: Circuit, bits: Sequence[int]) -> None:
        self.bits = bits  # least significant first
        super().__init__(range(1 << len(bits)), lambda bound: _carry_out(circuit, bits, _bits_of(bound), TRUE))


def _bits_of(number: int) -> list[int]:
    return [TRUE if number >> place & 1 else FALSE for place in range(number.bit_length())]


def _carry_out(circuit: Circuit, a: Sequence[int], b: Sequence[int], if_equal: int) -> int:
    """Whether a exceeds b."""
    for x, y in zip_longest(a, b, fillvalue=FALSE):
        if_equal = circuit.majority(x, -y, if_equal)
    return if_equal


class Arithmetic:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._made: dict[tuple[object, ...], object] = {}

    def _once(self, key: tuple[object, ...], make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]  # type: ignore[return-value]

    # Making numbers

    def constant(self, number: int) -> Number:
        return self._once(("constant", number), lambda: Number([number], lambda _: TRUE))

    def unknown(self, values: Sequence[int]) -> Number:
        truths = {value: self._circuit.fresh() for value in values[1:]}
        for lower, higher in pairwise(truths.values()):
            self._circuit.require(-higher, lower)
        return Number(values, truths.__getitem__)

    def selected(self, options: tuple[int, ...], values: tuple[int, ...]) -> Number:
        """The value whose option is the true one."""

        def threshold(bound: int) -> int:
            truth = self._circuit.any(option for option, value in zip(options, values, strict=True) if value >= bound)
            self._circuit.require(truth, *(option for option, v in zip(options, values, strict=True) if v < bound))
            for option, value in zip(options, values, strict=True):
                if value < bound:
                    self._circuit.require(-option, -truth)
            return truth

        return self._once(("selected", options, values), lambda: Number(values, threshold))

    def binary(self, number: Number) -> Binary:
        """The same number, for sums with coordinates."""

        def bit(place: int) -> int:
            return self._within(number, lambda value: bool(value >> place & 1))

        places = range(number.values[-1].bit_length())
        return self._once(("binary", number), lambda: Binary(self._circuit, [bit(place) for place in places]))

    # Working with them

    def count(self, truths: Iterable[int]) -> Number:
        return self.total(self.choose(truth, self.constant(1), self.constant(0)) for truth in truths)

    def total(self, numbers: Iterable[Number]) -> Number:
        # From the left, so that the sum over one more piece reuses the sum over the pieces before it.
        return reduce(self._sum, (n for n in numbers if n.values != [0]), self.constant(0))

    def _sum(self, a: Number, b: Number) -> Number:
        if a.values == [0]:
            return b
        many, few = (a, b) if len(a.values) >= len(b.values) else (b, a)

        def threshold(bound: int) -> int:
            if len(few.values) == 1:
                return many.at_least(bound - few.values[0])
            truth = self._circuit.fresh()
            for value in few.values:
                enough = many.at_least(bound - value)
                self._circuit.require(-few.at_least(value), -enough, truth)
                self._circuit.require(few.at_least(value + 1), enough, -truth)
            return truth

        return self._once(("sum", a, b), lambda: Number({x + y for x in a.values for y in b.values}, threshold, (a, b)))

    def binary_sum(self, a: Sequence[int], b: Sequence[int], carry: int = FALSE) -> list[int]:
        """As many bits as the longer operand has, and the carry."""
        c, bits = self._circuit, []
        for x, y in zip_longest(a, b, fillvalue=FALSE):
            bits.append(c.differ(c.differ(x, y), carry))
            carry = c.majority(x, y, carry)
        return [*bits, carry]

    def excess(self, a: Number, b: Number) -> Number:
        def make() -> Number:
            if isinstance(a, Binary) and isinstance(b, Binary):
                *bits, not_negative = self.binary_sum(a.bits, [-bit for bit in b.bits], TRUE)
                return Binary(self._circuit, [self._circuit.both(not_negative, bit) for bit in bits])
            minus_b = Number((-value for value in b.values), lambda bound: -b.at_least(1 - bound))
            return self.greatest((self._sum(a, minus_b), self.constant(0)))

        return self._once(("excess", a, b), make)

    def times(self, factor: int, number: Number) -> Number:
        values = [factor * value for value in number.values]
        return self._once(("times", factor, number), lambda: Number(values, lambda k: number.at_least(k // factor)))

    def product(self, a: Number, b: Number) -> Number:
        """Of positive numbers."""
        c = self._circuit
        return Number(
            (x * y for x in a.values for y in b.values),
            lambda bound: c.any(c.both(a.at_least(x), b.at_least(-(-bound // x))) for x in a.values),
        )

    def greatest(self, numbers: Iterable[Number]) -> Number:
        parts = tuple(numbers)
        floor = max(part.values[0] for part in parts)
        values = (value for part in parts for value in part.values if value >= floor)
        return self._once(
            ("greatest", parts), lambda: Number(values, lambda k: self._circuit.any(p.at_least(k) for p in parts))
        )

    def least(self, numbers: Iterable[Number]) -> Number:
        parts = tuple(numbers)
        ceiling = min(part.values[-1] for part in parts)
        values = (value for part in parts for value in part.values if value <= ceiling)
        return self._once(
            ("least", parts), lambda: Number(values, lambda k: self._circuit.all(p.at_least(k) for p in parts))
        )

    def choose(self, truth: int, a: Number, b: Number) -> Number:
        c = self._circuit
        if abs(truth) == TRUE or a is b:
            return a if truth == TRUE else b

        def make() -> Number:
            if isinstance(a, Binary) and isinstance(b, Binary):
                return Binary(c, [c.choose(truth, x, y) for x, y in zip(a.bits, b.bits, strict=True)])
            return Number([*a.values, *b.values], lambda bound: c.choose(truth, a.at_least(bound), b.at_least(bound)))

        return self._once(("choose", truth, a, b), make)

    # Asking about them

    def exceeds(self, a: Sequence[int], b: Sequence[int], if_equal: int) -> int:
        return _carry_out(self._circuit, a, b, if_equal)

    def at_least(self, a: Number, b: Number) -> int:
        if isinstance(a, Binary) and isinstance(b, Binary):
            return self.exceeds(a.bits, b.bits, TRUE)
        if a is b or a.values[0] >= b.values[-1]:
            return TRUE
        if len(b.values) == 1 or a.values[-1] < b.values[0]:
            return a.at_least(b.values[0])
        if len(a.values) == 1:
            return -b.at_least(a.values[0] + 1)

        def make() -> int:
            truth = self._circuit.fresh()
            for value in b.values:
                self._circuit.require(-truth, -b.at_least(value), a.at_least(value))
            for value in a.values:
                self._circuit.require(truth, -a.at_least(value), b.at_least(value + 1))
            if a.terms and b.terms:  # sums compare as their terms do, which is slow to see from thresholds alone
                no_less = [self.at_least(x, y) for x, y in zip(a.terms, b.terms, strict=True)]
                no_more = [self.at_least(y, x) for x, y in zip(a.terms, b.terms, strict=True)]
                self._circuit.require(-no_less[0], -no_less[1], truth)
                self._circuit.require(no_less[0], -no_more[1], -truth)
                self._circuit.require(-no_more[0], no_less[1], -truth)
            return truth

        return self._once(("at least", a, b), make)

    def equal(self, a: Number, b: Number) -> int:
        c = self._circuit
        if isinstance(a, Binary) and isinstance(b, Binary):
            return c.all(-c.differ(x, y) for x, y in zip_longest(a.bits, b.bits, fillvalue=FALSE))
        forward, backward = self.at_least(a, b), self.at_least(b, a)
        c.require(forward, backward)
        return c.both(forward, backward)

    def passes(self, number: Number, check: Check) -> int:
        if check.kind in ("multiple", "odd") and (modulus := (*check.numbers, 2)[0]) <= _MOST_VALUES_TESTED_DIRECTLY:
            return self._remainders(number, modulus)[check.kind == "odd"]
        return self._within(number, check.passes)

    def _within(self, number: Number, wanted: Callable[[int], bool]) -> int:
        runs = (list(run) for is_wanted, run in groupby(number.values, wanted) if is_wanted)
        return self._circuit.any(
            self._circuit.both(number.at_least(run[0]), -number.at_least(run[-1] + 1)) for run in runs
        )

    def _remainders(self, number: Number, modulus: int) -> list[int]:
        c, remainders = self._circuit, range(modulus)

        def directly(remainder: int) -> int:
            return self._within(number, lambda value: value % modulus == remainder)

        def make() -> list[int]:
            if not number.terms or len(number.values) <= _MOST_VALUES_TESTED_DIRECTLY:
                return list(map(directly, remainders))
            a, b = (self._remainders(term, modulus) for term in number.terms)
            return [c.any(c.both(a[x], b[(r - x) % modulus]) for x in remainders) for r in remainders]

        return self._once(("remainders", number, modulus), make)

    def value(self, number: Number) -> int:
        """In the last solution found. The number must have been made by `unknown`, or be binary."""
        if isinstance(number, Binary):
            return sum(self._circuit.is_true(bit) << place for place, bit in enumerate(number.bits))
        return max(value for value in number.values if self._circuit.is_true(number.at_least(value)))
