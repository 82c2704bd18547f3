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
    comparisons,
    determiners,
    dimensions,
    exceptions,
    frames,
    groups,
    koans,
    layers,
    links,
    nouns,
    pointing_back,
    predicates,
    presence,
    quantities,
    sentences,
    studs,
    symmetry,
)


@cache
def grammar() -> Grammar:
    of_pieces = (amounts, nouns, determiners, links, predicates)
    of_koans = (quantities, comparisons, koans, dimensions, symmetry, studs, groups, layers)
    of_sentences = (clauses, presence, exceptions, pointing_back, asides, sentences, frames)
    return Grammar(chain.from_iterable(part.PRODUCTIONS for part in (*of_pieces, *of_koans, *of_sentences)))
