"""Which pieces: "a red 2x4", "the biggest piece on the table", "no two of them"."""

from typing import Literal

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import ATTACHED, BESIDE, CROSSWISE, ON, PARALLEL, TOUCHING, inverse
from referee.rules.english.grammar.amounts import bounded_after
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

PIECES = Noun(plural=True)
_BARE_TWO = Amount(b.exactly(2), "bare")


def _vague(measure: t.Measure, greatest: bool, *sizes: int) -> list[t.Trait]:
    bound = b.at_least if greatest else b.at_most
    return [*(b.measured(measure, bound(size)) for size in sizes), b.extreme(measure, greatest, b.ANY)]


def _listed(kinds: tuple[Noun, ...], word: Literal["and", "or"]) -> Noun | None:
    traits = tuple(kind.trait for kind in kinds)
    if len({type(trait) for trait in traits}) > 1 or len(set(traits)) < len(traits):
        return None
    return Noun(b.any_of(*traits), kinds[-1].plural, members=traits if word == "and" else ())


def _sorts(trait: t.Trait) -> set[type]:
    """Whether it names colours or sizes: a piece has one of each, so "red blue" is a list and not a description."""
    return {type(kind) for part in b.conjuncts(trait) for kind in b.disjuncts(part)} & {t.Colour, t.Size}


def _described(adjective: Noun, noun: Noun) -> Noun | None:
    if noun.other or noun.trailing or adjective.plural or _sorts(adjective.trait) & _sorts(noun.trait):
        return None
    members = (
        tuple(b.all_of(member, noun.trait) for member in adjective.members) or noun.narrowed(adjective.trait).members
    )
    return noun._replace(trait=b.all_of(adjective.trait, noun.trait), members=members)


def _ranked(rank: tuple[t.Measure, bool], noun: Noun | None) -> Noun | None:
    noun = noun or Noun()
    if noun.link is not None or noun.other or (noun.ranked and noun.trailing):
        return None
    members = tuple(b.extreme(*rank, member) for member in noun.members)
    return noun._replace(trait=b.extreme(*rank, noun.trait), ranked=True, members=members)


def _ranked_pair(first: tuple[t.Measure, bool], second: tuple[t.Measure, bool], noun: Noun | None) -> Noun:
    members = tuple(b.extreme(*rank, (noun or Noun()).trait) for rank in (first, second))
    return Noun(b.any_of(*members), True, members=members, ranked=True)


def _followed(noun: Noun, said: Said) -> Unlikely | None:
    if noun.ranked and not noun.trailing and isinstance(noun.trait, t.Extreme):
        return None  # the superlative is taken last: "the biggest [piece on the table]"
    if said.mutual is not None and not said.denial and (noun.plural or isinstance(said.mutual, t.Alike | t.Junction)):
        noun = noun.narrowed(said.trait).linked(said.mutual)
        return Unlikely(noun, 2 * noun.trailing)
    return Unlikely(noun.narrowed(said.of_one())._replace(trailing=True), 2 * noun.trailing)


def _either_noun(first: Noun, second: Noun) -> Noun | None:
    if first.trailing or second.trailing or first.link or second.link or b.ANY in (first.trait, second.trait):
        return None
    return Noun(b.any_of(first.trait, second.trait), second.plural)


def _both_nouns(first: Noun, second: Noun) -> Noun | None:
    union = _either_noun(first, second)
    members = (*(first.members or (first.trait,)), second.trait)
    return union._replace(members=members) if union and first.plural and second.plural and not second.members else None


def _bare(noun: Noun) -> Phrase:
    return Phrase("the" if noun.ranked else "plural" if noun.plural else "mass", noun)


def counted(amount: Amount, noun: Noun) -> Phrase:
    if amount.check == b.SOME:
        return Phrase("some", noun._replace(plural=False))
    plural = amount.check not in (b.exactly(1), b.at_most(1))
    return Phrase("no" if amount.check == b.NONE else "count", noun._replace(plural=plural or noun.plural), amount)


def _part_of(amount: Amount, noun: Noun) -> Phrase | list[Phrase]:
    """ "One of the reds is on top" picks one out; it does not count them."""
    if amount == Amount(b.exactly(1), "bare") and noun.trait != b.ANY:
        return counted(Amount(b.SOME), noun)
    return counted(amount, noun._replace(plural=False))


def _headless(amount: Amount, said: Said) -> Phrase | None:
    """ "Three of one colour", "one that is red" """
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


def _except(phrase: NounPhrase, excepted: NounPhrase) -> Phrase | None:
    parts = excepted.parts if isinstance(excepted, Joined) else (excepted,)
    if not isinstance(phrase, Phrase) or any(
        p.determiner not in ("the", "plural", "mass") or p.noun.link for p in parts
    ):
        return None
    rest = b.negate(b.any_of(*(part.noun.trait for part in parts)))
    return phrase._replace(noun=phrase.noun.narrowed(rest)._replace(other=False))


def _each_of(amount: Amount, noun: Noun) -> list[Joined]:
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
    determiners = {indefinite.get(part.determiner, part.determiner) for part in parts}
    sorts = {
        "rank" if p.noun.ranked else "any" if p.noun.trait == b.ANY else type(b.conjuncts(p.noun.trait)[0])
        for p in parts
    }
    cost = 3 if len(determiners) > 1 else 2 if len(sorts) > 1 and kind == "and" else 0
    return Unlikely(Joined(kind, tuple(parts)), cost)


PRODUCTIONS = [
    P("COLOUR", "white", lambda: t.Colour("white")),
    P("COLOUR", "black", lambda: t.Colour("black")),
    P("ORDINAL", "third", lambda: 3),
    P("ORDINAL", "fourth", lambda: 4),
    # Words that are both adjective and noun.
    P("KIND", "the_colour|colour? COLOUR", Noun),
    P("KIND", "COLOUR colour", Noun),
    P("KIND", "size? SIZE size?", Noun),
    P("KIND", "COLOURS", lambda colour: Noun(colour, True)),
    P("KIND", "SIZES", lambda size: Noun(size, True)),
    P("KIND", "square shape?", lambda: Noun(b.SQUARE)),
    P("KIND", "squares", lambda: Noun(b.SQUARE, True)),
    P("KIND", "oblong", lambda: Noun(b.negate(b.SQUARE))),
    P("KIND", "oblongs", lambda: Noun(b.negate(b.SQUARE), True)),
    P("KIND", "non KIND", lambda kind: kind._replace(trait=b.negate(kind.trait))),
    P("KINDS", "KIND , KIND", lambda a, c: (a, c)),
    P("KINDS", "KINDS , KIND", lambda some, kind: (*some, kind)),
    P("KINDS", "KIND KIND", lambda a, c: (a, c) if _listed((a, c), "and") else None),
    P("KINDS", "KINDS KIND", lambda some, kind: (*some, kind) if _listed((*some, kind), "and") else None),
    P("ANDKINDS", "KIND and|+ KIND", lambda a, c: (a, c)),
    P("ANDKINDS", "ANDKINDS and|+ KIND", lambda some, kind: (*some, kind)),
    P("ANDKINDS", "KINDS ,? and KIND", lambda some, kind: (*some, kind)),
    P("ANDKINDS", "KINDS", cost=1),
    P("ORKINDS", "KIND _OR KIND", lambda a, c: (a, c)),
    P("ORKINDS", "ORKINDS _OR KIND", lambda some, kind: (*some, kind)),
    P("ORKINDS", "KINDS ,? _OR KIND", lambda some, kind: (*some, kind)),
    P("_OR", "or|slash|and_slash_or|and_or"),
    P("SORT", "KIND"),
    P("SORT", "both|the_colour? ANDKINDS", lambda kinds: _listed(kinds, "and")),
    P("SORT", "either? ORKINDS", lambda kinds: _listed(kinds, "or")),
    P("ADJECTIVE", "SORT", lambda sort: None if sort.plural else sort),
    P("ADJECTIVE", "QUALITY size?", Noun),
    P("ADJECTIVE", "overhang", lambda: Noun(b.OVERHANGING)),
    P("ADJECTIVE", "NUMBER stud", lambda n: Noun(b.measured("studs", b.exactly(n))), 1),
    P("ADJECTIVE", "NUMBER stud? DIMENSION", lambda n, measure: Noun(b.measured(measure, b.exactly(n))), 1),
    P("ADJECTIVE", "PARITY PIECEMEASURE", lambda check, measure: Noun(b.measured(measure, check)), 1),
    P("ADJECTIVE", "PIECEMEASURE NUMBER", lambda measure, n: Noun(b.measured(measure, b.exactly(n))), 2),
    P(
        "ADJECTIVE",
        "NUMBER by n|something|anything",
        lambda n: Noun(b.measured("width", b.exactly(n))) if n < 3 else None,
    ),
    P("QUALITY", "small", lambda: _vague("studs", False, 2, 4)),
    P("QUALITY", "big", lambda: _vague("studs", True, 6, 8)),
    P("QUALITY", "medium|mid", lambda: [b.measured("studs", b.between(*span)) for span in ((3, 4), (4, 6))]),
    P("QUALITY", "long", lambda: _vague("length", True, 4, 6)),
    P("QUALITY", "short", lambda: [*_vague("length", False, 2, 3), b.PLATE]),
    P("QUALITY", "narrow", lambda: b.measured("width", b.exactly(1))),
    P("QUALITY", "wide", lambda: [b.measured("width", b.at_least(2)), b.measured("length", b.at_least(4))]),
    P("QUALITY", "thin", lambda: [b.PLATE, b.measured("width", b.exactly(1))]),
    P("QUALITY", "flat", lambda: b.PLATE, 1),
    P("QUALITY", "isolated", lambda: t.Linked(TOUCHING, b.NONE, b.ANY)),
    P("QUALITY", "unstacked|unattached", lambda: t.Linked(ATTACHED, b.NONE, b.ANY)),
    P("QUALITY", "grounded", lambda: b.GROUNDED),
    P("QUALITY", "raised|elevated|ungrounded", lambda: b.negate(b.GROUNDED)),
    P("QUALITY", "hang", lambda: b.all_of(b.negate(b.GROUNDED), t.Linked(ON, b.NONE, b.ANY))),
    P("QUALITY", "entirely covered", lambda: b.measured("exposed", b.NONE)),
    P("QUALITY", "entirely exposed", lambda: b.measured("covered", b.NONE)),
    P(
        "QUALITY",
        "partly|partially covered",
        lambda: b.all_of(*(b.measured(m, b.SOME) for m in ("covered", "exposed"))),
    ),
    P("QUALITY", "covered", lambda: [b.measured("covered", b.SOME), b.measured("exposed", b.NONE)], 1),
    P("QUALITY", "exposed", lambda: [b.measured("covered", b.NONE), b.measured("exposed", b.SOME)], 1),
    P("QUALITY", "an? unique|uniquely FEATURE", lambda feature: t.Linked(t.Alike(feature), b.NONE, b.ANY)),
    P("QUALITY", "unique", lambda: [t.Linked(t.Alike(f), b.NONE, b.ANY) for f in ("kind", "colour", "size")], 1),
    P("RANK", "biggest", lambda: ("studs", True)),
    P("RANK", "smallest", lambda: ("studs", False)),
    P("RANK", "longest", lambda: ("length", True)),
    P("RANK", "shortest", lambda: ("length", False)),
    P("RANK", "widest", lambda: ("width", True)),
    P("RANK", "narrowest", lambda: ("width", False)),
    P("RANK", "thickest", lambda: ("thickness", True)),
    P("RANK", "thinnest", lambda: [("thickness", False), ("width", False)]),
    P("RANK", "flattest", lambda: ("thickness", False)),
    P("RANK", "top|highest", lambda: ("top", True)),
    P("RANK", "tallest", lambda: [("top", True), ("thickness", True)]),
    P("RANK", "bottom|lowest", lambda: ("layer", False)),
    P("HEAD", "piece|block|brick", lambda: Noun()),
    P("HEAD", "pieces|blocks|bricks", lambda: PIECES),
    P("HEAD", "plate", lambda: Noun(b.PLATE)),
    P("HEAD", "plates", lambda: Noun(b.PLATE, True)),
    P("HEAD", "fullbrick", lambda: Noun(b.BRICK)),
    P("HEAD", "fullbricks", lambda: Noun(b.BRICK, True)),
    P("HEAD", "non HEAD", lambda noun: None if noun.trait == b.ANY else noun._replace(trait=b.negate(noun.trait))),
    P("ONE", "one", lambda: Noun()),
    P("ONE", "ones", lambda: PIECES),
    P("NOUN", "HEAD"),
    P("NOUN", "SORT"),
    P("NOUN", "QUALITY", Noun, 3),
    P("NOUN", "NUMERALS", lambda n: [Noun(b.measured(m, b.exactly(n)), True) for m in ("length", "studs")]),
    P("NOUN", "ADJECTIVE ,? NOUN", _described),
    P("NOUN", "ADJECTIVE ONE", _described),
    P("NOUN", "HEAD in|of SORT", lambda noun, sort: _described(sort, noun), 1),
    P("NOUN", "RANK size? NOUN", _ranked),
    P("NOUN", "RANK ONE", _ranked),
    P("NOUN", "RANK", lambda rank: _ranked(rank, None), 1),
    P("NOUN", "RANK of the NOUN", lambda rank, noun: _ranked(rank, noun._replace(plural=False))),
    P("NOUN", "RANK and the? RANK NOUN?", _ranked_pair),
    P("NOUN", "other NOUN", lambda noun: None if noun.trailing else noun._replace(other=True)),
    P("NOUN", "other ONE?", lambda one: (one or Noun())._replace(other=True)),
    P("NOUN", "others", lambda: PIECES._replace(other=True)),
    P("NOUN", "different NOUN", lambda noun: noun._replace(other=True), 2),
    P("NOUN", "separate|individual NOUN", lambda noun: noun if noun.trait == b.ANY and not noun.plural else None, 2),
    P("NOUN", "PAIRING NOUN", lambda link, noun: None if noun.trailing else noun.linked(link)),
    P("NOUN", "PAIRING ONE", lambda link, noun: noun.linked(link)),
    P("NOUN", "LIKENESS", lambda link: Noun(link=link), 2),
    P("NOUN", "duplicate", lambda: PIECES.linked(t.Alike("kind"))),
    P("NOUN", "NOUN RELATIVE", _followed, 2),
    P("NOUN", "NOUN _OR NOUN", _either_noun, 1),
    P("NOUN", "NOUN and NOUN", _both_nouns, 2),
    P("NOUN", "( NOUN )", lambda noun: noun._replace(trailing=False)),
    P("PAIRING", "LIKENESS"),
    P("PAIRING", "COMPARATIVE", inverse),
    P("PAIRING", "identical|duplicate|repeated", lambda: t.Alike("kind")),
    P("PAIRING", "match|alike", lambda: [t.Alike(feature) for feature in ("kind", "colour", "size")]),
    P("PAIRING", "touch", lambda: TOUCHING, 1),
    P("PAIRING", "adjacent", lambda: [BESIDE, TOUCHING]),
    P("PAIRING", "stacked|attached", lambda: ATTACHED),
    P("PAIRING", "parallel", lambda: PARALLEL),
    P("PAIRING", "crosswise|cross", lambda: CROSSWISE, 1),
    P("RELATIVE", "that|who VERB"),
    P("RELATIVE", "that ( VERB )"),
    P("RELATIVE", "VERB", lambda said: None if said.has_verb else said),
    P("RELATIVE", "with POSSESSED"),
    P("RELATIVE", "without POSSESSED", lambda said: said._replace(denial="not")),
    P("RELATIVE", "of MEASURED"),
    P("RELATIVE", "of the|an? LIKENESS", lambda link: Said(mutual=link)),
    P("RELATIVE", "of the|an? LIKENESS as|from|to|than it|itself", lambda link: Said(mutual=link)),
    P("RELATIVE", "of ONEFEATURE", lambda feature: Said(mutual=t.Alike(feature))),
    P("RELATIVE", "of|in? _WHICHEVER", lambda: Said()),
    P("RELATIVE", "whose FEATURE be unique", lambda feature: Said(t.Linked(t.Alike(feature), b.NONE, b.ANY))),
    P(
        "RELATIVE",
        "whose PIECEMEASURE be VERDICT",
        lambda m, amount: Said(b.measured(m, amount.check), denial="not" if amount.denied else ""),
    ),
    P("NOUN", "NOUN that? be? LINK it|itself|they", lambda noun, link: noun.linked(inverse(link)), 2),
    P("NOUN", "NOUN that? it be? LINK", lambda noun, link: noun.linked(link), 2),
    P("_OFTHE", "of? the"),
    P("_OFTHE", "of"),
    P("_OFTHE", "of all the?"),
    P("PHRASE", "NOUN", _bare),
    P("PHRASE", "an|some NOUN", lambda noun: Phrase("some", noun)),
    P("PHRASE", "some|any of the NOUN", lambda noun: Phrase("some", noun), 1),
    P("PHRASE", "some NUMBER NOUN", lambda n, noun: counted(Amount(b.at_least(n)), noun)),
    P("PHRASE", "any NOUN", lambda noun: Phrase("any", noun)),
    P("PHRASE", "any NUMBER NOUN", lambda n, noun: [Phrase("every", noun), counted(Amount(b.at_least(n)), noun)]),
    P("PHRASE", "the NOUN", lambda noun: Phrase("the", noun)),
    P("PHRASE", "every NOUN", lambda noun: Phrase("every", noun)),
    P("PHRASE", "every one? of the NOUN", lambda noun: Phrase("every", noun._replace(plural=False))),
    P("PHRASE", "all _OFTHE? NOUN", lambda noun: Phrase("every", noun)),
    P("PHRASE", "no NOUN", lambda noun: Phrase("no", noun)),
    P("PHRASE", "no AMOUNT _OFTHE? NOUN", lambda amount, noun: Phrase("no", noun) if amount == _BARE_TWO else None),
    P("PHRASE", "none|neither _OFTHE NOUN", lambda noun: Phrase("no", noun)),
    P("PHRASE", "not_an|not_one NOUN", lambda noun: Phrase("no", noun), 1),
    P("PHRASE", "only the? NOUN", lambda noun: Phrase("only", noun)),
    P("PHRASE", "NOUN only", lambda noun: Phrase("only", noun), 1),
    P("PHRASE", "only an NOUN", lambda noun: counted(Amount(b.exactly(1), "only"), noun)),
    P("PHRASE", "AMOUNT total? NOUN total?", counted),
    P("PHRASE", "total AMOUNT NOUN", counted),
    P("PHRASE", "AMOUNT of the NOUN", _part_of),
    P("PHRASE", "AMOUNT NOUN only", lambda amount, noun: bound_later(counted(amount, noun), "==")),
    P("PHRASE", "AMOUNT RELATIVE", _headless, 3),
    P("PHRASE", "AMOUNT of? every|every_of NOUN", _each_of),
    P("PHRASE", "AMOUNT of? both NOUN", _each_of),
    P("PHRASE", "PHRASE ,? AFTERBOUND", bound_later),
    P("PHRASE", "PHRASE ( AFTERBOUND )", bound_later),
    P("PHRASE", "SHARE _OFTHE? NOUN", lambda share, noun: Phrase("share", noun, share=share)),
    P("PHRASE", "PRONOUN"),
    P("PHRASE", "PRONOUN else", lambda phrase: phrase._replace(noun=Noun(other=True))),
    P("PHRASE", "PRONOUN ADJECTIVE", lambda phrase, adjective: phrase._replace(noun=adjective), 2),
    P("PHRASE", "PRONOUN COMPARATIVE", lambda phrase, link: phrase._replace(noun=Noun(link=inverse(link))), 1),
    P("PHRASE", "PRONOUN RELATIVE", _pronoun_with, 2),
    P("PHRASE", "the rest", lambda: Phrase("every", PIECES._replace(other=True))),
    P("PHRASE", "PHRASE ,? except PHRASE ,?", _except),
    P("PHRASE", "PRONOUN but PHRASE", _except),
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
    P("SUBJECT", "LAYER", lambda trait: Phrase("every", Noun(trait, ranked=True))),
]
