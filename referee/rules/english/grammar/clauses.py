"""A subject and what is said of it, whole ("every red is on the table") or clipped ("red on blue")."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import (
    ON,
    PARALLEL,
    UNDER,
    exclusive,
    exists,
    inverse,
    is_absurd,
    link_to,
    predicate,
)
from referee.rules.english.grammar.determiners import bound_later, counted
from referee.rules.english.grammar.dimensions import high
from referee.rules.english.grammar.koans import without
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.grammar.predicates import measuring
from referee.rules.english.grammar.symmetry import colour_blind
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

_SAME_IN: tuple[t.Feature, ...] = ("kind", "colour", "size")
ALL_PIECES = Phrase("every", PIECES)


def said_of(subject: NounPhrase, said: Said) -> list[Unlikely]:
    """A clipped clause is doubtful if its subject could have taken the phrase, or could be two clauses."""
    cost = 0
    if not said.has_verb and isinstance(subject, Joined) and said.mutual is None:
        cost = 2
    elif isinstance(subject, Joined) and said.mutual is not None:
        cost = -1  # "a plate and a 2x2 touch" is one clause, however unlike its two pieces are
    elif not said.has_verb and isinstance(subject, Phrase) and subject.noun.trailing and subject.determiner != "every":
        cost = 1
    return [Unlikely(rule, cost) for rule in predicate(subject, said)]


def _all_of(subject: NounPhrase) -> NounPhrase | None:
    """ "The reds all touch a blue" """
    if isinstance(subject, Joined):
        return subject
    return subject._replace(determiner="every") if subject.determiner in ("the", "plural", "every") else None


def floating_all(subject: NounPhrase, said: Said) -> list[t.Rule]:
    if isinstance(subject, Phrase) and subject.determiner == "count":
        return predicate(subject, said) if said.mutual is not None else []
    whole = _all_of(subject)
    return predicate(whole, said) if whole else []


def _not_all(subject: NounPhrase, said: Said) -> list[t.Rule]:
    return [b.negate(rule) for rule in floating_all(subject, said)]


def _one_on_another(noun: Noun | None, link: t.Link, other: Noun) -> list[t.Rule]:
    noun = noun or Noun()
    target = other._replace(trait=noun.trait) if other.trait == b.ANY else other
    return (
        [b.some(b.all_of(noun.trait, trait)) for trait in link_to(link, Phrase("some", target))] if other.other else []
    )


def _no_this_or_that(sort: Noun) -> list[t.Rule]:
    """With no noun to hold it together, "no red or blue" may be two clauses."""
    first, *rest = b.disjuncts(sort.trait)
    if len(rest) != 1 or sort.members or sort.plural or not isinstance(first, t.Colour):
        return []
    return [b.none(sort.trait), b.any_of(b.none(first), b.some(*rest))]


def _feature_of(feature: t.Feature, phrase: NounPhrase, other: NounPhrase) -> list[t.Rule]:
    traits = link_to(t.Alike(feature), other)
    return [rule for trait in traits for rule in predicate(phrase, Said(trait, has_verb=True))]


def _clipped(subject: NounPhrase, said: Said) -> list[t.Rule]:
    """ "Top piece red". Not "two red", where the adjective is a noun, nor "red blue", which is a list."""
    if not isinstance(subject, Phrase) or (subject.determiner in ("mass", "plural") and subject.noun.trait != b.ANY):
        return []
    if subject.noun.trait == b.ANY and subject.determiner == "count" and not said.mutual:
        return predicate(subject, said) if subject.amount.hedge != "only" else []
    return [rule for rule in predicate(subject, said._replace(has_verb=True)) if not is_absurd(rule)]


def _inverted(link: t.Link, target: NounPhrase, phrase: NounPhrase) -> list[t.Rule]:
    """ "Under every red there is a blue" """
    said = (Said(trait, has_verb=True) for trait in link_to(inverse(link), phrase))
    return [rule for each in said for rule in predicate(target, each)]


def denied(phrase: NounPhrase, said: Said) -> list[t.Rule]:
    """ "Not every piece is red", "never red on blue" """
    if isinstance(phrase, Phrase) and phrase.determiner in ("plural", "any"):
        phrase = phrase._replace(determiner="some")
    return [b.negate(rule) for rule in predicate(phrase, said)]


def _both_ends(first: Noun, one_end: t.Trait, second: Noun, other_end: t.Trait) -> list[t.Rule]:
    """ "Red top blue bottom": two clauses with nothing between them."""
    ends = ((one_end, first.trait), (other_end, second.trait)) if one_end != other_end else ()
    readings = (b.all_of(*(b.some(b.all_of(*end)) for end in ends)), b.all_of(*(b.every(*end) for end in ends)))
    return list(readings) if ends else []


def _best_measures(phrase: NounPhrase, amount: Amount) -> list[t.Rule]:
    """ "The longest piece is at least 6" """
    best = phrase.noun.trait if isinstance(phrase, Phrase) else None
    if not isinstance(best, t.Extreme) or best.measure not in ("length", "width", "studs"):
        return []
    said = measuring(best.measure, amount)
    return predicate(phrase, said) if said else []


def _so_many_of(amount: Amount, sort: Noun) -> list[t.Rule]:
    """ "Two of red, green and blue" """
    if len(sort.members) < 3 or not all(isinstance(member, t.Colour) for member in sort.members):
        return []
    return [b.has(t.Distinct("colour", sort.trait), check) for check in amount.readings()]


def _these_colours(amount: Amount, sort: Noun) -> list[t.Rule]:
    """ "Two colours, red and blue" """
    if amount.check != b.exactly(len(sort.members)):
        return []
    (present,) = exists(Phrase("mass", sort))
    return [b.all_of(present, b.every(b.ANY, sort.trait)), present]


def _may_be(said: Said) -> t.Rule | None:
    """ "Pieces can be red or blue" lists what is allowed; "pieces can be red" allows without forbidding."""
    return b.every(b.ANY, said.trait) if isinstance(said.trait, t.Either) and said == Said(said.trait) else None


def _alike_pair(first: NounPhrase, second: NounPhrase) -> list[t.Rule]:
    """ "A red and a blue of the same size" """
    if not isinstance(first, Phrase) or not isinstance(second, Phrase) or first.noun.link or second.noun.plural:
        return []
    link = second.noun.link
    if link is None or isinstance(link, t.Ranked) or second.noun.other:
        return []
    return predicate(Joined("and", (first, second._replace(noun=second.noun._replace(link=None)))), Said(mutual=link))


def _one_for_each(phrase: NounPhrase, link: t.Link, noun: Noun) -> list[t.Rule]:
    """ "A blue on every red" seldom means that one blue spans them all."""
    if (
        link not in (ON, UNDER)
        or noun.other
        or not isinstance(phrase, Phrase)
        or phrase.determiner not in ("some", "mass")
    ):
        return []
    return _inverted(link, Phrase("every", noun), phrase)


def _all_one_or_other(subject: NounPhrase, first: Said, second: Said) -> list[t.Rule]:
    """ "The reds are all 2x2s or all 2x4s" """
    return [b.any_of(x, y) for x in floating_all(subject, first) for y in floating_all(subject, second)]


def _all_or_none(subject: NounPhrase, said: Said) -> list[t.Rule]:
    if not isinstance(subject, Phrase) or subject.determiner != "every":
        return []
    return [b.any_of(x, y) for x in predicate(subject, said) for y in predicate(Phrase("no", subject.noun), said)]


def _pair_that(first: NounPhrase, second: NounPhrase, link: t.Link) -> list[t.Rule]:
    """ "A red and a blue that touch" """
    if not isinstance(first, Phrase) or not isinstance(second, Phrase) or first.noun.trailing or second.noun.plural:
        return []
    return predicate(Joined("and", (first, second)), Said(mutual=link))


def _all_so_many(number: int, noun: Noun, said: Said) -> list[t.Rule]:
    """ "All three pieces are red" may or may not demand three."""
    rules = predicate(Phrase("every", noun), said)
    return [b.all_of(b.has(t.Count(noun.trait), b.exactly(number)), rule) for rule in rules] + rules


def _tied(rank: tuple[t.Measure, bool]) -> t.Rule:
    return b.has(t.Count(b.extreme(rank[0], rank[1], b.ANY)), b.at_least(2))


def _ends_alike(feature: t.Feature) -> list[t.Rule]:
    ends = (Phrase("the", Noun(trait, ranked=True)) for trait in (b.TOP, b.GROUNDED))
    return _feature_of(feature, *ends)


def _gapped(first: NounPhrase, one: Said, second: NounPhrase, other: Said) -> list[t.Rule]:
    """ "The biggest is red and the smallest blue" """
    if not all(isinstance(subject, Phrase) and subject.noun.ranked for subject in (first, second)):
        return []
    return [b.all_of(x, y) for x in predicate(first, one) for y in predicate(second, other)]


def _either_that(first: Noun, second: Noun, said: Said) -> list[t.Rule]:
    """In "a red or a blue on a green", the red may be on a green too."""
    if first.trailing or second.trailing or first.link or second.link or said.mutual:
        return []
    last = b.some(b.all_of(second.trait, said.of_one()))
    return [b.any_of(b.some(trait), last) for trait in (b.all_of(first.trait, said.of_one()), first.trait)]


PRODUCTIONS = [
    P("CLAUSE", "SUBJECT VERB", said_of),
    P("CLAUSE", "SUBJECT all|every|both VERB", floating_all),
    P(
        "CLAUSE",
        "SUBJECT be all|every COMPLEMENT",
        lambda subject, said: floating_all(subject, said._replace(has_verb=True)),
    ),
    P("CLAUSE", "SUBJECT be? not|never all be? COMPLEMENT", _not_all),
    P("CLAUSE", "SUBJECT never be all COMPLEMENT", _not_all),
    P("CLAUSE", "SUBJECT not|never all PLAIN", _not_all),
    P("CLAUSE", "SUBJECT COMPLEMENT", _clipped, 2),
    P(
        "CLAUSE",
        "SUBJECT equal COMPLEMENT",
        lambda subject, said: [r for r in predicate(subject, said) if not is_absurd(r)],
        2,
    ),
    P(
        "CLAUSE",
        "SUBJECT VERB ,? AFTERBOUND",
        lambda s, said, op: (bound := bound_later(s, op)) and predicate(bound, said),
        1,
    ),
    P("CLAUSE", "PHRASE be present ,? AFTERBOUND", lambda s, op: (bound := bound_later(s, op)) and exists(bound)),
    P("CLAUSE", "one NOUN? be? LINKS an NOUN", _one_on_another, -1),
    P("CLAUSE", "REGION ,? there? be PHRASE", lambda trait, phrase: predicate(phrase, Said(trait, has_verb=True)), 1),
    P("CLAUSE", "LINK PHRASE ,? there? be PHRASE", _inverted, 1),
    P("CLAUSE", "for PHRASE ,? there be PHRASE LINK it", lambda each, other, link: _inverted(link, each, other)),
    P("CLAUSE", "_KOAN DEEDS"),
    P("CLAUSE", "have|be _KOAN DEEDS", cost=1),
    P("CLAUSE", "be _KOAN FORM"),
    P("CLAUSE", "DEEDS", cost=1),
    P("CLAUSE", "THING", cost=1),
    P("CLAUSE", "no SORT", _no_this_or_that, 1),
    P("CLAUSE", "not|never THING", b.negate, 2),
    P("CLAUSE", "the? shape DEEDS", colour_blind),
    P("CLAUSE", "the? colour and the? shape DEEDS"),
    P("CLAUSE", "the? koan|koans? total? height be? VERDICT HEIGHTUNIT? high|tall?", high),
    P("CLAUSE", "the? FEATURE of PHRASE be? equal|match|the_same_as|equal_to that_of? PHRASE", _feature_of),
    P(
        "CLAUSE",
        "the? PIECEMEASURE of PHRASE be VERDICT stud?",
        lambda m, p, amount: (said := measuring(m, amount)) and predicate(p, said._replace(has_verb=True)),
    ),
    P(
        "CLAUSE",
        "the? colour|size of PHRASE be ADJECTIVE",
        lambda p, kind: predicate(p, Said(kind.trait, has_verb=True)),
    ),
    P("CLAUSE", "the? DIFFERENCE be? all different|unique", lambda link: predicate(ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "( SENTENCE )"),
    P("CLAUSE", "the_pieces_all|all_of_the_pieces|the_pieces|all have|need THINGS", cost=5),
    P("CLAUSE", "one on the other", lambda: b.some(b.linked(ON)), -1),
    P("CLAUSE", "_KOAN STATE", lambda said: predicate(ALL_PIECES, said) if said.has_verb else None),
    P("CLAUSE", "STATE", lambda said: predicate(ALL_PIECES, said) if said.has_verb else None),
    P("THING", "exactly_one|only_one|one_but_not_both of SORT", lambda sort: exclusive(b.some(sort.trait))),
    P("THING", "atleast one of SORT", lambda sort: b.some(sort.trait)),
    P(
        "THING",
        "PHRASE together",
        lambda phrase: exists(phrase) if isinstance(phrase, Joined) or phrase.noun.members else None,
    ),
    P("THING", "an? ADJECTIVE top", lambda kind: [b.every(b.TOP, kind.trait), b.some(b.all_of(kind.trait, b.TOP))]),
    P(
        "THING",
        "an? ADJECTIVE bottom",
        lambda kind: [b.every(b.GROUNDED, kind.trait), b.some(b.all_of(kind.trait, b.GROUNDED))],
    ),
    P("CLAUSE", "THING without THING", without, 2),
    P("CLAUSE", "all not ADJECTIVE", lambda kind: b.none(kind.trait)),
    P("DESCRIBED", "SORT"),
    P("DESCRIBED", "QUALITY", Noun),
    P("END", "ontop|top", lambda: b.TOP),
    P("END", "bottom|on_bottom|on_the_bottom|at_the_bottom|at_bottom", lambda: b.GROUNDED),
    P(
        "CLAUSE",
        "an? DESCRIBED HEAD? END an? DESCRIBED HEAD? END",
        lambda x, _, p, y, __, q: _both_ends(x, p, y, q),
        -1,
    ),
    P("CLAUSE", "END HEAD? ADJECTIVE END HEAD? ADJECTIVE", lambda p, _, x, q, __, y: _both_ends(x, p, y, q), -1),
    P(
        "CLAUSE",
        "one HEAD? be ADJECTIVE ,? and an other one|piece|brick|block? be? ADJECTIVE",
        lambda _, x, y: b.all_of(b.some(x.trait), b.some(y.trait)),
    ),
    P("CLAUSE", "PHRASE be VERDICT", _best_measures, 2),
    P("CLAUSE", "be SUBJECT COMPLEMENT", lambda subject, said: predicate(subject, said._replace(has_verb=True)), 3),
    P(
        "CLAUSE",
        "be SUBJECT all|both COMPLEMENT",
        lambda subject, said: floating_all(subject, said._replace(has_verb=True)),
        3,
    ),
    P("CLAUSE", "_HAVING PHRASE to VERB", lambda subject, said: predicate(subject, said._replace(has_verb=True)), 2),
    P(
        "CLAUSE",
        "for PHRASE ,? there be POSSESSED",
        lambda each, said: predicate(each, said._replace(has_verb=True)),
        1,
    ),
    P("CLAUSE", "you never|not THINGS", b.negate, 3),
    P(
        "CLAUSE",
        "EVERYMEASURE VERDICT",
        lambda m, a: (said := measuring(m, a)) and b.every(b.ANY, said.trait),
        1,
    ),
    P("THING", "AMOUNT of the_colour? SORT", _so_many_of, 1),
    P(
        "THING",
        "all NUMERAL? colour ,|(? SORT )?",
        lambda n, sort: exists(Phrase("mass", sort)) if sort.members else None,
    ),
    P("THING", "AMOUNT colour ,|(? SORT )?", _these_colours, 2),
    P("CLAUSE", "the|all|all_the? pieces|bricks|blocks can be COMPLEMENT", _may_be),
    P("CLAUSE", "the END DEEDS", lambda end, rule: b.restricted(rule, end), 4),
    P("DEED", "have|need the NOUN", lambda noun: None if noun.ranked or noun.link else exists(Phrase("some", noun)), 3),
    P("THING", "one NOUN? LINKS an NOUN", _one_on_another, -1),
    P("THING", "any number of NOUN", lambda noun: noun.link and exists(Phrase("every", noun))),
    P("THING", "PHRASE and PHRASE", _alike_pair, -1),
    P("OWNED", "the? FEATURE of PHRASE", lambda feature, phrase: (feature, phrase)),
    P(
        "OWNED",
        "PHRASE FEATURE",
        lambda p, feature: (feature, p) if isinstance(p, Phrase) and p.noun.ranked else None,
        1,
    ),
    P(
        "CLAUSE",
        "OWNED be? equal|match|the_same_as|equal_to OWNED",
        lambda x, y: _feature_of(x[0], x[1], y[1]) if x[0] == y[0] else None,
    ),
    P("THING", "only bricks|brick", lambda: b.every(b.ANY, b.BRICK)),
    P("THING", "bricks only", lambda: b.every(b.ANY, b.BRICK)),
    P(
        "CLAUSE",
        "SORT the? RANK",
        lambda sort, rank: predicate(Phrase("mass", sort), Said(b.extreme(rank[0], rank[1], b.ANY), has_verb=True)),
        4,
    ),
    P(
        "THING",
        "the? LIKENESS HEAD? be? present? _THROUGHOUT",
        lambda link, _: predicate(ALL_PIECES, Said(mutual=link)),
    ),
    P(
        "THING",
        "all? NOUN throughout|all_over|all_through|entirely|entirely_through",
        lambda sort: b.every(b.ANY, sort.trait),
    ),
    P("CLAUSE", "_KOAN be topped with|by PHRASE", lambda phrase: predicate(phrase, Said(b.TOP))),
    P(
        "CLAUSE",
        "all|every? _OFTHE? long sides|side|edges VERB",
        lambda said: predicate(ALL_PIECES, said) if said.mutual == PARALLEL else None,
    ),
    P("THING", "PHRASE be? LINK every NOUN", _one_for_each, -1),
    P("CLAUSE", "SUBJECT be either? all COMPLEMENT ,? or be? all COMPLEMENT", _all_one_or_other, -1),
    P(
        "CLAUSE",
        "either? all or none _OFTHE? NOUN? VERB",
        lambda noun, said: _all_or_none(Phrase("every", noun or PIECES), said),
    ),
    P("CLAUSE", "either? SUBJECT VERB ,? or none of_the_pieces|of_they? be?", _all_or_none),
    P(
        "CLAUSE",
        "no NUMERAL _OFTHE? NOUN VERB",
        lambda n, noun, said: denied(counted(Amount(b.at_least(n)), noun), said) if n > 2 else None,
    ),
    P(
        "THING",
        "atmost NUMBER NOUN or|and NUMBER NOUN",
        lambda m, x, n, y: b.all_of(*(b.has(t.Count(noun.trait), b.at_most(k)) for k, noun in ((m, x), (n, y)))),
    ),
    P("THING", "PHRASE and PHRASE that be? MUTUAL", _pair_that, -1),
    P(
        "THING",
        "an SORT pair that be? MUTUAL",
        lambda sort, link: predicate(Phrase("some", sort), Said(mutual=link)) if sort.members else None,
    ),
    P("CLAUSE", "all _OFTHE? NUMERAL NOUN VERB", _all_so_many),
    P("CLAUSE", "no exactly_one|single|one HEAD be the RANK", lambda _, rank: _tied(rank)),
    P("THING", "an tie for the? RANK HEAD?", lambda rank, _: _tied(rank)),
    P("_BOTHENDS", "on|at? the? top|ontop and|as|equal on|at? the? bottom"),
    P("_BOTHENDS", "on|at? the? bottom and|as|equal on|at? the? top|ontop"),
    P("THING", "the? same FEATURE _BOTHENDS", _ends_alike),
    P("THING", "the? same _BOTHENDS", lambda: [rule for f in _SAME_IN for rule in _ends_alike(f)]),
    P("CLAUSE", "top equal bottom FEATURE", _ends_alike),
    P(
        "CLAUSE",
        "SORT not SORT",
        lambda x, y: [b.all_of(rule, b.none(y.trait)) for rule in exists(Phrase("mass", x))],
        5,
    ),
    P("EVERYMEASURE", "all|all_the|every PIECEMEASURE be"),
    P("EVERYMEASURE", "the PIECEMEASURE all_be|be_all"),
    P("CLAUSE", "SORT be the END colour", lambda sort, end: b.every(end, sort.trait)),
    P("CLAUSE", "SUBJECT be COMPLEMENT ,? and|but SUBJECT COMPLEMENT", _gapped),
    P("CLAUSE", "SORT be? _BOTHENDS", lambda sort: _both_ends(sort, b.TOP, sort, b.GROUNDED), -1),
    P("THING", "an NOUN or an NOUN RELATIVE", _either_that, 2),
]
