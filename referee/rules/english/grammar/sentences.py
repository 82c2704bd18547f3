"""Clauses joined by "and", "or" and "if", and the frames that players put round a rule."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import exclusive, exists, predicate
from referee.rules.english.grammar.determiners import counted
from referee.rules.english.grammar.koans import either
from referee.rules.english.phrases import Noun, Phrase, Said


def _implies(condition: t.Rule, consequence: t.Rule) -> t.Rule:
    return t.Pairing("if", condition, consequence)


def _and_the_rest(rule: t.Rule, said: Said) -> list[t.Rule]:
    """ "One red, and the rest are blue" """
    named = []
    for part in b.conjuncts(rule):
        if isinstance(part, t.Every):
            named.append(part.subject)
        elif isinstance(part, t.Has) and isinstance(part.quantity, t.Count):
            named.append(part.quantity.trait)
        else:
            return []
    rest = Noun(b.negate(b.any_of(*named)), True)
    return [b.all_of(rule, more) for more in predicate(Phrase("every", rest), said) if rest.trait != b.NOTHING]


def _or_vice_versa(rule: t.Rule) -> t.Rule | None:
    match rule:
        case t.Has(t.Count(trait), b.SOME):
            links = [part for part in b.conjuncts(trait) if isinstance(part, t.Linked) and part.check == b.SOME]
            if len(links) == 1:
                subject = b.all_of(*(part for part in b.conjuncts(trait) if part != links[0]))
                return b.any_of(rule, b.some(b.all_of(links[0].other, b.linked(links[0].link, subject))))
    return None


def _run_on(first: t.Rule, second: t.Rule) -> t.Rule | None:
    """ "2 reds 1 blue": counts need no "and" between them."""
    plain = all(
        isinstance(part, t.Has | t.Compare) and not any(isinstance(node, t.Linked | t.Not) for node in part.walk())
        for part in (*b.conjuncts(first), *b.conjuncts(second))
    )
    return b.all_of(first, second) if plain and first != second else None


def _decided(white: bool, rule: t.Rule) -> t.Rule:
    return rule if white else b.negate(rule)


PRODUCTIONS = [
    # Without commas, "a and b or c" can be read both ways; a comma shows the wider break.
    P("_AND", "and|but|while|plus|+|and_then"),
    P("_ORELSE", "or|or_else|and_slash_or|and_or|or_otherwise"),
    P("RUN", "CLAUSE"),
    P("RUN", "both? RUN _AND CLAUSE", b.all_of, 2),
    P("RUN", "either? RUN _ORELSE CLAUSE", either, 2),
    P("RUN", "RUN _AND either? CLAUSE _ORELSE CLAUSE", lambda x, y, z: b.all_of(x, b.any_of(y, z)), 4),
    P("RUN", "either? RUN _ORELSE both? CLAUSE _AND CLAUSE", lambda x, y, z: b.any_of(x, b.all_of(y, z)), 4),
    P("RUN", "neither CLAUSE ,? nor CLAUSE", lambda x, y: b.negate(b.any_of(x, y)), 2),
    P("RUN", "CLAUSE xor CLAUSE", lambda x, y: t.Pairing("xor", x, y), 2),
    P("RUN", "THING with THING", b.all_of, 4),
    P("RUN", "RUN COUNTED", _run_on, 6),
    P("COUNTED", "AMOUNT NOUN", lambda amount, noun: None if noun.trait == b.ANY else exists(counted(amount, noun))),
    P("COUNTED", "no NOUN", lambda noun: exists(Phrase("no", noun))),
    P("LIST", "RUN , RUN", lambda x, y: (x, y), 2),
    P("LIST", "LIST , RUN", lambda some, rule: (*some, rule), 2),
    P("CHAIN", "RUN"),
    P("CHAIN", "LIST", lambda rules: b.all_of(*rules)),
    P("CHAIN", "LIST ,? _ORELSE RUN", lambda rules, last: b.any_of(*rules, last), 2),
    P("CHAIN", "CHAIN , _AND RUN", b.all_of, 2),
    P("CHAIN", "either? CHAIN , _ORELSE RUN", b.any_of, 2),
    P("CHAIN", "CHAIN , _AND RUN , _ORELSE RUN", lambda x, y, z: b.all_of(x, b.any_of(y, z)), 4),
    P("CHAIN", "CHAIN , _ORELSE RUN , _AND RUN", lambda x, y, z: b.any_of(x, b.all_of(y, z)), 4),
    P("CHAIN", "CHAIN ,? but|and? not|never have? both together?", exclusive),
    P("CHAIN", "CHAIN ( but? not|never both )", exclusive),
    P("CHAIN", "CHAIN ,? or vice_versa|the_other_direction_round|the_other_direction_around", _or_vice_versa),
    P(
        "_REST",
        "all? the? rest|others|other_pieces|other_bricks|other_blocks|other_ones|rest_of_the_pieces|remaining_pieces",
    ),
    P("_REST", "everything_else|every_other_piece|every_other_brick|every_other_block"),
    P("CHAIN", "CHAIN ,? and|but|with|while? _REST VERB", _and_the_rest, 1),
    P("CHAIN", "CHAIN ,? and|but|with|while? _REST COMPLEMENT", _and_the_rest, 1),
    P("SENTENCE", "CHAIN"),
    P("SENTENCE", "if CHAIN ,? then CHAIN", _implies, 2),
    P("SENTENCE", "if CHAIN ,? CHAIN", _implies, 3),
    P("SENTENCE", "CHAIN ,? if CHAIN", lambda then, condition: _implies(condition, then), 3),
    P("SENTENCE", "CHAIN ,? only_if|mean|mean_that CHAIN", _implies, 3),
    P("SENTENCE", "THING need THING", _implies, 4),
    P("SENTENCE", "CHAIN ,? iff CHAIN", lambda x, y: t.Pairing("iff", x, y), 3),
    P("SENTENCE", "CHAIN ,? unless|except_if CHAIN", b.any_of, 3),
    P("SENTENCE", "unless CHAIN , CHAIN", b.any_of, 3),
    P(
        "SENTENCE",
        "if CHAIN ,? then? CHAIN ,? otherwise|else ,? CHAIN",
        lambda c, x, y: b.all_of(_implies(c, x), _implies(b.negate(c), y)),
        3,
    ),
    P(
        "SENTENCE",
        "THING ,? or neither",
        lambda rule: t.Pairing("iff", *b.conjuncts(rule)) if len(b.conjuncts(rule)) == 2 else None,
    ),
    P("_UNTRUE", "it? be? not_true|false|not_the_case that"),
    P("CLAUSE", "_UNTRUE CLAUSE", b.negate),
    P("CLAUSE", "not ( SENTENCE )", b.negate),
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
    P("FRAMED", "_KOAN only STONE if ASIDED", _decided),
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
    P("FRAMED", "IGNORED ,? if|but ASIDED", lambda _, rule: rule, 1),
    P("FRAMED", "anything|any_koan|koans|an_koan that? DEEDS", cost=1),
    P("FRAMED", "anything|everything|any_koan|any_colour|any_size ,? except|but|but_not THINGS", b.negate, -1),
    P("FRAMED", "all? the? white|valid ones|koans all? DEEDS"),
    P("FRAMED", "all? the? black|invalid koans|ones all? DEEDS", b.negate),
    P("_LEAD", "i|i_be|i_have_an? think it_be|it_can_be? that?"),
    P("_LEAD", "the|my|your? best|final|next? rule|think be|can_be|here_be|be_only|equal? that|to?"),
    P("_LEAD", "be the_rule|it that?"),
    P("_LEAD", "it be|can_be that"),
    P("_LEAD", "it? look_like|seems|seems_like|seems_that|appear_that"),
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
    P("FRAMED", "THINGS be invalid", b.negate, 3),
    P("COUNTED", "SHARE NOUN", lambda share, noun: exists(Phrase("share", noun, share=share))),
    P("CHAIN", "either CLAUSE , or CLAUSE , but not both", lambda x, y: t.Pairing("xor", x, y), 1),
    P("FRAMED", "every|all|any colour|size except|but THINGS be? allowed|valid", b.negate),
]
