"""The few facts of a koan that every word's meaning is written in.

The worlds are one real koan (`judging`), many at once (`solver.bank`), and an unknown one (`solver.unknown_koan`).
`B` is a world's truth value and `N` its whole number. Pieces are indexes; axis 0 is x and axis 1 is y.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, Literal, TypeVar

from referee.catalogue import Shape
from referee.rules.tree import Check

B = TypeVar("B")
N = TypeVar("N")
Joint = Literal["stack", "cluster"]


class World(ABC, Generic[B, N]):
    present: Sequence[B]

    # Logic and counting

    @abstractmethod
    def all(self, truths: Iterable[B], /) -> B: ...

    @abstractmethod
    def any(self, truths: Iterable[B], /) -> B: ...

    @abstractmethod
    def no(self, truth: B, /) -> B: ...

    @abstractmethod
    def both(self, a: B, b: B, /) -> B: ...

    @abstractmethod
    def possible(self, truths: Sequence[B], /) -> list[int]:
        """The indexes of the truths not known to be false, so that work on the others can be skipped."""

    @abstractmethod
    def constant(self, number: int, /) -> N: ...

    @abstractmethod
    def count(self, truths: Iterable[B], /) -> N: ...

    @abstractmethod
    def total(self, numbers: Iterable[N], /) -> N: ...

    @abstractmethod
    def greatest(self, numbers: Iterable[N], /) -> N: ...

    @abstractmethod
    def least(self, numbers: Iterable[N], /) -> N: ...

    @abstractmethod
    def excess(self, a: N, b: N, /) -> N:
        """a - b, or 0 if that is negative."""

    @abstractmethod
    def times(self, factor: int, number: N, /) -> N: ...

    @abstractmethod
    def choose(self, truth: B, a: N, b: N, /) -> N: ...

    @abstractmethod
    def at_least(self, a: N, b: N, /) -> B: ...

    @abstractmethod
    def equal(self, a: N, b: N, /) -> B: ...

    @abstractmethod
    def passes(self, number: N, check: Check, /) -> B: ...

    # The koan

    @abstractmethod
    def coloured(self, i: int, name: str, /) -> B: ...

    @abstractmethod
    def same_colour(self, i: int, j: int, /) -> B: ...

    @abstractmethod
    def of_shape(self, i: int, measure: Callable[[Shape], int], /) -> N: ...

    # Where the pieces are. A world for rules that say nothing of position leaves these out.

    def level(self, i: int, /) -> N:
        """The height of the underside, in plates."""
        raise NotImplementedError

    def start(self, i: int, axis: int, /) -> N:
        raise NotImplementedError

    def end(self, i: int, axis: int, /) -> N:
        raise NotImplementedError

    def side(self, i: int, axis: int, /) -> N:
        raise NotImplementedError

    def on(self, i: int, j: int, /) -> B:
        raise NotImplementedError

    def beside(self, i: int, j: int, /) -> B:
        raise NotImplementedError

    def grip(self, i: int, j: int, /) -> N:
        """How many of j's studs are inside i."""
        raise NotImplementedError

    def joined(self, i: int, j: int, joint: Joint, /) -> B:
        raise NotImplementedError

    def span(self, i: int, members: Sequence[B], axis: int, measured: N, /) -> N:
        """Passes on the span of some members of i's cluster. A solver adds what it knows of its bounds."""
        return measured
