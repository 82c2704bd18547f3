"""The grammar of rules. Its words are those of `lexicon`, where "a" is "an" and "is" and "are" are "be".

Costs settle what people settle without noticing, such as which noun a phrase belongs to. Readings that tie are
offered to the player.
"""

from functools import cache

from referee.rules.english.chart import Grammar
from referee.rules.english.grammar import amounts, asides, clauses, koans, nouns, predicates, quantities, sentences


@cache
def grammar() -> Grammar:
    modules = (amounts, nouns, predicates, quantities, koans, clauses, asides, sentences)
    return Grammar(production for module in modules for production in module.PRODUCTIONS)
