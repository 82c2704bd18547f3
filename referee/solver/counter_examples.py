"""The answer to a paid guess: a win, or counter-examples that are easy to build."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from random import Random

from referee.box import MOST_PIECES, Box
from referee.koan import Koan
from referee.rules.build import negate
from referee.rules.judging import judge
from referee.rules.tree import Rule
from referee.solver.balance import stands
from referee.solver.circuit import OutOfTimeError
from referee.solver.compare import REACH_SECONDS, compare, disagreement
from referee.solver.edits import Pieces, built, random_edit, shuffled, simple_edits
from referee.solver.search import Search

_SECONDS_FOR_EASE = 1.5
_SECONDS_FOR_NEAREST = 0.5
_RANDOM_EDITS_PER_ROUND = 600
_MOST_EDITS = 3


@dataclass(frozen=True)
class Offer:
    koan: Koan
    white: bool  # by the secret rule
    one_lump: bool
    stands: bool
    from_free: bool
    near: int | None = None  # which koan on the table it is a small change to


@dataclass(frozen=True)
class Answer:
    same: bool | None  # None is undecided, which is never a win
    bound: int  # no counter-example has this many pieces or fewer
    smallest: Offer | None = None
    nearest: Offer | None = None


def answer_guess(
    rule: Rule,
    guess: Rule,
    box: Box,
    *,
    table: Sequence[Koan] = (),
    free: Box | None = None,
    avoid: Sequence[Koan] = (),
    seconds: float = 5.0,
    reach_seconds: float = REACH_SECONDS,
    rng: Random | None = None,
) -> Answer:
    """`free` is the bricks to build from if that can be done. A koan to `avoid` is offered only as a last resort."""
    rng = rng or Random()
    comparison = compare(rule, guess, box, seconds=seconds, reach_seconds=reach_seconds, rng=rng)
    if comparison.koan is None:
        return Answer(comparison.same, comparison.bound)
    wanted = Wanted(disagreement(rule, guess), box, free or box, avoid)

    def offer(koan: Koan, near: int | None = None) -> Offer:
        return Offer(koan, judge(rule, koan), *wanted.ease(koan), near)

    # A white or a black counter-example will do, and which one is shown must not be the solver's habit.
    smallest = wanted.easiest(comparison.koan, rng.choice((rule, negate(rule))), rng)
    nearest = wanted.nearest(table, wanted.ease(smallest), rng)
    return Answer(False, comparison.bound, offer(smallest), nearest and offer(*nearest))


class Wanted:
    """Koans that follow a rule, to be built at the table."""

    def __init__(self, rule: Rule, box: Box, free: Box, avoid: Sequence[Koan] = ()) -> None:
        self._rule, self._box, self._free = rule, box, free
        self._avoided = {koan.canonical() for koan in avoid}

    def ease(self, koan: Koan) -> tuple[bool, bool, bool]:
        """Whether it is one lump, stands, and can be built from the free bricks."""
        return len(koan.stacks()) == 1, stands(koan), self._free.supplies(koan)

    def _is_new(self, koan: Koan) -> bool:
        return not self._avoided or koan.canonical() not in self._avoided

    def _as_easy_as(self, ease: tuple[bool, ...]) -> Callable[[Koan], bool]:
        return lambda koan: (
            judge(self._rule, koan)
            and all(has >= needed for has, needed in zip(self.ease(koan), ease, strict=True))
            and self._is_new(koan)
        )

    def easiest(self, smallest: Koan, leaning: Rule, rng: Random) -> Koan:
        """The fewest pieces that make one standing lump, from the free bricks if they can; else several lumps."""
        deadline = time.monotonic() + _SECONDS_FOR_EASE
        boxes = list(dict.fromkeys((self._free, self._box)))
        tries = [(lump, box) for lump in (True, False) for box in boxes]
        koan = smallest
        for left, (lump, box) in zip(range(len(tries), 0, -1), tries, strict=True):
            # Proving that there is no lump can be slow, and must leave time for the next best.
            share = (deadline - time.monotonic()) / min(left, 2)
            if found := self._standing(len(smallest.pieces), lump, box, leaning, time.monotonic() + share):
                koan = found
                break
        return shuffled(koan, self._box, self._as_easy_as(self.ease(koan)), rng)

    def _standing(self, fewest: int, lump: bool, box: Box, leaning: Rule, deadline: float) -> Koan | None:
        most = max(fewest, box.most_pieces)
        search = Search(self._rule, box, most, deadline)
        with closing(search), suppress(OutOfTimeError):
            for _ in search.sizes(fewest, most):
                if koan := search.standing_koan(lump, leaning, self._is_new):
                    return koan
        return None

    def nearest(self, table: Sequence[Koan], ease: tuple[bool, ...], rng: Random) -> tuple[Koan, int] | None:
        """A koan few changes from one on the table, and that one's index. It is a copy, so it needs its own bricks."""
        deadline, serves = time.monotonic() + _SECONDS_FOR_NEAREST, self._as_easy_as(ease)
        for near, pieces in self._edits(table, rng):
            if time.monotonic() > deadline:
                break
            if len(pieces) <= MOST_PIECES and (koan := built(pieces)) and serves(koan) and self._box.supplies(koan):
                return Koan.of_clusters(koan.clusters()), near
        return None

    def _edits(self, table: Sequence[Koan], rng: Random) -> Iterator[tuple[int, Pieces]]:
        """Every simple change first, then random ones: single, double, triple."""
        simple = [(near, edit) for near, koan in enumerate(table) for edit in simple_edits(koan, self._box)]
        rng.shuffle(simple)
        yield from simple
        for changes in range(1, _MOST_EDITS + 1) if table else ():
            for _ in range(_RANDOM_EDITS_PER_ROUND):
                pieces = table[near := rng.randrange(len(table))].pieces
                for _ in range(changes):
                    pieces = random_edit(pieces, self._box, rng)
                yield near, pieces
