"""Which koans to take apart for their bricks, sparing those that say most about the rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from referee.box import Box, Kind, kinds_in
from referee.koan import Koan
from referee.rules.tree import Rule
from referee.solver.bank import Bank
from referee.solver.student import ideas

_MOST_CHOICES_WEIGHED = 2000


@dataclass(frozen=True)
class Advice:
    koans: tuple[int, ...]  # indexes into the standing koans
    revived: int  # plausible wrong rules that only these koans refute


def advise_take_apart(rule: Rule, standing: Sequence[Koan], wanted: Sequence[Kind], box: Box) -> Advice | None:
    """None if the koans do not hold the wanted pieces. Name a kind twice to want two."""
    holdings, needed = [kinds_in([koan]) for koan in standing], Counter(wanted)
    if not needed:
        return Advice((), 0)
    if needed - kinds_in(standing):
        return None
    refuters = _refuters(rule, standing, box)

    def advice(chosen: frozenset[int]) -> Advice:
        spared = ~sum(1 << index for index in chosen)
        return Advice(tuple(sorted(chosen)), sum(count for koans, count in refuters.items() if not koans & spared))

    # Least telling first, so that the choices left unweighed in a very big game are the poor ones.
    order = sorted(range(len(standing)), key=lambda index: advice(frozenset({index})).revived)

    def choices(chosen: frozenset[int], missing: Counter[Kind]) -> Iterator[frozenset[int]]:
        if not missing:
            yield chosen
            return
        kind = next(iter(missing))
        for index in order:
            if index not in chosen and holdings[index][kind]:
                yield from choices(chosen | {index}, missing - holdings[index])

    weighed = map(advice, dict.fromkeys(islice(choices(frozenset(), needed), _MOST_CHOICES_WEIGHED)))
    return min(weighed, key=lambda option: (option.revived, len(option.koans)))


def _refuters(rule: Rule, standing: Sequence[Koan], box: Box) -> Counter[int]:
    """For each set of koans, as bits, how many of a student's ideas are refuted by exactly those."""
    whites = cache(Bank(standing).whites)
    refuters: Counter[int] = Counter()
    for idea in ideas(box):
        first, last = whites(idea.rules[0]), whites(idea.rules[-1])
        refuters[(first & last if idea.join == "and" else first | last) ^ whites(rule)] += 1
    del refuters[0]
    return refuters
