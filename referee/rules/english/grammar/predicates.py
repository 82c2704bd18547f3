"""What is said of pieces: "is red", "touches a blue one", "are all the same size"."""

from collections.abc import Callable, Iterable
from itertools import product

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    ABOVE,
    BELOW,
    BESIDE,
    CROSSWISE,
    ON,
    TOUCHING,
    UNDER,
    inverse,
    is_ordering,
    link_to,
)
from referee.rules.english.grammar.amounts import bounded, bounded_after
from referee.rules.english.grammar.nouns import MIDDLE
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

# "The one below it" is the next one down.
_NEAREST: dict[t.Link | None, t.Link] = {ABOVE: ON, BELOW: UNDER}
_SIZE_MEASURES: dict[str, Callable[[t.Size], int]] = {
    "studs": lambda size: size.width * size.length,
    "length": lambda size: size.length,
    "width": lambda size: size.width,
}


def _saying(traits: Iterable[t.Trait]) -> list[Said]:
    return [Said(trait) for trait in traits]


def measuring(measure: t.Measure, amount: Amount | None) -> Said | None:
    if amount is None:
        return None
    trait = b.measured(measure, amount.check)
    return Said(b.negate(trait) if amount.denied else trait)


def _linked(link: t.Link, phrase: NounPhrase) -> list[Said]:
    if isinstance(phrase, Joined) or phrase.noun.other or phrase.noun.members:
        return _saying(link_to(link, phrase))
    if phrase.determiner == "the" and not phrase.noun.plural and phrase.noun.link in _NEAREST:
        phrase = phrase._replace(noun=phrase.noun._replace(link=_NEAREST[phrase.noun.link]))
    determiner, noun = phrase.determiner, phrase.noun
    is_comparison = isinstance(link, t.Ranked) and link.measure in _SIZE_MEASURES and determiner in ("some", "mass")
    if is_comparison and isinstance(link, t.Ranked) and isinstance(noun.trait, t.Size):
        # "Bigger than a 2x2" measures a piece; it does not ask for a 2x2 in the koan.
        said = _than(link, _SIZE_MEASURES[link.measure](noun.trait))
        return [said] if said else []
    if determiner == "mass" and isinstance(link, t.Ranked):
        return _saying(link_to(link, phrase))
    (to_one,), (to_each,) = (link_to(link, phrase._replace(determiner=word)) for word in ("some", "every"))
    if determiner == "the" and noun.link and not noun.plural:
        return [Said(to_one, of_every=(to_each,))]
    if determiner == "mass" and is_ordering(link) and not noun.ranked:
        return [Said(to_one, of_every=(to_one, to_each))]
    return _saying(link_to(link, phrase))


def _than(ranked: t.Ranked, number: int) -> Said | None:
    return measuring(ranked.measure, bounded(ranked.operator, number)) if ranked.measure in _SIZE_MEASURES else None


def _is_a(phrase: NounPhrase) -> Said | None:
    """ "is a red plate", "are 2x2s", "is the biggest" """
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    for part in parts:
        allowed = ("some", "mass", "plural", "only", *(["the"] if part.noun.ranked else []))
        if part.determiner not in allowed or part.noun.link or part.noun.other:
            return None
    union = b.any_of(*(part.noun.trait for part in parts))
    if isinstance(phrase, Joined) and phrase.kind == "and" and len({type(p.noun.trait) for p in parts}) > 1:
        return Said(b.all_of(*(part.noun.trait for part in parts)))
    return Said(b.negate(union) if isinstance(phrase, Joined) and phrase.kind == "nor" else union)


def _and(first: Said, second: Said) -> Said:
    traits = [said.of_one() if said.denial else said.trait for said in (first, second)]
    links = [said.mutual for said in (first, second) if said.mutual is not None and not said.denial]
    return Said(b.all_of(*traits), b.all_of(*links) if links else None, has_verb=first.has_verb)


def _or(first: Said, second: Said) -> Said | None:
    if first.denial and not second.denial and not second.has_verb:
        return None  # in "is not on a red or under a blue", the "not" covers both
    if first.mutual and second.mutual and first.trait == second.trait == b.ANY and not (first.denial or second.denial):
        return Said(mutual=b.any_of(first.mutual, second.mutual), has_verb=first.has_verb)
    return Said(b.any_of(first.of_one(), second.of_one()), has_verb=first.has_verb)


def _denied(said: Said, firmly: bool = False) -> Said | None:
    return None if said.denial else said._replace(denial="never" if firmly else "not")


def _verb(said: Said) -> Said:
    return said._replace(has_verb=True)


def _with_neighbour(phrase: NounPhrase, link: t.Link) -> list[Said]:
    return _saying(link_to(inverse(link), phrase))


def _sandwiched(phrase: NounPhrase) -> list[Said]:
    """One piece on it and one under it."""
    if isinstance(phrase, Joined):
        if phrase.kind != "and" or len(phrase.parts) != 2:
            return []
        first, second = (part.noun.trait for part in phrase.parts)
    elif len(phrase.noun.members) == 2:
        first, second = phrase.noun.members
    elif phrase.noun.link is None and (phrase.determiner == "plural" or phrase.amount.check == b.exactly(2)):
        first = second = phrase.noun.trait
    else:
        return []
    orders = (b.all_of(b.linked(ON, low), b.linked(UNDER, high)) for low, high in ((first, second), (second, first)))
    return [Said(b.any_of(*orders))]


def _in_layer(check: t.Check | None) -> t.Trait | None:
    return b.measured("layer", check) if check else None


def _tapering(ranked: t.Ranked) -> list[Said]:
    """ "Smaller as it goes up": strictly, or at least never the other way."""
    return [
        Said(t.Linked(b.all_of(ON, breach), b.NONE, b.ANY), has_verb=True)
        for breach in (b.negate(ranked), inverse(ranked))
    ]


def _only(link: t.Link, phrase: NounPhrase) -> list[Said]:
    """ "only touches reds" """
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return _saying(link_to(link, phrase._replace(amount=Amount(phrase.amount.check))))
    noun = parts[0].noun._replace(trait=b.any_of(*(part.noun.trait for part in parts)))
    return [Said(trait, always=True) for trait in link_to(link, Phrase("only", noun))]


def _partnered(phrase: NounPhrase) -> list[Said]:
    """ "Has another piece of the same colour" """
    if not isinstance(phrase, Phrase) or not phrase.noun.link or phrase.determiner not in ("some", "no", "count"):
        return []
    return _saying(link_to(phrase.noun.link, phrase._replace(noun=phrase.noun._replace(link=None, other=True))))


def _each_side(phrase: NounPhrase, first: t.Link, second: t.Link) -> list[Said]:
    """ "A piece both above and below it" is two pieces."""
    sides = product(link_to(first, phrase), link_to(second, phrase)) if first == inverse(second) != second else ()
    return _saying(b.all_of(*traits) for traits in sides)


def _above(layer: t.Trait) -> Said | None:
    if isinstance(layer, t.Measured) and layer.check.kind == "one of":
        return Said(b.measured("layer", b.at_least(max(layer.check.numbers) + 1)))
    return Said(b.negate(layer)) if layer == b.GROUNDED else None


def _with_a_side(amount: Amount) -> Said | None:
    sides: tuple[t.Measure, ...] = ("length",) if amount.check.kind == "at least" else ("length", "width")
    return None if amount.denied else Said(b.any_of(*(b.measured(side, amount.check) for side in sides)))


def _only_there(said: Said) -> Said | None:
    """ "Red only goes on top" """
    return None if isinstance(said.trait, t.Linked) else said._replace(always=True)


PRODUCTIONS = [
    P("PIECEMEASURE", "length", lambda: "length"),
    P("PIECEMEASURE", "width", lambda: "width"),
    P("PIECEMEASURE", "number_of_stud|stud_count|area", lambda: "studs"),
    P("DIMENSION", "long|in_length", lambda: "length"),
    P("DIMENSION", "wide|in_width", lambda: "width"),
    P("STUDS", "stud", lambda: "studs"),
    P("STUDS", "exposed_stud|stud_exposed|stud_be_exposed|stud_that_be_exposed|stud_left_exposed", lambda: "exposed"),
    P("STUDS", "covered_stud|stud_covered|stud_be_covered|stud_that_be_covered", lambda: "covered"),
    P("NOUN", "NOUN with more stud than_it?", lambda noun: noun.linked(t.Ranked("studs", "<")), 2),
    P("NOUN", "NOUN with less stud than_it?", lambda noun: noun.linked(t.Ranked("studs", ">")), 2),
    P("LAYER", "the? bottom|lowest|table layer|row", lambda: b.GROUNDED),
    P("LAYER", "the? top|highest|last layer|row", lambda: b.TOP_LAYER),
    P("LAYER", "the? ORDINAL layer|row|table up|from_the_bottom|from_the_table?", lambda n: _in_layer(b.exactly(n))),
    P("LAYER", "layer number? NUMBER", lambda n: _in_layer(b.exactly(n))),
    P("LAYER", "layer CHOICE", lambda numbers: _in_layer(b.exactly(*numbers))),
    P(
        "LAYER",
        "layer NUMBER AFTERBOUND",
        lambda n, operator: _in_layer((amount := bounded(operator, n)) and amount.check),
    ),
    P("LAYER", "an? PARITY numbered? layer", _in_layer, 1),
    # Said with or without a verb: "a red [is] on the table".
    P("STATE", "LINKS PHRASE", _linked),
    P("STATE", "RANKING NUMBER stud? long?", _than),
    P("STATE", "match PHRASE in SAMENESS", lambda phrase, link: _linked(link, phrase)),
    P("STATE", "touch PHRASE at|on|from the side", lambda phrase: _linked(BESIDE, phrase)),
    P("STATE", "on PHRASE crosswise", lambda phrase: _linked(b.all_of(ON, CROSSWISE), phrase)),
    P("STATE", "sandwiched in? between PHRASE _ONEEACHSIDE?", _sandwiched),
    P("STATE", "in? between PHRASE _ONEEACHSIDE?", _sandwiched, 1),
    P("STATE", "sandwiched", lambda: _sandwiched(Phrase("plural"))),
    P("_ONEEACHSIDE", ",? one ontop|above ,? and? one|the_other below|under"),
    P("_ONEEACHSIDE", ",? one below|under ,? and? one|the_other ontop|above"),
    P("STATE", "flat? on|at|touch|in the? table|bottom", lambda: Said(b.GROUNDED)),
    P("STATE", "at table layer", lambda: Said(b.GROUNDED)),
    P("STATE", "as the bottom", lambda: Said(b.GROUNDED)),
    P("STATE", "off|above|off_of|raised_off|lifted_off|up_off the? table", lambda: Said(b.negate(b.GROUNDED))),
    P("STATE", "in the air", lambda: Said(b.negate(b.GROUNDED))),
    P("STATE", "ontop", lambda: Said(b.TOP)),
    P("STATE", "in|on|at LAYER", Said),
    P("STATE", "overhang _THEEDGE?", lambda: Said(b.OVERHANGING)),
    P(
        "STATE",
        "hang under|below|from PHRASE",
        lambda phrase: [
            Said(b.all_of(b.negate(b.GROUNDED), t.Linked(ON, b.NONE, b.ANY), trait)) for trait in link_to(UNDER, phrase)
        ],
    ),
    P("STATE", "AMOUNT stud? DIMENSION", lambda amount, measure: measuring(measure, amount)),
    P("STATE", "AMOUNT stud? DIMENSION AFTERBOUND", lambda a, m, operator: measuring(m, bounded_after(a, operator))),
    P("STATE", "NUMBER stud? long? or COMPARATIVE", lambda n, r: _than(t.Ranked(r.measure, r.operator + "="), n)),
    P(
        "STATE",
        "held|attached|held_on|held_down|hang_on by|with AMOUNT stud",
        lambda a: measuring("grip", a),
    ),
    P("STATE", "on AMOUNT stud", lambda amount: measuring("grip", amount)),
    P("STATE", "longer than it be wide", lambda: Said(b.negate(b.SQUARE))),
    P("STATE", "as long as it be wide", lambda: Said(b.SQUARE)),
    P("STATE", "MUTUAL", lambda link: Said(mutual=link)),
    P("STATE", "separate from_eachother?", lambda: Said(mutual=TOUCHING, denial="never")),
    P("STATE", "separate|away from PHRASE", lambda phrase: [_denied(said, True) for said in _linked(TOUCHING, phrase)]),
    # Said only with "be".
    P("COMPLEMENT", "STATE"),
    P("COMPLEMENT", "ADJECTIVE in_colour|in_size|in_shape?", lambda adjective: Said(adjective.trait)),
    P("COMPLEMENT", "PHRASE", _is_a, 1),
    P("COMPLEMENT", "MEASURED", cost=1),
    P("COMPLEMENT", "of MEASURED"),
    P("COMPLEMENT", "anything but|except COMPLEMENT", lambda said: Said(b.negate(said.of_one()))),
    P("COMPLEMENT", "both? COMPLEMENT ,? and|but COMPLEMENT", _and, 1),
    P("COMPLEMENT", "either? COMPLEMENT ,? _OR COMPLEMENT", _or, 1),
    P("COMPLEMENT", "COMPLEMENT ,? and|but not COMPLEMENT", lambda x, y: _and(x, y._replace(denial="not")), 1),
    P("COMPLEMENT", "neither COMPLEMENT nor COMPLEMENT", lambda x, y: Said(b.negate(b.any_of(x.of_one(), y.of_one())))),
    # Said with "have" or "with".
    P("MEASURED", "AMOUNT STUDS", lambda amount, measure: measuring(measure, amount)),
    P(
        "MEASURED",
        "AMOUNT STUDS AFTERBOUND",
        lambda a, measure, operator: measuring(measure, bounded_after(a, operator)),
    ),
    P("MEASURED", "an? PIECEMEASURE of? VERDICT stud?", measuring),
    P("MEASURED", "an? PARITY PIECEMEASURE", lambda check, measure: measuring(measure, Amount(check))),
    P("MEASURED", "the? size SIZE", Said),
    P("POSSESSED", "MEASURED"),
    P("POSSESSED", "no STUDS", lambda measure: measuring(measure, Amount(b.NONE))),
    P("POSSESSED", "an|some? STUDS", lambda measure: measuring(measure, Amount(b.SOME)), 1),
    P("POSSESSED", "all _OFTHE? stud covered", lambda: Said(b.measured("exposed", b.NONE))),
    P("POSSESSED", "all _OFTHE? stud exposed", lambda: Said(b.measured("covered", b.NONE))),
    P("POSSESSED", "AMOUNT of the STUDS", lambda amount, measure: measuring(measure, amount)),
    P("POSSESSED", "the most stud", lambda: Said(b.extreme("studs", True, b.ANY))),
    P("POSSESSED", "the least|fewest stud", lambda: Said(b.extreme("studs", False, b.ANY))),
    P("POSSESSED", "HAVINGLINK PHRASE", _linked),
    P("POSSESSED", "both? the|an? LIKENESS", lambda link: Said(mutual=link)),
    P("POSSESSED", "an? unique FEATURE", lambda feature: Said(t.Linked(t.Alike(feature), b.NONE, b.ANY))),
    P("POSSESSED", "PHRASE LINKS it|they|itself", _with_neighbour),
    P("POSSESSED", "PHRASE stacked? ontop", lambda phrase: _with_neighbour(phrase, ON)),
    P("POSSESSED", "PHRASE under", lambda phrase: _with_neighbour(phrase, UNDER)),
    P("POSSESSED", "PHRASE above", lambda phrase: _with_neighbour(phrase, ABOVE)),
    P("POSSESSED", "PHRASE below", lambda phrase: _with_neighbour(phrase, BELOW)),
    P("POSSESSED", "an duplicate|match|identical_duplicate", lambda: Said(b.linked(t.Alike("kind")))),
    P(
        "POSSESSED",
        "an ADJECTIVE? neighbour",
        lambda kind: [Said(b.linked(link, (kind or Noun()).trait)) for link in (TOUCHING, BESIDE)],
    ),
    P("POSSESSED", "an overhang", lambda: Said(b.OVERHANGING)),
    P("POSSESSED", "POSSESSED and|but POSSESSED", _and, 1),
    P("PLAIN", "STATE"),
    P("PLAIN", "be COMPLEMENT", _verb),
    P("PLAIN", "be all|every|both COMPLEMENT", _verb, 1),
    P("PLAIN", "be always COMPLEMENT", lambda said: _verb(said)._replace(always=True)),
    P("PLAIN", "always PLAIN", lambda said: said._replace(always=True)),
    P("PLAIN", "have|need POSSESSED", _verb),
    P("PLAIN", "be only|only_be LINK PHRASE", _only),
    P("PLAIN", "only be? STATE", _only_there, 1),
    P("PLAIN", "be only STATE", lambda said: _only_there(_verb(said)) if said.trait in (b.TOP, b.GROUNDED) else None),
    P("PLAIN", "only be COMPLEMENT", lambda said: _verb(said) if not isinstance(said.trait, t.Linked) else None),
    P("PLAIN", "only LINK PHRASE", _only, 1),
    P("VERB", "PLAIN"),
    P("VERB", "not PLAIN", _denied),
    P("VERB", "never PLAIN", lambda said: _denied(said, True)),
    P("VERB", "be not COMPLEMENT", lambda said: _denied(_verb(said))),
    P("VERB", "be never COMPLEMENT", lambda said: _denied(_verb(said), True)),
    P("VERB", "both? VERB ,? and|but VERB", _and, 1),
    P("VERB", "either? VERB ,? _OR VERB", _or, 1),
    P("VERB", "( VERB )"),
    P("STATE", "get? COMPARATIVE _UPWARDS", _tapering),
    P(
        "_UPWARDS",
        "as? it|you|the_pieces? get? up|higher|upwards|towards_the_top|from_bottom_to_top|from_the_bottom_up",
    ),
    P("STATE", "entirely supported", lambda: Said(b.negate(b.OVERHANGING))),
    P("STATE", "in the middle", lambda: _saying(MIDDLE)),
    P("_THEEDGE", "over|off|past|from|at|on|to? the|an|one edge|side|end"),
    P("_THEEDGE", "out|over|in_the_air|sideways"),
    P(
        "STATE",
        "overhang over|from|off|past? PHRASE",
        lambda p: _saying(b.all_of(b.OVERHANGING, x) for x in link_to(ON, p)),
        2,
    ),
    P("POSSESSED", "PHRASE", _partnered, 3),
    P("POSSESSED", "an LIKENESS duplicate|match", lambda link: Said(b.linked(link))),
    P("POSSESSED", "an duplicate|match of the LIKENESS", lambda link: Said(b.linked(link))),
    P("LAYER", "the tallest|highest stack", lambda: b.any_of(b.TOP, b.linked(t.Alike("stack"), b.TOP))),
    P("STATE", "tie for|as the? RANK", lambda rank: Said(b.extreme(rank[0], rank[1], b.ANY))),
    P("COMPLEMENT", "of the|an? colour? SORT colour?", lambda sort: Said(sort.trait), 2),
    P("COMPLEMENT", "the? LIKENESS piece|pieces|brick|bricks|block|blocks", lambda link: Said(mutual=link), 2),
    P("_THEEDGE", "over|off|past|from|beyond? the_support|it_be_support"),
    P("POSSESSED", "PHRASE both? LINK it? and LINK it", _each_side),
    P("COMPLEMENT", "either? COMPLEMENT ,|or|,_or COMPLEMENT ,? or both", _or),
    P("STATE", "above|higher_than LAYER", _above),
    P("POSSESSED", "an side of? VERDICT stud? long?", _with_a_side),
    P("POSSESSED", "an side longer than NUMBER stud?", lambda n: _with_a_side(Amount(b.at_least(n + 1)))),
    P(
        "_THEEDGE",
        "over|off|past|from the edge|side|end of something|an_other_piece|an_other|the_one_below|the_piece_below",
    ),
    P("POSSESSED", "none of the STUDS", lambda measure: measuring(measure, Amount(b.NONE))),
    P("POSSESSED", "some of the STUDS", lambda measure: measuring(measure, Amount(b.SOME))),
]
