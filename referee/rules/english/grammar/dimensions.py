"""How big a whole koan is: "two bricks high", "fits in a 4x4 square", "wider than it is tall"."""

from collections.abc import Iterable

from referee.catalogue import BRICK
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import tested
from referee.rules.english.grammar.amounts import bounded, bounded_after
from referee.rules.english.grammar.koans import LAYERS
from referee.rules.english.phrases import Amount

HEIGHT, LENGTH, WIDTH = t.Extent("height"), t.Extent("length"), t.Extent("width")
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


def _is_about_extent(rule: t.Rule) -> bool:
    return {node for node in rule.walk() if isinstance(node, t.Quantity)} <= {LENGTH, WIDTH} and LENGTH in rule.walk()


PRODUCTIONS = [
    P("THING", "an? height of VERDICT HEIGHTUNIT?", high),
    P("THING", "an? PARITY height", lambda check: high(Amount(check), None)),
    P("THING", "an? SIZE footprint", _footprint),
    P("THING", "an? square footprint", lambda: b.compare(LENGTH, "==", WIDTH)),
    P("HEIGHTUNIT", "brick|bricks|block|blocks|fullbrick|fullbricks", lambda: "brick"),
    P("HEIGHTUNIT", "plate|plates", lambda: "plate"),
    P("HEIGHTUNIT", "layer", lambda: "layer"),
    P("HEIGHTUNIT", "piece|pieces", lambda: ["layer", "brick"]),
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
        "fit in|inside|within|on|into|inside_of an? SIZE stud? _AREA?",
        _fits,
    ),
    P("FORM", "very? tall|high", lambda: [b.has(HEIGHT, b.at_least(n * BRICK)) for n in (2, 3, 4)], 2),
    P("FORM", "very? short|low", lambda: [b.has(HEIGHT, b.at_most(n * BRICK)) for n in (1, 2)], 2),
    P("FORM", "very? long|wide", lambda: [b.has(LENGTH, b.at_least(n)) for n in (6, 8)], 2),
    P("CLAUSE", "the? footprint be an? SIZE", _footprint),
    P("CLAUSE", "the? koan|koans? footprint be an? square", lambda: b.compare(LENGTH, "==", WIDTH)),
    P("TALLER", "exactly as tall|high as", lambda: "=="),
    P(
        "PLATESHIGH",
        "NUMBER brick|bricks|fullbrick|fullbricks and|plus|+ NUMBER plate|plates",
        lambda n, m: n * BRICK + m,
    ),
    P("PLATESHIGH", "NUMBER brick|bricks|fullbrick|fullbricks and|plus|+ an plate", lambda n: n * BRICK + 1),
    P("PLATESHIGH", "an brick|fullbrick and|plus|+ an plate", lambda: BRICK + 1),
    P("FORM", "BOUND? PLATESHIGH high|tall", lambda op, n: high(bounded(op or "==", n), "plate")),
    P("FORM", "TALLER PLATESHIGH", lambda op, n: high(bounded(op, n), "plate")),
    P("_FROMABOVE", "see|look? from above|the_top"),
    P("CLAUSE", "_FROMABOVE ,? _KOAN be an? SIZE", _footprint),
    P("FORM", "an? SIZE _FROMABOVE", _footprint),
    P("FORM", "an? square _FROMABOVE", lambda: b.compare(LENGTH, "==", WIDTH)),
    P("DEED", "bridge|extend|extends|measure|measures AMOUNT stud", lambda amount: tested(LENGTH, amount)),
    P("MEASURE", "the longest|longer|long side of_the_koan?", lambda: LENGTH),
    P("MEASURE", "the shortest|shorter|short side of_the_koan?", lambda: WIDTH),
    P("CLAUSE", "the? koan|koans? footprint be? no_bigger_than|atmost|never_be_bigger_than an? SIZE", _fits),
    P("CLAUSE", "the? koan|koans? footprint be? bigger than an? SIZE", lambda size: b.negate(_fits(size))),
    P("CLAUSE", "the? koan|koans? footprint DEED", lambda rule: rule if _is_about_extent(rule) else None, 1),
    P("_AREA", "square|plate|table|area|footprint|grid|space|box|oblong"),
    P("DEED", "cover exactly? an SIZE _AREA exactly?", _footprint),
]
