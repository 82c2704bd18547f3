"""One statement about a koan, whole ("there is a red piece") or clipped ("red on blue")."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.chart import Unlikely
from referee.rules.english.composing import PARALLEL, either_way, exists, inverse, link_to, predicate
from referee.rules.english.grammar.koans import colour_blind, has_only, high, per
from referee.rules.english.grammar.nouns import PIECES, bound_later, counted
from referee.rules.english.grammar.predicates import measuring
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said

_ALL_PIECES = Phrase("every", PIECES)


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


def _floating_all(subject: NounPhrase, said: Said) -> list[t.Rule]:
    if isinstance(subject, Phrase) and subject.determiner == "count":
        return predicate(subject, said) if said.mutual is not None else []
    whole = _all_of(subject)
    return predicate(whole, said) if whole else []


def _not_all(subject: NounPhrase, said: Said) -> list[t.Rule]:
    return [b.negate(rule) for rule in _floating_all(subject, said)]


def _one_on_another(noun: Noun | None, link: t.Link, other: Noun) -> list[t.Rule]:
    noun = noun or Noun()
    target = other._replace(trait=noun.trait) if other.trait == b.ANY else other
    return (
        [b.some(b.all_of(noun.trait, trait)) for trait in link_to(link, Phrase("some", target))] if other.other else []
    )


def _and_it(phrase: NounPhrase, said: Said) -> list[t.Rule]:
    """ "There is exactly one red and it is on top", "two reds and they touch" """
    if isinstance(phrase, Joined) or phrase.noun.members:
        return (
            predicate(phrase, said)
            if said.mutual is not None and not said.denial
            else [
                b.all_of(there, rule)
                for there in exists(phrase)
                for rule in predicate(phrase, said._replace(denial="never" if said.denial else ""))
            ]
        )
    if phrase.determiner in ("some", "mass"):
        if said.denial == "never":
            return [b.all_of(b.some(phrase.noun.trait), rule) for rule in predicate(phrase, said)]
        return predicate(phrase._replace(determiner="some"), said)
    if phrase.determiner not in ("count", "plural", "only", "every"):
        return []
    them, trait = Phrase("every", phrase.noun._replace(plural=True)), phrase.noun.trait
    is_pair = phrase.amount.check == b.exactly(2) and not phrase.amount.hedge
    if (
        said.mutual
        and not said.denial
        and not isinstance(said.mutual, t.Alike)
        and (is_pair or said.mutual == PARALLEL)
    ):
        said = Said(b.all_of(said.trait, t.Linked(either_way(said.mutual), None, trait)))
    rules = predicate(them, said._replace(denial="never") if said.denial else said)
    return [b.all_of(there, rule) for there in exists(phrase) for rule in rules]


def _if_then_it(phrase: NounPhrase, condition: Said | None, said: Said) -> list[t.Rule]:
    """ "If a piece is red, it is on the table" """
    if not isinstance(phrase, Phrase) or phrase.determiner not in ("some", "mass", "plural", "count"):
        return []
    noun = phrase.noun
    if condition and condition.mutual is not None and noun.plural and not condition.denial:
        noun = noun.narrowed(condition.trait).linked(condition.mutual)
    elif phrase.determiner == "count":
        return []
    elif condition:
        noun = noun.narrowed(condition.of_one())
    return predicate(Phrase("every", noun), said._replace(denial="never") if said.denial else said)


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


def _groups(check: t.Check | None, feature: t.Feature, rule: t.Rule) -> t.Rule | None:
    return per(feature, check, rule)


def _group_is(check: t.Check | None, feature: t.Feature, said: Said) -> list[t.Rule | None]:
    """ "Every colour touches the table": some piece of it does."""
    if said.mutual is not None or said.denial or feature in ("layer", "stack", "cluster"):
        return []
    reached = t.Distinct(feature, said.trait)
    return [b.compare(reached, "==", t.Distinct(feature, b.ANY)) if check is None else b.has(reached, check)]


def _so_often(amount: Amount) -> t.Rule:
    return b.has(t.Count(b.ANY), amount.check)


def _clipped(subject: NounPhrase, said: Said) -> list[t.Rule]:
    """ "Top piece red". Not "two red", where the adjective is a noun, nor "red blue", which is a list."""
    if not isinstance(subject, Phrase) or (subject.determiner in ("mass", "plural") and subject.noun.trait != b.ANY):
        return []
    if subject.noun.trait == b.ANY and subject.determiner == "count" and not said.mutual:
        return predicate(subject, said) if subject.amount.hedge != "only" else []
    return predicate(subject, said._replace(has_verb=True))


def _inverted(link: t.Link, target: NounPhrase, phrase: NounPhrase) -> list[t.Rule]:
    """ "Under every red there is a blue" """
    said = (Said(trait, has_verb=True) for trait in link_to(inverse(link), phrase))
    return [rule for each in said for rule in predicate(target, each)]


def _never(phrase: NounPhrase, said: Said) -> list[t.Rule]:
    """ "Not every piece is red", "never red on blue" """
    if isinstance(phrase, Phrase) and phrase.determiner in ("plural", "any"):
        phrase = phrase._replace(determiner="some")
    return [b.negate(rule) for rule in predicate(phrase, said)]


def _of_which(phrase: NounPhrase, amount: Amount, said: Said) -> list[t.Rule]:
    """ "Three reds, one of which is on top" """
    if not isinstance(phrase, Phrase):
        return []
    return [b.all_of(there, rule) for there in exists(phrase) for rule in predicate(counted(amount, phrase.noun), said)]


def _is_limit(rule: t.Rule) -> bool:
    """ "No red is allowed" is a demand; "red is allowed" is none."""
    return all(
        isinstance(part, t.Every) or (isinstance(part, t.Has | t.Per) and part.check != b.SOME)
        for part in b.conjuncts(rule)
    )


def _apart_in_colour(check: t.Check | None, place: t.Feature) -> list[t.Rule]:
    """ "Each layer is a different colour" """
    if check is not None or place not in ("layer", "stack", "cluster"):
        return []
    apart = b.none(b.linked(b.all_of(t.Alike("colour"), t.Alike(place, False))))
    return [b.all_of(t.Per(place, None, b.all_same("colour", b.ANY)), apart), apart]


PRODUCTIONS = [
    P("CLAUSE", "SUBJECT VERB", _clause),
    P("CLAUSE", "SUBJECT all|every|both VERB", _floating_all),
    P(
        "CLAUSE",
        "SUBJECT be all|every COMPLEMENT",
        lambda subject, said: _floating_all(subject, said._replace(has_verb=True)),
    ),
    P("CLAUSE", "SUBJECT be? not|never all be? COMPLEMENT", _not_all),
    P("CLAUSE", "SUBJECT never be all COMPLEMENT", _not_all),
    P("CLAUSE", "SUBJECT not|never all PLAIN", _not_all),
    P("CLAUSE", "SUBJECT COMPLEMENT", _clipped, 2),
    P("CLAUSE", "SUBJECT equal COMPLEMENT", predicate, 2),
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
    P("_THERE", "there_be|there_to_be|you_have|you_need|you_build|you_make|i_see"),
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
    P("CLAUSE", "PHRASE _PRESENT", _present),
    P("CLAUSE", "THING _PRESENT", cost=1),
    P("CLAUSE", "THING be? allowed", lambda rule: rule if _is_limit(rule) else None),
    P("CLAUSE", "PHRASE be? not|never be? allowed|appear|present|there", _absent),
    P("CLAUSE", "PHRASE be? banned|without", _absent),
    P("CLAUSE", "THING be? banned|not_allowed", b.negate, 1),
    P("CLAUSE", "NOUN be? present|appear TIMES", lambda noun, amount: exists(Phrase("count", noun, amount))),
    P("_HAVING", "_THERE"),
    P("_HAVING", "_KOAN? have|need"),
    P("CLAUSE", "_HAVING? PHRASE ,? and|but|while it|they|that|that_one|the_pieces VERB", _and_it, -1),
    P("CLAUSE", "_HAVING? PHRASE , it|they|the_pieces? VERB", _and_it, 2),
    P("CLAUSE", "_HAVING? PHRASE ,? and? all|both|all_of_they|both_of_they|they_all|they_both VERB", _and_it, 1),
    P("CLAUSE", "_HAVING? PHRASE ,? and? all|both COMPLEMENT", _and_it, 1),
    P("CLAUSE", "_HAVING? PHRASE ,? and? AMOUNT of they|that VERB", _of_which),
    P("CLAUSE", "if PHRASE VERB ,? then? it|they|the_pieces VERB", _if_then_it),
    P("CLAUSE", "if _THERE PHRASE ,? then? it|they VERB", lambda phrase, said: _if_then_it(phrase, None, said)),
    P("CLAUSE", "if PHRASE _PRESENT ,? then? it|they VERB", lambda phrase, said: _if_then_it(phrase, None, said)),
    P("CLAUSE", "the? FEATURE of PHRASE be? equal|match|the_same_as|equal_to that_of? PHRASE", _feature_of),
    P(
        "CLAUSE",
        "the? FEATURE of PHRASE be? equal|match|the_same_as|equal_to the FEATURE of PHRASE",
        lambda f, x, g, y: _feature_of(f, x, y) if f == g else None,
    ),
    P(
        "CLAUSE",
        "the? PIECEMEASURE of PHRASE be VERDICT stud?",
        lambda m, p, amount: predicate(p, measuring(m, amount)._replace(has_verb=True)),
    ),
    P(
        "CLAUSE",
        "the? colour|size of PHRASE be ADJECTIVE",
        lambda p, kind: predicate(p, Said(kind.trait, has_verb=True)),
    ),
    P("_SAME", "be? all? the? same|equal|identical|match|alike|consistent|constant"),
    P("_DIFFERENT", "be? all? different|differ|unique|distinct"),
    P("CLAUSE", "all|every? _OFTHE? SAMENESS _SAME", lambda link: predicate(_ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "the? SAMENESS of PHRASE _SAME", lambda link, phrase: _floating_all(phrase, Said(mutual=link))),
    P("CLAUSE", "all|every _OFTHE? DIFFERENCE _DIFFERENT", lambda link: predicate(_ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "the? DIFFERENCE be? all different|unique", lambda link: predicate(_ALL_PIECES, Said(mutual=link))),
    P("CLAUSE", "the? DIFFERENCE _DIFFERENT", lambda link: predicate(Phrase("plural", PIECES), Said(mutual=link)), 1),
    P("CLAUSE", "all unique FEATURE", lambda feature: b.all_different(feature, b.ANY)),
    P(
        "CLAUSE",
        "no FEATURE be? repeated|duplicate|twice|present_twice|appear_twice",
        lambda f: b.all_different(f, b.ANY),
        -1,
    ),
    P("CLAUSE", "the? FEATURE be? not|never be? repeated|duplicate", lambda feature: b.all_different(feature, b.ANY)),
    P(
        "CLAUSE",
        "an|some|atleast_one FEATURE be? repeated|duplicate",
        lambda feature: b.negate(b.all_different(feature, b.ANY)),
    ),
    P("CLAUSE", "no NUMERAL FEATURE _SAME", lambda n, feature: b.all_different(feature, b.ANY) if n == 2 else None),
    P("CLAUSE", "LAYER DEEDS", lambda trait, rule: b.restricted(rule, trait), 1),
    # Each layer, stack or colour, taken alone.
    P("GROUPS", "every|all _OFTHE? GROUPING present?", lambda feature: [(None, feature)]),
    P("GROUPS", "an|some GROUPING", lambda feature: [(b.SOME, feature)]),
    P("GROUPS", "no|none_of_the GROUPING", lambda feature: [(b.NONE, feature)]),
    P("GROUPS", "AMOUNT of_the? GROUPING", lambda amount, feature: [(check, feature) for check in amount.readings()]),
    P("CLAUSE", "GROUPS DEEDS", lambda groups, rule: _groups(*groups, rule), 1),
    P("CLAUSE", "GROUPS be SORT", lambda groups, sort: _groups(*groups, b.every(b.ANY, sort.trait))),
    P("CLAUSE", "GROUPS be? present|appear TIMES", lambda groups, amount: _groups(*groups, _so_often(amount))),
    P("CLAUSE", "GROUPS be? only present|appear TIMES", lambda groups, amount: _groups(*groups, _so_often(amount))),
    P("CLAUSE", "GROUPS be? STATE", lambda groups, said: _group_is(*groups, said), 1),
    P("CLAUSE", "GROUPS be? an|all? different colour", lambda groups: _apart_in_colour(*groups)),
    P("THING", "GROUPS that? DEEDS", lambda groups, rule: _groups(*groups, rule) if groups[0] else None, 2),
    P(
        "THING",
        "an AMOUNT HEIGHTUNIT? high|tall stack",
        lambda amount, unit: [r and per("stack", b.SOME, r) for r in high(amount, unit)],
    ),
    P("CLAUSE", "in|on|for|within GROUPS taken_isolated? ,? CLAUSE", lambda groups, rule: _groups(*groups, rule)),
    P("CLAUSE", "( SENTENCE )"),
]
