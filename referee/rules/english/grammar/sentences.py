"""Clauses joined by "and", "or" and "if"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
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


def _after_groups(first: t.Rule, second: t.Rule, joined: list[t.Rule]) -> list[Unlikely]:
    """In "every stack has a red or a blue on top", the blue is in the stack."""
    return [Unlikely(rule, 3 * (isinstance(first, t.Per) and not isinstance(second, t.Per))) for rule in joined]


PRODUCTIONS = [
    # Without commas, "a and b or c" can be read both ways; a comma shows the wider break.
    P("_AND", "and|but|while|plus|+|and_then"),
    P("_ORELSE", "or|or_else|and_slash_or|and_or|or_otherwise"),
    P("RUN", "CLAUSE"),
    P("RUN", "both? RUN _AND CLAUSE", lambda x, y: _after_groups(x, y, [b.all_of(x, y)]), 2),
    P("RUN", "either? RUN _ORELSE CLAUSE", lambda x, y: _after_groups(x, y, either(x, y)), 2),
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
    P("CHAIN", "CHAIN ,? but|and? not|never have? both together|of_they|of_the_pieces?", exclusive),
    P("CHAIN", "CHAIN ( but? not|never both )", exclusive),
    P("CHAIN", "CHAIN ,? or vice_versa|the_other_direction_round|the_other_direction_around", _or_vice_versa),
    P(
        "_REST",
        "all? the? rest|others|other_pieces|other_bricks|other_blocks|other_ones|rest_of_the_pieces|remaining_pieces",
    ),
    P("_REST", "all? the? other colour"),
    P("_REST", "everything_else|every_other_piece|every_other_brick|every_other_block"),
    P("CHAIN", "CHAIN ,? and|but|with|while? _REST VERB", _and_the_rest, 1),
    P("CHAIN", "CHAIN ,? and|but|with|while? _REST COMPLEMENT", _and_the_rest, 1),
    P("SENTENCE", "CHAIN"),
    P("SENTENCE", "if CHAIN ,? then CHAIN", _implies, 2),
    P("SENTENCE", "if CHAIN ,? CHAIN", _implies, 3),
    P("SENTENCE", "CHAIN ,? if CHAIN", lambda then, condition: _implies(condition, then), 3),
    P("SENTENCE", "CHAIN ,? only_if|mean|mean_that CHAIN", _implies, 3),
    P("SENTENCE", "have? THING need have? THING", _implies, 4),
    P("SENTENCE", "CHAIN ,? iff CHAIN", lambda x, y: t.Pairing("iff", x, y), 3),
    P("SENTENCE", "CHAIN ,? unless|except_if CHAIN", b.any_of, 3),
    P("SENTENCE", "unless CHAIN ,? CHAIN", b.any_of, 3),
    P(
        "SENTENCE",
        "if CHAIN ,? then? CHAIN ,? otherwise|else ,? CHAIN",
        lambda c, x, y: b.all_of(_implies(c, x), _implies(b.negate(c), y)),
        3,
    ),
    P(
        "SENTENCE",
        "CLAUSE ,? or neither|neither_of_they|none_of_they|have_neither",
        lambda rule: t.Pairing("iff", *b.conjuncts(rule)) if len(b.conjuncts(rule)) == 2 else None,
    ),
    P("_UNTRUE", "it? be? not_true|false|not_the_case that"),
    P("CLAUSE", "_UNTRUE CLAUSE", b.negate),
    P("CLAUSE", "not ( SENTENCE )", b.negate),
    P("COUNTED", "SHARE NOUN", lambda share, noun: exists(Phrase("share", noun, share=share))),
    P("CHAIN", "either CLAUSE , or CLAUSE , but not both", lambda x, y: t.Pairing("xor", x, y), 1),
    P("OPENED", "there_be|it_have|it_need|you_need THINGS"),
    P("OPENED", "there_never_be|there_be_not|it_never_have|it_not_have THINGS", b.negate),
    P("RUN", "RUN OPENED", b.all_of, 7),
    P("SENTENCE", "CHAIN ,? and|but? if CHAIN ,? then CHAIN", lambda x, y, z: b.all_of(x, _implies(y, z)), 4),
    P("SENTENCE", "CHAIN ,|and|but|,_and|,_but if CHAIN ,? CHAIN", lambda x, y, z: b.all_of(x, _implies(y, z)), 5),
    P("SENTENCE", "PHRASE only with THING", lambda phrase, rule: [_implies(there, rule) for there in exists(phrase)]),
    P("_THESE", "of the_pieces|the_following|following be_true? ,?"),
    P("SENTENCE", "exactly|only one _THESE CLAUSE ,|or|,_or CLAUSE", lambda x, y: t.Pairing("xor", x, y)),
    P("SENTENCE", "atleast one _THESE CLAUSE ,|or|,_or CLAUSE", b.any_of),
]
