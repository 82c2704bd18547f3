"""What is said of pieces: "is red", "touches a blue one", "are all the same size"."""

from collections.abc import Callable, Iterable

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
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
    link_to,
)
from referee.rules.english.grammar.amounts import bounded, bounded_after
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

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
    """ "Bigger than a 2x2" measures a piece; it does not ask for a 2x2 in the koan."""
    is_indefinite = isinstance(phrase, Phrase) and phrase.determiner in ("some", "mass") and phrase.amount.hedge == ""
    if isinstance(link, t.Ranked) and isinstance(phrase, Phrase) and isinstance(size := phrase.noun.trait, t.Size):
        if is_indefinite and not phrase.noun.other and link.measure in _SIZE_MEASURES:
            said = measuring(link.measure, bounded(link.operator, _SIZE_MEASURES[link.measure](size)))
            return [said] if said else []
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


def _alike(join: Callable[..., t.Link], same: bool, features: tuple[t.Feature, ...]) -> t.Link:
    return join(*(t.Alike(feature, same) for feature in features))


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
    return check and b.measured("layer", check)


def _ranking(measure: t.Measure, more: str, less: str) -> list[P]:
    return [
        P("COMPARATIVE", more, lambda: t.Ranked(measure, ">")),
        P("COMPARATIVE", less, lambda: t.Ranked(measure, "<")),
    ]


def _only(link: t.Link, phrase: NounPhrase) -> list[Said]:
    """ "only touches reds" """
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return _saying(link_to(link, phrase._replace(amount=Amount(phrase.amount.check))))
    noun = parts[0].noun._replace(trait=b.any_of(*(part.noun.trait for part in parts)))
    return _saying(link_to(link, Phrase("only", noun)))


def _side_by_side_and(first: t.Link, second: t.Link) -> t.Link | None:
    """ "side by side in the same layer, touching" """
    if BESIDE not in b.conjuncts(first) and ON not in b.conjuncts(first):
        return None
    return first if second == TOUCHING else b.all_of(first, second)


PRODUCTIONS = [
    P("FEATURE", "colour", lambda: "colour"),
    P("FEATURE", "size|footprint", lambda: "size"),
    P("FEATURE", "length", lambda: "length"),
    P("FEATURE", "width", lambda: "width"),
    P("FEATURE", "thickness", lambda: "thickness"),
    P("FEATURE", "number_of_stud|stud_count|area", lambda: "studs"),
    P("FEATURE", "mould", lambda: "shape"),
    P("FEATURE", "shape", lambda: ["size", "shape"]),
    P("FEATURE", "kind", lambda: ["size", "shape", "kind"]),
    P("FEATURE", "exactly_kind", lambda: "kind"),
    P("FEATURE", "height", lambda: ["thickness", "layer"]),
    P("FEATURE", "FEATURE of piece|pieces|brick|bricks|block|blocks"),
    P("FEATURE", "piece|brick|block FEATURE", cost=1),
    P("PLACE", "layer", lambda: "layer"),
    P("PLACE", "stack", lambda: "stack"),
    P("PLACE", "cluster", lambda: "cluster"),
    P("ONEFEATURE", "one|exactly_one|only_one|single|an_alike|one_solid|an_solid|alike FEATURE only?"),
    P("ALLFEATURES", "both? FEATURE and the? same? FEATURE", lambda a, c: (a, c)),
    P("ALLFEATURES", "FEATURE , FEATURE ,? and FEATURE", lambda *features: features),
    P("ANYFEATURES", "either? FEATURE or|nor|slash FEATURE", lambda a, c: (a, c)),
    P("ANYFEATURES", "FEATURE", lambda feature: (feature,)),
    P("SAMENESS", "ALLFEATURES", lambda features: _alike(b.all_of, True, features)),
    P("SAMENESS", "ANYFEATURES", lambda features: _alike(b.any_of, True, features)),
    P("DIFFERENCE", "ALLFEATURES", lambda features: _alike(b.all_of, False, features)),
    P("DIFFERENCE", "ANYFEATURES", lambda features: _alike(b.any_of, False, features)),
    P("LIKENESS", "same|equal|identical|match|alike|like|exactly_the_same|equally|repeated|duplicate SAMENESS"),
    P("LIKENESS", "different|differ|distinct|another|an_other DIFFERENCE"),
    P("PIECEMEASURE", "length", lambda: "length"),
    P("PIECEMEASURE", "width", lambda: "width"),
    P("PIECEMEASURE", "number_of_stud|stud_count|area", lambda: "studs"),
    P("DIMENSION", "long|in_length", lambda: "length"),
    P("DIMENSION", "wide|in_width", lambda: "width"),
    P("STUDS", "stud", lambda: "studs"),
    P("STUDS", "exposed_stud|stud_exposed|stud_be_exposed|stud_that_be_exposed|stud_left_exposed", lambda: "exposed"),
    P("STUDS", "covered_stud|stud_covered|stud_be_covered|stud_that_be_covered", lambda: "covered"),
    *_ranking("studs", "bigger", "smaller"),
    *_ranking("length", "longer", "shorter"),
    *_ranking("width", "wider", "narrower"),
    *_ranking("thickness", "thicker", "flatter"),
    P("COMPARATIVE", "thinner", lambda: [t.Ranked("thickness", "<"), t.Ranked("width", "<")]),
    P("GRADABLE", "big", lambda: "studs"),
    P("GRADABLE", "thick", lambda: "thickness"),
    P("GRADABLE", "DIMENSION"),
    P("RANKING", "strictly? COMPARATIVE in_size? than|then"),
    P("RANKING", "no RANKING", b.negate),
    P("RANKING", "atleast as GRADABLE as", lambda measure: t.Ranked(measure, ">=")),
    P("RANKING", "atmost as GRADABLE as", lambda measure: t.Ranked(measure, "<=")),
    P("RANKING", "COMPARATIVE than? or equal to|in_size_to", lambda r: t.Ranked(r.measure, r.operator + "=")),
    P("LINK", "RANKING"),
    P("LINK", "on", lambda: ON),
    P("LINK", "cover", lambda: ON, 1),
    P("LINK", "under|support", lambda: UNDER),
    P("LINK", "above|higher_than|higher_up_than|stacked_above", lambda: ABOVE),
    P("LINK", "below|lower_than|lower_down_than", lambda: BELOW),
    P("LINK", "over", lambda: [ON, ABOVE]),
    P("LINK", "taller than", lambda: [t.Ranked("thickness", ">"), ABOVE]),
    P("LINK", "touch", lambda: TOUCHING),
    P("LINK", "beside|touch_at_the_side|adjacent", lambda: BESIDE),
    P("LINK", "attached to|with", lambda: [ATTACHED, TOUCHING]),
    P("LINK", "stacked with|together_with", lambda: ATTACHED),
    P("LINK", "run? parallel to|with", lambda: PARALLEL),
    P("LINK", "run? in? the same direction as", lambda: PARALLEL),
    P("LINK", "run? crosswise to|with", lambda: CROSSWISE),
    P("LINK", "across|crosswise_on|crosswise_over|crosswise_across", lambda: b.all_of(ON, CROSSWISE)),
    P("LINK", "cross over?", lambda: [b.all_of(ON, CROSSWISE), CROSSWISE]),
    P("LINK", "parallel on", lambda: b.all_of(ON, PARALLEL)),
    P("LINK", "identical to|with", lambda: t.Alike("kind")),
    P("LINK", "not identical to", lambda: t.Alike("kind", False), 3),
    P("LINK", "unlike", lambda: t.Alike("kind", False)),
    P("LINK", "of? the|an? LIKENESS as|from|to|than|with"),
    P("LINK", "match|equal in? the? SAMENESS of|with|to"),
    P("LINK", "differ|different in DIFFERENCE from|to"),
    P("LINK", "share an|the|the_same? SAMENESS with"),
    P("LINK", "as GRADABLE as", lambda measure: t.Alike(measure), 1),
    P("LINK", "in|on|at the same PLACE as", t.Alike),
    P("LINK", "layer with", lambda: t.Alike("layer")),
    P("LINK", "in|on|at an different|separate PLACE from|to|than", lambda place: t.Alike(place, False)),
    P("LINK", "in|on|at an higher layer than", lambda: t.Ranked("layer", ">")),
    P("LINK", "in|on|at an lower layer than", lambda: t.Ranked("layer", "<")),
    P("LINK", "in|on|at no higher an layer than", lambda: t.Ranked("layer", "<=")),
    P("LINK", "in|on|at no lower an layer than", lambda: t.Ranked("layer", ">=")),
    P("LINKS", "LINK"),
    P("LINKS", "both? LINKS and LINK", b.all_of, 1),
    P("LINKS", "both? LINKS and|but not LINK", lambda first, second: b.all_of(first, b.negate(second)), 1),
    P("LINKS", "either? LINKS _OR LINK", b.any_of, 1),
    P("LINK", "( LINKS )"),
    P("HAVINGLINK", "more stud than", lambda: t.Ranked("studs", ">")),
    P("HAVINGLINK", "less stud than", lambda: t.Ranked("studs", "<")),
    P("HAVINGLINK", "atleast as many stud as", lambda: t.Ranked("studs", ">=")),
    P("HAVINGLINK", "as many stud as", lambda: t.Alike("studs")),
    P("HAVINGLINK", "the|an? LIKENESS as|from|to|than"),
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
    P("STATE", "above the ORDINAL layer", lambda n: Said(b.measured("layer", b.at_least(n + 1)))),
    P("STATE", "overhang the_edge?", lambda: Said(b.OVERHANGING)),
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
        "an? SIZE or COMPARATIVE",
        lambda size, r: _linked(t.Ranked(r.measure, r.operator + "="), Phrase("some", Noun(size))),
    ),
    P(
        "STATE",
        "held|attached|held_on|attached_on|held_down|hang_on by|with AMOUNT stud",
        lambda a: measuring("grip", a),
    ),
    P("STATE", "on AMOUNT stud", lambda amount: measuring("grip", amount)),
    P("STATE", "longer than it be wide", lambda: Said(b.negate(b.SQUARE))),
    P("STATE", "as long as it be wide", lambda: Said(b.SQUARE)),
    P("STATE", "MUTUAL", lambda link: Said(mutual=link)),
    P("STATE", "separate from_eachother?", lambda: Said(mutual=TOUCHING, denial="never")),
    P("STATE", "separate|away from PHRASE", lambda phrase: [_denied(said, True) for said in _linked(TOUCHING, phrase)]),
    P("_EACHOTHER", "eachother|themselves"),
    P("MUTUAL", "LINKS _EACHOTHER"),
    P("MUTUAL", "HAVINGLINK _EACHOTHER"),
    P("MUTUAL", "touch together?", lambda: TOUCHING),
    P("MUTUAL", "touch at|on the side|sides", lambda: BESIDE),
    P("MUTUAL", "sidebyside|adjacent", lambda: BESIDE),
    P("MUTUAL", "stacked|stack together|vertically?", lambda: ON),
    P("MUTUAL", "one? on the other", lambda: ON, 1),
    P("MUTUAL", "attached together?", lambda: [ATTACHED, TOUCHING]),
    P("MUTUAL", "together", lambda: [TOUCHING, ATTACHED], 1),
    P("MUTUAL", "run? parallel", lambda: PARALLEL),
    P("MUTUAL", "run? in? the|one same? direction", lambda: PARALLEL),
    P("MUTUAL", "run? crosswise|in_different_direction|different_direction", lambda: CROSSWISE),
    P("MUTUAL", "cross", lambda: [b.all_of(ON, CROSSWISE), CROSSWISE]),
    P("MUTUAL", "identical|exactly_the_same", lambda: t.Alike("kind")),
    P("MUTUAL", "the_same|same|alike|match|equal", lambda: [t.Alike(f) for f in ("kind", "colour", "size")], 1),
    P("MUTUAL", "different|differ|distinct", lambda: [t.Alike(f, False) for f in ("kind", "colour", "size")], 1),
    P("MUTUAL", "of? the|an? LIKENESS"),
    P("MUTUAL", "of? ONEFEATURE", t.Alike),
    P("MUTUAL", "the? match|same|equal|alike|identical|agree in SAMENESS"),
    P("MUTUAL", "differ|different|unique|distinct in DIFFERENCE"),
    P("MUTUAL", "share an|the|the_same|one|an_common? SAMENESS"),
    P("MUTUAL", "equally GRADABLE", t.Alike),
    P("MUTUAL", "in|on|at the_same|one|exactly_one|same PLACE", t.Alike),
    P("MUTUAL", "in|on|at different|separate PLACE", lambda place: t.Alike(place, False)),
    P("MUTUAL", "MUTUAL ,? MUTUAL", _side_by_side_and, 1),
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
    P("POSSESSED", "the|an? LIKENESS", lambda link: Said(mutual=link)),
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
    P("POSSESSED", "POSSESSED and POSSESSED", _and, 1),
    P("PLAIN", "STATE"),
    P("PLAIN", "be all|every|both? COMPLEMENT", _verb),
    P("PLAIN", "have|need POSSESSED", _verb),
    P("PLAIN", "be only|only_be LINK PHRASE", _only),
    P("PLAIN", "only be? STATE", lambda said: said if not isinstance(said.trait, t.Linked) else None, 1),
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
]
