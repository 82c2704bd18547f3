"""One number against another: "more reds than blues", "half of the studs", "red is the commonest colour"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import shared
from referee.rules.english.grammar.quantities import count_of, whole_class
from referee.rules.english.phrases import Amount, Noun, NounPhrase, Phrase, Share

_ONE_EACH: tuple[t.Operator, ...] = ("==", ">=")


def _pair(noun: Noun) -> tuple[t.Quantity, ...] | None:
    return tuple(map(t.Count, noun.members)) if noun.members and not noun.ranked else None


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


def _sorted_into(operator: t.Operator, noun: Noun, first: t.Trait, second: t.Trait) -> t.Rule | None:
    """ "More pieces are red than blue" """
    unit = count_of(noun)
    return _between_places(first, operator, unit, second) if unit else None


def _by_studs(rule: t.Rule) -> t.Rule | None:
    """ "More red than blue by studs" """
    if not isinstance(rule, t.Compare):
        return None
    return b.rewrite(rule, lambda node: t.Total("studs", node.trait) if isinstance(node, t.Count) else node)


def _in_all(first: NounPhrase, operator: t.Operator, second: NounPhrase) -> t.Rule | None:
    """ "The reds have more studs than the blues" """
    are_classes = all(isinstance(p, Phrase) and (p.noun.plural or p.determiner == "mass") for p in (first, second))
    left, right = whole_class(first), whole_class(second)
    return _between_places(left, operator, t.Total("studs", b.ANY), right) if are_classes and left and right else None


def _more_than_either(first: t.Quantity, noun: Noun) -> t.Rule | None:
    """ "More reds than blues or greens" may set the reds against each in turn."""
    if not isinstance(noun.trait, t.Either) or noun.link or noun.other:
        return None
    return b.all_of(*(b.compare(first, ">", t.Count(part)) for part in noun.trait.parts))


PRODUCTIONS = [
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
    P("CLAUSE", "SIDE RELATES SIDE", b.compare),
    P("CLAUSE", "QUANTITY be QUANTITY", lambda x, y: b.compare(x, "==", y), 1),
    P("CLAUSE", "QUANTITY be AMOUNT more than QUANTITY", lambda x, extra, y: _more(extra, x, y)),
    P("CLAUSE", "QUANTITY be AMOUNT less than QUANTITY", lambda x, extra, y: _more(extra, y, x)),
    P("CLAUSE", "PAIR be equal|the_same|equal_in_number|balanced", _all_equal),
    P("CLAUSE", "PAIR match|in_equal_number|appear_in_equal_number|appear_equally_often", _all_equal, 1),
    P(
        "CLAUSE",
        "SHARE _OFTHE? TALLY be|belong_to|be_on|come_from|be_from PHRASE",
        lambda s, unit, p: _share_of(s, unit, whole_class(p)),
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
    P("CLAUSE", "PHRASE make up SHARE _OFTHE UNIT", lambda p, share, unit: _share_of(share, unit, whole_class(p))),
    P("MORE", "more", lambda: ">"),
    P("MORE", "less", lambda: "<"),
    P("MORE", "as_many|the_same_number_of|same_number_of|only_as_many|exactly_as_many|as_much", lambda: "=="),
    P("MORE", "atleast as many|much", lambda: ">="),
    P("MORE", "atmost_as_many|no_more|not_more", lambda: "<="),
    P("MORE", "no less", lambda: ">="),
    P("CLAUSE", "LAYER have|cover MORE UNIT than|as OTHERLAYER", _between_places, -1),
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
        "CLAUSE",
        "NOUN outnumber all? the? others|rest",
        lambda noun: [
            b.compare(t.Count(noun.trait), ">", t.Count(b.negate(noun.trait))),
            *commonest(noun, True, False),
        ],
    ),
    P("MORE", "strictly more", lambda: ">"),
    P("MORE", "strictly less", lambda: "<"),
    P(
        "CLAUSE",
        "MORE NOUN VERB than|as not|be_not",
        lambda op, noun, said: _sorted_into(op, noun, said.of_one(), b.negate(said.of_one())),
    ),
    P(
        "CLAUSE",
        "MORE NOUN VERB than|as be? COMPLEMENT",
        lambda op, noun, x, y: _sorted_into(op, noun, x.of_one(), y.of_one()),
        3,
    ),
    P("THING", "atleast as many NOUN as of? _ANYOTHER", lambda noun: commonest(noun, True, True)),
    P("CLAUSE", "no other? colour outnumber|be_more_common_than NOUN", lambda noun: commonest(noun, True, True)),
    P("THING", "THING ,? by|in|measured_in|including stud|area count?", _by_studs, 1),
    P("CLAUSE", "PHRASE total? have|cover MORE stud|area total? than|as PHRASE total?", _in_all),
    P(
        "CLAUSE",
        "the? NOUN and the? NOUN have the same total number of TALLY",
        lambda x, y, unit: _between_places(x.trait, "==", unit, y.trait),
    ),
    P("RATIO", "NUMBER to|,|slash NUMBER", lambda m, n: (m, n) if m and n else None),
    P(
        "CLAUSE",
        "the? ratio of UNIT to UNIT be RATIO",
        lambda x, y, r: b.compare(b.times(r[1], x), "==", b.times(r[0], y)),
    ),
    P("CLAUSE", "PAIR be equally common|present", _all_equal),
    P(
        "CLAUSE",
        "NOUN be? present|appear? more often|common? than _ANYOTHER",
        lambda noun: commonest(noun, True, False),
    ),
    P("OFTEN", "be? present|appear more often?", lambda: ">"),
    P("OFTEN", "be? present|appear less often?", lambda: "<"),
    P("OFTEN", "be more common", lambda: ">"),
    P("OFTEN", "be less_common|rarer", lambda: "<"),
    P("OFTEN", "be_as_common|appear_as_often|be_present_as_often", lambda: "=="),
    P("CLAUSE", "UNIT OFTEN than|as UNIT", b.compare),
    P("THING", "MORE UNIT REGION than|as OTHERLAYER", lambda op, unit, x, y: _between_places(x, op, unit, y)),
    P("THING", "more UNIT than NOUN", _more_than_either),
    P("CLAUSE", "PAIR differ|be_different|be_not_equal|be_not_the_same", lambda pair: b.negate(_all_equal(pair)), 1),
    P("CLAUSE", "PAIR appear|be_present the_same|an_equal number of times", _all_equal),
    P("CLAUSE", "SORT be strictly COMMONEST", lambda noun, most: commonest(noun, most, False)),
    P(
        "CLAUSE",
        "NOUN outnumber all? the? others|rest|other_pieces|other_colour|everything_else total|together",
        lambda noun: b.compare(t.Count(noun.trait), ">", t.Count(b.negate(noun.trait))),
    ),
    P("CLAUSE", "PHRASE make up SHARE of_it?", lambda p, share: _share_of(share, t.Count(b.ANY), whole_class(p))),
    P(
        "THING",
        "MORE UNIT be? off the table than|as on it?",
        lambda op, unit: _between_places(b.negate(b.GROUNDED), op, unit, b.GROUNDED),
    ),
    P("CLAUSE", "MORE UNIT be REGION than|as REGION", lambda op, unit, x, y: _between_places(x, op, unit, y)),
    P("CLAUSE", "UNIT outnumber UNIT in number", lambda x, y: b.compare(x, ">", y)),
    P("THING", "MORE UNIT than|as UNIT REGION", lambda op, x, y, region: b.restricted(b.compare(x, op, y), region), 2),
]
