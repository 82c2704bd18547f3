"""Constructors that give equal wordings equal trees, so that a player is not asked to choose between them."""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from itertools import permutations
from typing import Any, TypeVar

from referee.rules.tree import (
    Alike,
    All,
    Check,
    Colour,
    Compare,
    Condition,
    Constant,
    Count,
    Distinct,
    Either,
    Every,
    Extreme,
    Feature,
    Flag,
    Has,
    Junction,
    Link,
    Linked,
    Measure,
    Measured,
    Node,
    Not,
    Operator,
    Pairing,
    Per,
    Quantity,
    Ranked,
    Rule,
    Size,
    Sum,
    Times,
    Total,
    Trait,
)

NodeT = TypeVar("NodeT", bound=Node)

ANY = All(())
NOTHING = Either(())
PLATE = Flag("plate")
BRICK = Flag("brick")
SQUARE = Flag("square")
GROUNDED = Flag("grounded")
OVERHANGING = Flag("overhanging")
TOP = Extreme("top", True, ANY)
TOP_LAYER = Extreme("layer", True, ANY)

SOME = Check("at least", (1,))
NONE = Check("at most", (0,))
EVEN = Check("multiple", (2,))
ODD = Check("odd")
PRIME = Check("prime")

OPPOSITE: dict[Operator, Operator] = {">": "<=", ">=": "<", "==": "!=", "!=": "==", "<=": ">", "<": ">="}
REVERSED: dict[Operator, Operator] = {">": "<", ">=": "<=", "==": "==", "!=": "!=", "<=": ">=", "<": ">"}


def at_least(number: int) -> Check:
    return Check("at least", (number,))


def at_most(number: int) -> Check:
    return Check("at most", (number,))


def exactly(*numbers: int) -> Check:
    return NONE if set(numbers) == {0} else Check("one of", tuple(sorted(set(numbers))))


def between(first: int, second: int) -> Check:
    low, high = sorted((first, second))
    if low == high:
        return exactly(low)
    return Check("between", (low, high)) if low else at_most(high)


def complement(check: Check) -> Check | None:
    """The numbers that fail a check, where one check can say so."""
    if check.kind == "at least" and check.numbers[0] > 0:
        return at_most(check.numbers[0] - 1)
    if check.kind == "at most":
        return at_least(check.numbers[0] + 1)
    return {EVEN: ODD, ODD: EVEN}.get(check)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, All) else (condition,)


def disjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Either) else (condition,)


def _follows(trait: Trait, known: Iterable[Trait]) -> bool:
    """A red piece is not blue, and a 2x2 is not a 2x4."""
    return (
        isinstance(trait, Not)
        and isinstance(trait.part, Colour | Size)
        and any(type(fact) is type(trait.part) and fact != trait.part for fact in known)
    )


def _is_looser(rule: Rule, known: Iterable[Rule]) -> bool:
    """ "At least one red" adds nothing to "exactly two reds"."""
    return (
        isinstance(rule, Has)
        and rule.check.kind in ("at least", "at most")
        and any(
            isinstance(fact, Has)
            and fact.quantity == rule.quantity
            and fact.check != rule.check
            and fact.check.kind in ("one of", "between", rule.check.kind)
            and all(map(rule.check.passes, fact.check.numbers))
            for fact in known
        )
    )


def all_of(*conditions: Condition) -> Condition:
    parts = list(dict.fromkeys(part for condition in conditions for part in conjuncts(condition)))
    parts = [part for part in parts if not _follows(part, parts) and not _is_looser(part, parts)]
    if NOTHING in parts:
        return NOTHING
    for low, high in permutations([part for part in parts if isinstance(part, Has)], 2):
        match low, high:
            case Has(quantity, Check("at least", (m,))), Has(same, Check("at most", (n,))) if (
                quantity == same and m <= n
            ):
                return all_of(
                    *(has(quantity, between(m, n)) if part == low else part for part in parts if part != high)
                )
    return parts[0] if len(parts) == 1 else All(tuple(parts))


def any_of(*conditions: Condition) -> Condition:
    parts = tuple(dict.fromkeys(part for condition in conditions for part in disjuncts(condition)))
    if ANY in parts:
        return ANY
    return parts[0] if len(parts) == 1 else Either(parts)


def negate(condition: Condition) -> Condition:
    match condition:
        case Not(part):
            return part
        case All(parts):
            return any_of(*map(negate, parts))
        case Either(parts):
            return all_of(*map(negate, parts))
        case Has(Count(trait) | Distinct(_, trait) as quantity, check) if trait == ANY and check == exactly(1):
            return Has(quantity, at_least(2))
        case Has(quantity, check) if opposite := complement(check):
            return has(quantity, opposite)
        case Measured(measure, check) if opposite := complement(check):
            return measured(measure, opposite)
        case Linked(link, Check() as check, other) if opposite := complement(check):
            return Linked(link, opposite, other)
        case Per(feature, None, rule):
            return Per(feature, SOME, negate(rule))
        case Per(feature, Check() as check, rule) if opposite := complement(check):
            return Per(feature, opposite, rule)
        case Every(subject, trait):
            return some(all_of(subject, negate(trait)))
        case Compare(first, operator, second):
            return compare(first, OPPOSITE[operator], second)
        case Pairing("if", first, second):
            return all_of(first, negate(second))
        case Pairing(kind, first, second):
            return Pairing("iff" if kind == "xor" else "xor", first, second)
        case Alike(feature, same):
            return Alike(feature, not same)
        case Ranked(measure, operator):
            return Ranked(measure, OPPOSITE[operator])
    return Not(condition)


def has(quantity: Quantity, check: Check) -> Rule:
    match quantity:
        case Count(Either(parts)) if parts and check in (SOME, NONE):
            return (any_of if check == SOME else all_of)(*(has(Count(part), check) for part in parts))
        case Count(trait) | Distinct(_, trait) if trait == ANY and check == at_most(1):
            return Has(quantity, exactly(1))  # a koan has a piece
    return Has(quantity, check)


def some(trait: Trait) -> Rule:
    return has(Count(trait), SOME)


def none(trait: Trait) -> Rule:
    return has(Count(trait), NONE)


def every(subject: Trait, trait: Trait) -> Rule:
    known = conjuncts(subject)
    trait = all_of(*(part for part in conjuncts(trait) if not _follows(part, known)))
    if isinstance(trait, Not) or trait == NOTHING or (isinstance(trait, Linked) and trait.check == NONE):
        return none(all_of(subject, negate(trait)))
    return Every(subject, trait)


def all_same(feature: Feature, trait: Trait) -> Rule:
    return has(Distinct(feature, trait), at_most(1))


def all_different(feature: Feature, trait: Trait) -> Rule:
    return none(all_of(trait, Linked(Alike(feature), SOME, trait)))


def measured(measure: Measure, check: Check) -> Trait:
    return GROUNDED if measure == "layer" and check == exactly(1) else Measured(measure, check)


def extreme(measure: Measure, greatest: bool, among: Trait) -> Trait:
    return GROUNDED if (measure, greatest, among) == ("layer", False, ANY) else Extreme(measure, greatest, among)


def linked(link: Link, other: Trait = ANY) -> Trait:
    return Linked(link, SOME, other)


def compare(first: Quantity, operator: Operator, second: Quantity) -> Rule:
    return Compare(second, REVERSED[operator], first) if "<" in operator else Compare(first, operator, second)


def plus(*quantities: Quantity) -> Quantity:
    return Sum(tuple(part for q in quantities for part in (q.parts if isinstance(q, Sum) else (q,))))


def times(factor: int, quantity: Quantity) -> Quantity:
    match quantity:
        case Times(inner, rest):
            return times(factor * inner, rest)
        case Constant(number):
            return Constant(factor * number)
        case Sum(parts):
            return plus(*(times(factor, part) for part in parts))
    return quantity if factor == 1 else Times(factor, quantity)


def rewrite(node: NodeT, change: Callable[[Node], Node]) -> NodeT:
    """The tree with `change` applied to each node, from the leaves up."""

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return rewrite(value, change) if isinstance(value, Node) else value

    rebuilt: Any = replace(node, **{field.name: changed(getattr(node, field.name)) for field in fields(node)})
    if isinstance(rebuilt, Junction):
        rebuilt = (all_of if isinstance(rebuilt, All) else any_of)(*rebuilt.parts)
    result: Any = change(rebuilt)
    return result  # type: ignore[no-any-return]


def counted_among(quantity: Quantity, trait: Trait) -> Quantity | None:
    """The quantity over only the pieces with a trait; None if it is not a quantity of pieces."""
    if isinstance(quantity, Count | Distinct | Total):
        return replace(quantity, trait=all_of(quantity.trait, trait))
    return None


def restricted(rule: Rule, trait: Trait) -> Rule | None:
    """The rule about only the pieces with a trait; None if that has no plain meaning."""
    if any(isinstance(node, Linked | Extreme) for node in rule.walk()):
        return None
    match rule:
        case Has(quantity, check) if narrowed := counted_among(quantity, trait):
            return has(narrowed, check)
        case Compare(first, operator, second):
            left, right = counted_among(first, trait), counted_among(second, trait)
            return compare(left, operator, right) if left and right else None
        case Every(subject, predicate):
            return every(all_of(subject, trait), predicate)
        case Junction(parts):
            inner = [found for part in parts if (found := restricted(part, trait))]
            return (all_of if isinstance(rule, All) else any_of)(*inner) if len(inner) == len(parts) else None
    return None
