"""A rule as one unambiguous sentence, which parses back to the same tree."""

from referee.catalogue import BRICK
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.lexicon import NUMBERS

_FEATURES = {"studs": "stud count", "shape": "mould", "kind": "exact kind"}
_PLACES = ("layer", "stack", "cluster")
_STUDS = {"studs": "stud", "exposed": "exposed stud", "covered": "covered stud"}
_RANKS = {
    "studs": ("smallest", "biggest"),
    "length": ("shortest", "longest"),
    "width": ("narrowest", "widest"),
    "thickness": ("flattest", "thickest"),
    "layer": ("lowest", ""),
    "top": ("", "top"),
}
_COMPARATIVES = {
    "studs": ("smaller", "bigger"),
    "length": ("shorter", "longer"),
    "width": ("narrower", "wider"),
    "thickness": ("flatter", "thicker"),
    "layer": ("lower", "higher"),
}
_OPERATORS = {">": "is greater than", ">=": "is at least", "==": "equals", "!=": "is different from"}
_BOUNDS = {">": "more than", ">=": "at least", "==": "exactly", "<": "less than", "<=": "at most"}
_SPELT = {number: word for word, number in NUMBERS.items() if number <= 10}
_FRACTIONS = {2: "half", 3: "a third", 4: "a quarter"}
_FLAG_STATES = {"square": "square", "grounded": "on the table", "overhanging": "overhanging"}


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
        case t.Per("colour" | "size" as feature):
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
            name = _FEATURES.get(feature, feature)
            groups = f"every {name}" if check is None else _so_many(check, name, _plural(name))
            if isinstance(inner, t.Has) and isinstance(inner.quantity, t.Count):
                have = "has" if check is None or check.numbers in ((0,), (1,)) else "have"
                trait = inner.quantity.trait
                if not any(isinstance(node, t.Linked | t.Extreme) for node in trait.walk()):
                    return f"{groups} {have} {_so_many(inner.check, noun(trait), noun(trait, plural=True))}"
            return f"in {groups} taken alone, {_clause(inner)}"
        case t.Not(t.Has(quantity, check)) if not isinstance(quantity, t.Extent):
            return f"{quantity_phrase(quantity)} is not {_verdict(check)}"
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
        case t.Commonest(value, most, ties):
            feature = "colour" if isinstance(value, t.Colour) else "size"
            ending = "with ties allowed" if ties else "with no ties"
            return f"{_adjective(value)} is the {'most' if most else 'least'} common {feature}, {ending}"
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
            return f"{there} {_so_many(check, noun(trait), noun(trait, plural=True))}"
        case t.Distinct(feature, trait) if t.Has(quantity, check) == b.all_same(feature, trait) and (
            trait != b.ANY or feature not in _PLACES
        ):
            shared = f"in the same {feature}" if feature in _PLACES else f"the same {_FEATURES.get(feature, feature)}"
            return f"all {noun(trait, plural=True, enclosed=True)} are {shared}"
        case t.Distinct(feature, b.ANY) if check not in (b.NONE, b.SOME):
            name = _FEATURES.get(feature, feature)
            return f"{there} {_so_many(check, name, _plural(name))}"
        case t.Extent("height") if (
            check.numbers
            and check.kind != "multiple"
            and all(n % BRICK == 0 for n in check.numbers)
            and check != b.NONE
        ):
            in_bricks = t.Check(check.kind, tuple(n // BRICK for n in check.numbers))
            return f"the koan is {_so_many(in_bricks, 'brick', 'bricks')} high"
        case t.Extent(name) if check != b.NONE:
            unit, adjective = {"height": ("plate", "high"), "length": ("stud", "long"), "width": ("stud", "wide")}[name]
            return f"the koan is {_so_many(check, unit, unit + 's')} {adjective}"
    return f"{quantity_phrase(quantity)} is {_verdict(check)}"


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
            return f"the number of {_plural(_FEATURES.get(feature, feature))}{among}"
        case t.Total(measure, trait) if measure in _STUDS:
            return f"the total number of {_STUDS[measure]}s" + ("" if trait == b.ANY else f" of the {pieces(trait)}")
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


def _verdict(check: t.Check) -> str:
    numbers = [_SPELT.get(number, str(number)) for number in check.numbers]
    match check.kind:
        case "at least" | "at most":
            return "zero" if check == b.NONE else f"{check.kind} {numbers[0]}"
        case "between":
            return f"from {numbers[0]} to {numbers[1]}"
        case "one of":
            return "exactly " + (f"{', '.join(numbers[:-1])} or {numbers[-1]}" if numbers[1:] else numbers[0])
        case "multiple":
            return "even" if check == b.EVEN else f"a multiple of {check.numbers[0]}"
    return check.kind


def _so_many(check: t.Check, singular: str, plural: str) -> str:
    if check == b.NONE:
        return f"no {singular}"
    if check in (b.EVEN, b.ODD, b.PRIME):
        return f"{'a' if check == b.PRIME else 'an'} {_verdict(check)} number of {plural}"
    return f"{_verdict(check)} {singular if check.numbers == (1,) and check.kind != 'multiple' else plural}"


def _adjective(trait: t.Trait) -> str | None:
    match trait:
        case t.Colour(name):
            return name
        case t.Size(width, length):
            return f"{width}x{length}"
        case b.SQUARE:
            return "square"
        case t.Not(t.Colour() | b.SQUARE as part):
            return f"non-{_adjective(part)}"
        case t.Either(parts) if parts and any(all(isinstance(p, sort) for p in parts) for sort in (t.Colour, t.Size)):
            return " or ".join(str(_adjective(part)) for part in parts)
    return None


def noun(trait: t.Trait, *, plural: bool = False, enclosed: bool = False) -> str:
    """Such a piece. If `enclosed`, words that follow cannot be taken for part of it."""
    ending = "s" if plural else ""
    if isinstance(trait, t.Extreme) and trait != b.TOP_LAYER:
        among = noun(trait.among, plural=plural)
        simple = " that " not in among and not isinstance(trait.among, t.Extreme)
        return f"{_RANKS[trait.measure][trait.greatest]} {among if simple else f'({among})'}"
    parts = list(b.conjuncts(trait))
    sizes = [part for part in parts if isinstance(part, t.Size)][:1]
    heads = [part for part in parts if part in (b.PLATE, b.BRICK)][:1]
    adjectives = [part for part in parts if not isinstance(part, t.Size) and _adjective(part)][:1]
    rest = [part for part in parts if part not in (*adjectives, *sizes, *heads)]
    words = [str(_adjective(part)) for part in (*adjectives, *sizes)]
    if heads or not sizes:
        words.append("piece" if not heads else "plate" if heads == [b.PLATE] else "full-height brick")
    text = " ".join(words) + ending
    if not rest:
        return text
    relative = b.all_of(*rest)
    text += f" that {verb_phrase(relative, plural=plural)}"
    is_open = isinstance(relative, t.Junction) or any(
        isinstance(node, t.Linked | t.Extreme) for node in relative.walk()
    )
    return f"({text})" if enclosed and is_open else text


def verb_phrase(trait: t.Trait, *, plural: bool = False) -> str:
    """What is said of a piece with the trait."""
    denied = isinstance(trait, t.Not)
    be = ("are" if plural else "is") + (" not" if denied else "")
    have = ("do not have" if plural else "does not have") if denied else "have" if plural else "has"
    match trait.part if isinstance(trait, t.Not) else trait:
        case b.ANY | b.NOTHING:
            return f"{be}{' not' if trait == b.NOTHING else ''} {'pieces' if plural else 'a piece'}"
        case t.Either() if colours := _adjective(trait):
            return f"{be} {colours}"
        case t.Junction(parts):
            phrases = [verb_phrase(part, plural=plural) for part in parts]
            phrases = [
                f"({text})" if isinstance(part, t.Junction) else text for part, text in zip(parts, phrases, strict=True)
            ]
            return (" and " if isinstance(trait, t.All) else " or ").join(phrases)
        case t.Colour(name):
            return f"{be} {name}"
        case t.Flag(flag) if flag in _FLAG_STATES:
            return f"{be} {_FLAG_STATES[flag]}"
        case b.TOP_LAYER:
            return f"{be} in the top layer"
        case t.Size() | t.Flag() | t.Extreme() as kind:
            return f"{be} {noun(kind, plural=True)}" if plural else f"{be} {with_article(noun(kind))}"
        case t.Measured("layer", check):
            return f"{be} in {_layer(check)}"
        case t.Measured("grip", check):
            return f"{be} held by {_studs(check)}"
        case t.Measured("length" | "width" as measure, check):
            return f"{be} {_studs(check)} {'long' if measure == 'length' else 'wide'}"
        case t.Measured(measure, check):
            return f"{have} {_so_many(check, _STUDS[measure], _STUDS[measure] + 's')}"
        case t.Linked(link, check, other):
            return f"{be} {_linked(link, check, other)}"
    raise TypeError(f"not a trait: {trait!r}")


def _studs(check: t.Check) -> str:
    return "zero studs" if check == b.NONE else _so_many(check, "stud", "studs")


def _linked(link: t.Link, check: t.Check | None, other: t.Trait) -> str:
    """Of two links, the second reads best after the noun: "on another piece of the same colour"."""
    parts = sorted(b.conjuncts(link), key=lambda part: (not isinstance(part, t.Relation), isinstance(part, t.Ranked)))
    is_bare = " that " not in noun(other) and not isinstance(other, t.Extreme)
    is_plain = is_bare and all(isinstance(part, t.Relation | t.Alike | t.Ranked) for part in parts)
    if len(parts) == 2 and check and is_plain:
        first, second = parts
        if isinstance(second, t.Ranked) and check == b.NONE and "=" in second.operator:  # not "no bigger than no piece"
            first, second, check = b.negate(second), first, None
        if isinstance(second, t.Alike) and second.feature not in (*_PLACES, "kind"):
            ending = "of " + link_phrase(second).rpartition(" ")[0]
        else:
            ending = f"that it is {link_phrase(second)}"
        return f"{link_phrase(first)} {_others(first, check, other)} {ending}"
    return f"{link_phrase(link)} {_others(link, check, other)}"


def _others(link: t.Link, check: t.Check | None, trait: t.Trait) -> str:
    # Without "other", "bigger than a 2x2" would speak of studs and not of a 2x2 in the koan.
    is_measure = isinstance(link, t.Ranked) and isinstance(trait, t.Size)
    says_other = trait == b.ANY or check is None or is_measure or isinstance(link, t.Alike)
    nouns = (noun(trait), noun(trait, plural=True))
    one, many = (("other " if says_other else "") + (f"({text})" if " that " in text else text) for text in nouns)
    if check is None:
        return f"every {one}"
    if check == b.SOME:
        return f"an{one}" if says_other else with_article(one)
    return _so_many(check, one, many)


def with_article(words: str) -> str:
    return f"{'an' if words.startswith(('a', 'e', 'i', 'o', '8')) else 'a'} {words}"


def _layer(check: t.Check) -> str:
    if check.kind in ("at least", "at most"):
        return f"layer {check.numbers[0]} or {'higher' if check.kind == 'at least' else 'lower'}"
    if check.kind == "one of":
        return "layer " + " or ".join(map(str, check.numbers))
    return f"{'a' if check == b.PRIME else 'an'} {_verdict(check)} layer"


def link_phrase(link: t.Link) -> str:
    match link:
        case t.Relation(relation):
            return f"{relation} to" if relation in ("parallel", "crosswise") else relation
        case t.Alike("kind", same):
            return "identical to" if same else "unlike"
        case t.Alike(feature, same):
            name, within = _FEATURES.get(feature, feature), "in " if feature in _PLACES else ""
            return f"{within}the same {name} as" if same else f"{within}a different {name} from"
        case t.Ranked(measure, operator):
            strict = operator in (">", "<")
            word = _COMPARATIVES[measure][operator in (">", "<=")]
            if measure == "layer":
                return f"in a {word} layer than" if strict else f"in no {word} a layer than"
            return f"{word} than" if strict else f"no {word} than"
        case t.Not(part):
            return f"not {link_phrase(part)}"
        case t.Junction(parts):
            ordered = sorted(parts, key=lambda part: isinstance(part, t.Not))
            phrases = [f"({link_phrase(p)})" if isinstance(p, t.Junction) else link_phrase(p) for p in ordered]
            return f"both {' and '.join(phrases)}" if isinstance(link, t.All) else f"either {' or '.join(phrases)}"
    raise TypeError(f"not a link: {link!r}")
