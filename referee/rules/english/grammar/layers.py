"""What is said of one layer, or of one against another: "the top layer is red", "there is no third layer"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import (
    predicate,
)
from referee.rules.english.grammar.koans import LAYERS
from referee.rules.english.phrases import Noun, Phrase, Said


def _layer_is(layer: t.Trait, said: Said) -> list[t.Rule]:
    """ "The top layer is red" is said of its pieces; "the top layer is 4 long" is not."""
    if any(isinstance(node, t.Measured | t.Ranked) for node in said.trait.walk()):
        return []
    return predicate(Phrase("every", Noun(layer, ranked=True)), said._replace(has_verb=True))


def _layers_alike(first: t.Trait, link: t.Link, second: t.Trait) -> t.Rule | None:
    if not isinstance(link, t.Alike) or link.feature != "colour":
        return None
    if link.same:
        return b.all_same("colour", b.any_of(first, second))
    return b.none(b.all_of(first, b.any_of(second, b.linked(t.Alike("colour"), second))))


def _layer_outsizes(first: t.Trait, ranked: t.Ranked, second: t.Trait) -> list[t.Rule]:
    """ "The bottom layer is bigger than the top one": in studs, or in pieces?"""
    by_studs = b.compare(t.Total("studs", first), ranked.operator, t.Total("studs", second))
    return [by_studs, b.compare(t.Count(first), ranked.operator, t.Count(second))] if ranked.measure == "studs" else []


PRODUCTIONS = [
    P("CLAUSE", "LAYER DEEDS", lambda trait, rule: b.restricted(rule, trait), 1),
    P(
        "CLAUSE",
        "the END be AMOUNT NOUN",
        lambda end, amount, noun: (
            b.has(t.Count(b.all_of(noun.trait, end)), amount.check) if noun.trait == b.ANY else None
        ),
    ),
    P("CLAUSE", "LAYER be? all? COMPLEMENT", _layer_is),
    P("CLAUSE", "LAYER be not|never COMPLEMENT", lambda layer, said: _layer_is(layer, said._replace(denial="never"))),
    P("CLAUSE", "LAYER never be COMPLEMENT", lambda layer, said: _layer_is(layer, said._replace(denial="never"))),
    P("OTHERLAYER", "LAYER"),
    P("OTHERLAYER", "the? bottom|lowest one?", lambda: b.GROUNDED),
    P("OTHERLAYER", "the? top|highest one?", lambda: b.TOP_LAYER),
    P("OTHERLAYER", "the ORDINAL one?", lambda n: b.measured("layer", b.exactly(n))),
    P("TWOLAYERS", "OTHERLAYER and LAYER", lambda x, y: (x, y)),
    P(
        "TWOLAYERS",
        "the? bottom|first|lowest NUMERAL layer",
        lambda n: (b.GROUNDED, b.measured("layer", b.exactly(2))) if n == 2 else None,
    ),
    P(
        "CLAUSE",
        "TWOLAYERS be|have? the|an? LIKENESS",
        lambda layers, link: _layers_alike(layers[0], link, layers[1]),
        -1,
    ),
    P("CLAUSE", "LAYER be|have? the|an? LIKENESS as|from|to|than OTHERLAYER", _layers_alike, -1),
    P("CLAUSE", "LAYER be? COMPARATIVE than OTHERLAYER", _layer_outsizes, -1),
    P("THING", "an ORDINAL layer", lambda n: b.has(LAYERS, b.at_least(n)) if n > 1 else None),
    P("THING", "no ORDINAL layer", lambda n: b.has(LAYERS, b.at_most(n - 1)) if n > 1 else None),
]
