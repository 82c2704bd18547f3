"""That something is there or is not: "there is a red piece", "blue is not allowed", "you need a plate"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    exists,
    predicate,
)
from referee.rules.english.grammar.clauses import denied, said_of
from referee.rules.english.grammar.determiners import each_of
from referee.rules.english.grammar.koans import has_only
from referee.rules.english.phrases import Amount, Joined, NounPhrase, Phrase, Said


def _present(phrase: NounPhrase) -> list[t.Rule]:
    is_definite = isinstance(phrase, Phrase) and phrase.determiner == "the" and not phrase.noun.ranked
    return exists(phrase._replace(determiner="some") if is_definite and isinstance(phrase, Phrase) else phrase)


def _absent(phrase: NounPhrase) -> list[t.Rule]:
    """ "Red and blue are not allowed" bans each."""
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    if all(part.determiner in ("mass", "plural", "some", "the", "any") for part in parts):
        return [b.all_of(*(rule for part in parts for rule in exists(Phrase("no", part.noun._replace(members=())))))]
    return [b.negate(rule) for rule in exists(phrase)]


def _is_limit(rule: t.Rule) -> bool:
    """ "No red is allowed" is a demand; "red is allowed" is none."""
    return all(
        isinstance(part, t.Every) or (isinstance(part, t.Has | t.Per) and part.check != b.SOME)
        for part in b.conjuncts(rule)
    )


PRODUCTIONS = [
    P("_THERE", "there_be|there_to_be|you_have|you_need|you_make|i_see"),
    P("_THERE", "there_need_be|there_need"),
    P("CLAUSE", "_THERE THINGS present?"),
    P("CLAUSE", "be there THINGS"),
    P("CLAUSE", "_THERE PHRASE VERB", lambda phrase, said: None if said.has_verb else said_of(phrase, said), 1),
    P(
        "CLAUSE",
        "there_be_not|there_never_be|there_be_never|there_not_be|you_never_have|you_not_have THINGS present?",
        b.negate,
    ),
    P("CLAUSE", "there_be_not|there_never_be|there_be_never|you_never_have|never|not PHRASE VERB", denied, 1),
    P("CLAUSE", "there_only_be|you_only_have|you_only_need|only_be PHRASE", has_only),
    P("CLAUSE", "there_only_be|you_only_have AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check)),
    P("_PRESENT", "be? present|appear|there"),
    P("_PRESENT", "be an? present"),
    P("CLAUSE", "PHRASE all|both? _PRESENT", _present),
    P("CLAUSE", "PHRASE be all|both present", _present),
    P("CLAUSE", "THING _PRESENT", cost=1),
    P("CLAUSE", "THING be? allowed", lambda rule: rule if _is_limit(rule) else None),
    P("CLAUSE", "PHRASE be? not|never be? allowed|appear|present|there", _absent),
    P("CLAUSE", "PHRASE be? banned|without", _absent),
    P("CLAUSE", "THING be? banned|not_allowed", b.negate, 1),
    P("CLAUSE", "NOUN be? present|appear TIMES", lambda noun, amount: exists(Phrase("count", noun, amount))),
    P("CLAUSE", "one|atleast_one of the colour|size be SORT", lambda sort: exists(Phrase("mass", sort))),
    P("CLAUSE", "SORT be one_of_the|among_the colour|size", lambda sort: exists(Phrase("mass", sort))),
    P(
        "CLAUSE",
        "the? colour|size present? be SORT",
        lambda sort: [b.every(b.ANY, sort.trait), *exists(Phrase("mass", sort))],
    ),
    P("_THERE", "you", cost=3),
    P(
        "CLAUSE",
        "NOUN be? only be? present|appear TIMES",
        lambda noun, a: exists(Phrase("count", noun, Amount(a.check))),
    ),
    P("CLAUSE", "SORT be the only colour|size present|allowed?", lambda sort: b.every(b.ANY, sort.trait)),
    P("CLAUSE", "the only colour|size present|allowed? be SORT", lambda sort: b.every(b.ANY, sort.trait)),
    P("CLAUSE", "PHRASE be one of the pieces|bricks|blocks", _present),
    P(
        "CLAUSE",
        "PHRASE can be present",
        lambda p: exists(p) if isinstance(p, Phrase) and p.determiner == "only" else None,
    ),
    P(
        "CLAUSE",
        "OWNED be_unique|appear_nowhere_else|be_present_nowhere_else|be_not_repeated",
        lambda owned: predicate(owned[1], Said(t.Linked(t.Alike(owned[0]), b.NONE, b.ANY), has_verb=True)),
    ),
    P("CLAUSE", "SORT be one_of_the|among_the colour|size present", lambda sort: exists(Phrase("mass", sort))),
    P(
        "CLAUSE",
        "_HAVING? SORT ,|(? AMOUNT of every )?",
        lambda sort, amount: [r for p in each_of(amount, sort) for r in exists(p)],
        -1,
    ),
    P("CLAUSE", "you be not allowed THINGS", b.negate),
]
