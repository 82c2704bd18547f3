"""Rules for the house to play, or for a Master to pick from, fitted to a box."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from referee.box import Box
from referee.rules.tree import Rule
from referee.solver.bank import sample_of
from referee.solver.cards import Swaps, fitted_rule, fitted_text, random_swaps, templates
from referee.solver.compare import compare
from referee.solver.student import DIFFICULTIES, Difficulty, difficulty, koans_needed

_SECONDS_TO_TELL_APART = 0.5


class EmptyDeckError(ValueError):
    """The box is too small for any rule of the deck."""


@dataclass(frozen=True)
class Card:
    text: str
    rule: Rule
    difficulty: Difficulty
    koans_needed: float


def _cards(lines: Sequence[str], box: Box, swaps: Swaps) -> Iterator[Card]:
    """Those that are both white and black often enough to be played with the box."""
    for line in lines:
        if (rule := fitted_rule(line, swaps)) and (needed := koans_needed(rule, box)):
            yield Card(fitted_text(line, swaps), rule, difficulty(needed), needed)


@lru_cache(maxsize=8)
def deck(box: Box) -> tuple[Card, ...]:
    """Easiest first. For any two, a koan of the box tells them apart: a sampled one, or else the solver's."""
    lookalikes: dict[int, list[Card]] = {}
    for card in _cards(templates(), box, random_swaps(box, Random(0))):
        kept = lookalikes.setdefault(sample_of(box).whites(card.rule), [])
        if all(compare(card.rule, other.rule, box, seconds=_SECONDS_TO_TELL_APART).same is False for other in kept):
            kept.append(card)
    return tuple(sorted((card for kept in lookalikes.values() for card in kept), key=lambda card: card.koans_needed))


def draw(box: Box, wanted: Difficulty, rng: Random, played: Collection[Rule] = ()) -> Card:
    """A random card in random colours. If none is left of that difficulty, the nearest; a played one comes last."""
    passed_over = []
    for card in _cards(rng.sample(templates(), len(templates())), box, random_swaps(box, rng)):
        if card.difficulty == wanted and card.rule not in played:
            return card
        passed_over.append(card)
    if not passed_over:
        raise EmptyDeckError("no rule of the deck can be played with this box; add colours or shapes")
    step = DIFFICULTIES.index
    return min(passed_over, key=lambda card: (card.rule in played, abs(step(card.difficulty) - step(wanted))))
