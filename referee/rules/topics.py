"""What a rule is about: for hints, for remarks such as "size doesn't matter", and for what the solver may leave out."""

from referee.rules import build as b
from referee.rules import tree as t

# Every other word of a tree speaks of position.
_OF_WORD = {
    "colour": {"colour"},
    **{word: {"size"} for word in ("size", "length", "width", "studs", "square")},
    **{word: {"plates"} for word in ("thickness", "plate", "brick")},
    "shape": {"size", "plates"},
    "kind": {"colour", "size", "plates"},
}
_HINTS = {
    "colour": "colour",
    "size": "the size of the pieces",
    "plates": "which pieces are plates",
    "position": "where the pieces are",
    "number": "how many of something there are",
}


def _of_node(node: t.Node) -> set[str]:
    match node:
        case t.Colour():
            return {"colour"}
        case t.Size():
            return {"size"}
        case t.Symmetric(_, colours):
            return {"position", "colour"} if colours else {"position"}
        case t.Extent() | t.Relation():
            return {"position"}
        case t.Flag(word) | t.Measured(word) | t.Extreme(word) | t.Ranked(word) | t.Alike(word):
            return _OF_WORD.get(word, {"position"})
        case t.Distinct(word) | t.Total(word) | t.Per(word):
            return _OF_WORD.get(word, {"position"})
        case t.GroupSizes(word):
            return {"number", *_OF_WORD.get(word, {"position"})}
        case t.Compare() | t.Commonest():
            return {"number"}
        case t.Has(_, check) | t.Linked(_, t.Check() as check) if check not in (b.SOME, b.NONE):
            return {"number"}
    return set()


def topics(rule: t.Rule) -> set[str]:
    """Some of: colour, size, plates, position, number."""
    return {topic for node in rule.walk() for topic in _of_node(node)}


def hints(rule: t.Rule) -> list[str]:
    """Hints for the table, vaguest first. None of them is the rule."""
    spoken = topics(rule)
    found = [f"The rule says nothing about {text}." for topic, text in _HINTS.items() if topic not in spoken][:2]
    found += [f"The rule has to do with {text}." for topic, text in _HINTS.items() if topic in spoken]
    if isinstance(rule, t.Junction | t.Pairing):
        found.append("The rule has more than one part.")
    nodes = list(rule.walk())
    names = [node.name for node in nodes if isinstance(node, t.Colour)]
    names += [f"the size {node.width}x{node.length}" for node in nodes if isinstance(node, t.Size)]
    return found + [f"The rule mentions {name}." for name in dict.fromkeys(names)]
