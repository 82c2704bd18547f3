"""Pieces set apart from the others: "all but one", "the only red", "the rest are smaller"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    inverse,
    predicate,
)
from referee.rules.english.grammar.determiners import excepting
from referee.rules.english.phrases import Amount, Noun, NounPhrase, Phrase, Said


def _all_but(subject: NounPhrase, said: Said, amount: Amount) -> t.Rule | None:
    """ "Every piece is red but one" """
    if not isinstance(subject, Phrase) or subject.determiner != "every" or subject.noun.link or said.mutual:
        return None
    return b.has(t.Count(b.all_of(subject.noun.trait, b.negate(said.of_one()))), amount.check)


def _only_one(sort: Noun, said: Said) -> list[t.Rule]:
    """ "Red is the only colour on the table" """
    only = b.every(said.of_one(), sort.trait)
    return [b.all_of(only, b.some(b.all_of(sort.trait, said.of_one()))), only]


def _rest_against(ranked: t.Link, phrase: NounPhrase) -> list[t.Rule]:
    """ "The others are smaller than the red" """
    if not isinstance(phrase, Phrase) or phrase.noun.trait == b.ANY or phrase.noun.link:
        return []
    trait = phrase.noun.trait
    beats_the_rest = t.Linked(inverse(ranked), None, b.negate(trait))
    return [b.some(b.all_of(trait, beats_the_rest)), b.every(trait, beats_the_rest)]


def _the_only(noun: Noun, said: Said) -> t.Rule | None:
    """ "The only plate is on top" """
    if noun.plural or noun.link or said.mutual:
        return None
    return b.all_of(b.has(t.Count(noun.trait), b.exactly(1)), b.every(noun.trait, said.of_one()))


def _is_the_only(subject: NounPhrase, noun: Noun) -> t.Rule | None:
    """ "The top piece is the only red" """
    is_one = isinstance(subject, Phrase) and subject.determiner in ("the", "some", "mass") and not subject.noun.link
    return _the_only(noun, Said(subject.noun.trait)) if is_one and isinstance(subject, Phrase) else None


def _but_not(noun: Noun, sort: Noun) -> list[t.Rule]:
    """ "A 2x4 but not red" may describe one piece; "a blue but not red" cannot."""
    trait = b.all_of(noun.trait, b.negate(sort.trait))
    if trait == noun.trait or noun.link or sort.plural:
        return []
    return [b.some(trait), b.all_of(b.some(noun.trait), b.none(sort.trait))]


PRODUCTIONS = [
    P("ALLBUT", "all|everything but|except AMOUNT", lambda amount: (amount, Noun())),
    P("ALLBUT", "all but|except AMOUNT _OFTHE? NOUN", lambda amount, noun: (amount, noun)),
    P("ALLBUT", "all|every _OFTHE? NOUN but|except AMOUNT", lambda noun, amount: (amount, noun)),
    P("CLAUSE", "ALLBUT VERB", lambda both, said: _all_but(Phrase("every", both[1]), said, both[0])),
    P("CLAUSE", "ALLBUT COMPLEMENT", lambda both, said: _all_but(Phrase("every", both[1]), said, both[0]), 1),
    P("SAYING", "VERB"),
    P("SAYING", "COMPLEMENT", cost=1),
    P("CLAUSE", "SUBJECT SAYING ,? but|except AMOUNT", _all_but),
    P(
        "CLAUSE",
        "SUBJECT SAYING ,? except PHRASE",
        lambda subject, said, but: (rest := excepting(subject, but)) and predicate(rest, said),
    ),
    P("CLAUSE", "SORT be the only colour|size VERB", _only_one),
    P("CLAUSE", "SORT be the only colour|size that VERB", _only_one),
    P("CLAUSE", "the only colour|size that? VERB be SORT", lambda said, sort: _only_one(sort, said)),
    P("CLAUSE", "_REST be? RANKING PHRASE", _rest_against),
    P("CLAUSE", "the only NOUN VERB", _the_only),
    P("CLAUSE", "SUBJECT be the only NOUN", _is_the_only),
    P("CLAUSE", "no other HEAD be? RANKING PHRASE", lambda _, ranked, phrase: _rest_against(b.negate(ranked), phrase)),
    P("CLAUSE", "nothing else be? RANKING PHRASE", lambda ranked, phrase: _rest_against(b.negate(ranked), phrase)),
    P(
        "CLAUSE",
        "except PHRASE ,? SUBJECT SAYING",
        lambda but, subject, said: (rest := excepting(subject, but)) and predicate(rest, said),
    ),
    P(
        "COMPLEMENT",
        "the only one|piece|brick|block of|with the_same|that|the FEATURE",
        lambda f: Said(t.Linked(t.Alike(f), b.NONE, b.ANY)),
    ),
    P("THING", "an NOUN ,? but not an? SORT", _but_not, 2),
    P("THING", "an NOUN ,? but not STATE", lambda noun, said: b.some(b.all_of(noun.trait, b.negate(said.of_one())))),
    P("SUBJECT", "all but|except PHRASE", lambda but: excepting(Phrase("every", Noun(plural=True)), but), 1),
    P("SUBJECT", "only the END", lambda end: Phrase("only", Noun(end))),
]
