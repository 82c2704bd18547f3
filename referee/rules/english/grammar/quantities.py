"""Numbers that describe a koan: "the number of colours", "twelve studs in all"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import TOUCHING, tested
from referee.rules.english.grammar.amounts import bounded_after
from referee.rules.english.phrases import Amount, Noun, NounPhrase, Phrase, Said

_ALSO_MEASURES = ("studs", "length", "width")


def count_of(noun: Noun) -> t.Quantity | None:
    if noun.other or (noun.link is not None and noun.link != TOUCHING):
        return None
    return t.Count(noun.trait if noun.link is None else b.all_of(noun.trait, b.linked(noun.link, noun.trait)))


def whole_class(phrase: NounPhrase | None) -> t.Trait | None:
    """The pieces of "of the red pieces", or all of them if nothing is said."""
    if phrase is None:
        return b.ANY
    is_whole = isinstance(phrase, Phrase) and phrase.determiner in ("the", "every", "plural", "mass")
    if not is_whole or not isinstance(phrase, Phrase) or phrase.noun.link or phrase.noun.other:
        return None
    return phrase.noun.trait


def _of(quantity: t.Quantity, phrase: NounPhrase | None) -> t.Quantity | None:
    trait = whole_class(phrase)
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
    P("TALLY", "SORT HEAD? STUDS", lambda sort, head, m: t.Total(m, b.all_of(sort.trait, (head or Noun()).trait))),
    P("TALLY", "exposed SORT stud", lambda sort: t.Total("exposed", sort.trait)),
    P("TALLY", "TALLY of|among|on|in|across|from|belong_to PHRASE", _of, 1),
    P("TALLY", "TALLY that? be? STATE", _where, 2),
    P("TALLY", "TALLY present"),
    P("UNIT", "TALLY"),
    P("UNIT", "NOUN present?", count_of),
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
        "PHRASE have|be|be_in AMOUNT TALLY",
        lambda p, a, unit: _totalled(p, a, unit) if isinstance(unit, t.Distinct) and not a.hedge else None,
        2,
    ),
    P("CLAUSE", "PAIR differ by AMOUNT", lambda pair, amount: tested(t.Gap(*pair), amount) if len(pair) == 2 else None),
    P("REGION", "in|on|at LAYER"),
    P("REGION", "on|at|touch the? table|bottom", lambda: b.GROUNDED),
    P("REGION", "off the table", lambda: b.negate(b.GROUNDED)),
    P("REGION", "off it?", lambda: b.negate(b.GROUNDED), 2),
    P("REGION", "ontop", lambda: b.TOP),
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
    P("THING", "total of AMOUNT TALLY", so_many),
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
    P("MEASURE", "it be MEASURE", cost=3),
    P("CLAUSE", "SIDE together|total make|be|equal|add_up_to|come_to VERDICT", tested),
    P(
        "CLAUSE",
        "PHRASE shape|make AMOUNT TALLY",
        lambda p, a, unit: _totalled(p, a, unit) if isinstance(unit, t.Distinct) else None,
    ),
    P("THING", "any number of UNIT but|except NUMBER", lambda unit, n: b.negate(b.has(unit, b.exactly(n)))),
    P("UNIT", "NOUN together|total", lambda noun: count_of(noun) if noun.members else None, -1),
    P(
        "THING",
        "AMOUNT TALLY AFTERBOUND total",
        lambda a, unit, op: (bound := bounded_after(a, op)) and b.has(unit, bound.check),
    ),
    P(
        "CLAUSE",
        "add_up|sum the|all_the? PIECEMEASURE and|to you? get VERDICT",
        lambda m, a: tested(t.Total(m, b.ANY), a),
    ),
    P("CLAUSE", "add_up|sum|count the|all_the? UNIT and|to you? get VERDICT", tested, 1),
]
