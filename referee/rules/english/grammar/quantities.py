"""Numbers that describe a koan, and their comparisons: "the number of colours", "more reds than blues"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import TOUCHING, shared, tested
from referee.rules.english.grammar.amounts import bounded_after
from referee.rules.english.phrases import Amount, Noun, NounPhrase, Phrase, Said, Share

_ONE_EACH: tuple[t.Operator, ...] = ("==", ">=")
_ALSO_MEASURES = ("studs", "length", "width")


def _count(noun: Noun) -> t.Quantity | None:
    if noun.other or (noun.link is not None and noun.link != TOUCHING):
        return None
    return t.Count(noun.trait if noun.link is None else b.all_of(noun.trait, b.linked(noun.link, noun.trait)))


def _whole(phrase: NounPhrase | None) -> t.Trait | None:
    """The pieces of "of the red pieces", or all of them if nothing is said."""
    if phrase is None:
        return b.ANY
    is_whole = isinstance(phrase, Phrase) and phrase.determiner in ("the", "every", "plural", "mass")
    if not is_whole or not isinstance(phrase, Phrase) or phrase.noun.link or phrase.noun.other:
        return None
    return phrase.noun.trait


def _of(quantity: t.Quantity, phrase: NounPhrase | None) -> t.Quantity | None:
    trait = _whole(phrase)
    return b.counted_among(quantity, trait) if trait else None


def _where(quantity: t.Quantity, said: Said) -> t.Quantity | None:
    """ "Colours on the table"; but "studs on a red piece" are its own, not those of the pieces on it."""
    if said.mutual or (isinstance(quantity, t.Total) and isinstance(said.trait, t.Linked)):
        return None
    return b.counted_among(quantity, said.of_one())


def so_many(amount: Amount, quantity: t.Quantity) -> list[t.Rule]:
    """A bare total is exact, but "two colours" may mean at least two."""
    is_open = isinstance(quantity, t.Distinct) and quantity.feature not in ("layer", "stack", "cluster")
    checks = amount.readings() if is_open and amount.check != b.exactly(1) else [amount.check]
    return [b.has(quantity, check) for check in checks]


def _pair(noun: Noun) -> tuple[t.Quantity, ...] | None:
    return tuple(map(t.Count, noun.members)) or None


def _all_equal(quantities: tuple[t.Quantity, ...]) -> t.Rule:
    return b.all_of(*(b.compare(quantities[0], "==", other) for other in quantities[1:]))


def _like(first: t.Quantity, second: t.Quantity) -> t.Quantity:
    """In "more red than blue studs" the first side borrows the noun of the second."""
    if isinstance(first, t.Count) and isinstance(second, t.Total) and isinstance(first.trait, t.Colour):
        return t.Total(second.measure, first.trait) if isinstance(second.trait, t.Colour) else first
    return first


def _more(extra: Amount | None, first: t.Quantity, second: t.Quantity) -> t.Rule | None:
    first = _like(first, second)
    if extra is None:
        return b.compare(first, ">", second)
    if extra.check.kind not in ("one of", "at least") or len(extra.check.numbers) > 1:
        return None
    operator: t.Operator = "==" if extra.check.kind == "one of" else ">="
    return b.compare(first, operator, b.plus(second, t.Constant(extra.check.numbers[0])))


def _between_places(first: t.Trait, operator: t.Operator, unit: t.Quantity, second: t.Trait) -> t.Rule | None:
    left, right = b.counted_among(unit, first), b.counted_among(unit, second)
    return b.compare(left, operator, right) if left and right else None


def _share_of(share: Share, unit: t.Quantity, trait: t.Trait | None) -> t.Rule | None:
    part = b.counted_among(unit, trait) if trait else None
    return shared(share, part, unit) if part else None


def commonest(noun: Noun, most: bool, ties: bool | None) -> list[t.Rule]:
    if not isinstance(noun.trait, t.Colour | t.Size):
        return []
    return [t.Commonest(noun.trait, most, allowed) for allowed in (False, True) if ties in (None, allowed)]


def _totalled(phrase: NounPhrase, amount: Amount, unit: t.Quantity) -> t.Rule | None:
    quantity = _of(unit, phrase)
    return tested(quantity, amount) if quantity else None


PRODUCTIONS = [
    # What can be counted besides pieces.
    P("TALLY", "FEATURE", lambda feature: Unlikely(t.Distinct(feature, b.ANY), 3 * (feature in _ALSO_MEASURES))),
    P("TALLY", "different|distinct|unique|separate FEATURE", lambda feature: t.Distinct(feature, b.ANY)),
    P("TALLY", "different|distinct|separate|individual? PLACE", lambda place: t.Distinct(place, b.ANY)),
    P("TALLY", "separate|independent koans", lambda: [t.Distinct("cluster", b.ANY), t.Distinct("stack", b.ANY)]),
    P("TALLY", "STUDS", lambda measure: t.Total(measure, b.ANY)),
    P("TALLY", "SORT STUDS", lambda sort, measure: t.Total(measure, sort.trait)),
    P("TALLY", "exposed SORT stud", lambda sort: t.Total("exposed", sort.trait)),
    P("TALLY", "TALLY of|among|on|in|across|from|belong_to PHRASE", _of, 1),
    P("TALLY", "TALLY that? be? STATE", _where, 2),
    P("TALLY", "TALLY present"),
    P("UNIT", "TALLY"),
    P("UNIT", "NOUN present?", _count),
    P("UNIT", "NOUN + NOUN", lambda x, y: b.plus(t.Count(x.trait), t.Count(y.trait)), 1),
    P("MEASURE", "the? total? number|count|total|sum of? the|all|all_the? UNIT total?"),
    P("MEASURE", "the? total? UNIT count|number|total|sum", cost=1),
    P("MEASURE", "the? total TALLY"),
    P("MEASURE", "the? total? number of UNIT that? it|the_koan|there have|be"),
    P("MEASURE", "how many UNIT it_have|there_be?"),
    P(
        "MEASURE",
        "the? total|sum_of|sum_of_the|sum_of_all_the|sum_of_all PIECEMEASURE of PHRASE",
        lambda m, p: _of(t.Total(m, b.ANY), p),
    ),
    P(
        "MEASURE",
        "the? sum of the|all|all_the? piece|brick|block? PIECEMEASURE",
        lambda measure: t.Total(measure, b.ANY),
    ),
    P("MEASURE", "the? total area", lambda: t.Total("studs", b.ANY)),
    P("MEASURE", "the? koan|koans? total? height in plates", lambda: t.Extent("height")),
    P("MEASURE", "the? koan|koans? length in_stud?", lambda: t.Extent("length")),
    P("MEASURE", "the? koan|koans? width in_stud?", lambda: t.Extent("width")),
    P("MEASURE", "the? total length", lambda: [t.Extent("length"), t.Total("length", b.ANY)]),
    P("MEASURE", "( QUANTITY )"),
    P("TERM", "MEASURE"),
    P("TERM", "FACTOR MEASURE", b.times),
    P("QUANTITY", "TERM"),
    P("QUANTITY", "QUANTITY plus|+ TERM", b.plus),
    P("QUANTITY", "QUANTITY plus|+ NUMBER", lambda quantity, n: b.plus(quantity, t.Constant(n))),
    P("QUANTITY", "the? difference between|of MEASURE and MEASURE", t.Gap),
    P("QUANTITY", "the? difference between|in PAIR", lambda pair: t.Gap(*pair) if len(pair) == 2 else None),
    P("SIDE", "QUANTITY"),
    P("SIDE", "UNIT", cost=2),
    P("SIDE", "UNIT plus UNIT", b.plus, 2),
    P("PAIR", "the? number|count of NOUN", _pair),
    P("PAIR", "NOUN", _pair, 1),
    P("PAIR", "the? number|count of UNIT and|as|as_of|and_of|to UNIT", lambda x, y: (x, y), 1),
    P("PAIR", "MEASURE and MEASURE", lambda x, y: (x, y)),
    P("RELATES", "be? equal|equal_to|the_same_as|same_as|match|exactly_equal_to", lambda: "=="),
    P("RELATES", "be? BOUND"),
    P("RELATES", "be? exceed|outnumber|bigger_than|higher_than", lambda: ">"),
    P("RELATES", "be? smaller_than|lower_than", lambda: "<"),
    P("RELATES", "be? different_from|different_to|differ_from|different_than", lambda: "!="),
    P("RELATES", "be? not|never RELATES", b.OPPOSITE.get),
    P("CLAUSE", "QUANTITY be? VERDICT stud?", tested),
    P("CLAUSE", "UNIT equal|be? VERDICT", tested, 4),
    P("CLAUSE", "SIDE add_up_to|sum_to|total|come_to|add_up|total_to VERDICT", tested),
    P("CLAUSE", "the|all|all_the TALLY add_up_to|sum_to|total|come_to VERDICT", tested),
    P(
        "CLAUSE",
        "the|all_the? PIECEMEASURE of PHRASE add_up_to|sum_to|total VERDICT stud?",
        lambda m, p, a: _totalled(p, a, t.Total(m, b.ANY)),
    ),
    P(
        "CLAUSE",
        "the|all_the? piece|brick|block? PIECEMEASURE add_up_to|sum_to VERDICT stud?",
        lambda m, a: tested(t.Total(m, b.ANY), a),
    ),
    P("CLAUSE", "PHRASE have AMOUNT TALLY total", _totalled),
    P("CLAUSE", "PHRASE have_total|total_have|total|add_up_to|together_have AMOUNT TALLY", _totalled),
    P(
        "CLAUSE",
        "PHRASE have|come_in|be|be_in AMOUNT TALLY",
        lambda p, a, unit: _totalled(p, a, unit) if isinstance(unit, t.Distinct) and not a.hedge else None,
        2,
    ),
    P("CLAUSE", "SIDE RELATES SIDE", b.compare),
    P("CLAUSE", "QUANTITY be QUANTITY", lambda x, y: b.compare(x, "==", y), 1),
    P("CLAUSE", "QUANTITY be AMOUNT more than QUANTITY", lambda x, extra, y: _more(extra, x, y)),
    P("CLAUSE", "QUANTITY be AMOUNT less than QUANTITY", lambda x, extra, y: _more(extra, y, x)),
    P("CLAUSE", "PAIR be equal|the_same|equal_in_number|balanced", _all_equal),
    P("CLAUSE", "PAIR match|in_equal_number|appear_in_equal_number|appear_equally_often", _all_equal, 1),
    P("CLAUSE", "PAIR differ by AMOUNT", lambda pair, amount: tested(t.Gap(*pair), amount) if len(pair) == 2 else None),
    P(
        "CLAUSE",
        "SHARE _OFTHE? TALLY be|belong_to|be_on|come_from|be_from PHRASE",
        lambda s, unit, p: _share_of(s, unit, _whole(p)),
    ),
    P(
        "CLAUSE",
        "SHARE _OFTHE? stud be exposed",
        lambda share: shared(share, t.Total("exposed", b.ANY), t.Total("studs", b.ANY)),
    ),
    P(
        "CLAUSE",
        "SHARE _OFTHE? stud be covered",
        lambda share: shared(share, t.Total("covered", b.ANY), t.Total("studs", b.ANY)),
    ),
    P("CLAUSE", "PHRASE make up SHARE _OFTHE UNIT", lambda p, share, unit: _share_of(share, unit, _whole(p))),
    P("MORE", "more", lambda: ">"),
    P("MORE", "less", lambda: "<"),
    P("MORE", "as_many|the_same_number_of|same_number_of|only_as_many|exactly_as_many|as_much", lambda: "=="),
    P("MORE", "atleast as many|much", lambda: ">="),
    P("MORE", "atmost_as_many|no_more|not_more", lambda: "<="),
    P("MORE", "no less", lambda: ">="),
    P("CLAUSE", "LAYER have|cover MORE UNIT than|as LAYER", _between_places),
    P("REGION", "in|on|at LAYER"),
    P("REGION", "on|at|touch the? table|bottom", lambda: b.GROUNDED),
    P("REGION", "off the table", lambda: b.negate(b.GROUNDED)),
    P("REGION", "off it?", lambda: b.negate(b.GROUNDED), 2),
    P("REGION", "ontop", lambda: b.TOP),
    P("THING", "MORE UNIT REGION than|as REGION", lambda op, unit, x, y: _between_places(x, op, unit, y)),
    P("THING", "MORE UNIT than|as|then there_be|it_have? UNIT", lambda op, x, y: b.compare(_like(x, y), op, y)),
    P(
        "THING",
        "MORE NOUN than not",
        lambda op, noun: b.compare(t.Count(noun.trait), op, t.Count(b.negate(noun.trait))),
    ),
    P(
        "THING",
        "MORE NOUN than all? the? others|rest|other_pieces|other_colour|everything_else total|together",
        lambda op, noun: b.compare(t.Count(noun.trait), op, t.Count(b.negate(noun.trait))),
    ),
    P("THING", "AMOUNT more UNIT than UNIT", _more),
    P("THING", "AMOUNT less UNIT than UNIT", lambda extra, x, y: _more(extra, y, x)),
    P("THING", "BOUND? FACTOR as many|much UNIT as UNIT", lambda op, k, x, y: b.compare(x, op or "==", b.times(k, y))),
    P("THING", "half as many UNIT as UNIT", lambda x, y: b.compare(b.times(2, x), "==", y)),
    P("THING", "the|an? same|equal PAIR", _all_equal),
    P("THING", "an? different PAIR", lambda pair: b.negate(_all_equal(pair)), 1),
    P("THING", "AMOUNT total? TALLY total?", so_many),
    P("THING", "total AMOUNT TALLY", so_many),
    P("THING", "AMOUNT TALLY only", lambda amount, unit: b.has(unit, amount.check)),
    P(
        "THING",
        "AMOUNT TALLY total? ,? AFTERBOUND",
        lambda a, unit, op: (bound := bounded_after(a, op)) and b.has(unit, bound.check),
    ),
    P("THING", "no TALLY", lambda unit: b.has(unit, b.NONE) if isinstance(unit, t.Total) else None),
    P("THING", "an PARITY MEASURE", lambda check, quantity: b.has(quantity, check)),
    P("THING", "PARITY MEASURE", lambda check, quantity: b.has(quantity, check), 1),
    P("THING", "an MEASURE of|that_be VERDICT stud?", tested),
    P(
        "THING",
        "all NUMERAL TALLY",
        lambda n, unit: b.has(unit, b.at_least(n)) if isinstance(unit, t.Distinct) else None,
    ),
    P("TIES", ",? with? no tie allowed?", lambda: False),
    P(
        "TIES",
        ",? outright|strictly|isolated|without_tie|without_an_tie|tie_not_count|tie_not_allowed",
        lambda: False,
    ),
    P("TIES", ",? with? tie allowed|valid|count|be_valid|be_allowed|present", lambda: True),
    P("TIES", ",? or tie for_it?", lambda: True),
    P("TIES", "( TIES )"),
    P("COMMONEST", "the? commonest colour|size|piece|brick|one?", lambda: True),
    P("COMMONEST", "the? rarest colour|size|piece|brick|one?", lambda: False),
    P("CLAUSE", "SORT be COMMONEST TIES?", commonest),
    P("CLAUSE", "COMMONEST be SORT TIES?", lambda most, noun, ties: commonest(noun, most, ties)),
    P("_ANYOTHER", "any|some|every|all other colour|size"),
    P("_ANYOTHER", "anything|something else"),
    P("THING", "more NOUN than of|pieces_of? _ANYOTHER", lambda noun: commonest(noun, True, False)),
    P("THING", "less NOUN than of|pieces_of? _ANYOTHER", lambda noun: commonest(noun, False, False)),
    P("CLAUSE", "NOUN outnumber _ANYOTHER", lambda noun: commonest(noun, True, False)),
    P("CLAUSE", "SIDE minus SIDE be|equal AMOUNT", lambda x, y, extra: _more(extra, x, y)),
    P("CLAUSE", "QUANTITY RELATES TERM minus NUMBER", lambda x, op, y, n: b.compare(b.plus(x, t.Constant(n)), op, y)),
    P("THING", "total of AMOUNT TALLY", so_many),
    P(
        "CLAUSE",
        "SORT be in? the majority colour?",
        lambda sort: shared(Share(">", 1, 2), t.Count(sort.trait), t.Count(b.ANY)),
    ),
    P("CLAUSE", "for every UNIT ,? there be an|one UNIT", lambda x, y: [b.compare(y, op, x) for op in _ONE_EACH]),
    P("THING", "an|one UNIT for every UNIT", lambda y, x: [b.compare(y, op, x) for op in _ONE_EACH]),
    P(
        "THING",
        "NUMERAL UNIT for every UNIT",
        lambda n, y, x: [b.compare(y, op, b.times(n, x)) for op in _ONE_EACH if n],
    ),
    P(
        "THING",
        "pieces|bricks|blocks of|in AMOUNT TALLY",
        lambda amount, unit: so_many(amount, unit) if isinstance(unit, t.Distinct) else None,
        1,
    ),
    P(
        "CLAUSE",
        "the total be VERDICT",
        lambda amount: [tested(q, amount) for q in (t.Count(b.ANY), t.Total("studs", b.ANY))],
    ),
    P(
        "CLAUSE",
        "NOUN outnumber all? the? others|rest",
        lambda noun: [
            b.compare(t.Count(noun.trait), ">", t.Count(b.negate(noun.trait))),
            *commonest(noun, True, False),
        ],
    ),
]
