"""Checks a Master's rule before a round, and proposes its opening koans."""

from dataclasses import dataclass
from random import Random

from referee.box import Box
from referee.koan import Koan
from referee.rules.build import negate
from referee.rules.judging import judge
from referee.rules.tree import Rule
from referee.solver.balance import stands
from referee.solver.bank import sample_of
from referee.solver.compare import fewest_pieces
from referee.solver.counter_examples import Wanted
from referee.solver.student import Difficulty, difficulty, koans_needed

# A lone piece gives too much away, and a big koan takes too long to build.
_OPENING_SIZES = range(3, 6)


@dataclass(frozen=True)
class RuleCheck:
    problem: str | None  # why the rule cannot be played, if it cannot
    difficulty: Difficulty | None = None
    koans_needed: float | None = None
    white: Koan | None = None
    black: Koan | None = None


def check_rule(rule: Rule, box: Box, *, seconds: float = 5.0, rng: Random | None = None) -> RuleCheck:
    rng, openings = rng or Random(), []
    for stone, wanted, fault in (("white", rule, "never"), ("black", negate(rule), "always")):
        koan = _sampled(wanted, box, rng)
        if koan is None:
            koan, bound = fewest_pieces(wanted, box, seconds / 2)
            if koan is None and bound == box.most_pieces:
                return RuleCheck(f"This rule is {fault} true for a koan of up to {bound} pieces from this box.")
            if koan is None:
                return RuleCheck(f"No {stone} koan was found in time, and there is none of up to {bound} pieces.")
            koan = Wanted(wanted, box, box).easiest(koan, wanted, rng)
        openings.append(koan)
    needed = koans_needed(rule, box)
    return RuleCheck(None, difficulty(needed), needed, *openings)


def _sampled(rule: Rule, box: Box, rng: Random) -> Koan | None:
    """An ordinary koan that follows the rule and stands: one lump of a few pieces if there is one."""
    fitting = [koan for koan in sample_of(box).koans if judge(rule, koan) and stands(koan)]
    rng.shuffle(fitting)
    return max(fitting, key=lambda koan: (len(koan.stacks()) == 1, len(koan.pieces) in _OPENING_SIZES), default=None)
