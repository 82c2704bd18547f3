"""One statement about a koan, whole ("there is a red piece") or clipped ("red on blue")."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import (
    ON,
    exclusive,
    exists,
    inverse,
    is_absurd,
    link_to,
    predicate,
)
from referee.rules.english.grammar.determiners import bound_later, excepting
from referee.rules.english.grammar.koans import colour_blind, has_only, high
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.grammar.predicates import measuring
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

ALL_PIECES = Phrase("every", PIECES)


def _clause(subject: NounPhrase, said: Said) -> list[Unlikely]:
    """A clipped clause is doubtful if its subject could have taken the phrase, or could be two clauses."""
    cost = 0
    if not said.has_verb and isinstance(subject, Joined) and said.mutual is None:
        cost = 2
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


def _present(phrase: NounPhrase) -> list[t.Rule]:
    is_definite = isinstance(phrase, Phrase) and phrase.determiner == "the" and not phrase.noun.ranked
    return exists(phrase._replace(determiner="some") if is_definite and isinstance(phrase, Phrase) else phrase)


def _absent(phrase: NounPhrase) -> list[t.Rule]:
    """ "Red and blue are not allowed" bans each."""
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    if all(part.determiner in ("mass", "plural", "some", "the", "any") for part in parts):
        return [b.all_of(*(rule for part in parts for rule in exists(Phrase("no", part.noun._replace(members=())))))]
    return [b.negate(rule) for rule in exists(phrase)]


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


def _never(phrase: NounPhrase, said: Said) -> list[t.Rule]:
    """ "Not every piece is red", "never red on blue" """
    if isinstance(phrase, Phrase) and phrase.determiner in ("plural", "any"):
        phrase = phrase._replace(determiner="some")
    return [b.negate(rule) for rule in predicate(phrase, said)]


def _all_but(subject: NounPhrase, said: Said, amount: Amount) -> t.Rule | None:
    """ "Every piece is red but one" """
    if not isinstance(subject, Phrase) or subject.determiner != "every" or subject.noun.link or said.mutual:
        return None
    return b.has(t.Count(b.all_of(subject.noun.trait, b.negate(said.of_one()))), amount.check)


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


def _is_limit(rule: t.Rule) -> bool:
    """ "No red is allowed" is a demand; "red is allowed" is none."""
    return all(
        isinstance(part, t.Every) or (isinstance(part, t.Has | t.Per) and part.check != b.SOME)
        for part in b.conjuncts(rule)
    )


PRODUCTIONS = [
    P("CLAUSE", "SUBJECT VERB", _clause),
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
    P("_THERE", "there_be|there_to_be|you_have|you_need|you_make|i_see"),
    P("_THERE", "there_need_be|there_need"),
    P("CLAUSE", "_THERE THINGS present?"),
    P("CLAUSE", "be there THINGS"),
    P("CLAUSE", "_THERE PHRASE VERB", lambda phrase, said: None if said.has_verb else _clause(phrase, said), 1),
    P(
        "CLAUSE",
        "there_be_not|there_never_be|there_be_never|there_not_be|you_never_have|you_not_have THINGS present?",
        b.negate,
    ),
    P("CLAUSE", "there_be_not|there_never_be|there_be_never|you_never_have|never|not PHRASE VERB", _never, 1),
    P("CLAUSE", "there_only_be|you_only_have|you_only_need|only_be PHRASE", has_only),
    P("CLAUSE", "there_only_be|you_only_have AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check)),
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
    P("_PRESENT", "be? present|appear|there"),
    P("_PRESENT", "be an? present"),
    P("CLAUSE", "PHRASE all|both? _PRESENT", _present),
    P("CLAUSE", "PHRASE be all|both present", _present),
    P("CLAUSE", "THING _PRESENT", cost=1),
    P("CLAUSE", "THING be? allowed", lambda rule: rule if _is_limit(rule) else None),
    P("CLAUSE", "PHRASE be? not|never be? allowed|appear|present|there", _absent),
    P("CLAUSE", "PHRASE be? banned|without", _absent),
    P("CLAUSE", "THING be? banned|not_allowed", b.negate, 1),
    P("CLAUSE", "NOUN be? present|appear TIMES", lambda noun, amount: exists(Phrase("count", noun, amount))),
    P("CLAUSE", "the? FEATURE of PHRASE be? equal|match|the_same_as|equal_to that_of? PHRASE", _feature_of),
    P(
        "CLAUSE",
        "the? FEATURE of PHRASE be? equal|match|the_same_as|equal_to the FEATURE of PHRASE",
        lambda f, x, g, y: _feature_of(f, x, y) if f == g else None,
    ),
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
    P("CLAUSE", "one|atleast_one of the colour|size be SORT", lambda sort: exists(Phrase("mass", sort))),
    P("CLAUSE", "SORT be one_of_the|among_the colour|size", lambda sort: exists(Phrase("mass", sort))),
    P(
        "CLAUSE",
        "the? colour|size present? be SORT",
        lambda sort: [b.every(b.ANY, sort.trait), *exists(Phrase("mass", sort))],
    ),
    P("CLAUSE", "one on the other", lambda: b.some(b.linked(ON)), -1),
    P("CLAUSE", "_KOAN STATE", lambda said: predicate(ALL_PIECES, said) if said.has_verb else None),
    P("CLAUSE", "STATE", lambda said: predicate(ALL_PIECES, said) if said.has_verb else None),
    P("ALLBUT", "all|everything but|except AMOUNT", lambda amount: (amount, Noun())),
    P("ALLBUT", "all but|except AMOUNT _OFTHE? NOUN", lambda amount, noun: (amount, noun)),
    P("ALLBUT", "all|every _OFTHE? NOUN but|except AMOUNT", lambda noun, amount: (amount, noun)),
    P("CLAUSE", "ALLBUT VERB", lambda both, said: _all_but(Phrase("every", both[1]), said, both[0])),
    P("CLAUSE", "ALLBUT COMPLEMENT", lambda both, said: _all_but(Phrase("every", both[1]), said, both[0]), 1),
    P("SAYING", "VERB"),
    P("SAYING", "COMPLEMENT", cost=1),
    P("CLAUSE", "SUBJECT SAYING ,? but|except AMOUNT", _all_but),
    P(
        "CLAUSE",
        "SUBJECT SAYING ,? except PHRASE",
        lambda subject, said, but: (rest := excepting(subject, but)) and predicate(rest, said),
    ),
    P("THING", "exactly|only one of SORT", lambda sort: exclusive(b.some(sort.trait))),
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
    P("CLAUSE", "you can? see AMOUNT stud", lambda amount: b.has(t.Total("exposed", b.ANY), amount.check)),
    P("CLAUSE", "THING without THING", lambda x, y: b.all_of(x, b.negate(y)), 2),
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
]
