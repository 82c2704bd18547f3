"""Which pieces: "red 2x4", "biggest piece on the table", "pieces of the same colour"."""

from typing import Literal

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import (
    ABOVE,
    ATTACHED,
    BELOW,
    BESIDE,
    CROSSWISE,
    ON,
    PARALLEL,
    TOUCHING,
    UNDER,
    inverse,
    is_absurd,
)
from referee.rules.english.phrases import Noun, Said

PIECES = Noun(plural=True)
ISOLATED = t.Linked(TOUCHING, b.NONE, b.ANY)
MIDDLE = [b.all_of(b.linked(ON), b.linked(UNDER)), b.all_of(b.negate(b.GROUNDED), b.negate(b.TOP))]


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
    is_placed = noun.ranked or (
        not {b.TOP, b.GROUNDED}.isdisjoint(b.conjuncts(noun.trait)) and rank[0] in ("top", "layer")
    )
    if noun.link is not None or noun.other or (noun.trailing and is_placed):
        return None
    members = tuple(b.extreme(*rank, member) for member in noun.members)
    return noun._replace(trait=b.extreme(*rank, noun.trait), ranked=True, members=members)


def _ranked_pair(first: tuple[t.Measure, bool], second: tuple[t.Measure, bool], noun: Noun | None) -> Noun:
    members = tuple(b.extreme(*rank, (noun or Noun()).trait) for rank in (first, second))
    return Noun(b.any_of(*members), True, members=members, ranked=True)


def _followed(noun: Noun, said: Said) -> Unlikely | list[Noun] | None:
    if noun.ranked and not noun.trailing and isinstance(noun.trait, t.Extreme):
        return None  # the superlative is taken last: "the biggest [piece on the table]"
    if not said.denial and is_absurd(b.all_of(noun.trait, said.trait)):
        return None
    if said.mutual is not None and not said.denial and (noun.plural or isinstance(said.mutual, t.Alike | t.Junction)):
        noun = noun.narrowed(said.trait).linked(said.mutual)
        return Unlikely(noun, 2 * noun.trailing)
    if said.mutual is not None and said.denial and noun.plural and said.trait == b.ANY:
        # "Pieces that do not touch": each touches nothing, or only misses one of the others.
        apart = b.negate(t.Linked(said.mutual, None, noun.trait))
        return [noun.narrowed(trait)._replace(trailing=True) for trait in (said.of_one(), apart)]
    # One piece is seldom said to be "touching each other".
    return Unlikely(noun.narrowed(said.of_one())._replace(trailing=True), 2 * noun.trailing + bool(said.mutual))


def _either_noun(first: Noun, second: Noun) -> Noun | None:
    if first.trailing or second.trailing or first.link or second.link or b.ANY in (first.trait, second.trait):
        return None
    return Noun(b.any_of(first.trait, second.trait), second.plural)


def _both_nouns(first: Noun, second: Noun) -> Noun | None:
    union = _either_noun(first, second)
    members = (*(first.members or (first.trait,)), second.trait)
    return union._replace(members=members) if union and first.plural and second.plural and not second.members else None


def outranked_by(rank: tuple[t.Measure, bool], check: t.Check, noun: Noun | None) -> Noun | None:
    """ "The two biggest" have at most one bigger piece, and "the second biggest" has exactly one."""
    noun = noun or Noun()
    measure, greatest = rank
    beaten = (
        (BELOW if greatest else ABOVE) if measure in ("top", "layer") else t.Ranked(measure, "<" if greatest else ">")
    )
    return None if noun.link or noun.other else noun.narrowed(t.Linked(beaten, check, noun.trait))._replace(ranked=True)


def _runner_up(place: int, rank: tuple[t.Measure, bool], noun: Noun | None) -> Noun | None:
    return outranked_by(rank, b.exactly(place - 1), noun) if place else None


def _or_beyond(size: t.Size, ranked: t.Ranked) -> Noun | None:
    """ "2x4 or bigger" """
    number = {"studs": size.width * size.length, "length": size.length, "width": size.width}.get(ranked.measure)
    bound = b.at_least if ranked.operator == ">" else b.at_most
    return Noun(b.measured(ranked.measure, bound(number))) if number else None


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
    P("ANDKINDS", "KIND slash KIND", lambda a, c: (a, c)),
    P("_OR", "or|slash|and_slash_or|and_or"),
    P("SORT", "KIND"),
    P("SORT", "both|the_colour? ANDKINDS", lambda kinds: _listed(kinds, "and")),
    P("SORT", "either? ORKINDS", lambda kinds: _listed(kinds, "or")),
    P("ADJECTIVE", "SORT", lambda sort: None if sort.plural else sort),
    P("ADJECTIVE", "QUALITY size?", Noun),
    P("ADJECTIVE", "overhang", lambda: Noun(b.OVERHANGING)),
    P("ADJECTIVE", "NUMBER stud", lambda n: Noun(b.measured("studs", b.exactly(n))), 1),
    P("ADJECTIVE", "NUMBER stud DIMENSION", lambda n, measure: Noun(b.measured(measure, b.exactly(n))), 1),
    P("ADJECTIVE", "NUMBER wide", lambda n: Noun(b.measured("width", b.exactly(n))), 1),
    P("ADJECTIVE", "NUMBER long", lambda n: Noun(b.measured("length", b.exactly(n))), 2),  # or two pieces that are long
    P("ADJECTIVE", "PARITY PIECEMEASURE", lambda check, measure: Noun(b.measured(measure, check)), 1),
    P("ADJECTIVE", "PIECEMEASURE NUMBER", lambda measure, n: Noun(b.measured(measure, b.exactly(n))), 2),
    P(
        "KIND",
        "NUMBER by something|anything",
        lambda n: Noun(b.measured("width", b.exactly(n))) if n < 3 else None,
    ),
    P("QUALITY", "small", lambda: _vague("studs", False, 2, 4)),
    P("QUALITY", "big", lambda: _vague("studs", True, 6, 8)),
    P("QUALITY", "medium|mid", lambda: [b.measured("studs", b.between(*span)) for span in ((3, 4), (4, 6))]),
    P("QUALITY", "long", lambda: _vague("length", True, 4, 6), 2),
    P("QUALITY", "short", lambda: [*_vague("length", False, 2, 3), b.PLATE]),
    P("QUALITY", "narrow", lambda: b.measured("width", b.exactly(1))),
    P("QUALITY", "wide", lambda: [b.measured("width", b.at_least(2)), b.measured("length", b.at_least(4))], 2),
    P("QUALITY", "thin", lambda: [b.PLATE, b.measured("width", b.exactly(1))]),
    P("QUALITY", "flat", lambda: b.PLATE, 1),
    P("QUALITY", "isolated", lambda: ISOLATED),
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
    P("NOUN", "NOUN in|of SORT", lambda noun, sort: _described(sort, noun), 2),
    P("NOUN", "RANK size? NOUN", _ranked),
    P("NOUN", "RANK ONE", _ranked),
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
    P("NOUN", "NOUN that|that_be? LINK it|itself|they", lambda noun, link: noun.linked(inverse(link)), 2),
    P("NOUN", "NOUN that? it be? LINK", lambda noun, link: noun.linked(link), 2),
    P("NOUN", "ONE that|that_be? LINK it|itself|they", lambda noun, link: noun.linked(inverse(link)), 1),
    P("NOUN", "ONE that? it be? LINK", lambda noun, link: noun.linked(link), 1),
    P("NOUN", "other FEATURE", lambda feature: Noun(plural=True, link=t.Alike(feature, False), other=True), 2),
    P("NOUN", "PARITY PIECEMEASURE", lambda check, measure: Noun(b.measured(measure, check), True), 4),
    P("NOUN", "NOUN ( ADJECTIVE )", lambda noun, adjective: _described(adjective, noun)),
    P("NOUN", "ORDINAL RANK NOUN?", _runner_up),
    P("NOUN", "ORDINAL HEAD? from the top", lambda n, noun: _runner_up(n, ("top", True), noun)),
    P("NOUN", "COMPARATIVE", lambda ranked: Noun(link=inverse(ranked)), 3),
    P("NOUN", "middle HEAD", lambda noun: [noun.narrowed(trait)._replace(ranked=True) for trait in MIDDLE]),
    P("NOUN", "middle ONE", lambda noun: [noun.narrowed(trait)._replace(ranked=True) for trait in MIDDLE]),
    P("KIND", "primary colour?", lambda: Noun(b.any_of(*map(t.Colour, ("red", "yellow", "blue"))))),
    P("NOUN", "NOUN present|there|that_be_present|you_have|it_have|that_you_have|that_it_have", cost=3),
    P("NOUN", "NOUN that be COMPARATIVE", lambda noun, ranked: noun.linked(inverse(ranked)), 2),
    P("NOUN", "SIZE or COMPARATIVE", _or_beyond),
    P("NEXT", "below|under", lambda: ON),
    P("NEXT", "above", lambda: UNDER),
    P("NOUN", "ONE NEXT", lambda noun, link: noun.linked(link), 3),
    P("NOUN", "HEAD NEXT", lambda noun, link: noun.linked(link), 4),
    P("QUALITY", "only? partly|partially supported", lambda: b.OVERHANGING),
    P("NOUN", "RANK colour|size", lambda rank: None if rank[0] in ("top", "layer") else _ranked(rank, None), 1),
    P("NOUN", "NOUN that_be? atleast as GRADABLE", lambda noun, measure: noun.linked(t.Ranked(measure, "<=")), 2),
    P("NOUN", "NOUN that_be? no COMPARATIVE", lambda noun, ranked: noun.linked(inverse(b.negate(ranked))), 3),
    P("RELATIVE", "of the|an? LIKENESS ,? but|and of? the|an? LIKENESS", lambda x, y: Said(mutual=b.all_of(x, y))),
    P("NOUN", "other colour HEAD", lambda noun: noun._replace(link=t.Alike("colour", False), other=True), 1),
    P("NOUN", "NOUN ( _WHICHEVER )"),
    P("HEAD", "piece_or_pieces|brick_or_bricks|block_or_blocks|piece_slash_pieces", lambda: PIECES, -1),
    P("NOUN", "RANK one? of the_pieces? all", lambda rank: _ranked(rank, None)),
    P("NOUN", "RANK one? of they all", lambda rank: _ranked(rank, None)),
]
