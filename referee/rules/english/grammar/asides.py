"""Remarks beside a rule: "size doesn't matter", "they need not touch". Each is checked against the rule."""

from functools import partial

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english import chatter
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import ABOVE, BELOW, BESIDE, ON, TOUCHING, UNDER
from referee.rules.english.grammar.symmetry import colour_blind
from referee.rules.english.phrases import Noun

_NAMES = (t.Colour, t.Size)
_SHAPE_ONLY: dict[t.Node, t.Node] = {t.Alike("kind", same): t.Alike("shape", same) for same in (True, False)}


def unchanged(rule: t.Rule) -> t.Rule:
    return rule


def _whatever(ignored: frozenset[str], rule: t.Rule) -> t.Rule | None:
    if "colour" in ignored:
        rule = colour_blind(rule)
        rule = b.rewrite(rule, lambda node: _SHAPE_ONLY.get(node, node))
    # "All one colour, any colour" makes sense; "red, any colour" does not.
    named = {"colour" if isinstance(node, t.Colour) else "size" for node in rule.walk() if isinstance(node, _NAMES)}
    return None if ignored & named else rule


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


def _or_more(rule: t.Rule) -> t.Rule | None:
    """ "One red, but there can be more" """
    checks = [node for node in rule.walk() if isinstance(node, t.Check)]
    return rule if checks and all(check.kind == "at least" for check in checks) else None


def _besides(allowed: Noun, rule: t.Rule) -> list[t.Rule]:
    """ "One blue, and any number of reds": may there be a green?"""
    parts = b.conjuncts(rule)
    counts = [part.quantity for part in parts if isinstance(part, t.Has) and part.check != b.NONE]
    traits = [count.trait for count in counts if isinstance(count, t.Count) and count.trait != b.ANY]
    if len(traits) < len(parts) or allowed.trait == b.ANY or allowed.link:
        return []
    return [rule, b.all_of(rule, b.every(b.ANY, b.any_of(*traits, allowed.trait)))]


def _apart_from(trait: t.Trait, rule: t.Rule) -> t.Rule | None:
    """ "Greens don't matter": they are left out of a count of all pieces, and a rule about reds has no need of that."""
    if trait == b.ANY or any(node in b.disjuncts(trait) for node in rule.walk()):
        return None
    return _leaving_out(trait, rule) if b.ANY in rule.walk() else rule


def _only_counting(trait: t.Trait, rule: t.Rule) -> t.Rule | None:
    return b.restricted(rule, trait) if trait != b.ANY else None


def _no_more(rule: t.Rule) -> t.Rule | None:
    """ "One blue, any more and it fails" """
    return rule if isinstance(rule, t.Has) and rule.check.kind in ("one of", "at most", "between") else None


def _such_as(examples: tuple[int, ...], rule: t.Rule) -> t.Rule | None:
    """ "An odd number, like 1, 3 or 5" """
    is_endless = isinstance(rule, t.Has) and rule.check.kind in ("odd", "prime", "multiple", "at least")
    return rule if is_endless and isinstance(rule, t.Has) and all(map(rule.check.passes, examples)) else None


def _if_a_choice(rule: t.Rule) -> t.Rule | None:
    return rule if any(isinstance(node, t.Either) for node in rule.walk()) else None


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
    P("_HARMLESS", "nothing else matter|count", cost=-2),
    P("_HARMLESS", "whether_it_be|whether? isolated or not"),
    P("_HARMLESS", "_OTHERS can? be anything|valid|allowed|optional|exposed"),
    P("_HARMLESS", "_OTHERS can? be any|some TOPICS", lambda ignored: True),
    P("_HARMLESS", "regardless_of|it_not_matter|not_matter what? _OTHERS be?"),
    P("_HARMLESS", "regardless_of|it_not_matter|not_matter what else? be? present|there|you_have?"),
    P("_HARMLESS", "with|plus|among? any_number_of|any|anything _OTHERS"),
    P("_HARMLESS", "with|plus anything else"),
    P("_HARMLESS", "that be all|it|enough|the_rule|my_think"),
    P("_HARMLESS", "i think|be_think"),
    P("_HARMLESS", "right|or_something|i_be_not_sure|not_sure"),
    P("REMARK", "or both", lambda: _if_a_choice),
    P("_WITHCOLOURS", "including|with|in the? colour"),
    P("_WITHCOLOURS", "the? colour including|count|present|matter|and_all"),
    P("_NEEDNOTTOUCH", "it|they|the_pieces? neednot be? touch|attached eachother?"),
    P("_NEEDNOTTOUCH", "whether? they|the_pieces? be? touch or not"),
    P("_COVEREDTOO", "including|count? the? covered ones|stud? count|present|including?"),
    P("_COVEREDTOO", "covered|exposed or not"),
    P("_BUT", ",|and|but|,_and|,_but"),
    P("ASIDED", "SENTENCE"),
    P("ASIDED", "ASIDED ASIDE", lambda rule, aside: aside(rule)),
    P("ASIDED", "ASIDE ,? but? ASIDED", lambda aside, rule: aside(rule), 1),
    P("ASIDED", "REMARK ,? but? if ASIDED", lambda aside, rule: aside(rule), 2),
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
    P("_CANBE", "there|it|you? can be|have"),
    P("REMARK", "_CANBE more|multiple|several|more_than_one|more_than_that of_they|of_the_pieces?", lambda: _or_more),
    P("REMARK", "more|multiple|more_than_one be valid|allowed", lambda: _or_more),
    P("BESIDES", "with|plus? any|some number of NOUN"),
    P("BESIDES", "_OTHERS can be either? NOUN"),
    P("BESIDES", "there_can_be|it_can_have|you_can_have|can_have any_number_of|some? NOUN present?"),
    P("BESIDES", "the? number of NOUN not matter"),
    P("BESIDES", "regardless_of|it_not_matter|not_matter how_many|the_number_of NOUN there_be|you_have|present?"),
    P("BESIDES", "NOUN be optional|valid|allowed"),
    P("REMARK", "BESIDES", lambda allowed: partial(_besides, allowed), 2),
    P("REMARK", chatter.ASIDE, lambda: unchanged),
    P("REMARK", chatter.ANY_CONTACT, lambda: _at_a_distance),
    P("IGNORED", chatter.ANY_COLOUR, lambda: frozenset({"colour"})),
    P("IGNORED", chatter.ANY_SIZE, lambda: frozenset({"size"})),
    P("_SIZEWORD", "big|small|medium|long|short"),
    P(
        "IGNORED",
        "whether|be_it|either|whether_it_be|it_can_be|can_be? _SIZEWORD ,? _SIZEWORD? ,? or _SIZEWORD",
        lambda: frozenset({"size"}),
    ),
    P("_HARMLESS", "either? isolated or with|among _OTHERS"),
    P("_HARMLESS", "with_or_without|and_any|and_any_number_of|and_maybe _OTHERS"),
    P("_HARMLESS", "with|plus|and anything else?", cost=2),
    P("_HARMLESS", "the? SORT HEAD? can be any|some TOPICS", lambda *_: True),
    P(
        "REMARK",
        "only_including|including_only|only_count|count_only|if_you_only_count|among the? NOUN",
        lambda noun: partial(_only_counting, noun.trait),
        1,
    ),
    P("_HARMLESS", "among the pieces|bricks|blocks"),
    P("_HARMLESS", "among _OTHERS"),
    P("_HARMLESS", "it|they|the_pieces? can? be? touch or not touch?", cost=-2),
    P("REMARK", "any? more and|then? it_fail|it_be_black|it_not_pass|it_never_pass|it_be_invalid", lambda: _no_more),
    P("REMARK", "NOUN be? not matter", lambda noun: partial(_apart_from, noun.trait), 2),
    P("REMARK", "like|eg? NUMBERS ,? or NUMBER etc?", lambda some, n: partial(_such_as, (*some, n)), 1),
    P("REMARK", "like|eg? NUMBERS ,? etc|and_so_on", lambda numbers: partial(_such_as, numbers), 1),
    P(
        "IGNORED",
        "whether that_be|they_be|the_pieces_be _SIZEWORD ,? _SIZEWORD? ,? or _SIZEWORD",
        lambda: frozenset({"size"}),
    ),
]
