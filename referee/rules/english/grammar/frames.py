"""The frames that players put round a rule: "I think ...", "it is black if ...", "... for it to be white"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english import chatter
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import exists, predicate
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.phrases import Phrase
from referee.rules.topics import topics


def _decided(white: bool, rule: t.Rule) -> t.Rule:
    return rule if white else b.negate(rule)


def _in_each_koan(rule: t.Rule) -> t.Rule | None:
    """ "A red in each" speaks of the white koans, unless there are stacks or layers that it could speak of."""
    return None if "position" in topics(rule) else rule


def _both_stones(white: bool, rule: t.Rule, other_stone: bool, other_rule: t.Rule) -> t.Rule | None:
    """ "White if it has red, black if it has blue" """
    return b.all_of(_decided(white, rule), _decided(other_stone, other_rule)) if white != other_stone else None


PRODUCTIONS = [
    # The stone that a koan gets.
    P("STONE", "be? marked? white|valid|true|right|an_white_koan|an_valid_koan|an_yes|yes", lambda: True),
    P("STONE", "be? marked? black|invalid|false|an_black_koan|an_no", lambda: False),
    P("STONE", "have|get|with the? nature|white_stone|an_white_stone", lambda: True),
    P("STONE", "have|get an|the? black stone", lambda: False),
    P("STONE", "follow|fit|match|touch|pass the|this|my? rule", lambda: True),
    P("STONE", "pass|count|nature|get_white|white_stone", lambda: True),
    P("STONE", "fail", lambda: False),
    P("STONE", "be? not|never STONE", lambda white: not white),
    P("OUTCOME", "_KOAN? STONE", cost=-1),
    P("OUTCOME", "you STONE", cost=-1),
    P("_PURPOSE", "for _KOAN to STONE", lambda white: white or None),
    P("_PURPOSE", "to STONE", lambda white: white or None),
    P("_PURPOSE", "to make _KOAN STONE", lambda white: white or None),
    P("_PURPOSE", "for an|the? STONE", lambda white: white or None),
    P("_PURPOSE", "so that? _KOAN STONE", lambda white: white or None),
    P("_OTHERWISE", ",? and? otherwise|or_else|else|if_not ,? it? not?"),
    P("_OTHERWISE", ",? and? otherwise|or_else|else|if_not ,? OUTCOME", lambda white: True),
    P("_OTHERWISE", ",? and? OUTCOME otherwise|if_not", lambda white: True),
    P("_IF", "if|iff|only_if|because|where"),
    P("FRAMED", "ASIDED"),
    P("FRAMED", "OUTCOME ,? _IF ASIDED _OTHERWISE?", _decided),
    P("FRAMED", "_KOAN? be? only STONE ,? _IF ASIDED _OTHERWISE?", _decided, -1),
    P("FRAMED", "OUTCOME ,? unless|except_if ASIDED", lambda white, rule: _decided(not white, rule)),
    P("FRAMED", "_IF ASIDED ,? then? OUTCOME _OTHERWISE?", lambda rule, white: _decided(white, rule)),
    P("FRAMED", "_IF ASIDED", cost=2),
    P("FRAMED", "ASIDED ,? _PURPOSE ASIDE?", lambda rule, aside: aside(rule) if aside else rule),
    P("FRAMED", "_PURPOSE ,? ASIDED"),
    P("FRAMED", "ASIDED ,? or_else|otherwise OUTCOME", lambda rule, white: _decided(not white, rule)),
    P("FRAMED", "ASIDED make|mean _KOAN? STONE", lambda rule, white: _decided(white, rule)),
    P("FRAMED", "STONE equal|mean ASIDED", _decided, -1),
    P("_WHICHKOANS", "anything|everything|koans|any_koan|an_koan|every_koan|all_koans|ones|the_ones|the_koans|koan"),
    P("FRAMED", "only? _WHICHKOANS that? DEEDS STONE", lambda rule, white: _decided(white, rule)),
    P(
        "FRAMED",
        "only? _WHICHKOANS where|if|in_that ASIDED STONE?",
        lambda rule, white: _decided(white is not False, rule),
    ),
    P("FRAMED", "anything|any_koan valid|be_valid? ,? if ASIDED"),
    P("FRAMED", "anything|any_koan|koans|an_koan that? DEEDS", cost=1),
    P("FRAMED", "anything|everything|any_koan|any_colour|any_size ,? except|but|but_not THINGS", b.negate, -1),
    P("FRAMED", "all? the? white|valid ones|koans all? DEEDS"),
    P("FRAMED", "all? the? black|invalid koans|ones all? DEEDS", b.negate),
    P("_LEAD", "i|i_be|i_have_an? think it_be|it_can_be? that?"),
    P("_LEAD", "the|my|your? best|final|next? rule|think be|can_be|here_be|be_only|equal? that|to?"),
    P("_LEAD", "be the_rule|it that?"),
    P("_LEAD", "it be|can_be that"),
    P("_LEAD", "can be that"),
    P("_LEAD", "it? look_like|seem|seem_like|seem_that|appear_that"),
    P(
        "_LEAD",
        "so|valid|it_be_about|it_be_all_about|how_about|what_about|make_sure|make_sure_that|ensure|ensure_that|can_it_be|can_it_be_that",
    ),
    P("_LEAD", "all_you_need_be|all_that_matter_be|what_matter_be|the_only_piece_that_matter_be that?"),
    P(
        "_LEAD",
        "i_be_not_sure|not_sure|i_be_not_certain|i_have_no_idea|no_idea|i_not_know|only_an_think|wild_think ,? but?",
    ),
    P("_KOAN", "the|all|all_the? koans|ones that STONE", lambda white: white or None),
    P("FRAMED", "ASIDED be the rule"),
    P("FRAMED", "ASIDED be what make|get _KOAN? STONE", lambda rule, white: _decided(white, rule)),
    P("FRAMED", "_KOAN? never be AMOUNT", lambda amount: b.negate(b.has(t.Count(b.ANY), amount.check)), 4),
    P("RULE", "FRAMED"),
    P("RULE", "_LEAD ,? RULE"),
    P("RULE", "it be FRAMED", cost=3),
    P("RULE", "FRAMED , _HARMLESS", cost=1),
    P("FRAMED", "_HAVING? AMOUNT of_the_pieces|total?", lambda amount: b.has(t.Count(b.ANY), amount.check), 4),
    P("FRAMED", "ASIDED equal STONE", lambda rule, white: _decided(white, rule), 3),
    P("FRAMED", "THINGS be valid", cost=3),
    P("FRAMED", "every|all|any colour|size except|but THINGS be? allowed|valid", b.negate),
    P("_LEAD", chatter.LEAD),
    P("_LEAD", "_LEAD be|that|to|only_that|it_be|it_can_be|can_be|like|as_if|as_but|if_the_rule_be|here|you", cost=1),
    P("_LEAD", "_LEAD , that", cost=1),
    P("_LEAD", "in|for|with _KOAN"),
    P("_LEAD", "what|the_piece|the_one_piece|the_only_piece they|the_pieces all? have in common be that?"),
    P("_LEAD", "what|the_piece|the_one_piece|the_only_piece _KOAN have in common be that?"),
    P("RULE", f"RULE {chatter.TAIL}"),
    P("FRAMED", "it? have|be? something to with DEED"),
    P("FRAMED", "ASIDED ,? (? ie ,? ASIDED )?", lambda said, restated: [said, restated], 2),
    P("FRAMED", "OUTCOME with THINGS _OTHERWISE?", _decided, 1),
    P("FRAMED", "OUTCOME without THINGS _OTHERWISE?", lambda white, rule: _decided(not white, rule), 1),
    P("FRAMED", "with THINGS ,? OUTCOME", lambda rule, white: _decided(white, rule), 1),
    P("FRAMED", "without THINGS ,? OUTCOME", lambda rule, white: _decided(not white, rule), 1),
    P("FRAMED", "any number of pieces|bricks|blocks ,? if|but|with ASIDED"),
    P("_OTHERWISE", ",? and|but? OUTCOME without it|one|they?", lambda white: True),
    P("_OTHERWISE", ",? and|but? without it|one|they ,? OUTCOME", lambda white: True),
    P("_OTHERWISE", ",? and|but? if_not|if_it_not|if_it_be_not|if_there_be_not ,? then? OUTCOME", lambda white: True),
    P("STONE", "without the? nature", lambda: False),
    P("STONE", "be? considered|count_as|classed_as|labelled|labeled STONE"),
    P("STONE", "get|get_marked|come_out|turn white|valid|right", lambda: True),
    P("STONE", "get|get_marked|come_out|turn black|invalid", lambda: False),
    P("_KOAN", "the|all|all_the|all_of_the? koans|ones STONE all?", lambda white: white or None, 1),
    P("_KOAN", "the|all|all_the|all_of_the? white|valid ones all?", cost=2),
    P("_KOAN", "every|an|the koan|one that? STONE", lambda white: white or None, 1),
    P("FRAMED", "ASIDED in|for _KOAN", cost=1),
    P("FRAMED", "ASIDED be all_that_matter|what_matter|enough|all_you_need|what_you_need|sufficient|the_trick"),
    P("OUTCOME", "the rule be? met|follow|valid|true|pass|apply|applies|support", lambda: True),
    P("OUTCOME", "the rule be? broken|false|fail|not_met|not_apply", lambda: False),
    P("_FAILS", "fail|never_pass|not_pass|be_invalid|never_be_valid|be_not_valid|make_it_fail"),
    P("CLAUSE", "THINGS _FAILS", b.negate, 3),
    P("FRAMED", "_KOAN? only STONE with THINGS", _decided),
    P("FRAMED", "PHRASE be", exists, 4),  # "a red must be placed"
    P("FRAMED", "be THINGS", cost=5),
    P("FRAMED", "never be THINGS", b.negate, 5),
    P("FRAMED", "be STATE", lambda said: predicate(Phrase("plural", PIECES), said) if said.mutual else None, 3),
    P("FRAMED", "ASIDED in every|all one|of_they|of_the_pieces?", _in_each_koan, 1),
    P("_LEAD", "it be present|matter to|that"),
    P("CLAUSE", "the cluster have|need THINGS", cost=3),
    P("FRAMED", "every|all|any colour|size except|but THINGS can be present", b.negate),
    P("_LEAD", "it be all? about TOPICS ,", lambda _: True),
    P(
        "FRAMED",
        "any number of NOUN",
        lambda noun: None if noun.link or noun.trait == b.ANY else [b.some(noun.trait), b.every(b.ANY, noun.trait)],
    ),
    P("_LEAD", "it_be|it_depends_on|depends_on? whether_or_not"),
    P("CLAUSE", "there be an|some|atleast_one run|position|area? where CLAUSE"),
    P("FRAMED", "anything|everything except|but THINGS be valid|allowed", b.negate),
    P(
        "FRAMED",
        "ASIDED ,? and|but|while the|all_the? ones|koans that not DEEDS",
        lambda x, y: x if b.negate(x) == y else None,
    ),
    P("FRAMED", "ASIDED ,? and|but|while the|all_the? black|invalid ones|koans not|never", cost=1),
    P("FRAMED", "ASIDED in", cost=3),  # "it has a red in"
    P("FRAMED", "including THINGS", cost=1),
    P("FRAMED", "THINGS valid", cost=4),
    P("FRAMED", "THINGS invalid", b.negate, 4),
    P("FRAMED", "anything|everything|all except|but _WHICHKOANS that? DEEDS", b.negate),
    P("FRAMED", "OUTCOME if|with ASIDED ,? and|but? OUTCOME if|with ASIDED", _both_stones, -2),
]
