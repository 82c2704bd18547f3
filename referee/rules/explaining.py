"""Why a koan got its stone: which pieces made the rule true or false."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.koan import Koan
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.judging import RealKoan
from referee.rules.meaning import Meaning
from referee.rules.reading_back import quantity_phrase, sentence
from referee.rules.wording import noun, verb_phrase

Judge = Meaning[bool, int]
Reason = tuple[str, list[int]]


@dataclass(frozen=True)
class Explanation:
    white: bool
    reason: str  # numbers the pieces from 1
    pieces: tuple[int, ...]  # indexes into `koan.pieces`


def explain(rule: t.Rule, koan: Koan) -> Explanation:
    judge = Meaning(RealKoan(koan))
    reason, pieces = _why(rule, judge)
    return Explanation(judge.holds(rule), f"{reason[0].upper()}{reason[1:]}.", tuple(sorted(set(pieces))))


def _why(rule: t.Rule, judge: Judge) -> Reason:
    holds = judge.holds(rule)
    match rule:
        case t.Junction(parts):
            deciding = [part for part in parts if judge.holds(part) == holds]
            one_suffices = holds == isinstance(rule, t.Either)
            return _together(_why(part, judge) for part in (deciding[:1] if one_suffices else deciding))
        case t.Pairing("if", first, _) if not judge.holds(first):
            return _why(first, judge)
        case t.Pairing(_, first, second):
            return _together((_why(first, judge), _why(second, judge)))
        case t.Not(part):
            return _why(part, judge)
        case t.Has(quantity):
            return _value(quantity, judge)
        case t.Compare(first, _, second):
            return _together((_value(first, judge), _value(second, judge)))
        case t.Every(subject, trait):
            return _every(subject, trait, judge)
        case t.Per(feature, check, inner):
            groups = [(group, group.holds(inner)) for _, group in judge.groups(feature)]
            deciding_groups = [group for group, fits in groups if fits == (check is not None)] or [g for g, _ in groups]
            return _together(_within(feature, group, inner) for group in deciding_groups)
        case t.GroupSizes(feature):
            sizes = [sum(group.scope) for _, group in judge.groups(feature)]
            return f"counted by {feature}, the pieces number {_listed(sizes)}", []
        case t.Commonest(value):
            feature = "colour" if isinstance(value, t.Colour) else "size"
            rivals = [sum(group.scope) for _, group in judge.groups(feature) if not any(group.having(value))]
            reason, pieces = _value(t.Count(value), judge)
            return (
                f"{reason}; each other {feature} has {_listed(rivals)}"
                if rivals
                else f"{reason}, and no other {feature}",
                pieces,
            )
    culprits = [group for _, group in judge.groups("cluster") if not group.holds(rule)]
    return sentence(rule if holds else b.negate(rule)), [i for group in culprits for i in _indexes(group.scope)]


def _value(quantity: t.Quantity, judge: Judge) -> Reason:
    counted = (part for part in quantity.walk() if isinstance(part, t.Count | t.Distinct | t.Total))
    pieces = sorted({i for part in counted for i in _indexes(judge.having(part.trait))})
    value = judge.value(quantity)
    if not isinstance(quantity, t.Count):
        return f"{quantity_phrase(quantity)} is {value}", pieces
    reason = sentence(t.Has(quantity, b.exactly(value)))
    if pieces and quantity.trait != b.ANY:
        reason += f": {_named(pieces)}"
    return reason, pieces + _partners(quantity.trait, pieces, judge)


def _every(subject: t.Trait, trait: t.Trait, judge: Judge) -> Reason:
    if breakers := _indexes(judge.having(b.all_of(subject, b.negate(trait)))):
        failing = verb_phrase(b.negate(trait), plural=len(breakers) > 1)
        return f"{_named(breakers)} {failing}", breakers
    if subjects := _indexes(judge.having(subject)):
        return f"{sentence(t.Every(subject, trait))}: {_named(subjects)}", subjects
    return f"there is no {noun(subject)}, so nothing breaks the rule", []


def _partners(trait: t.Trait, pieces: Sequence[int], judge: Judge) -> list[int]:
    """The blue piece of "a red on a blue"."""
    links = [part for part in b.conjuncts(trait) if isinstance(part, t.Linked)]
    return [
        j
        for part in links
        for j in _indexes(judge.having(part.other))
        if any(i != j and judge.linking(part.link)(i, j) for i in pieces)
    ]


def _within(feature: t.Feature, group: Judge, rule: t.Rule) -> Reason:
    members = _indexes(group.scope)
    return f"in the {feature} of {_named(members)}, {_why(rule, group)[0]}", members


def _together(reasons: Iterable[Reason]) -> Reason:
    found = list(reasons)
    return "; ".join(dict.fromkeys(text for text, _ in found)), [i for _, pieces in found for i in pieces]


def _indexes(truths: Sequence[bool]) -> list[int]:
    return [i for i, truth in enumerate(truths) if truth]


def _listed(numbers: Sequence[int]) -> str:
    *most, last = map(str, numbers)
    return f"{', '.join(most)} and {last}" if most else last


def _named(pieces: Sequence[int]) -> str:
    return f"piece{'s' if len(pieces) > 1 else ''} {_listed([i + 1 for i in pieces])}"
