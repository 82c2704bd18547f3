"""The deck's sentences, and their colours and sizes swapped for those of a box."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random

from referee.box import Box
from referee.rules import tree as t
from referee.rules.build import rewrite
from referee.rules.parsing import rule_from

Swaps = Mapping[t.Node, t.Node]

_COLOURS = (t.Colour("red"), t.Colour("blue"), t.Colour("yellow"))
_SIZES = (t.Size(2, 4), t.Size(2, 2))


@cache
def templates() -> tuple[str, ...]:
    lines = Path(__file__).with_name("deck.txt").read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


@cache
def _parsed(template: str) -> tuple[t.Rule, frozenset[t.Node]]:
    rule = rule_from(template)
    return rule, frozenset(rule.walk()) & {*_COLOURS, *_SIZES}


def random_swaps(box: Box, rng: Random) -> Swaps:
    colours = [t.Colour(name) for name in box.colours]
    sizes = list(dict.fromkeys(t.Size(shape.width, shape.length) for shape in box.shapes))
    return {
        slot: filler
        for slots, fillers in ((_COLOURS, colours), (_SIZES, sizes))
        for slot, filler in zip(slots, rng.sample(fillers, len(fillers)), strict=False)
    }


def fitted_rule(template: str, swaps: Swaps) -> t.Rule | None:
    """None if the box has too few colours or sizes for it."""
    rule, slots = _parsed(template)
    if not slots <= swaps.keys():
        return None
    return rewrite(rule, lambda node: swaps.get(node, node)) if slots else rule


def fitted_text(template: str, swaps: Swaps) -> str:
    names = {_name(slot): _name(filler) for slot, filler in swaps.items()}
    text = re.sub(rf"\b({'|'.join(names)})(?=s?\b)", lambda match: names[match[0]], template)
    return re.sub(r"\ba (?=[aeiou8])(?!uniq)", "an ", text)


def _name(node: t.Node) -> str:
    return (
        f"{node.width}x{node.length}" if isinstance(node, t.Size) else node.name if isinstance(node, t.Colour) else ""
    )
