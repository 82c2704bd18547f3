"""How many of which pieces: "a red", "no two of them", "every piece but the top one"."""

from typing import Literal

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import (
    inverse,
)
from referee.rules.english.grammar.amounts import bounded_after
from referee.rules.english.grammar.nouns import ISOLATED, PIECES, outranked_by
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

_BARE_ONE = Amount(b.exactly(1), "bare")
_BARE_TWO = Amount(b.exactly(2), "bare")


def _nth(layer: int, noun: Noun) -> Phrase:
    return Phrase("the", noun.narrowed(b.measured("layer", b.exactly(layer))))


def _leading(rank: tuple[t.Measure, bool], number: int, noun: Noun | None) -> Phrase | None:
    found = outranked_by(rank, b.at_most(number - 1), noun) if number else None
    return found and Phrase("every", found._replace(plural=True))


def _bare(noun: Noun) -> Phrase:
    return Phrase("the" if noun.ranked else "plural" if noun.plural else "mass", noun)


def counted(amount: Amount, noun: Noun) -> Phrase:
    if amount.check == b.SOME:
        return Phrase("some", noun._replace(plural=False))
    plural = amount.check not in (b.exactly(1), b.at_most(1))
    return Phrase("no" if amount.check == b.NONE else "count", noun._replace(plural=plural or noun.plural), amount)


def _part_of(amount: Amount, noun: Noun) -> Phrase | list[Phrase]:
    """ "One of the reds is on top" picks one out; it does not count them."""
    if amount == _BARE_ONE and noun.trait != b.ANY:
        return counted(Amount(b.SOME), noun)
    return counted(amount, noun._replace(plural=False))


def _headless(amount: Amount, said: Said) -> Phrase | None:
    """ "Three of one colour", "one that is red" """
    amount = Amount(b.SOME) if amount == _BARE_ONE and said.has_verb else amount
    if said.mutual is not None and not said.denial:
        return counted(amount, Noun(said.trait, link=said.mutual))
    return counted(amount, Noun(said.of_one(), trailing=True)) if said.has_verb else None


def _pronoun_with(phrase: Phrase, said: Said) -> Phrase:
    if said.mutual is not None and not said.denial and isinstance(said.mutual, t.Alike):
        return phrase._replace(noun=Noun(said.trait, link=said.mutual))
    return phrase._replace(noun=Noun(said.of_one(), trailing=True))


def bound_later(phrase: NounPhrase, operator: t.Operator) -> Phrase | None:
    if not isinstance(phrase, Phrase) or phrase.determiner != "count":
        return None
    if phrase.amount.check == b.exactly(1) and not phrase.amount.hedge and operator == "==":
        return phrase
    amount = bounded_after(phrase.amount, operator)
    return amount and counted(amount, phrase.noun)


def excepting(phrase: NounPhrase, excepted: NounPhrase) -> Phrase | None:
    parts = excepted.parts if isinstance(excepted, Joined) else (excepted,)
    if not isinstance(phrase, Phrase) or any(
        p.determiner not in ("the", "plural", "mass") or p.noun.link for p in parts
    ):
        return None
    rest = b.negate(b.any_of(*(part.noun.trait for part in parts)))
    return phrase._replace(noun=phrase.noun.narrowed(rest)._replace(other=False))


def _all_but(phrase: NounPhrase, excepted: NounPhrase) -> Phrase | None:
    return excepting(phrase, excepted) if isinstance(phrase, Phrase) and phrase.determiner in ("every", "no") else None


def each_of(amount: Amount, noun: Noun) -> list[Joined]:
    checks = amount.readings() if noun.members else []
    return [Joined("and", tuple(counted(Amount(check), Noun(member)) for member in noun.members)) for check in checks]


def _joined(kind: Literal["and", "or", "nor"], *phrases: NounPhrase) -> Unlikely | None:
    """Unlike phrases are more likely two clauses: "a red on a blue and no green"."""
    parts: list[Phrase] = []
    for phrase in phrases:
        if isinstance(phrase, Joined) and phrase.kind != kind:
            return None
        parts += phrase.parts if isinstance(phrase, Joined) else (phrase,)
    indefinite = {"mass": "some", "plural": "some"}
    determiners = {"some" if p.amount == _BARE_ONE else indefinite.get(p.determiner, p.determiner) for p in parts}
    if len({part.determiner for part in parts}) == 1:
        determiners = {parts[0].determiner}
    sorts = {
        "rank" if p.noun.ranked else "any" if p.noun.trait == b.ANY else type(b.conjuncts(p.noun.trait)[0])
        for p in parts
    }
    cost = 3 if len(determiners) > 1 else 2 if len(sorts) > 1 and kind == "and" else 0
    return Unlikely(Joined(kind, tuple(parts)), cost)


def _definite(noun: Noun) -> Phrase:
    """ "The piece on top" is the top piece."""
    return Phrase(
        "the", noun._replace(ranked=True) if noun.trait == b.GROUNDED or isinstance(noun.trait, t.Extreme) else noun
    )


PRODUCTIONS = [
    P("PHRASE", "the? RANK", lambda rank: Phrase("the", Noun(b.extreme(rank[0], rank[1], b.ANY), ranked=True)), 1),
    P("_OFTHE", "of? the"),
    P("_OFTHE", "of"),
    P("_OFTHE", "of all the?"),
    P("PHRASE", "NOUN", _bare),
    P("PHRASE", "an|some NOUN", lambda noun: Phrase("some", noun)),
    P("PHRASE", "some of the NOUN", lambda noun: Phrase("some", noun), 1),
    P("PHRASE", "any of the NOUN", lambda noun: Phrase("any" if noun.other else "some", noun), 1),
    P("PHRASE", "some NUMBER NOUN", lambda n, noun: counted(Amount(b.at_least(n)), noun)),
    P("PHRASE", "any NOUN", lambda noun: Phrase("any", noun)),
    P("PHRASE", "any NUMBER NOUN", lambda n, noun: [Phrase("every", noun), counted(Amount(b.at_least(n)), noun)]),
    P("PHRASE", "the NOUN", _definite),
    P("PHRASE", "every NOUN", lambda noun: Phrase("every", noun)),
    P("PHRASE", "every one? of the NOUN", lambda noun: Phrase("every", noun._replace(plural=False))),
    P("PHRASE", "all _OFTHE? NOUN", lambda noun: Phrase("every", noun)),
    P("PHRASE", "no NOUN", lambda noun: Phrase("no", noun)),
    P("PHRASE", "no AMOUNT _OFTHE? NOUN", lambda amount, noun: Phrase("no", noun) if amount == _BARE_TWO else None),
    P("PHRASE", "none|neither _OFTHE NOUN", lambda noun: Phrase("no", noun)),
    P("PHRASE", "not_an|not_one NOUN", lambda noun: Phrase("no", noun)),
    P("PHRASE", "only the? NOUN", lambda noun: Phrase("only", noun)),
    P("PHRASE", "NOUN only", lambda noun: Phrase("only", noun), 2),
    P("PHRASE", "only an NOUN", lambda noun: counted(Amount(b.exactly(1), "only"), noun)),
    P("PHRASE", "AMOUNT total? NOUN total?", counted),
    P("PHRASE", "total AMOUNT NOUN", counted),
    P("PHRASE", "AMOUNT of the NOUN", _part_of),
    P("PHRASE", "AMOUNT NOUN only", lambda amount, noun: bound_later(counted(amount, noun), "==")),
    P("PHRASE", "AMOUNT RELATIVE", _headless, 3),
    P("PHRASE", "AMOUNT of? every|every_of NOUN", each_of),
    P("PHRASE", "AMOUNT of? both NOUN", each_of),
    P("PHRASE", "PHRASE ,? AFTERBOUND", bound_later),
    P("PHRASE", "PHRASE ( AFTERBOUND )", bound_later),
    P("PHRASE", "SHARE _OFTHE? NOUN", lambda share, noun: Phrase("share", noun, share=share)),
    P("PHRASE", "PRONOUN"),
    P("PHRASE", "PRONOUN else", lambda phrase: phrase._replace(noun=Noun(other=True))),
    P("PHRASE", "PRONOUN ADJECTIVE", lambda phrase, adjective: phrase._replace(noun=adjective), 2),
    P("PHRASE", "PRONOUN COMPARATIVE", lambda phrase, link: phrase._replace(noun=Noun(link=inverse(link))), 1),
    P("PHRASE", "PRONOUN RELATIVE", _pronoun_with, 2),
    P("PHRASE", "the rest", lambda: Phrase("every", PIECES._replace(other=True))),
    P("PHRASE", "PHRASE ,? except PHRASE ,?", excepting),
    P(
        "PHRASE",
        "PHRASE but PHRASE",
        _all_but,
    ),
    P("PHRASE", "both? PHRASE and PHRASE", lambda *phrases: _joined("and", *phrases), 1),
    P("PHRASE", "PHRASE , PHRASE ,? and PHRASE", lambda *phrases: _joined("and", *phrases), 1),
    P("PHRASE", "either? PHRASE _OR PHRASE", lambda *phrases: _joined("or", *phrases), 1),
    P("PHRASE", "either? PHRASE , PHRASE ,? or PHRASE", lambda *phrases: _joined("or", *phrases), 1),
    P("PHRASE", "neither PHRASE ,? nor|or PHRASE", lambda *phrases: _joined("nor", *phrases)),
    P("PHRASE", "no NOUN ,? nor an? NOUN", lambda first, second: Joined("nor", (_bare(first), _bare(second)))),
    P("PRONOUN", "something", lambda: Phrase("some")),
    P("PRONOUN", "anything", lambda: Phrase("any")),
    P("PRONOUN", "everything", lambda: Phrase("every", PIECES)),
    P("PRONOUN", "nothing", lambda: Phrase("no")),
    P("SUBJECT", "PHRASE"),
    P("SUBJECT", "all|every|every_one", lambda: Phrase("every", PIECES), 1),
    P("SUBJECT", "none", lambda: Phrase("no", PIECES), 1),
    P("SUBJECT", "some", lambda: Phrase("some", PIECES), 1),
    P("SUBJECT", "no AMOUNT", lambda amount: Phrase("no", PIECES) if amount == _BARE_TWO else None, 1),
    P("SUBJECT", "AMOUNT", lambda amount: counted(amount, Noun()), 2),
    P("SUBJECT", "SHARE", lambda share: Phrase("share", PIECES, share=share), 1),
    P(
        "PHRASE",
        "an lone NOUN",
        lambda noun: [counted(Amount(b.exactly(1)), noun), Phrase("some", noun.narrowed(ISOLATED))],
    ),
    P(
        "PHRASE",
        "an NUMERAL",
        lambda n: [Phrase("some", Noun(b.measured(m, b.exactly(n)))) for m in ("length", "studs")],
        2,
    ),
    P("PHRASE", "anything|what that? be? LINK it", lambda link: Phrase("every", Noun(link=inverse(link)))),
    P("PHRASE", "everything|anything|what that? it be? LINK", lambda link: Phrase("every", Noun(link=link))),
    P("PHRASE", "everything that? be? LINK it", lambda link: Phrase("every", Noun(link=inverse(link)))),
    P(
        "PHRASE",
        "an NUMBER stud? DIMENSION",
        lambda n, measure: Phrase("some", Noun(b.measured(measure, b.exactly(n)))),
        2,
    ),
    P("PHRASE", "the? ORDINAL HEAD up|from_the_bottom|from_the_table", _nth),
    P(
        "PHRASE",
        "an ORDINAL layer NOUN",
        lambda n, noun: Phrase("some", noun.narrowed(b.measured("layer", b.exactly(n)))),
    ),
    P("PHRASE", "the? RANK NUMERAL NOUN?", _leading),
    P("PHRASE", "the NUMERAL RANK NOUN?", lambda n, rank, noun: _leading(rank, n, noun)),
    P(
        "PHRASE",
        "both _OFTHE? NOUN",
        lambda noun: Phrase("every", noun) if noun.plural and not noun.members else None,
        1,
    ),
    P("PHRASE", "total of AMOUNT NOUN", counted),
    P("SUBJECT", "any NUMBER", lambda n: counted(Amount(b.at_least(n)), Noun()), 2),
    P(
        "PHRASE",
        "AMOUNT HEAD? of an|any|some|any_one|some_one FEATURE",
        lambda amount, noun, f: (
            counted(amount, (noun or Noun()).linked(t.Alike(f))) if amount.check != b.SOME else None
        ),
        1,
    ),
    P("PHRASE", "an pair of NOUN", lambda noun: noun.link and counted(Amount(b.at_least(2)), noun), -1),
    P("_OFTHE", "of it be"),
    P("PHRASE", "it be NOUN", lambda noun: Phrase("the", noun) if noun.plural or noun.ranked else None, 5),
    P("PHRASE", "by NUMBER NOUN", lambda n, noun: counted(Amount(b.exactly(n), "bare"), noun), 1),
    P("PHRASE", "NUMBER by NOUN", lambda n, noun: counted(Amount(b.exactly(n), "bare"), noun), 1),
    P("PHRASE", "NOUN by NUMBER", lambda noun, n: counted(Amount(b.exactly(n), "bare"), noun), 1),
    P("PHRASE", "an PAIRING pair", lambda link: counted(Amount(b.at_least(2)), Noun(link=link))),
    P("SUBJECT", "the only NOUN", lambda noun: Phrase("every", noun) if noun.plural and noun.trait != b.ANY else None),
    P("SUBJECT", "anything|what be STATE", lambda said: Phrase("every", Noun(said.of_one(), trailing=True)), 1),
    P("PHRASE", "neither PHRASE ,? nor PHRASE ,? nor PHRASE", lambda *phrases: _joined("nor", *phrases)),
    P("PHRASE", "an SORT pair", lambda sort: Phrase("some", sort) if len(sort.members) == 2 else None),
    P("SUBJECT", "PHRASE ,|( if some|there_be_some|there_be_one|present ,|)"),
    P(
        "SUBJECT",
        "the? RANK colour",
        lambda rank: Phrase("the", Noun(b.extreme(rank[0], rank[1], b.ANY), ranked=True)),
        1,
    ),
    P("PHRASE", "an pair RELATIVE", lambda said: said.mutual and _headless(Amount(b.at_least(2)), said), 1),
    P(
        "SUBJECT",
        "whichever|anything HEAD be COMPLEMENT",
        lambda n, said: Phrase("every", n.narrowed(said.of_one())),
        1,
    ),
]
