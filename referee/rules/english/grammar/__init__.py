"""The grammar of rules. Its words are those of `lexicon`, where "a" is "an" and "is" and "are" are "be".

Costs settle what people settle without noticing, such as which noun a phrase belongs to. Readings that tie are
offered to the player.
"""

from functools import cache
from itertools import chain

from referee.rules.english.chart import Grammar
from referee.rules.english.grammar import (
    amounts,
    asides,
    clauses,
    determiners,
    groups,
    koans,
    links,
    nouns,
    pointing_back,
    predicates,
    quantities,
    sentences,
)


@cache
def grammar() -> Grammar:
    of_pieces = (amounts, nouns, determiners, links, predicates)
    of_koans = (quantities, koans, clauses, groups, pointing_back, asides, sentences)
    return Grammar(chain.from_iterable(part.PRODUCTIONS for part in (*of_pieces, *of_koans)))
