"""Symmetry: "is symmetrical", "looks the same in a mirror", "... if you turn it half round"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P

_MIRROR = t.Symmetric("mirror", True)


def colour_blind(rule: t.Rule) -> t.Rule:
    return b.rewrite(rule, lambda node: t.Symmetric(node.kind, False) if isinstance(node, t.Symmetric) else node)


PRODUCTIONS = [
    P(
        "SYMMETRY",
        "mirror|reflection|reflectional|reflective|bilateral|bilaterally|line? symmetric|symmetry",
        lambda: _MIRROR,
    ),
    P("SYMMETRY", "an|the_same_as_the|the_same? mirror image of_itself?", lambda: _MIRROR),
    P("SYMMETRY", "an line|plane|axis of symmetry", lambda: _MIRROR),
    P(
        "SYMMETRY",
        "asymmetric|asymmetrical|asymmetry|unsymmetrical|non_symmetric",
        lambda: t.Not(_MIRROR),
    ),
    P("SYMMETRY", "turn|half_turn symmetric|symmetry", lambda: t.Symmetric("half turn", True)),
    P("SYMMETRY", "_HALFTURN turn? symmetric|symmetry", lambda: t.Symmetric("half turn", True)),
    P(
        "SYMMETRY",
        "look? the_same|unchanged|identical if|after|under|by you? turn? it|it_be_turn? by? _HALFTURN turn?",
        lambda: t.Symmetric("half turn", True),
    ),
    P("SYMMETRY", "look? the same in an|the mirror", lambda: _MIRROR),
    P("SYMMETRY", "SYMMETRY in? shape only?", colour_blind),
    P("_HALFTURN", "NUMERAL degrees?", lambda n: n == 180 or None),
    P(
        "_HALFTURN",
        "half_round|an_half_turn|half_an_turn|half_direction_round|halfway_round|halfway_around|around|round",
    ),
    P("SYMMETRY", "SYMMETRY in both? shape_and_colour|colour_and_shape"),
    P("SYMMETRY", "the? same on both sides", lambda: _MIRROR),
    P("_SIDES", "the? left and right half|halves|side|sides?"),
    P("_SIDES", "both|the_two|the_2 halves|sides"),
    P("SYMMETRY", "left to|slash? right mirror? symmetric|symmetry", lambda: _MIRROR),
    P("CLAUSE", "_SIDES be? the_same|identical|match|mirror_eachother|mirror_images|symmetric", lambda: _MIRROR),
    P(
        "CLAUSE",
        "the_left|it_be_left|one half|side? be? mirror|match|the_same_as the_right|it_be_right|the_other half|side?",
        lambda: _MIRROR,
    ),
    P("SYMMETRY", "an mirror plane|line", lambda: _MIRROR),
    P("SYMMETRY", "the? same on the left as|and on? the? right", lambda: _MIRROR),
    P("THING", "no line|lines|plane|axis of symmetry", lambda: t.Not(_MIRROR)),
]
