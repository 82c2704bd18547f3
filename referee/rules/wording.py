"""The phrases of a read-back: a trait as a noun or a verb, and how many."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.lexicon import NUMBERS

FEATURES = {"studs": "stud count", "shape": "mould", "kind": "exact kind"}
PLACES = ("layer", "stack", "cluster")
STUDS = {"studs": "stud", "exposed": "exposed stud", "covered": "covered stud"}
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
_SPELT = {number: word for word, number in NUMBERS.items() if number <= 10}
_FLAG_STATES = {"square": "square", "grounded": "on the table", "overhanging": "overhanging"}


def check_phrase(check: t.Check) -> str:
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


def so_many(check: t.Check, singular: str, plural: str) -> str:
    if check == b.NONE:
        return f"no {singular}"
    if check in (b.EVEN, b.ODD, b.PRIME):
        return f"{'a' if check == b.PRIME else 'an'} {check_phrase(check)} number of {plural}"
    return f"{check_phrase(check)} {singular if check.numbers == (1,) and check.kind != 'multiple' else plural}"


def adjective(trait: t.Trait) -> str | None:
    match trait:
        case t.Colour(name):
            return name
        case t.Size(width, length):
            return f"{width}x{length}"
        case b.SQUARE:
            return "square"
        case t.Not(t.Colour() | b.SQUARE as part):
            return f"non-{adjective(part)}"
        case t.Either(parts) if parts and any(all(isinstance(p, sort) for p in parts) for sort in (t.Colour, t.Size)):
            return " or ".join(str(adjective(part)) for part in parts)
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
    adjectives = [part for part in parts if not isinstance(part, t.Size) and adjective(part)][:1]
    rest = [part for part in parts if part not in (*adjectives, *sizes, *heads)]
    words = [str(adjective(part)) for part in (*adjectives, *sizes)]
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
        case t.Either() if colours := adjective(trait):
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
            return f"{have} {so_many(check, STUDS[measure], STUDS[measure] + 's')}"
        case t.Linked(link, check, other):
            return f"{be} {_linked(link, check, other)}"
    raise TypeError(f"not a trait: {trait!r}")


def _studs(check: t.Check) -> str:
    return "zero studs" if check == b.NONE else so_many(check, "stud", "studs")


def _linked(link: t.Link, check: t.Check | None, other: t.Trait) -> str:
    """Of two links, the second reads best after the noun: "on another piece of the same colour"."""
    parts = sorted(b.conjuncts(link), key=lambda part: (not isinstance(part, t.Relation), isinstance(part, t.Ranked)))
    is_bare = " that " not in noun(other) and not isinstance(other, t.Extreme)
    is_plain = is_bare and all(isinstance(part, t.Relation | t.Alike | t.Ranked) for part in parts)
    if len(parts) == 2 and check and is_plain:
        first, second = parts
        if isinstance(second, t.Ranked) and check == b.NONE and "=" in second.operator:  # not "no bigger than no piece"
            first, second, check = b.negate(second), first, None
        if isinstance(second, t.Alike) and second.feature not in (*PLACES, "kind"):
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
    return so_many(check, one, many)


def with_article(words: str) -> str:
    return f"{'an' if words.startswith(('a', 'e', 'i', 'o', '8')) else 'a'} {words}"


def _layer(check: t.Check) -> str:
    if check.kind in ("at least", "at most"):
        return f"layer {check.numbers[0]} or {'higher' if check.kind == 'at least' else 'lower'}"
    if check.kind == "one of":
        return "layer " + " or ".join(map(str, check.numbers))
    return f"{'a' if check == b.PRIME else 'an'} {check_phrase(check)} layer"


def link_phrase(link: t.Link) -> str:
    match link:
        case t.Relation(relation):
            return f"{relation} to" if relation in ("parallel", "crosswise") else relation
        case t.Alike("kind", same):
            return "identical to" if same else "unlike"
        case t.Alike(feature, same):
            name, within = FEATURES.get(feature, feature), "in " if feature in PLACES else ""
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
