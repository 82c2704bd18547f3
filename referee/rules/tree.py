"""The syntax tree of a rule. Build trees with `referee.rules.build`, which keeps them in one normal form.

A condition is one of three sorts, which share the connectives: a rule speaks of a koan, a trait of one piece, and a
link of an ordered pair of pieces.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import Literal

Measure = Literal["studs", "length", "width", "thickness", "exposed", "covered", "grip", "layer", "top"]
Feature = Literal[
    "colour", "size", "length", "width", "studs", "thickness", "shape", "kind", "layer", "stack", "cluster"
]
RelationName = Literal["on", "under", "above", "below", "touching", "beside", "parallel", "crosswise"]
Operator = Literal[">", ">=", "==", "!=", "<=", "<"]


@dataclass(frozen=True)
class Node:
    def children(self) -> Iterator["Node"]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, tuple):
                yield from (part for part in value if isinstance(part, Node))

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children():
            yield from child.walk()


class Condition(Node):
    pass


class Quantity(Node):
    """A whole number that describes a koan."""


Rule = Condition
Trait = Condition
Link = Condition


@dataclass(frozen=True)
class Check(Node):
    """A set of whole numbers."""

    kind: Literal["at least", "at most", "between", "one of", "multiple", "odd", "prime"]
    numbers: tuple[int, ...] = ()

    def passes(self, value: int) -> bool:
        match self.kind:
            case "at least":
                return value >= self.numbers[0]
            case "at most":
                return value <= self.numbers[0]
            case "between":
                return self.numbers[0] <= value <= self.numbers[1]
            case "one of":
                return value in self.numbers
            case "multiple":
                return value % self.numbers[0] == 0
            case "odd":
                return value % 2 == 1
            case "prime":
                return value > 1 and all(value % factor for factor in range(2, isqrt(value) + 1))


# Connectives


@dataclass(frozen=True, eq=False)
class Junction(Condition):
    """The parts keep the player's order for the read-back, but order is no part of equality."""

    parts: tuple[Condition, ...]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, Junction) and set(self.parts) == set(other.parts)

    def __hash__(self) -> int:
        return hash(frozenset(self.parts))


class All(Junction):
    pass


class Either(Junction):
    pass


@dataclass(frozen=True)
class Not(Condition):
    part: Condition


@dataclass(frozen=True)
class Pairing(Condition):
    """Two rules joined by "if ... then", "if and only if", or "or ... but not both"."""

    kind: Literal["if", "iff", "xor"]
    first: Rule
    second: Rule


# Traits


@dataclass(frozen=True)
class Colour(Condition):
    name: str


@dataclass(frozen=True)
class Size(Condition):
    width: int
    length: int


@dataclass(frozen=True)
class Flag(Condition):
    name: Literal["plate", "brick", "square", "grounded", "overhanging"]


@dataclass(frozen=True)
class Measured(Condition):
    measure: Measure
    check: Check


@dataclass(frozen=True)
class Extreme(Condition):
    """The piece is one of `among`, and none of those beats it."""

    measure: Measure
    greatest: bool
    among: Trait


@dataclass(frozen=True)
class Linked(Condition):
    """The piece has the link to so many other pieces with a trait; to every one of them if `check` is None."""

    link: Link
    check: Check | None
    other: Trait


# Links


@dataclass(frozen=True)
class Relation(Condition):
    name: RelationName


@dataclass(frozen=True)
class Alike(Condition):
    """Two pieces share a feature or, if not `same`, differ in it."""

    feature: Feature
    same: bool = True


@dataclass(frozen=True)
class Ranked(Condition):
    measure: Measure
    operator: Operator


# Quantities


@dataclass(frozen=True)
class Count(Quantity):
    trait: Trait


@dataclass(frozen=True)
class Distinct(Quantity):
    feature: Feature
    trait: Trait


@dataclass(frozen=True)
class Total(Quantity):
    measure: Measure
    trait: Trait


@dataclass(frozen=True)
class Extent(Quantity):
    """The koan's height in plates, or its length or width in studs."""

    name: Literal["height", "length", "width"]


@dataclass(frozen=True)
class Constant(Quantity):
    number: int


@dataclass(frozen=True)
class Times(Quantity):
    factor: int
    quantity: Quantity


@dataclass(frozen=True)
class Sum(Quantity):
    parts: tuple[Quantity, ...]


@dataclass(frozen=True)
class Gap(Quantity):
    """The difference between two quantities, whichever is greater."""

    first: Quantity
    second: Quantity


# Rules


@dataclass(frozen=True)
class Has(Condition):
    quantity: Quantity
    check: Check


@dataclass(frozen=True)
class Compare(Condition):
    first: Quantity
    operator: Operator
    second: Quantity


@dataclass(frozen=True)
class Every(Condition):
    subject: Trait
    trait: Trait


@dataclass(frozen=True)
class Per(Condition):
    """So many of the groups that share a feature (every one if `check` is None) follow a rule, each taken alone."""

    feature: Feature
    check: Check | None
    rule: Rule


@dataclass(frozen=True)
class Commonest(Condition):
    """A colour or size is present, and no other that is present is more common (or, if not `most`, rarer)."""

    value: Colour | Size
    most: bool
    ties: bool


@dataclass(frozen=True)
class GroupSizes(Condition):
    """The groups that share a feature all have the same number of pieces or, if not `same`, no two do."""

    feature: Feature
    same: bool


@dataclass(frozen=True)
class Symmetric(Condition):
    kind: Literal["mirror", "half turn"]
    colours: bool
