"""Remarks beside a rule: "size doesn't matter", "they need not touch". Each is checked against the rule."""

from functools import partial

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import ABOVE, BELOW, BESIDE, ON, TOUCHING, UNDER
from referee.rules.english.grammar.koans import colour_blind
from referee.rules.topics import topics

_SHAPE_ONLY: dict[t.Node, t.Node] = {t.Alike("kind", same): t.Alike("shape", same) for same in (True, False)}


def unchanged(rule: t.Rule) -> t.Rule:
    return rule


def _whatever(ignored: frozenset[str], rule: t.Rule) -> t.Rule | None:
    if "colour" in ignored:
        rule = colour_blind(rule)
        rule = b.rewrite(rule, lambda node: _SHAPE_ONLY.get(node, node))
    return None if ignored & topics(rule) & {"colour", "size"} else rule


def _at_a_distance(rule: t.Rule) -> t.Rule | None:
    if any(node in (TOUCHING, BESIDE) for node in rule.walk()):
        return None
    loosened: dict[t.Node, t.Node] = {ON: ABOVE, UNDER: BELOW}
    return b.rewrite(rule, lambda node: loosened.get(node, node))


def _covered_too(rule: t.Rule) -> t.Rule | None:
    return None if any(isinstance(node, t.Total) and node.measure == "exposed" for node in rule.walk()) else rule


def _leaving_out(trait: t.Trait, rule: t.Rule) -> t.Rule | None:
    return b.restricted(rule, b.negate(trait))


def _with_colours(rule: t.Rule) -> t.Rule | None:
    return rule if any(isinstance(node, t.Symmetric) and node.colours for node in rule.walk()) else None


def _nothing_else(rule: t.Rule) -> t.Rule | None:
    """ "A red and a blue, and nothing else" """
    counts = [part.quantity for part in b.conjuncts(rule) if isinstance(part, t.Has)]
    traits = [count.trait for count in counts if isinstance(count, t.Count)]
    if isinstance(rule, t.Every):
        return rule
    return b.all_of(rule, b.every(b.ANY, b.any_of(*traits))) if len(traits) == len(b.conjuncts(rule)) else None


PRODUCTIONS = [
    P("TOPIC", "colour", lambda: frozenset({"colour"})),
    P("TOPIC", "size|length|width", lambda: frozenset({"size"})),
    P(
        "TOPIC",
        "shape|kind|position|direction|koan|height|number|count|where|how|how_many|stacked",
        lambda: frozenset({"other"}),
    ),
    P("TOPICS", "the|what|an? TOPIC"),
    P("TOPICS", "TOPICS and|or|,|slash|,_and|,_or|nor any|some|in_any? TOPICS", frozenset.union),
    P(
        "TOPICS",
        "TOPICS it_be|they_be|the_pieces_be|you_have|of_the_pieces|of_pieces|of_the_bricks|of_the_blocks|it|they",
    ),
    P("_WHICHEVER", "any|anything TOPICS", lambda ignored: True),
    P("IGNORED", "regardless_of|ignore|anything|if_you_ignore TOPICS"),
    P("IGNORED", "TOPICS be? not matter|count"),
    P("IGNORED", "TOPICS be_ignore|aside|can_differ|can_be_anything"),
    P("IGNORED", "it? not matter TOPICS"),
    P("IGNORED", "of|in|with|it_can_be|they_can_be|can_be|the_pieces_can_be|you_can_have? any|some TOPICS be_valid?"),
    P("_OTHERS", "the? rest|others|other_pieces|other_bricks|other_blocks|other_colour|other_ones|remaining_pieces"),
    P("_OTHERS", "anything|everything|something|nothing else"),
    P("_OTHERS", "the? TOPICS of _OTHERS", lambda ignored: True),
    P("_OTHERS", "the rest of the pieces|bricks|blocks"),
    P("_HARMLESS", "_OTHERS be? not matter"),
    P("_HARMLESS", "nothing else matter"),
    P("_HARMLESS", "_OTHERS can? be anything|valid|allowed|optional|exposed"),
    P("_HARMLESS", "_OTHERS can? be any|some TOPICS", lambda ignored: True),
    P("_HARMLESS", "regardless_of|it_not_matter|not_matter what? _OTHERS be?"),
    P("_HARMLESS", "regardless_of|it_not_matter|not_matter what else? be? present|there|you_have?"),
    P("_HARMLESS", "with|plus|among? any_number_of|any|anything _OTHERS"),
    P("_HARMLESS", "with|plus anything else"),
    P("_HARMLESS", "that be all|it|enough|the_rule|my_think"),
    P("_HARMLESS", "i think|be_think"),
    P("_HARMLESS", "right|or_something|i_be_not_sure|not_sure"),
    P("_HARMLESS", "or both"),
    P("_WITHCOLOURS", "including|with|in the? colour"),
    P("_WITHCOLOURS", "the? colour including|count|present|matter|and_all"),
    P("_NEEDNOTTOUCH", "it|they|the_pieces? neednot be? touch|attached eachother?"),
    P("_NEEDNOTTOUCH", "whether? they|the_pieces? be? touch or not"),
    P("_COVEREDTOO", "including|count? the? covered ones|stud? count|present|including?"),
    P("_COVEREDTOO", "covered|exposed or not"),
    P("_BUT", ",|and|but|,_and|,_but"),
    P("ASIDED", "SENTENCE"),
    P("ASIDED", "ASIDED ASIDE", lambda rule, aside: aside(rule)),
    P("ASIDED", "ASIDE ,? SENTENCE", lambda aside, rule: aside(rule), 1),
    P("ASIDE", "_BUT REMARK"),
    P("ASIDE", "REMARK", cost=4),
    P("ASIDE", "( REMARK )"),
    P("REMARK", "IGNORED", lambda ignored: partial(_whatever, ignored)),
    P("REMARK", "_HARMLESS", lambda: unchanged),
    P("REMARK", "_WITHCOLOURS", lambda: _with_colours),
    P("REMARK", "_NEEDNOTTOUCH", lambda: _at_a_distance),
    P("REMARK", "_COVEREDTOO", lambda: _covered_too),
    P(
        "REMARK",
        "if_you_ignore|ignore|if_you_not_count|not_including|not_count the|all_the|any|some? NOUN",
        lambda noun: partial(_leaving_out, noun.trait),
    ),
    P("REMARK", "nothing else|more", lambda: _nothing_else),
    P("REMARK", "no other colour|pieces|bricks|blocks|piece", lambda: _nothing_else),
    P("IGNORED", "it|they|the_pieces? can be|have of? different|any|mix TOPICS"),
    P("IGNORED", "it|they|the_pieces? neednot be|have of? the? same TOPICS"),
    P("IGNORED", "the? TOPICS neednot match|be_the_same"),
    P("IGNORED", "different|any TOPICS be valid|allowed"),
    P("_HARMLESS", "it|they|the_pieces? can be? touch|stacked|separate or_not?"),
]
