"""What is said of each layer, stack or colour: "every layer has a red piece", "no colour is repeated"."""

from typing import NamedTuple

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    ON,
    predicate,
)
from referee.rules.english.grammar.clauses import ALL_PIECES, floating_all
from referee.rules.english.grammar.dimensions import high
from referee.rules.english.grammar.koans import COLOURS, STACKS, per
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.phrases import Amount, NounPhrase, Phrase, Said

_LEVEL_STACKS = b.compare(t.Distinct("stack", b.TOP), "==", STACKS)


class Groups(NamedTuple):
    """ "Every layer", "two colours": so many of the groups that share a feature, or all if `check` is None."""

    check: t.Check | None
    feature: t.Feature


def _groups(groups: Groups, rule: t.Rule) -> t.Rule | None:
    """ "Every layer has a piece on a red one" looks beyond the layer, so there the layer cannot be taken alone."""
    looks_beyond = any(isinstance(node, t.Relation) or node in (b.TOP, b.TOP_LAYER) for node in rule.walk())
    if groups.feature in ("stack", "cluster") or not looks_beyond:
        return _alone(groups, rule)
    if isinstance(rule, t.Has) and isinstance(rule.quantity, t.Count) and rule.check == b.SOME:
        return _reached(groups, rule.quantity.trait)
    return None


def _alone(groups: Groups, rule: t.Rule) -> t.Rule | None:
    return per(groups.feature, groups.check, rule)


def _reached(groups: Groups, trait: t.Trait) -> t.Rule:
    """So many groups have a piece with the trait."""
    reached = t.Distinct(groups.feature, trait)
    return b.has(reached, groups.check) if groups.check else b.compare(reached, "==", t.Distinct(groups.feature, b.ANY))


def _best_of_each(phrase: NounPhrase, groups: Groups, said: Said) -> list[t.Rule | None]:
    """ "The top piece of each stack is red" """
    if not isinstance(phrase, Phrase) or not phrase.noun.ranked:
        return []
    if groups.feature not in ("stack", "cluster") and any(
        isinstance(n, t.Linked | t.Extreme) for n in said.of_one().walk()
    ):
        return []
    return [_alone(groups, rule) for rule in predicate(phrase, said)]


def _group_is(groups: Groups, said: Said) -> t.Rule | None:
    """ "Every colour touches the table": some piece of it does."""
    if said.mutual is not None or said.denial or groups.feature in ("layer", "stack", "cluster"):
        return None
    return _reached(groups, said.trait)


def _so_often(amount: Amount) -> t.Rule:
    return b.has(t.Count(b.ANY), amount.check)


def _alternating(feature: t.Feature) -> list[t.Rule]:
    changing = b.none(b.linked(b.all_of(ON, t.Alike(feature))))
    return [changing, b.all_of(changing, b.has(t.Distinct(feature, b.ANY), b.exactly(2)))]


def _apart_in_colour(groups: Groups) -> list[t.Rule]:
    """ "Each layer is a different colour" """
    check, place = groups
    if check is not None or place not in ("layer", "stack", "cluster"):
        return []
    apart = b.none(b.linked(b.all_of(t.Alike("colour"), t.Alike(place, False))))
    return [b.all_of(t.Per(place, None, b.all_same("colour", b.ANY)), apart), apart]


def _nothing_shared(two: int, place: t.Feature, feature: t.Feature) -> t.Rule | None:
    return b.none(b.linked(b.all_of(t.Alike(feature), t.Alike(place, False)))) if two == 2 else None


PRODUCTIONS = [
    P("_SAME", "be? all|all_be? the? same|equal|identical|match|alike|consistent|constant _THROUGHOUT?"),
    P("_DIFFERENT", "be? all|all_be? different|differ|unique|distinct"),
    P("CLAUSE", "all|every? _OFTHE? SAMENESS _SAME", lambda link: predicate(ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "the? SAMENESS of PHRASE _SAME", lambda link, phrase: floating_all(phrase, Said(mutual=link))),
    P("CLAUSE", "all|every _OFTHE? DIFFERENCE _DIFFERENT", lambda link: predicate(ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "the? DIFFERENCE _DIFFERENT", lambda link: predicate(Phrase("plural", PIECES), Said(mutual=link)), 1),
    P("CLAUSE", "all unique FEATURE", lambda feature: b.all_different(feature, b.ANY)),
    P(
        "CLAUSE",
        "no FEATURE be? repeated|duplicate|twice|present_twice|appear_twice",
        lambda f: b.all_different(f, b.ANY),
        -1,
    ),
    P("CLAUSE", "the? FEATURE be? not|never be? repeated|duplicate", lambda feature: b.all_different(feature, b.ANY)),
    P(
        "CLAUSE",
        "an|some|atleast_one FEATURE be? repeated|duplicate",
        lambda feature: b.negate(b.all_different(feature, b.ANY)),
    ),
    P("CLAUSE", "no NUMERAL FEATURE _SAME", lambda n, feature: b.all_different(feature, b.ANY) if n == 2 else None),
    # Each layer, stack or colour, taken alone.
    P("GROUPS", "every|all _OFTHE? GROUPING present?", lambda feature: Groups(None, feature)),
    P("GROUPS", "an|some GROUPING", lambda feature: Groups(b.SOME, feature)),
    P("GROUPS", "no|none_of_the GROUPING", lambda feature: Groups(b.NONE, feature)),
    P("GROUPS", "AMOUNT GROUPING", lambda amount, feature: [Groups(check, feature) for check in amount.readings()]),
    P(
        "GROUPS",
        "AMOUNT of the GROUPING",
        lambda amount, feature: [Groups(check, feature) for check in amount.readings()],
        1,
    ),
    P("CLAUSE", "GROUPS DEEDS", _groups, 1),
    P("CLAUSE", "GROUPS be SORT", lambda groups, sort: _groups(groups, b.every(b.ANY, sort.trait))),
    P("CLAUSE", "GROUPS be? present|appear TIMES", lambda groups, amount: _groups(groups, _so_often(amount))),
    P("CLAUSE", "GROUPS be? only be? present|appear TIMES", lambda groups, amount: _groups(groups, _so_often(amount))),
    P("CLAUSE", "GROUPS be? STATE", _group_is, 1),
    P("CLAUSE", "GROUPS be? an|all? different colour", _apart_in_colour),
    P("THING", "GROUPS that? DEEDS", lambda groups, rule: _groups(groups, rule) if groups.check else None, 2),
    P(
        "THING",
        "an AMOUNT HEIGHTUNIT? high|tall stack",
        lambda amount, unit: [r and per("stack", b.SOME, r) for r in high(amount, unit)],
    ),
    P("CLAUSE", "in|on|for|within GROUPS taken_isolated ,? CLAUSE", _alone),
    P("CLAUSE", "in|on|for|within GROUPS ,? CLAUSE", _groups),
    P("CLAUSE", "PHRASE of|in GROUPS VERB", _best_of_each),
    P("CLAUSE", "you_never|you_not|never|not|no mix of? the? FEATURE", lambda feature: b.all_same(feature, b.ANY)),
    P("CLAUSE", "the? FEATURE alternate", _alternating),
    P("THING", "alternate FEATURE", _alternating),
    P("_TWICE", "twice|more_than_once"),
    P("CLAUSE", "the_same|an FEATURE never be? present|appear _TWICE", lambda feature: b.all_different(feature, b.ANY)),
    P(
        "CLAUSE",
        "you|it? never|not have the_same|an|some FEATURE _TWICE",
        lambda feature: b.all_different(feature, b.ANY),
    ),
    P(
        "CLAUSE",
        "every|all _OFTHE? GROUPING present? have the_same|an_equal|equal|same number|count _OFPIECES?",
        lambda f: t.GroupSizes(f, True),
    ),
    P(
        "CLAUSE",
        "every|all _OFTHE? GROUPING present? have an? different number|count _OFPIECES?",
        lambda f: t.GroupSizes(f, False),
    ),
    P(
        "THING",
        "the|an? same|equal number|count _OFPIECES? of_every|in_every|on_every|per GROUPING present?",
        lambda f: t.GroupSizes(f, True),
        -1,
    ),
    P(
        "THING",
        "an? different number|count _OFPIECES? of_every|in_every|on_every|per GROUPING present?",
        lambda f: t.GroupSizes(f, False),
        -1,
    ),
    P("_OFPIECES", "of pieces|bricks|blocks"),
    P("THING", "AMOUNT per|in_every|on_every GROUPING", lambda amount, feature: per(feature, None, _so_often(amount))),
    P(
        "THING",
        "GROUPS that? be? only? present|appear TIMES",
        lambda g, amount: g.check and _groups(g, _so_often(amount)),
        2,
    ),
    P(
        "CLAUSE",
        "for GROUPS ,? CLAUSE of that|the_same FEATURE",
        lambda g, rule, f: _groups(g, rule) if f == g.feature else None,
    ),
    P(
        "CLAUSE",
        "for GROUPS ,? _THERE AMOUNT of_it|of_they?",
        lambda groups, amount: _groups(groups, _so_often(amount)),
    ),
    P("CLAUSE", "the? layer|pieces|bricks|blocks|it alternate in? FEATURE", _alternating),
    P("CLAUSE", "all|every|both? _OFTHE? stack be? all? the? same|equal height", lambda: _LEVEL_STACKS, -2),
    P("CLAUSE", "all|every|both? _OFTHE? stack be? all? equally tall|high", lambda: _LEVEL_STACKS),
    P("THING", "AMOUNT of the NUMERAL? colour", lambda a, n: [b.has(COLOURS, check) for check in a.readings()], 2),
    P(
        "THING",
        "an|one|atleast_one HEAD? of every|all of? the? NUMERAL colour",
        lambda _, n: b.has(COLOURS, b.at_least(n)),
    ),
    P("THING", "GROUPS TIMES", lambda groups, amount: _groups(groups, _so_often(amount)), 1),
    P("CLAUSE", "the? FEATURE be? not|never be? mix", lambda feature: b.all_same(feature, b.ANY)),
    P("DEED", "mix FEATURE", lambda feature: b.has(t.Distinct(feature, b.ANY), b.at_least(2)), 1),
    P(
        "THING",
        "AMOUNT TALLY that? be? not attached|attached_together|attached_to_eachother",
        lambda a, unit: b.has(unit, a.check) if unit == STACKS else None,
        -1,
    ),
    P("_THROUGHOUT", "throughout|all_over"),
    P("_THROUGHOUT", "for|on|across|in all|every _OFTHE? piece|pieces|brick|bricks|block|blocks?"),
    P("CLAUSE", "no NUMERAL PLACE have an FEATURE in common", _nothing_shared),
    P("CLAUSE", "no NUMERAL PLACE share an FEATURE", _nothing_shared),
    P("CLAUSE", "not GROUPS DEEDS", lambda groups, rule: (each := _groups(groups, rule)) and b.negate(each), 1),
    P(
        "THING",
        "an SORT stack",
        lambda sort: [
            t.Per("stack", b.SOME, b.all_of(_so_often(Amount(b.at_least(2))), b.every(b.ANY, sort.trait))),
            b.some(b.all_of(sort.trait, b.linked(ON, sort.trait))),
        ],
        -2,
    ),
    P("THING", "an SORT layer", lambda sort: t.Per("layer", b.SOME, b.every(b.ANY, sort.trait))),
    P("THING", "the same FEATURE twice", lambda feature: b.negate(b.all_different(feature, b.ANY))),
]
