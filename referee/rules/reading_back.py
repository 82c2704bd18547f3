"""A rule as one unambiguous sentence, which parses back to the same tree."""

from referee.catalogue import BRICK
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.wording import FEATURES, PLACES, STUDS, adjective, check_phrase, noun, so_many, verb_phrase

_OPERATORS = {">": "is greater than", ">=": "is at least", "==": "equals", "!=": "is different from"}
_BOUNDS = {">": "more than", ">=": "at least", "==": "exactly", "<": "less than", "<=": "at most"}
_FRACTIONS = {2: "half", 3: "a third", 4: "a quarter"}


def read_back(rule: t.Rule) -> str:
    """The rule's sentence, and in brackets the conventions that it relies on."""
    notes = conventions(rule)
    return f"{sentence(rule)} ({notes})" if notes else sentence(rule)


def conventions(rule: t.Rule) -> str:
    whole = isinstance(rule, t.Every | t.Has | t.Compare)
    return "; ".join(dict.fromkeys(note for node in rule.walk() for note in _notes(node, whole and node is rule)))


def _notes(node: t.Node, is_whole_rule: bool) -> list[str]:
    def if_none(trait: t.Trait) -> list[str]:
        if trait in (b.ANY, b.GROUNDED) or (isinstance(trait, t.Extreme) and trait.among == b.ANY):
            return []
        return [f"{'also true' if is_whole_rule else 'that part is true'} if there is no {noun(trait)}"]

    match node:
        case t.Every(subject):
            return if_none(subject)
        case t.Has(t.Distinct(feature, trait)) if node == b.all_same(feature, trait):
            return if_none(trait)
        case t.Has(t.Count(trait) | t.Total(_, trait), t.Check("multiple")) if trait != b.ANY:
            return ["zero counts"]
        case t.Compare(t.Count(first), "==" | ">=", t.Count(second)) if b.ANY not in (first, second):
            return ["zero equals zero"]
        case t.Pairing("if"):
            return ['also true whenever the "if" part is false']
        case t.Linked(_, None, other):
            return [f"that part is true if there is no other {noun(other)}"]
        case t.Extreme(measure) if measure != "layer":
            return ["tied pieces all count", *(["size goes by studs"] if measure == "studs" else [])]
        case t.Ranked("studs"):
            return ["size goes by studs"]
        case t.Relation("on" | "under"):
            return ["on and under mean directly, with studs engaged"]
        case t.Relation("above" | "below"):
            return ["above and below need no contact"]
        case t.Relation("parallel" | "crosswise"):
            return ["square pieces and separate clusters have no direction"]
        case t.Total("studs"):
            return ["covered studs count"]
        case t.Extent("height"):
            return [f"a brick is {BRICK} plates high"]
        case t.Extent():
            return ["length is the longer side seen from above and width the shorter"]
        case t.Distinct("stack") | t.Per("stack"):
            return ["a lone piece is a stack"]
        case t.Commonest(_, False):
            return ["only what is in the koan counts"]
        case t.Per("colour" | "size" as feature) | t.GroupSizes("colour" | "size" as feature):
            return [f"only {feature}s that are in the koan count"]
        case t.Distinct("kind") | t.Per("kind"):
            return ["an exact kind is a colour, a size and a thickness"]
        case t.Alike("shape") | t.Distinct("shape") | t.Per("shape"):
            return ["a mould is a size and a thickness"]
    return []


def sentence(rule: t.Rule) -> str:
    match rule:
        case t.All(parts):
            return ", and ".join(map(_clause, parts))
        case t.Either(parts):
            return ", or ".join(map(_clause, parts))
        case t.Pairing(kind, first, second):
            form = {"if": "if {}, then {}", "iff": "{} if and only if {}", "xor": "either {}, or {}, but not both"}[
                kind
            ]
            return form.format(_clause(first), _clause(second))
        case t.Per(feature, check, inner):
            name = FEATURES.get(feature, feature)
            groups = f"every {name}" if check is None else so_many(check, name, _plural(name))
            if isinstance(inner, t.Has) and isinstance(inner.quantity, t.Count):
                have = "has" if check is None or check.numbers in ((0,), (1,)) else "have"
                trait = inner.quantity.trait
                if not any(isinstance(node, t.Linked | t.Extreme) for node in trait.walk()):
                    return f"{groups} {have} {so_many(inner.check, noun(trait), noun(trait, plural=True))}"
            return f"in {groups} taken alone, {_clause(inner)}"
        case t.Not(t.Has(quantity, check)) if not isinstance(quantity, t.Extent):
            return f"{quantity_phrase(quantity)} is not {check_phrase(check)}"
        case t.Not(t.Symmetric() as symmetry):
            return _symmetry(symmetry, "is not")
        case t.Not(part):
            return f"it is not true that ({sentence(part)})"
        case t.Symmetric():
            return _symmetry(rule, "is")
        case t.Has(quantity, check):
            return _has(quantity, check)
        case t.Every(subject, trait):
            return f"every {noun(subject, enclosed=True)} {verb_phrase(trait)}"
        case t.Compare(first, operator, second):
            return (
                _share(first, operator, second)
                or _share(second, b.REVERSED[operator], first)
                or (f"{quantity_phrase(first)} {_OPERATORS[operator]} {quantity_phrase(second)}")
            )
        case t.GroupSizes(feature, same):
            return (
                f"every {FEATURES.get(feature, feature)} has {'the same' if same else 'a different'} number of pieces"
            )
        case t.Commonest(value, most, ties):
            feature = "colour" if isinstance(value, t.Colour) else "size"
            ending = "with ties allowed" if ties else "with no ties"
            return f"{adjective(value)} is the {'most' if most else 'least'} common {feature}, {ending}"
    raise TypeError(f"not a rule: {rule!r}")


def _clause(rule: t.Rule) -> str:
    return f"({sentence(rule)})" if isinstance(rule, t.Junction | t.Pairing | t.Per) else sentence(rule)


def _symmetry(rule: t.Symmetric, verb: str) -> str:
    kind = "mirror" if rule.kind == "mirror" else "half-turn"
    return f"the koan {verb} {kind} symmetric in {'shape and colour' if rule.colours else 'shape only'}"


def _has(quantity: t.Quantity, check: t.Check) -> str:
    there = "there is" if _is_singular(check) else "there are"
    match quantity:
        case t.Count(trait):
            return f"{there} {so_many(check, noun(trait), noun(trait, plural=True))}"
        case t.Distinct(feature, trait) if t.Has(quantity, check) == b.all_same(feature, trait) and (
            trait != b.ANY or feature not in PLACES
        ):
            shared = f"in the same {feature}" if feature in PLACES else f"the same {FEATURES.get(feature, feature)}"
            return f"all {noun(trait, plural=True, enclosed=True)} are {shared}"
        case t.Distinct(feature, b.ANY) if check not in (b.NONE, b.SOME):
            name = FEATURES.get(feature, feature)
            return f"{there} {so_many(check, name, _plural(name))}"
        case t.Extent("height") if (
            check.numbers
            and check.kind != "multiple"
            and all(n % BRICK == 0 for n in check.numbers)
            and check != b.NONE
        ):
            in_bricks = t.Check(check.kind, tuple(n // BRICK for n in check.numbers))
            return f"the koan is {so_many(in_bricks, 'brick', 'bricks')} high"
        case t.Extent(name) if check != b.NONE:
            unit, adjective = {"height": ("plate", "high"), "length": ("stud", "long"), "width": ("stud", "wide")}[name]
            return f"the koan is {so_many(check, unit, unit + 's')} {adjective}"
    return f"{quantity_phrase(quantity)} is {check_phrase(check)}"


def _share(part: t.Quantity, operator: t.Operator, whole: t.Quantity) -> str | None:
    match part:
        case t.Times(factor, t.Count(trait)) if factor in _FRACTIONS and whole == t.Count(b.ANY) and trait != b.ANY:
            if operator in _BOUNDS:
                return f"{_BOUNDS[operator]} {_FRACTIONS[factor]} of the pieces {verb_phrase(trait, plural=True)}"
    return None


def quantity_phrase(quantity: t.Quantity) -> str:
    def pieces(trait: t.Trait) -> str:
        return noun(trait, plural=True, enclosed=True)

    match quantity:
        case t.Count(trait):
            return f"the number of {pieces(trait)}"
        case t.Distinct(feature, trait):
            among = "" if trait == b.ANY else f" among the {pieces(trait)}"
            return f"the number of {_plural(FEATURES.get(feature, feature))}{among}"
        case t.Total(measure, trait) if measure in STUDS:
            return f"the total number of {STUDS[measure]}s" + ("" if trait == b.ANY else f" of the {pieces(trait)}")
        case t.Total(measure, trait):
            return f"the total {measure} of the {pieces(trait)}"
        case t.Extent(name):
            return f"the koan's {name} in {'plates' if name == 'height' else 'studs'}"
        case t.Constant(number):
            return str(number)
        case t.Times(factor, inner):
            return f"{factor} times {_term(inner)}"
        case t.Sum(parts):
            return " plus ".join(map(_term, parts))
        case t.Gap(first, second):
            return f"the difference between {_term(first, True)} and {_term(second, True)}"
    raise TypeError(f"not a quantity: {quantity!r}")


def _term(quantity: t.Quantity, alone: bool = False) -> str:
    is_compound = isinstance(quantity, t.Sum | t.Gap) or (alone and isinstance(quantity, t.Times))
    return f"({quantity_phrase(quantity)})" if is_compound else quantity_phrase(quantity)


def _plural(name: str) -> str:
    return name + ("es" if name.endswith("s") else "s")


def _is_singular(check: t.Check) -> bool:
    return check in (b.NONE, b.SOME, b.exactly(1), b.at_most(1)) or check.kind in ("multiple", "odd", "prime")
