"""Random trees that use every kind of node, for property tests and fuzzing."""

from random import Random
from typing import get_args

from referee.rules import build as b
from referee.rules import tree as t

_COLOURS = ("red", "blue", "white", "black", "orange")
_SIZES = (t.Size(1, 1), t.Size(1, 2), t.Size(2, 2), t.Size(2, 4))
_MEASURES: tuple[t.Measure, ...] = ("studs", "length", "width", "exposed", "covered")
_RANKS: tuple[t.Measure, ...] = ("studs", "length", "width", "thickness")


def random_rule(rng: Random, depth: int = 2, in_group: bool = False) -> t.Rule:
    def part() -> t.Rule:
        return random_rule(rng, depth - 1, in_group)

    sorts = ["count", "count", "has", "every", "every", "compare", "commonest", "sizes", "symmetric"]
    match rng.choice(sorts + ["and", "or", "not", "pairing", "per"] * (depth > 0)):
        case "count":
            return b.has(t.Count(_trait(rng, depth)), _check(rng))
        case "has":
            return b.has(_quantity(rng, depth), _check(rng, 8))
        case "every":
            return b.every(_trait(rng, depth - 1), _trait(rng, depth))
        case "compare":
            return b.compare(_quantity(rng, depth), rng.choice(get_args(t.Operator)), _quantity(rng, depth - 1))
        case "commonest":
            value: t.Colour | t.Size = t.Colour(rng.choice(_COLOURS)) if _toss(rng) else rng.choice(_SIZES)
            return t.Commonest(value, _toss(rng), _toss(rng))
        case "sizes":
            return t.GroupSizes(rng.choice(get_args(t.Feature)), _toss(rng))
        case "and":
            return b.all_of(part(), part())
        case "or":
            return b.any_of(part(), part())
        case "not":
            return b.negate(part())
        case "pairing":
            return t.Pairing(rng.choice(("if", "iff", "xor")), part(), part())
        case "per" if not in_group:
            check = None if _toss(rng) else _check(rng)
            return t.Per(rng.choice(get_args(t.Feature)), check, random_rule(rng, depth - 1, True))
    return t.Symmetric(rng.choice(("mirror", "half turn")), _toss(rng))


def _toss(rng: Random) -> bool:
    return rng.random() < 0.5


def _check(rng: Random, most: int = 3) -> t.Check:
    low, high = sorted(rng.sample(range(1, most + 1), 2))
    plain = [b.SOME, b.SOME, b.NONE, b.at_least(high), b.at_most(low), b.exactly(low)]
    return rng.choice(
        [*plain, *plain, b.exactly(low, high), b.between(low, high), b.EVEN, b.ODD, b.PRIME, t.Check("multiple", (3,))]
    )


def _trait(rng: Random, depth: int) -> t.Trait:
    sorts = ["colour", "colour", "size", "flag", "measured", "layer", "top"]
    match rng.choice(sorts + ["and", "or", "not", "linked", "linked", "extreme"] * (depth > 0)):
        case "colour":
            return t.Colour(rng.choice(_COLOURS))
        case "size":
            return rng.choice(_SIZES)
        case "flag":
            return rng.choice((b.PLATE, b.BRICK, b.SQUARE, b.GROUNDED, b.OVERHANGING))
        case "measured":
            return b.measured(rng.choice((*_MEASURES, "grip")), _check(rng, 4))
        case "layer":
            return b.measured("layer", rng.choice((b.exactly(2), b.at_least(2), b.at_most(2), b.exactly(1, 3), b.ODD)))
        case "and" | "or" as word:
            return (b.all_of if word == "and" else b.any_of)(_trait(rng, depth - 1), _trait(rng, depth - 1))
        case "not":
            return b.negate(_trait(rng, depth - 1))
        case "linked":
            check = None if rng.random() < 0.2 else _check(rng)
            return t.Linked(_link(rng), check, _among(rng, depth))
        case "extreme":
            return b.extreme(rng.choice(_RANKS), _toss(rng), _among(rng, depth))
    return rng.choice((b.TOP, b.TOP_LAYER))


def _among(rng: Random, depth: int) -> t.Trait:
    return b.ANY if _toss(rng) else _trait(rng, depth - 1)


def _link(rng: Random) -> t.Link:
    relation = t.Relation(rng.choice(get_args(t.RelationName)))
    alike = t.Alike(rng.choice(get_args(t.Feature)), _toss(rng))
    ranked = t.Ranked(rng.choice((*_RANKS, "layer")), rng.choice((">", ">=", "<", "<=")))
    pairs = (b.all_of(relation, alike), b.all_of(relation, ranked), b.any_of(relation, alike))
    return rng.choice((relation, relation, relation, alike, ranked, *pairs))


def _quantity(rng: Random, depth: int) -> t.Quantity:
    match rng.choice(["count", "distinct", "total", "extent"] + ["sum", "times", "gap"] * (depth > 0)):
        case "count":
            return t.Count(_among(rng, depth))
        case "distinct":
            return t.Distinct(rng.choice(get_args(t.Feature)), _among(rng, depth))
        case "total":
            return t.Total(rng.choice(_MEASURES), _among(rng, depth))
        case "sum":
            return b.plus(_quantity(rng, 0), t.Constant(rng.randint(1, 3)) if _toss(rng) else _quantity(rng, 0))
        case "times":
            return b.times(rng.randint(2, 3), _quantity(rng, 0))
        case "gap":
            return t.Gap(_quantity(rng, 0), _quantity(rng, 0))
    return t.Extent(rng.choice(("height", "length", "width")))
