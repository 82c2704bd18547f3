"""Whether two rules agree on every koan that a box allows."""

import time
from contextlib import closing, suppress
from dataclasses import dataclass
from random import Random

from referee.box import MOST_PIECES, Box
from referee.koan import Koan
from referee.rules.judging import judge
from referee.rules.tree import Pairing, Rule
from referee.solver.balance import stands
from referee.solver.circuit import OutOfTimeError
from referee.solver.edits import shuffled
from referee.solver.search import Search

REACH_SECONDS = 2.0  # how long play goes on past the most pieces of the box


@dataclass(frozen=True)
class Comparison:
    same: bool | None  # None is undecided: time ran out before the box's most pieces
    bound: int  # no counter-example has this many pieces or fewer
    koan: Koan | None = None  # a counter-example with the fewest pieces


def disagreement(rule: Rule, guess: Rule) -> Rule:
    """The rule that a counter-example follows."""
    return Pairing("xor", rule, guess)


def compare(
    rule: Rule, guess: Rule, box: Box, *, seconds: float = 10.0, reach_seconds: float = 0.0, rng: Random | None = None
) -> Comparison:
    """Exact up to the box's most pieces. If they agree that far, goes on towards 16 pieces for `reach_seconds`."""
    if rule == guess:
        return Comparison(True, MOST_PIECES if reach_seconds else box.most_pieces)
    koan, bound = fewest_pieces(disagreement(rule, guess), box, seconds, reach_seconds)
    if koan is None:
        return Comparison(True if bound >= box.most_pieces else None, bound)

    def is_as_good(other: Koan) -> bool:
        as_easy = len(other.stacks()) <= len(koan.stacks()) and stands(other) >= stands(koan)
        return judge(rule, other) != judge(guess, other) and as_easy

    return Comparison(False, bound, shuffled(koan, box, is_as_good, rng or Random()))


def fewest_pieces(rule: Rule, box: Box, seconds: float, reach_seconds: float = 0.0) -> tuple[Koan | None, int]:
    """A smallest koan that follows the rule, if one was found, and the number of pieces up to which there is none."""
    most = MOST_PIECES if reach_seconds else box.most_pieces
    search, bound = Search(rule, box, most, time.monotonic() + seconds), 0
    with closing(search), suppress(OutOfTimeError):
        for size in search.sizes(1, most):
            if koan := search.any_koan():
                return search.tidied(koan), bound
            bound = size
            if size == box.most_pieces:
                search.circuit.deadline = time.monotonic() + reach_seconds
    return None, bound
