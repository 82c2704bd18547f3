"""A simulated student, who always guesses the simplest rule that fits the table. How long it takes rates a rule."""

from functools import lru_cache
from itertools import combinations
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

from referee.box import Box
from referee.rules import build as b
from referee.rules import tree as t
from referee.solver.bank import sample_of
from referee.solver.cards import fitted_rule, random_swaps, templates

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")

_MOST_KOANS_WHEN_EASY = 10.0
_MOST_KOANS_WHEN_MEDIUM = 14.0
_VARIANTS_OF_A_CARD = 12
_ROUNDS_PLAYED = 12
_PLAIN_ENOUGH_TO_PAIR = 2
_WEIGHT_OF_WORD = (
    dict.fromkeys(("square", "grounded", "length", "width", "studs", "kind", "stack", "cluster", "beside", "above"), 2)
    | dict.fromkeys(("overhanging", "parallel", "crosswise"), 4)
    | dict.fromkeys(("exposed", "covered", "grip"), 5)
)
_WEIGHT_OF_NODE = {t.Symmetric: 6, t.Commonest: 4, t.GroupSizes: 6, t.Compare: 3, t.Pairing: 4}


class Idea(NamedTuple):
    """A rule that a student might think of."""

    intricacy: int
    whites: int  # over the box's sample of koans
    rules: tuple[t.Rule, ...]  # one rule, or two that it joins
    join: Literal["and", "or"] = "and"


def intricacy(rule: t.Rule) -> int:
    """How many notions the rule puts together, each weighted by how late a newcomer would think of it."""
    return sum(map(_weight, rule.walk()))


def _weight(node: t.Node) -> int:
    match node:
        case t.Check(kind):
            return 0 if node in (b.SOME, b.NONE) else 2 if kind in ("multiple", "odd", "prime") else 1
        case t.Junction(parts):
            return max(0, len(parts) - 1)
        case t.Has() | t.Count():
            return 0
        case t.Flag(word) | t.Measured(word) | t.Relation(word) | t.Alike(word) | t.Distinct(word) | t.Ranked(word):
            return _WEIGHT_OF_WORD.get(word, 1)
        case t.Extreme(word) | t.Extent(word):
            return 1 + _WEIGHT_OF_WORD.get(word, 1)
        case t.Total(word) | t.Per(word):
            return 3 + _WEIGHT_OF_WORD.get(word, 1)
    return _WEIGHT_OF_NODE.get(type(node), 1)


@lru_cache(maxsize=8)
def ideas(box: Box) -> tuple[Idea, ...]:
    """The deck's rules in many colours and sizes, and pairs of the plainest; simplest first, no two alike."""
    rng, bank = Random(0), sample_of(box)
    swaps = [random_swaps(box, rng) for _ in range(_VARIANTS_OF_A_CARD)]
    rules = dict.fromkeys(fitted_rule(template, swap) for template in templates() for swap in swaps)
    single = [Idea(intricacy(rule), bank.whites(rule), (rule,)) for rule in rules if rule]
    found = list(single)
    for x, y in combinations([idea for idea in single if idea.intricacy <= _PLAIN_ENOUGH_TO_PAIR], 2):
        together = x.intricacy + y.intricacy + 1
        found.append(Idea(together, x.whites & y.whites, x.rules + y.rules, "and"))
        found.append(Idea(together, x.whites | y.whites, x.rules + y.rules, "or"))
    rng.shuffle(found)
    simplest: dict[int, Idea] = {}
    for idea in sorted(found, key=lambda idea: idea.intricacy):
        simplest.setdefault(idea.whites, idea)
    return tuple(simplest.values())


def koans_needed(rule: t.Rule, box: Box) -> float | None:
    """How many koans are on the table, on average, when the student wins.

    None if the rule is white or black so rarely that no sampled koan shows it: students would see one stone only.
    """
    bank, rng, effort = sample_of(box), Random(0), intricacy(rule)
    whites, everything = bank.whites(rule), (1 << len(bank.koans)) - 1
    if whites in (0, everything):
        return None
    effort = min([effort, *(idea.intricacy for idea in ideas(box) if idea.whites == whites)])
    mistakes: list[list[int]] = [[] for _ in range(max(effort, 1))]
    for idea in ideas(box):
        if idea.intricacy <= effort and idea.whites != whites:
            mistakes[max(idea.intricacy, 1) - 1].append(idea.whites ^ whites)
    return fmean(_round(whites, everything, mistakes, rng) for _ in range(_ROUNDS_PLAYED))


def _round(whites: int, everything: int, mistakes: list[list[int]], rng: Random) -> int:
    """The student builds a koan on each turn. A turn ends in a wrong guess, or in moving on to more intricate ideas."""
    table = _one_of(whites, rng) | _one_of(everything ^ whites, rng)
    for equally_intricate in mistakes:
        table |= _one_of(everything, rng)
        for wrong_on in equally_intricate:
            if not wrong_on & table:
                table |= _one_of(wrong_on, rng) | _one_of(everything, rng)
    return table.bit_count()


def _one_of(koans: int, rng: Random) -> int:
    start = rng.randrange(koans.bit_length())
    onward = koans >> start << start
    return onward & -onward


def difficulty(needed: float | None) -> Difficulty:
    if needed is None or needed > _MOST_KOANS_WHEN_MEDIUM:
        return "hard"
    return "easy" if needed <= _MOST_KOANS_WHEN_EASY else "medium"
