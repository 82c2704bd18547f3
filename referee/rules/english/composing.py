"""Puts subjects, objects and predicates together. Each function returns every sensible reading, if any."""

from collections.abc import Callable, Iterable
from itertools import islice, product
from typing import get_args

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.phrases import Amount, Joined, NounPhrase, Phrase, Said, Share
from referee.rules.tree import Check, Condition, Link, Quantity, Rule, Trait

ON, UNDER, ABOVE, BELOW = t.Relation("on"), t.Relation("under"), t.Relation("above"), t.Relation("below")
TOUCHING, BESIDE = t.Relation("touching"), t.Relation("beside")
PARALLEL, CROSSWISE = t.Relation("parallel"), t.Relation("crosswise")
ATTACHED = b.any_of(ON, UNDER)
_INVERSES: dict[Link, Link] = {ON: UNDER, UNDER: ON, ABOVE: BELOW, BELOW: ABOVE}
_GROUPS = {t.Distinct(feature, b.ANY) for feature in get_args(t.Feature)}
_MOST_READINGS = 16


def inverse(link: Link) -> Link:
    """The same link, seen from the other piece."""
    match link:
        case t.Ranked(measure, operator):
            return t.Ranked(measure, b.REVERSED[operator])
        case t.Junction(parts):
            return type(link)(tuple(map(inverse, parts)))
        case t.Not(part):
            return t.Not(inverse(part))
    return _INVERSES.get(link, link)


def either_way(link: Link) -> Link:
    return link if inverse(link) == link else b.any_of(link, inverse(link))


def tested(quantity: Quantity, amount: Amount) -> Rule:
    rule = b.has(quantity, amount.check)
    return b.negate(rule) if amount.denied else rule


def shared(share: Share, part: Quantity, whole: Quantity) -> Rule:
    return b.compare(b.times(share.denominator, part), share.operator, b.times(share.numerator, whole))


def _distributed(joined: Joined, read: Callable[[Phrase], Iterable[Condition]]) -> list[Condition]:
    options = [list(read(part)) for part in joined.parts]
    # Of too many, keep both ends: all "exactly", and all "at least".
    first, last = (islice(product(*ordered), _MOST_READINGS // 2) for ordered in (options, map(reversed, options)))
    readings = list(dict.fromkeys([*first, *reversed(list(last))]))
    if joined.kind == "and":
        return [b.all_of(*parts) for parts in readings]
    return [b.any_of(*parts) if joined.kind == "or" else b.negate(b.any_of(*parts)) for parts in readings]


def _members(phrase: NounPhrase) -> NounPhrase:
    """ "Has red and blue pieces" speaks of each colour; "every red and blue piece" of their union."""
    if isinstance(phrase, Phrase) and phrase.noun.members and phrase.determiner in ("some", "mass", "plural", "the"):
        nouns = (phrase.noun._replace(trait=member, members=()) for member in phrase.noun.members)
        return Joined("and", tuple(phrase._replace(noun=noun) for noun in nouns))
    return phrase


def exists(phrase: NounPhrase) -> list[Rule]:
    """ "There is ..." """
    if isinstance(phrase, Phrase) and phrase.noun.members and phrase.noun.link and phrase.determiner == "plural":
        return predicate(Phrase("some", phrase.noun._replace(link=None)), Said(mutual=phrase.noun.link))
    phrase = _members(phrase)
    if isinstance(phrase, Joined):
        return _distributed(phrase, exists)
    noun, trait, amount = phrase.noun, phrase.noun.trait, phrase.amount
    if noun.other:
        return []
    if noun.link is not None:
        if isinstance(noun.link, t.Ranked):
            return []
        determiner = "every" if phrase.determiner == "only" else phrase.determiner
        subject = phrase._replace(determiner=determiner, noun=noun._replace(link=None, plural=True))
        if determiner in ("mass", "plural", "the"):
            return _among(subject._replace(determiner="every"), noun.link)[:1] + _among(Phrase("some", noun), noun.link)
        return _among(subject, noun.link)
    match phrase.determiner:
        case "no" if noun.members:
            return [b.none(trait), b.negate(b.all_of(*map(b.some, noun.members)))]
        case "no":
            return [b.none(trait)]
        case "only":
            return [b.every(b.ANY, trait)] if trait != b.ANY else []
        case "count" if trait == b.ANY:
            return [b.has(t.Count(trait), amount.check)]
        case "count" if noun.members:
            each = [b.all_of(*(b.has(t.Count(m), check) for m in noun.members)) for check in amount.readings()]
            return [b.has(t.Count(trait), check) for check in amount.readings()] + each
        case "count" if amount.hedge == "only" and not noun.trailing:
            exact = b.has(t.Count(trait), amount.check)
            alone = b.all_of(b.has(t.Count(b.ANY), amount.check), b.every(b.ANY, trait))
            return [exact, b.has(t.Count(trait), b.at_most(max(amount.check.numbers))), alone]
        case "count":
            return [b.has(t.Count(trait), check) for check in amount.readings()]
        case "share":
            return [shared(phrase.share, t.Count(trait), t.Count(b.ANY))] if trait != b.ANY else []
        case "every" | "the":
            return []
    return [b.some(trait)]


def is_ordering(link: Link) -> bool:
    """Links that people state of whole classes: "reds are bigger than blues" is about all the blues."""
    return isinstance(link, t.Ranked | t.Alike) or link in (ABOVE, BELOW)


def link_to(link: Link, phrase: NounPhrase) -> list[Trait]:
    """ "... touches two red pieces" """
    phrase = _members(phrase)
    if isinstance(phrase, Joined):
        return _distributed(phrase, lambda part: link_to(link, part))
    noun, other = phrase.noun, phrase.noun.trait
    whole = link if noun.link is None else b.all_of(link, noun.link)
    to_some = b.linked(whole, other)
    # A piece cannot beat itself, so to be bigger than every 2x2 it must not be one.
    includes_itself = not noun.other and other != b.ANY and (link in (ABOVE, BELOW) or _is_strict(link))
    to_every = b.all_of(t.Linked(link, None, other), b.negate(other) if includes_itself else b.ANY)
    match phrase.determiner:
        case "no":
            return [t.Linked(whole, b.NONE, other)]
        case "count":
            return [t.Linked(whole, check, other) for check in phrase.amount.readings()]
        case "only" if noun.link is None:
            return [t.Linked(link, b.NONE, b.negate(other))] if other != b.ANY else []
        case "only" if noun.link is not None and other == b.ANY:
            return [t.Linked(b.all_of(link, b.negate(noun.link)), b.NONE, other)]
        case "every" | "any" | "the" if noun.link is not None and (phrase.determiner == "every" or is_ordering(link)):
            return [t.Linked(b.all_of(noun.link, b.negate(link)), b.NONE, other)]
        case "every":
            return [to_every]
        case "any" | "the" if is_ordering(link) and noun.link is None:
            return [to_every] if phrase.determiner == "any" or noun.ranked or noun.plural else [to_every, to_some]
        case "plural" if is_ordering(link) and noun.link is None:
            return [to_every, to_some]
        case "mass" if isinstance(link, t.Ranked) and isinstance(other, t.Colour) and noun.link is None:
            return [to_every, to_some]
        case "share" | "only":
            return []
    return [to_some]


def _is_strict(link: Link) -> bool:
    return (
        link == t.Alike(link.feature, False)
        if isinstance(link, t.Alike)
        else (isinstance(link, t.Ranked) and link.operator in (">", "<"))
    )


def predicate(subject: NounPhrase, said: Said) -> list[Rule]:
    """A subject and what is said of it."""
    subject = _members(subject)
    if isinstance(subject, Joined):
        if said.mutual is not None and subject.kind == "and":
            return _between(subject.parts, said, said.mutual)
        return _distributed(subject, lambda part: predicate(part, said))
    if subject.noun.other:
        return []
    if subject.noun.link is not None:
        return _of_linked(subject, subject.noun.link, said)
    if said.mutual is not None and (subject.noun.plural or isinstance(said.mutual, t.Alike)):
        return _mutually(subject, said, said.mutual)
    return _each(subject, said)


def _each(subject: Phrase, said: Said) -> list[Rule]:
    noun, trait = subject.noun, said.of_one()
    both = b.all_of(noun.trait, trait)
    some = [b.some(both)]
    of_every = () if said.denial or noun.ranked else said.of_every
    every = [b.every(noun.trait, each) for each in of_every or (trait,)]
    is_biggest = isinstance(trait, t.Extreme) and trait not in (b.TOP, b.TOP_LAYER) and said.has_verb
    match subject.determiner:
        case "no":
            return [b.none(both)]
        case "every" if said.denial == "not" and noun.plural:  # "all pieces are not red": none is, or not all are
            return [*every, *some]
        case "only":
            return [b.every(trait, noun.trait)] if noun.trait != b.ANY else []
        case "share":
            return [shared(subject.share, t.Count(both), t.Count(noun.trait))]
        case "count" if subject.amount == Amount(b.exactly(1), "bare") and _is_lone(trait):
            return some
        case "count":
            return [b.has(t.Count(both), check) for check in subject.amount.readings()]
        case "mass" | "the" if is_biggest and not noun.ranked:  # about the reds, or about the biggest pieces?
            return [*some, b.every(trait, noun.trait), b.all_of(*some, every[0])]
        case "some" | "mass" if said.always and not noun.ranked:
            return every + some
        case "some":
            return every if said.denial == "never" else some
        case "mass" if not noun.ranked:
            return every if said.denial else some
        case "any" if not (said.denial or (said.has_verb and (noun.plural or noun.trailing))):
            return some + every
        case "plural" if not (said.denial or said.always or noun.ranked):
            is_relation = any(isinstance(node, t.Linked) for node in trait.walk())
            return every if said.has_verb and not is_relation else every + some
        case "the" if not (said.denial or noun.ranked or noun.plural):
            return some + every
    return every


def _is_lone(trait: Trait) -> bool:
    """Whether at most one piece can have the trait, so that "one" needs no question."""
    return any(
        isinstance(part, t.Linked)
        and isinstance(part.link, t.Ranked)
        and _is_strict(part.link)
        and part.check is None
        and part.other == b.ANY
        for part in b.conjuncts(trait)
    )


def _between(parts: tuple[Phrase, ...], said: Said, link: Link) -> list[Rule]:
    """ "A red and a blue touch" """
    parts = tuple(Phrase("some", p.noun) if p.amount == Amount(b.exactly(1), "bare") else p for p in parts)
    if any(part.determiner in ("no", "only", "share") or part.amount.check != b.SOME for part in parts):
        return []
    first, *rest = parts
    if len(rest) > 1:
        links = [(x.noun.trait, y.noun.trait) for i, x in enumerate(parts) for y in parts[i + 1 :]]
        meets = [b.some(b.all_of(x, b.linked(either_way(link), y))) for x, y in links]
        if said.trait != b.ANY:
            return []
        return [b.negate(b.any_of(*meets))] if said.denial else [b.all_of(*meets), b.any_of(*meets)]
    second = rest[0]._replace(noun=rest[0].noun.narrowed(said.trait))
    if said.denial and second.determiner == "every":
        second = second._replace(determiner="some")
    traits = link_to(either_way(link), second)
    return [
        rule
        for trait in traits
        for rule in predicate(first, said._replace(trait=b.all_of(said.trait, trait), mutual=None))
    ]


def _of_linked(subject: Phrase, link: Link, said: Said) -> list[Rule]:
    """A subject that carries a link: "touching pieces differ in colour", "a smaller piece on a bigger one"."""
    plain = subject._replace(noun=subject.noun._replace(link=None))
    trait = plain.noun.trait
    if said.mutual is None:
        if isinstance(link, t.Ranked):
            link = inverse(link)  # the noun's link is written for an object, from its subject's side
            if not isinstance(said.trait, t.Linked) or said.trait.check != b.SOME:
                return []
            if subject.determiner in ("plural", "the") and not said.denial:  # "smaller pieces go on bigger ones"
                place = b.conjuncts(said.trait.link)[0]
                breaches = (b.all_of(place, inverse(link)), b.all_of(place, b.negate(link)))
                return [b.none(b.all_of(trait, b.linked(breach, said.trait.other))) for breach in breaches]
            return predicate(plain, said._replace(trait=b.linked(b.all_of(said.trait.link, link), said.trait.other)))
        if isinstance(link, t.Alike) and not said.denial:
            return exists(subject._replace(noun=subject.noun.narrowed(said.trait)))
        return predicate(plain._replace(noun=plain.noun.narrowed(b.linked(link, trait))), said)
    if said.trait != b.ANY:
        return []
    if subject.determiner in ("every", "plural", "the", "any", "mass"):
        breach = b.all_of(link, said.mutual if said.denial else b.negate(said.mutual))
        always = b.none(b.all_of(trait, b.linked(breach, trait)))
        if said.denial or (said.has_verb or subject.determiner in ("every", "any")):
            return [always]
        return [b.some(b.all_of(trait, b.linked(b.all_of(link, said.mutual), trait))), always]
    mutual = b.negate(said.mutual) if said.denial == "not" else said.mutual
    if said.denial == "never":
        plain = plain._replace(determiner="no")
    return _among(plain, b.all_of(link, mutual))


def _mutually(subject: Phrase, said: Said, link: Link) -> list[Rule]:
    if said.denial:
        if said.trait != b.ANY:
            return []
        never = _among(subject._replace(determiner="no"), link)
        if subject.determiner in ("some", "count") and said.denial == "not":
            trait = subject.noun.trait
            apart = b.some(b.all_of(trait, b.negate(t.Linked(link, None, trait))))
            return [*_each(subject, said), apart]
        if said.denial == "not" and (isinstance(link, t.Alike) or subject.determiner == "every"):
            return never + [b.negate(rule) for rule in _among(subject._replace(determiner="every"), link)[:1]]
        return never
    if said.trait == b.ANY:
        return _among(subject, link)
    if subject.determiner in ("every", "the", "plural"):
        return [b.all_of(b.every(subject.noun.trait, said.trait), rule) for rule in _among(subject, link)]
    return _among(subject._replace(noun=subject.noun.narrowed(said.trait)), link)


def _among(subject: Phrase, link: Link) -> list[Rule]:
    """The subject's pieces have the link to each other."""
    trait = subject.noun.trait
    a_pair = b.all_of(trait, b.linked(link, trait))
    if isinstance(link, t.Alike) and not link.same:
        some_pair = b.has(t.Distinct(link.feature, trait), b.at_least(2))
    else:
        some_pair = b.some(a_pair)
    match subject.determiner:
        case "no":
            return [b.none(a_pair)]
        case "some":
            return [some_pair]
        case "count":
            return [rule for check in subject.amount.readings() for rule in _so_many(trait, check, link, some_pair)]
        case "share":
            partnered = b.all_of(trait, b.linked(either_way(link), trait))
            return [] if isinstance(link, t.Alike) else [shared(subject.share, t.Count(partnered), t.Count(trait))]
        case "only":
            return [b.every(b.linked(either_way(link)), trait)]
    throughout = _throughout(trait, link)
    is_uniform = all(isinstance(part, t.Alike) and part.same for part in b.conjuncts(link)) or link == PARALLEL
    return throughout if subject.determiner == "every" or is_uniform else [*throughout, some_pair]


def _throughout(trait: Trait, link: Link) -> list[Rule]:
    match link:
        case t.Alike(feature, same):
            return [b.all_same(feature, trait) if same else b.all_different(feature, trait)]
        case t.Relation("parallel"):
            return [b.none(b.all_of(trait, b.linked(CROSSWISE, trait)))]
        case t.Junction(parts) if all(isinstance(part, t.Alike) for part in parts):
            join = b.all_of if isinstance(link, t.All) else b.any_of
            return [join(*(_throughout(trait, part)[0] for part in parts))]
    each = b.every(trait, b.linked(either_way(link), trait))
    if link == TOUCHING:
        return [each, b.all_same("cluster", trait), b.every(trait, t.Linked(link, None, trait))]
    return [b.all_same("stack", trait), each] if link in (ON, ATTACHED) else [each]


def _so_many(trait: Trait, check: Check, link: Link, some_pair: Rule) -> list[Rule]:
    if check in (b.SOME, b.at_least(2)):
        return [some_pair]
    partnered = b.has(t.Count(b.all_of(trait, b.linked(either_way(link), trait))), check)
    if not isinstance(link, t.Alike):
        return [partnered]
    if not link.same:
        variety = b.has(t.Distinct(link.feature, trait), check)
        if check.kind == "at least":
            return [variety]
        return [variety, b.all_of(b.has(t.Count(trait), check), b.all_different(link.feature, trait))]
    in_a_group = t.Per(link.feature, None if check.kind == "at most" else b.SOME, b.has(t.Count(trait), check))
    return [in_a_group] if check.kind in ("at least", "at most") else [in_a_group, partnered]


def is_absurd(condition: Condition) -> bool:
    """Whether it wants one piece in two colours or sizes, or has a part that says nothing: the words were misread."""
    for node in condition.walk():
        if (isinstance(node, t.Every) and node.trait == b.ANY) or node == b.NOTHING:
            return True
        if isinstance(node, t.Has) and node.check == b.SOME and node.quantity in _GROUPS:
            return True
        if isinstance(node, t.Junction | t.Pairing) and {b.some(b.ANY), b.none(b.ANY)} & set(node.children()):
            return True
        traits = (
            node.parts if isinstance(node, t.All) else (node.subject, node.trait) if isinstance(node, t.Every) else ()
        )
        kinds = [
            type(part)
            for part in {p for trait in traits for p in b.conjuncts(trait)}
            if isinstance(part, t.Colour | t.Size)
        ]
        if len(kinds) > len(set(kinds)):
            return True
    return False


def says_nothing(rule: Rule) -> bool:
    """Whether it is plainly true of every koan or of none, and so is no use as a suggestion."""
    return (
        is_absurd(rule)
        or any(node in (b.some(b.ANY), b.none(b.ANY), b.ANY) for node in (rule, *b.conjuncts(rule)))
        or (isinstance(rule, t.Every) and set(b.conjuncts(rule.trait)) <= set(b.conjuncts(rule.subject)))
    )


def exclusive(rule: Rule) -> Rule | None:
    """ "... but not both" """
    parts = b.disjuncts(rule)
    if len(parts) == 2:
        return t.Pairing("xor", *parts)
    if isinstance(rule, t.Every) and len(parts := b.disjuncts(rule.trait)) == 2:
        return b.every(rule.subject, b.all_of(rule.trait, b.negate(b.all_of(*parts))))
    return None
