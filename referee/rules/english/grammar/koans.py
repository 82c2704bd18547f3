"""What is said of a whole koan, or of each layer or stack: "has a plate", "is two bricks high", "is symmetrical"."""

from collections.abc import Iterable

from referee.catalogue import BRICK
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import CROSSWISE, ON, TOUCHING, exists, predicate, shared, tested
from referee.rules.english.grammar.amounts import bounded, bounded_after
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.grammar.quantities import commonest
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said, Share

HEIGHT, LENGTH, WIDTH = t.Extent("height"), t.Extent("length"), t.Extent("width")
LAYERS, STACKS, COLOURS = t.Distinct("layer", b.ANY), t.Distinct("stack", b.ANY), t.Distinct("colour", b.ANY)
EVERY_COLOUR = t.Colour("every colour of the box")
_MOST_BRICKS_HIGH = 16


def _bricks_high(amount: Amount) -> t.Rule | None:
    check = amount.check
    if check.kind in ("odd", "prime"):
        check = b.exactly(*filter(check.passes, range(1, _MOST_BRICKS_HIGH + 1)))
    # A strict bound lies one plate, not one brick, from the number that was said.
    slack = {"at least": 1 - BRICK, "at most": BRICK - 1}.get(check.kind, 0) * amount.strict
    return tested(HEIGHT, amount._replace(check=t.Check(check.kind, tuple(n * BRICK + slack for n in check.numbers))))


def high(amount: Amount | None, unit: str | None) -> list[t.Rule | None]:
    if amount is None:
        return []
    readings = {"brick": _bricks_high(amount), "plate": tested(HEIGHT, amount), "layer": tested(LAYERS, amount)}
    return [readings[unit]] if unit else [readings["brick"], readings["layer"]]


def _across(amount: Amount | None, extents: Iterable[t.Extent]) -> list[t.Rule]:
    return [tested(extent, amount) for extent in extents] if amount else []


def _footprint(size: t.Size) -> t.Rule:
    return b.all_of(b.has(LENGTH, b.exactly(size.length)), b.has(WIDTH, b.exactly(size.width)))


def _fits(size: t.Size) -> t.Rule:
    length = b.has(LENGTH, b.at_most(size.length))
    return length if size.width == size.length else b.all_of(length, b.has(WIDTH, b.at_most(size.width)))


def _made_of(phrase: NounPhrase) -> list[t.Rule]:
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    only = b.every(b.ANY, b.any_of(*(part.noun.trait for part in parts)))
    if any(part.noun.link for part in parts):
        return exists(
            phrase._replace(determiner="every") if phrase == parts[0] and isinstance(phrase, Phrase) else phrase
        )
    if all(part.determiner in ("mass", "plural", "only", "every") for part in parts):
        return [only]
    exact = tuple(part._replace(amount=Amount(part.amount.check)) for part in parts)
    rules = exists(Joined(phrase.kind, exact) if isinstance(phrase, Joined) else exact[0])
    return rules if all(part.noun.trait == b.ANY for part in parts) else [b.all_of(rule, only) for rule in rules]


def _all(noun: Noun) -> list[t.Rule]:
    if noun.link is not None:
        return predicate(Phrase("every", PIECES), Said(noun.trait, noun.link))
    return [b.every(b.ANY, noun.trait)] if noun.trait != b.ANY and not noun.other else []


def _mostly(noun: Noun) -> list[t.Rule]:
    half = Share(">", 1, 2)
    by_studs = shared(half, t.Total("studs", noun.trait), t.Total("studs", b.ANY))
    return [shared(half, t.Count(noun.trait), t.Count(b.ANY)), *commonest(noun, True, False), by_studs]


def either(first: t.Rule, second: t.Rule) -> list[t.Rule]:
    """In "no plate or a red piece" the "no" may or may not reach past the "or"."""
    reaches = (
        isinstance(first, t.Has) and first.check == b.NONE and isinstance(second, t.Has) and second.check == b.SOME
    )
    return [b.all_of(first, b.negate(second)), b.any_of(first, second)] if reaches else [b.any_of(first, second)]


def per(feature: t.Feature, check: t.Check | None, rule: t.Rule) -> t.Rule | None:
    """Groups do not nest: that would cost the judge a power of the number of pieces."""
    return None if any(isinstance(node, t.Per) for node in rule.walk()) else t.Per(feature, check, rule)


def _stack_of(phrase: NounPhrase) -> list[t.Rule | None]:
    """A lone piece is a stack of one, but nobody who asks for "a stack of reds" means that."""
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return [
            per("stack", b.SOME, rule)
            for check in phrase.amount.readings()
            for rule in _made_of(phrase._replace(amount=Amount(check)))
        ]
    return list(
        predicate(phrase._replace(determiner="some") if isinstance(phrase, Phrase) else phrase, Said(mutual=ON))
    )


def _pairs(amount: Amount, link: t.Link) -> list[t.Rule | None]:
    if not isinstance(link, t.Alike) or not link.same:
        return []
    return [
        per(link.feature, check, b.has(t.Count(b.ANY), size))
        for check in amount.readings()
        for size in (b.exactly(2), b.at_least(2))
    ]


def colour_blind(rule: t.Rule) -> t.Rule:
    return b.rewrite(rule, lambda node: t.Symmetric(node.kind, False) if isinstance(node, t.Symmetric) else node)


def has_only(phrase: NounPhrase) -> list[t.Rule]:
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return exists(phrase._replace(amount=phrase.amount._replace(hedge="only" if phrase.amount.hedge else "")))
    return _made_of(phrase)


def _of_every_colour(amount: Amount, noun: Noun | None) -> list[t.Rule | None]:
    """Every colour of the box, which the parser fills in, or every colour that the koan has."""
    trait = (noun or Noun()).trait
    of_the_box = [b.has(t.Count(b.all_of(EVERY_COLOUR, trait)), check) for check in amount.readings()]
    in_the_koan = per("colour", None, b.has(t.Count(trait), amount.check))
    return (
        [in_the_koan]
        if amount.check.kind == "at most"
        else [*of_the_box, *([in_the_koan] if amount.check != b.SOME or trait != b.ANY else [])]
    )


PRODUCTIONS = [
    P("_KOAN", "it|koan|koans|the_koan|an_koan|the_koans|this|the_stack|every_koan|all_koans|any_koan"),
    P("_KOAN", "the|an|all|every|all_the|all_of_the? white|valid|true koan|koans all?"),
    # What a koan can have.
    P("THING", "PHRASE", exists),
    P("THING", "all|entirely of? the? NOUN", _all, 1),
    P("THING", "mostly|mainly|predominantly NOUN", _mostly),
    P("THING", "an|some? overhang", lambda: b.some(b.OVERHANGING)),
    P("THING", "no overhang", lambda: b.none(b.OVERHANGING)),
    P("THING", "AMOUNT overhang", lambda amount: [b.has(t.Count(b.OVERHANGING), check) for check in amount.readings()]),
    P("THING", "some? stacked", lambda: b.some(b.linked(ON)), 1),
    P("THING", "an|some|atleast_one|atleast_an stack", lambda: b.some(b.linked(ON))),
    P("THING", "no stacked|stack", lambda: b.none(b.linked(ON))),
    P("THING", "some? touch|contact", lambda: [b.some(b.linked(TOUCHING)), b.every(b.ANY, b.linked(TOUCHING))], 1),
    P("THING", "no|not touch|contact", lambda: b.none(b.linked(TOUCHING))),
    P("THING", "an? contact between PHRASE", lambda phrase: predicate(phrase, Said(mutual=TOUCHING))),
    P("THING", "no contact between PHRASE", lambda phrase: predicate(phrase, Said(mutual=TOUCHING, denial="never"))),
    P("THING", "an? stack of PHRASE", _stack_of),
    P("THING", "an? stack of AMOUNT", lambda amount: _stack_of(Phrase("count", PIECES, amount)), 1),
    P(
        "THING",
        "an NUMBER piece|brick|block stack",
        lambda n: _stack_of(Phrase("count", PIECES, Amount(b.exactly(n), "bare"))),
    ),
    P("THING", "AMOUNT pair of? the? LIKENESS pieces|bricks|blocks?", _pairs),
    P(
        "THING",
        "AMOUNT of an kind",
        lambda a: [
            r for f in ("kind", "colour", "size") for r in exists(Phrase("count", PIECES.linked(t.Alike(f)), a))
        ],
    ),
    P(
        "THING",
        "AMOUNT of the same",
        lambda a: [
            r for f in ("kind", "colour", "size") for r in exists(Phrase("count", PIECES.linked(t.Alike(f)), a))
        ],
    ),
    P("THING", "an? mix|mixture|kind of? FEATURE", lambda feature: b.has(t.Distinct(feature, b.ANY), b.at_least(2)), 1),
    P("THING", "an? mix|mixture of PHRASE", exists),
    P("THING", "an? unique FEATURE", lambda feature: b.some(t.Linked(t.Alike(feature), b.NONE, b.ANY))),
    P("THING", "no repeated|duplicate of? FEATURE", lambda feature: b.all_different(feature, b.ANY)),
    P("THING", "an? height of VERDICT HEIGHTUNIT?", high),
    P("THING", "an? PARITY height", lambda check: high(Amount(check), None)),
    P("THING", "an? SIZE footprint", _footprint),
    P("THING", "an? square footprint", lambda: b.compare(LENGTH, "==", WIDTH)),
    P("THING", "SYMMETRY"),
    P("THING", "no SYMMETRY", b.negate),
    P(
        "THING",
        "THING per|in_every|on_every|in_all|on_all|at_every GROUPING",
        lambda rule, feature: per(feature, None, rule),
        3,
    ),
    P(
        "THING",
        "AMOUNT NOUN per|for_every|in_every|on_every GROUPING",
        lambda a, noun, f: per(f, None, b.has(t.Count(noun.trait), a.check)),
    ),
    P(
        "THING",
        "AMOUNT of? every FEATURE present?",
        lambda a, f: per(f, None, b.has(t.Count(b.ANY), a.check)) if f != "colour" and a.check != b.SOME else None,
    ),
    P("THING", "AMOUNT NOUN? of every colour", _of_every_colour),
    P("THING", "all|every _OFTHE? colour", lambda: _of_every_colour(Amount(b.SOME), None)),
    P("THING", "the? presence|existence|inclusion of THING"),
    P("THINGS", "THING"),
    P("THINGS", "both? THINGS and|but|plus|with THING", b.all_of, 2),
    P("THINGS", "THINGS , and|but? THING", b.all_of, 2),
    P("THINGS", "THINGS ,? but_not|and_not|without|but_without THING", lambda x, y: b.all_of(x, b.negate(y)), 2),
    P("THINGS", "either? THINGS _OR THING", either, 2),
    P("GROUPING", "PLACE"),
    P("GROUPING", "FEATURE"),
    P("HEIGHTUNIT", "brick|bricks|block|blocks|fullbrick|fullbricks", lambda: "brick"),
    P("HEIGHTUNIT", "plate|plates", lambda: "plate"),
    P("HEIGHTUNIT", "layer", lambda: "layer"),
    P("HEIGHTUNIT", "piece|pieces", lambda: ["layer", "brick"]),
    P(
        "SYMMETRY",
        "mirror|reflection|reflectional|reflective|bilateral|bilaterally|line? symmetric|symmetry",
        lambda: t.Symmetric("mirror", True),
    ),
    P("SYMMETRY", "an|the_same_as_the|the_same? mirror image of_itself?", lambda: t.Symmetric("mirror", True)),
    P("SYMMETRY", "an line|plane|axis of symmetry", lambda: t.Symmetric("mirror", True)),
    P(
        "SYMMETRY",
        "asymmetric|asymmetrical|asymmetry|unsymmetrical|non_symmetric",
        lambda: t.Not(t.Symmetric("mirror", True)),
    ),
    P("SYMMETRY", "turn|half_turn symmetric|symmetry", lambda: t.Symmetric("half turn", True)),
    P("SYMMETRY", "_HALFTURN turn? symmetric|symmetry", lambda: t.Symmetric("half turn", True)),
    P(
        "SYMMETRY",
        "look? the_same|unchanged|identical if|after|under|by you? turn? it|it_be_turn? by? _HALFTURN turn?",
        lambda: t.Symmetric("half turn", True),
    ),
    P("SYMMETRY", "look? the same in an mirror", lambda: t.Symmetric("mirror", True)),
    P("SYMMETRY", "SYMMETRY in? shape only?", colour_blind),
    P("_HALFTURN", "NUMERAL degrees?", lambda n: n == 180 or None),
    P(
        "_HALFTURN",
        "half_round|an_half_turn|half_an_turn|half_direction_round|halfway_round|halfway_around|around|round",
    ),
    # What a koan can be.
    P("FORM", "SYMMETRY"),
    P("FORM", "AMOUNT HEIGHTUNIT? high|tall|in_height", high),
    P("FORM", "AMOUNT HEIGHTUNIT? high|tall ,? AFTERBOUND", lambda a, unit, op: high(bounded_after(a, op), unit)),
    P("FORM", "AMOUNT HEIGHTUNIT AFTERBOUND high|tall", lambda a, unit, op: high(bounded_after(a, op), unit)),
    P("FORM", "stacked AMOUNT HEIGHTUNIT? high|tall", high),
    P("TALLER", "taller|higher than", lambda: ">"),
    P("TALLER", "lower than", lambda: "<"),
    P("TALLER", "shorter than", lambda: "<", 1),
    P("TALLER", "no TALLER", b.OPPOSITE.get),
    P("TALLER", "atleast as tall|high as", lambda: ">="),
    P("TALLER", "as tall|high as", lambda: "=="),
    P("FORM", "TALLER NUMBER HEIGHTUNIT? high|tall?", lambda op, n, unit: high(bounded(op, n), unit)),
    P("FORM", "TALLER an|exactly_one HEIGHTUNIT", lambda op, unit: high(bounded(op, 1), unit)),
    P(
        "FORM",
        "TALLER it be wide",
        lambda op: [b.compare(b.times(2, HEIGHT), op, b.times(5, side)) for side in (WIDTH, LENGTH)],
    ),
    P("FORM", "TALLER it be long", lambda op: b.compare(b.times(2, HEIGHT), op, b.times(5, LENGTH))),
    P(
        "FORM",
        "wider|longer than it be tall|high",
        lambda: [b.compare(b.times(5, s), ">", b.times(2, HEIGHT)) for s in (LENGTH, WIDTH)],
    ),
    P("FORM", "longer than it be wide", lambda: b.compare(LENGTH, ">", WIDTH)),
    P("FORM", "as long as it be wide", lambda: b.compare(LENGTH, "==", WIDTH)),
    P("FORM", "AMOUNT stud? long|in_length", lambda amount: tested(LENGTH, amount)),
    P("FORM", "AMOUNT stud wide|in_width", lambda amount: tested(WIDTH, amount)),
    P("FORM", "AMOUNT brick|bricks|block|blocks|pieces? wide", lambda amount: _across(amount, (LENGTH, WIDTH))),
    P("FORM", "AMOUNT brick|bricks|block|blocks|pieces long", lambda amount: _across(amount, (LENGTH, WIDTH))),
    P("FORM", "AMOUNT stud? across", lambda amount: _across(amount, (LENGTH, WIDTH))),
    P(
        "FORM",
        "AMOUNT stud? across|long|wide at|on|along the longest|widest side|run?",
        lambda amount: tested(LENGTH, amount),
    ),
    P(
        "FORM",
        "AMOUNT stud? across|wide at|on|along the narrowest|shortest side|run?",
        lambda amount: tested(WIDTH, amount),
    ),
    P(
        "FORM",
        "RANKING NUMBER stud?",
        lambda r, n: _across(bounded(r.operator, n), {"length": [LENGTH], "width": [WIDTH]}.get(r.measure, [])),
    ),
    P(
        "FORM",
        "fit in|inside|within|on|into|inside_of an? SIZE stud? square|area|footprint|grid|space|box|oblong?",
        _fits,
    ),
    P("FORM", "very? tall|high", lambda: [b.has(HEIGHT, b.at_least(n * BRICK)) for n in (2, 3, 4)], 2),
    P("FORM", "very? short|low", lambda: [b.has(HEIGHT, b.at_most(n * BRICK)) for n in (1, 2)], 2),
    P("FORM", "very? big", lambda: [b.has(t.Count(b.ANY), b.at_least(n)) for n in (4, 6)], 2),
    P("FORM", "very? small", lambda: [b.has(t.Count(b.ANY), b.at_most(n)) for n in (2, 3)], 2),
    P("FORM", "very? long|wide", lambda: [b.has(LENGTH, b.at_least(n)) for n in (6, 8)], 2),
    P("FORM", "entirely? flat", lambda: [b.has(LAYERS, b.exactly(1)), b.every(b.ANY, b.PLATE)]),
    P("FORM", "monochrome", lambda: b.all_same("colour", b.ANY)),
    P("FORM", "multicoloured", lambda: b.has(COLOURS, b.at_least(2))),
    P("FORM", "all? in? one|exactly_one attached? stack", lambda: b.has(STACKS, b.exactly(1))),
    P(
        "FORM",
        "all? attached|in_one_piece|one_attached_piece together?",
        lambda: [b.all_same(f, b.ANY) for f in ("stack", "cluster")],
    ),
    P("FORM", "all|entirely? of|in? ONEFEATURE", lambda feature: b.all_same(feature, b.ANY)),
    P("FORM", "all|entirely? the same SAMENESS throughout", lambda link: _all(Noun(link=link))),
    P("FORM", "madeof PHRASE", _made_of),
    P("FORM", "madeof all NOUN", _all),
    P("FORM", "madeof THING", cost=2),
    P("FORM", "madeof only THING", cost=2),
    P("DEED", "have|need|with THINGS"),
    P("DEED", "only have|need PHRASE", has_only),
    P("DEED", "only have|need|be AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check)),
    P("DEED", "without THINGS", b.negate),
    P("DEED", "be? FORM"),
    P("DEED", "be THING", lambda rule: None if isinstance(rule, t.Has) and rule.check == b.SOME else rule, 1),
    P("DEED", "be SORT", lambda sort: [b.every(b.ANY, sort.trait), *exists(Phrase("mass", sort))], 1),
    P("DEED", "be an stack", lambda: [b.has(STACKS, b.exactly(1)), b.some(b.linked(ON))]),
    P("DEED", "be all STATE", lambda said: predicate(Phrase("every", PIECES), said), 1),
    P("DEED", "have PHRASE VERB", lambda phrase, said: None if said.has_verb else predicate(phrase, said), 2),
    P("DEEDS", "DEED"),
    P("DEEDS", "not|never DEED", b.negate),
    P("DEEDS", "be not|never FORM", b.negate),
    P("DEEDS", "be not|never THING", b.negate, 1),
    P("DEEDS", "have not THINGS", b.negate, 1),
    P("DEEDS", "both? DEEDS ,? and|but DEEDS", b.all_of, 2),
    P("DEEDS", "either? DEEDS ,? or DEEDS", b.any_of, 2),
    P("DEEDS", "be FORM ,? and|but FORM", b.all_of, 1),
    P(
        "FORM",
        "in AMOUNT separate? pieces|sections",
        lambda amount: [b.has(t.Distinct(f, b.ANY), amount.check) for f in ("cluster", "stack")],
    ),
    P("FORM", "in AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check), 1),
    P("SYMMETRY", "SYMMETRY in both? shape_and_colour|colour_and_shape"),
    P("SYMMETRY", "the? same on both sides", lambda: t.Symmetric("mirror", True)),
    P("THING", "AMOUNT HEAD? in an|one stack", lambda amount, _: _stack_of(Phrase("count", PIECES, amount))),
    P(
        "THING",
        "one different FEATURE",
        lambda f: [b.has(t.Distinct(f, b.ANY), b.exactly(2)), b.some(t.Linked(t.Alike(f), b.NONE, b.ANY))],
        -1,
    ),
    P("CLAUSE", "the? footprint be an? SIZE", _footprint),
    P("THING", "an right angle", lambda: b.some(b.linked(CROSSWISE))),
]
