"""Clauses that point back to a phrase: "there is a red and it is on top", "if a piece is red it is a 2x2"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    PARALLEL,
    either_way,
    exists,
    inverse,
    link_to,
    predicate,
    tested,
)
from referee.rules.english.grammar.determiners import counted
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said


def _and_it(phrase: NounPhrase, said: Said) -> list[t.Rule]:
    """ "There is exactly one red and it is on top", "two reds and they touch" """
    if isinstance(phrase, Joined) or phrase.noun.members:
        return (
            predicate(phrase, said)
            if said.mutual is not None and not said.denial
            else [
                b.all_of(there, rule)
                for there in exists(phrase)
                for rule in predicate(phrase, said._replace(denial="never" if said.denial else ""))
            ]
        )
    if phrase.determiner in ("some", "mass"):
        if said.denial == "never":
            return [b.all_of(b.some(phrase.noun.trait), rule) for rule in predicate(phrase, said)]
        return predicate(phrase._replace(determiner="some"), said)
    if phrase.determiner not in ("count", "plural", "only", "every"):
        return []
    them, trait = Phrase("every", phrase.noun._replace(plural=True)), phrase.noun.trait
    is_pair = phrase.amount.check == b.exactly(2) and (trait == b.ANY or not phrase.amount.hedge)
    if (
        said.mutual
        and not said.denial
        and not isinstance(said.mutual, t.Alike)
        and (is_pair or said.mutual == PARALLEL)
    ):
        said = Said(b.all_of(said.trait, t.Linked(either_way(said.mutual), None, trait)))
    rules = predicate(them, said._replace(denial="never") if said.denial else said)
    return [b.all_of(there, rule) for there in exists(phrase) for rule in rules]


def _if_then_it(phrase: NounPhrase, condition: Said | None, said: Said) -> list[t.Rule]:
    """ "If a piece is red, it is on the table" """
    if not isinstance(phrase, Phrase) or phrase.determiner not in ("some", "any", "mass", "plural", "count"):
        return []
    noun = phrase.noun
    if condition and condition.mutual is not None and noun.plural and not condition.denial:
        noun = noun.narrowed(condition.trait).linked(condition.mutual)
    elif phrase.determiner == "count":
        return []
    elif condition:
        noun = noun.narrowed(condition.of_one())
    return predicate(Phrase("every", noun), said._replace(denial="never") if said.denial else said)


def _or_so_many(phrase: NounPhrase, amount: Amount) -> list[t.Rule]:
    """ "No red, or exactly two" """
    if not isinstance(phrase, Phrase) or phrase.determiner not in ("no", "count") or phrase.noun.link:
        return []
    return [b.any_of(first, second) for first in exists(phrase) for second in exists(counted(amount, phrase.noun))]


def _but_only(phrase: NounPhrase, amount: Amount) -> list[t.Rule]:
    """ "A blue, but no more than one" """
    if not isinstance(phrase, Phrase) or phrase.determiner not in ("some", "mass", "plural") or amount.hedge == "bare":
        return []
    check = b.between(1, *amount.check.numbers) if amount.check.kind == "at most" else amount.check
    return exists(counted(Amount(check), phrase.noun))


def _of_which(phrase: NounPhrase, amount: Amount, said: Said) -> list[t.Rule]:
    """ "Three reds, one of which is on top" """
    if not isinstance(phrase, Phrase):
        return []
    return [b.all_of(there, rule) for there in exists(phrase) for rule in predicate(counted(amount, phrase.noun), said)]


def _along_with(phrase: NounPhrase, *tallies: t.Quantity) -> list[t.Rule]:
    """ "A red and another colour" """
    if not isinstance(phrase, Phrase) or phrase.determiner not in ("some", "mass") or phrase.noun.members:
        return []
    return [b.all_of(there, b.has(tally, b.at_least(2))) for there in exists(phrase) for tally in tallies]


def _if_one_then_all(phrase: NounPhrase, said: Said) -> t.Rule | None:
    """ "If one piece is blue, they all are" """
    if not isinstance(phrase, Phrase) or phrase.determiner in ("no", "every", "only", "share") or phrase.noun.plural:
        return None
    subject, trait = phrase.noun.trait, said.of_one()
    return t.Pairing("if", b.some(b.all_of(subject, trait)), b.every(subject, trait))


def _than_it(subject: NounPhrase, place: t.Link, other: NounPhrase, link: t.Link) -> t.Rule | None:
    """ "Every piece on a red one is smaller than it" """
    if not isinstance(subject, Phrase) or not isinstance(other, Phrase) or subject.noun.link or other.noun.link:
        return None
    if subject.determiner not in ("every", "any", "plural", "the") or other.determiner not in ("some", "mass", "the"):
        return None
    return b.none(b.all_of(subject.noun.trait, b.linked(b.all_of(place, b.negate(link)), other.noun.trait)))


def _counted_again(rule: t.Rule, amount: Amount) -> t.Rule | None:
    """ "No more than two blues, but there must be one" """
    if not isinstance(rule, t.Has) or (amount.hedge == "bare" and not amount.denied and rule.check.kind != "at most"):
        return None
    check = amount.readings()[-1]  # "never two" bans three as well
    return b.all_of(rule, tested(rule.quantity, amount._replace(check=check)))


def _and_to_it(phrase: NounPhrase, other: NounPhrase, link: t.Link) -> list[t.Rule]:
    """ "There is a red and nothing is on it" """
    return [rule for trait in link_to(inverse(link), other) for rule in _and_it(phrase, Said(trait, has_verb=True))]


def _provided_it(subject: NounPhrase, said: Said, condition: Said) -> list[t.Rule]:
    """ "Pieces are 2x2s if they are blue" """
    if not isinstance(subject, Phrase) or subject.determiner not in ("every", "no", "plural", "the", "any"):
        return []
    noun = subject.noun.narrowed(condition.of_one())
    return predicate(Phrase("no" if subject.determiner == "no" else "every", noun), said)


def _unless_it(subject: NounPhrase, said: Said, exception: Said) -> list[t.Rule]:
    return _provided_it(subject, said, Said(b.negate(exception.of_one())))


def _so_and_to_it(phrase: NounPhrase, said: Said, other: NounPhrase, link: t.Link) -> list[t.Rule]:
    """ "Red is on the table and blue is above it" """
    if said.denial or said.mutual or not said.has_verb:
        return []
    traits = (b.all_of(said.trait, trait) for trait in link_to(inverse(link), other))
    return [rule for trait in traits for rule in predicate(phrase, said._replace(trait=trait))]


def _unless_of_the_sort(noun: Noun, sort: Noun) -> list[t.Rule]:
    """ "No plates unless blue": unless they are blue, or unless there is a blue?"""
    return [b.every(noun.trait, sort.trait), b.any_of(b.none(noun.trait), b.some(sort.trait))]


PRODUCTIONS = [
    P("_HAVING", "_THERE"),
    P("_HAVING", "_KOAN? have|need"),
    P("CLAUSE", "_HAVING? PHRASE ,? and|but|while it|they|that|that_one|the_pieces VERB", _and_it, -1),
    P("CLAUSE", "_HAVING? PHRASE , it|they|the_pieces? VERB", _and_it, 2),
    P("CLAUSE", "_HAVING? PHRASE ,? and? all|both|all_of_they|both_of_they|they_all|they_both VERB", _and_it, 1),
    P("CLAUSE", "_HAVING? PHRASE ,? and? all|both COMPLEMENT", _and_it, 1),
    P("CLAUSE", "_HAVING? PHRASE ,? and? AMOUNT of they|that VERB", _of_which),
    P("CLAUSE", "if PHRASE VERB ,? then? it|they|the_pieces VERB", _if_then_it),
    P("CLAUSE", "if _THERE PHRASE ,? then? it|they VERB", lambda phrase, said: _if_then_it(phrase, None, said)),
    P("CLAUSE", "if PHRASE _PRESENT ,? then? it|they VERB", lambda phrase, said: _if_then_it(phrase, None, said)),
    P("CLAUSE", "_HAVING? PHRASE ,? but|and AMOUNT of_they?", _but_only),
    P("CLAUSE", "_HAVING? PHRASE ( but? AMOUNT )", _but_only),
    P("CLAUSE", "if it VERB ,? then? it VERB", lambda condition, said: _if_then_it(Phrase("some"), condition, said), 5),
    P("_ANDANOTHER", "and|plus|with|+ an|some|atleast_one"),
    P("THING", "PHRASE _ANDANOTHER other colour", lambda phrase: _along_with(phrase, t.Distinct("colour", b.ANY)), 4),
    P("THING", "PHRASE _ANDANOTHER other piece|brick|block", lambda phrase: _along_with(phrase, t.Count(b.ANY))),
    P(
        "THING",
        "PHRASE and|plus|with something else",
        lambda phrase: _along_with(phrase, t.Count(b.ANY), t.Distinct("colour", b.ANY)),
    ),
    P(
        "CLAUSE",
        "PHRASE VERB ,? if there_be_one|there_be_some|present|it_be_present|any",
        lambda p, said: _if_then_it(p, None, said),
    ),
    P("CLAUSE", "_HAVING? either? PHRASE ,? or AMOUNT", _or_so_many, 1),
    P("_THATONE", "it|they|that_one|that_piece|that_brick|that_block|those_pieces|they_all|all_of_they"),
    P("CLAUSE", "if _KOAN have PHRASE ,? then? _THATONE VERB", lambda phrase, said: _if_then_it(phrase, None, said)),
    P("CLAUSE", "if _THERE PHRASE ,? then? _THATONE VERB", lambda phrase, said: _if_then_it(phrase, None, said), 1),
    P("CLAUSE", "_HAVING? PHRASE ,|and|but|,_and|,_but _THATONE VERB", _and_it, 3),
    P(
        "CLAUSE",
        "if PHRASE VERB ,? then? all|all_of_the_pieces|the_pieces_all|they_all|all_of_they be?",
        _if_one_then_all,
    ),
    P("CLAUSE", "PHRASE LINK PHRASE be LINK it", _than_it),
    P("CHAIN", "CHAIN ,? and|but _HAVING? AMOUNT of_they|of_the_pieces?", _counted_again, 4),
    P(
        "CHAIN",
        "CHAIN ,? and|but? not|never have? AMOUNT",
        lambda rule, a: _counted_again(rule, a._replace(denied=True)),
        4,
    ),
    P("CLAUSE", "_HAVING? PHRASE ,|and|but|,_and|,_but there_be? PHRASE be? LINKS it|they", _and_to_it, 1),
    P("CLAUSE", "SUBJECT VERB ,? unless|except_if it|they|the_pieces VERB", _unless_it),
    P(
        "CLAUSE",
        "no NOUN ,? unless|except_if it|they|the_pieces VERB",
        lambda noun, said: predicate(Phrase("every", noun), said),
        -1,
    ),
    P("CLAUSE", "SUBJECT VERB ,? if it|they|the_pieces VERB", _provided_it),
    P("CLAUSE", "PHRASE VERB ,? and|with PHRASE be? LINKS it", _so_and_to_it, 1),
    P("CLAUSE", "PHRASE _PRESENT ,? and it|they? VERB", _and_it),
    P("CLAUSE", "no NOUN ,? unless SORT", _unless_of_the_sort, -1),
]
