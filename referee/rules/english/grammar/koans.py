"""What is said of a whole koan, or of each layer or stack: "has a plate", "is all red", "is made of two stacks"."""

from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english.chart import Production as P
from referee.rules.english.composing import CROSSWISE, ON, TOUCHING, exists, predicate, shared
from referee.rules.english.grammar.comparisons import commonest
from referee.rules.english.grammar.nouns import PIECES
from referee.rules.english.phrases import Amount, Joined, Noun, NounPhrase, Phrase, Said, Share

LAYERS, STACKS, COLOURS = t.Distinct("layer", b.ANY), t.Distinct("stack", b.ANY), t.Distinct("colour", b.ANY)
EVERY_COLOUR = t.Colour("every colour of the box")


def _made_of(phrase: NounPhrase) -> list[t.Rule]:
    parts = phrase.parts if isinstance(phrase, Joined) else (phrase,)
    only = b.every(b.ANY, b.any_of(*(part.noun.trait for part in parts)))
    if all(part.determiner == "count" and part.amount.check.kind == "at least" for part in parts):
        return exists(phrase)
    if isinstance(phrase, Phrase) and phrase.noun.link:
        so_many = b.has(t.Count(b.ANY), phrase.amount.check) if phrase.determiner == "count" else b.ANY
        return [b.all_of(so_many, rule) for rule in exists(phrase._replace(determiner="every"))]
    if any(part.noun.link for part in parts):
        return exists(phrase)
    if all(part.determiner in ("mass", "plural", "only", "every") for part in parts):
        return [only]
    exact = tuple(part._replace(amount=Amount(part.amount.check)) for part in parts)
    rules = exists(Joined(phrase.kind, exact) if isinstance(phrase, Joined) else exact[0])
    if any(part.noun.trait == b.ANY for part in parts):
        return rules
    is_open = all(part.determiner == "some" for part in parts)  # "consists of a red" is often said for "has a red"
    return [b.all_of(rule, only) for rule in rules] + rules * is_open


def _all(noun: Noun) -> list[t.Rule]:
    if noun.link is not None:
        return predicate(Phrase("every", PIECES), Said(noun.trait, noun.link))
    return [b.every(b.ANY, noun.trait)] if noun.trait != b.ANY and not noun.other else []


def _mostly(noun: Noun) -> list[t.Rule]:
    half = Share(">", 1, 2)
    by_studs = shared(half, t.Total("studs", noun.trait), t.Total("studs", b.ANY))
    return [shared(half, t.Count(noun.trait), t.Count(b.ANY)), *commonest(noun, True, False), by_studs]


def either(first: t.Rule, second: t.Rule) -> list[t.Rule]:
    """In "no plate or a red piece" the "no" may or may not reach past the "or"."""
    reaches = (
        isinstance(first, t.Has) and first.check == b.NONE and isinstance(second, t.Has) and second.check == b.SOME
    )
    return [b.all_of(first, b.negate(second)), b.any_of(first, second)] if reaches else [b.any_of(first, second)]


def per(feature: t.Feature, check: t.Check | None, rule: t.Rule) -> t.Rule | None:
    """Groups do not nest: that would cost the judge a power of the number of pieces."""
    return None if any(isinstance(node, t.Per) for node in rule.walk()) else t.Per(feature, check, rule)


def _stack_of(phrase: NounPhrase) -> list[t.Rule | None]:
    """A lone piece is a stack of one, but nobody who asks for "a stack of reds" means that."""
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return [
            per("stack", b.SOME, rule)
            for check in phrase.amount.readings()
            for rule in _made_of(phrase._replace(amount=Amount(check)))
        ]
    return list(
        predicate(phrase._replace(determiner="some") if isinstance(phrase, Phrase) else phrase, Said(mutual=ON))
    )


def _pairs(amount: Amount, link: t.Link) -> list[t.Rule | None]:
    if not isinstance(link, t.Alike) or not link.same:
        return []
    return [
        per(link.feature, check, b.has(t.Count(b.ANY), size))
        for check in amount.readings()
        for size in (b.exactly(2), b.at_least(2))
    ]


def has_only(phrase: NounPhrase) -> list[t.Rule]:
    if isinstance(phrase, Phrase) and phrase.determiner == "count":
        return exists(phrase._replace(amount=phrase.amount._replace(hedge="only" if phrase.amount.hedge else "")))
    return _made_of(phrase)


def _of_every_colour(amount: Amount, noun: Noun | None) -> list[t.Rule | None]:
    """Every colour of the box, which the parser fills in, or every colour that the koan has."""
    trait = (noun or Noun()).trait
    of_the_box = [b.has(t.Count(b.all_of(EVERY_COLOUR, trait)), check) for check in amount.readings()]
    in_the_koan = per("colour", None, b.has(t.Count(trait), amount.check))
    return (
        [in_the_koan]
        if amount.check.kind == "at most"
        else [*of_the_box, *([in_the_koan] if amount.check != b.SOME or trait != b.ANY else [])]
    )


def _group_of(rule: t.Rule) -> list[t.Rule]:
    return [rule, t.Per("cluster", b.SOME, rule)]


def _one_and_another(many: int, _: Noun | None, feature: t.Feature, more: int, __: Noun | None) -> list[t.Rule]:
    """ "Two of one colour and one of another", with or without other pieces."""
    groups = b.at_least(2) if many == more else b.SOME
    both = b.all_of(*(t.Per(feature, groups, b.has(t.Count(b.ANY), b.exactly(n))) for n in (many, more)))
    return [both, b.all_of(both, b.has(t.Distinct(feature, b.ANY), b.exactly(2)))]


def without(first: t.Rule, second: t.Rule) -> t.Rule:
    """ "Red without blue" bans blue, but "no red without blue" bans only red alone."""
    if isinstance(first, t.Has) and first.check == b.NONE:
        return t.Pairing("if", b.negate(first), second)
    return b.all_of(first, b.negate(second))


PRODUCTIONS = [
    P("_KOAN", "it|koan|koans|the_koan|an_koan|the_koans|this|the_stack|every_koan|all_koans|any_koan"),
    P("_KOAN", "the|an|all|every|all_the|all_of_the? white|valid|true koan|koans all?"),
    # What a koan can have.
    P("THING", "PHRASE", exists),
    P("THING", "all|entirely of? the? NOUN", _all, 1),
    P("THING", "mostly|mainly|predominantly NOUN", _mostly),
    P("THING", "an|some? overhang", lambda: b.some(b.OVERHANGING)),
    P("THING", "no overhang", lambda: b.none(b.OVERHANGING)),
    P("THING", "AMOUNT overhang", lambda amount: [b.has(t.Count(b.OVERHANGING), check) for check in amount.readings()]),
    P("THING", "stack the|some? pieces|bricks|blocks", lambda: [b.some(b.linked(ON)), b.has(STACKS, b.exactly(1))], 3),
    P("THING", "some? stacked", lambda: b.some(b.linked(ON)), 1),
    P("THING", "an|some|atleast_one|atleast_an stack", lambda: b.some(b.linked(ON))),
    P("THING", "no stacked|stack", lambda: b.none(b.linked(ON))),
    P("THING", "some? touch|contact", lambda: [b.some(b.linked(TOUCHING)), b.every(b.ANY, b.linked(TOUCHING))], 1),
    P("THING", "no|not touch|contact", lambda: b.none(b.linked(TOUCHING))),
    P("THING", "an|some? contact between PHRASE", lambda phrase: predicate(phrase, Said(mutual=TOUCHING))),
    P("THING", "no contact between PHRASE", lambda phrase: predicate(phrase, Said(mutual=TOUCHING, denial="never"))),
    P("THING", "an? stack of PHRASE", _stack_of),
    P("THING", "an? stack of AMOUNT", lambda amount: _stack_of(Phrase("count", PIECES, amount)), 1),
    P(
        "THING",
        "an NUMBER piece|brick|block stack",
        lambda n: _stack_of(Phrase("count", PIECES, Amount(b.exactly(n), "bare"))),
    ),
    P("THING", "AMOUNT pair of? the? LIKENESS pieces|bricks|blocks?", _pairs),
    P(
        "THING",
        "AMOUNT of an kind",
        lambda a: [
            r for f in ("kind", "colour", "size") for r in exists(Phrase("count", PIECES.linked(t.Alike(f)), a))
        ],
    ),
    P(
        "THING",
        "AMOUNT of the same",
        lambda a: [
            r for f in ("kind", "colour", "size") for r in exists(Phrase("count", PIECES.linked(t.Alike(f)), a))
        ],
    ),
    P("THING", "an? mix|kind of? FEATURE", lambda feature: b.has(t.Distinct(feature, b.ANY), b.at_least(2)), 1),
    P("THING", "an? mix|koan of THING"),
    P("THING", "an? unique FEATURE", lambda feature: b.some(t.Linked(t.Alike(feature), b.NONE, b.ANY))),
    P("THING", "no repeated|duplicate of? FEATURE", lambda feature: b.all_different(feature, b.ANY)),
    P("THING", "SYMMETRY"),
    P("THING", "no SYMMETRY", b.negate),
    P(
        "THING",
        "THING per|in_every|on_every|in_all|on_all|at_every GROUPING",
        lambda rule, feature: per(feature, None, rule),
        3,
    ),
    P(
        "THING",
        "AMOUNT NOUN per|for_every|in_every|on_every GROUPING",
        lambda a, noun, f: per(f, None, b.has(t.Count(noun.trait), a.check)),
    ),
    P(
        "THING",
        "AMOUNT of? every FEATURE present?",
        lambda a, f: per(f, None, b.has(t.Count(b.ANY), a.check)) if f != "colour" and a.check != b.SOME else None,
    ),
    P("THING", "AMOUNT NOUN? of every colour", _of_every_colour),
    P("THING", "all|every _OFTHE? colour", lambda: _of_every_colour(Amount(b.SOME), None)),
    P("THING", "the? presence|existence|inclusion of THING"),
    P("THINGS", "THING"),
    P("THINGS", "both? THINGS and|but|plus THING", b.all_of, 2),
    P("THINGS", "THINGS with THING", b.all_of, 3),
    P("THINGS", "THINGS , and|but? THING", b.all_of, 2),
    P("THINGS", "THINGS ,? but_not|and_not|but_without THING", lambda x, y: b.all_of(x, b.negate(y)), 2),
    P("THINGS", "THINGS ,? without THING", without, 2),
    P("THINGS", "either? THINGS _OR THING", either, 2),
    P("GROUPING", "PLACE"),
    P("GROUPING", "FEATURE"),
    # What a koan can be.
    P("FORM", "SYMMETRY"),
    P("FORM", "very? big", lambda: [b.has(t.Count(b.ANY), b.at_least(n)) for n in (4, 6)], 2),
    P("FORM", "very? small", lambda: [b.has(t.Count(b.ANY), b.at_most(n)) for n in (2, 3)], 2),
    P("FORM", "entirely? flat", lambda: [b.has(LAYERS, b.exactly(1)), b.every(b.ANY, b.PLATE)]),
    P("FORM", "monochrome", lambda: b.all_same("colour", b.ANY)),
    P("FORM", "multicoloured", lambda: b.has(COLOURS, b.at_least(2))),
    P("FORM", "all? in? one|exactly_one attached? stack", lambda: b.has(STACKS, b.exactly(1))),
    P(
        "FORM",
        "all? attached|in_one_piece|one_attached_piece|in_one_attached_piece together?",
        lambda: [b.all_same(f, b.ANY) for f in ("stack", "cluster")],
    ),
    P("FORM", "all|entirely? of|in? ONEFEATURE", lambda feature: b.all_same(feature, b.ANY)),
    P("FORM", "all|entirely? the same SAMENESS throughout", lambda link: _all(Noun(link=link))),
    P("FORM", "madeof PHRASE", _made_of),
    P("FORM", "madeof all NOUN", _all),
    P("FORM", "madeof THING", cost=2),
    P("FORM", "madeof only THING", cost=2),
    P("DEED", "have|need|with|take|takes THINGS"),
    P("DEED", "only have|need PHRASE", has_only),
    P("DEED", "only have|need|be AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check)),
    P("DEED", "without THINGS", b.negate),
    P("DEED", "be? FORM"),
    P("DEED", "be THING", lambda rule: None if isinstance(rule, t.Has) and rule.check == b.SOME else rule, 1),
    P("DEED", "be SORT", lambda sort: [b.every(b.ANY, sort.trait), *exists(Phrase("mass", sort))], 1),
    P("DEED", "be an stack", lambda: [b.has(STACKS, b.exactly(1)), b.some(b.linked(ON))]),
    P("DEED", "be all STATE", lambda said: predicate(Phrase("every", PIECES), said), 1),
    P("DEED", "have PHRASE VERB", lambda phrase, said: None if said.has_verb else predicate(phrase, said), 2),
    P("DEEDS", "DEED"),
    P("DEEDS", "not|never DEED", b.negate),
    P("DEEDS", "be not|never FORM", b.negate),
    P("DEEDS", "be not|never THING", b.negate, 1),
    P("DEEDS", "have not THINGS", b.negate, 1),
    P("DEEDS", "both? DEEDS ,? and|but DEEDS", b.all_of, 2),
    P("DEEDS", "either? DEEDS ,? or DEEDS", b.any_of, 2),
    P("DEEDS", "be FORM ,? and|but FORM", b.all_of, 1),
    P(
        "FORM",
        "in AMOUNT separate? pieces|sections",
        lambda amount: [b.has(t.Distinct(f, b.ANY), amount.check) for f in ("cluster", "stack")],
    ),
    P("FORM", "in AMOUNT TALLY", lambda amount, unit: b.has(unit, amount.check), 1),
    P("THING", "AMOUNT HEAD? in an|one stack", lambda amount, _: _stack_of(Phrase("count", PIECES, amount))),
    P(
        "THING",
        "one different FEATURE",
        lambda f: [b.has(t.Distinct(f, b.ANY), b.exactly(2)), b.some(t.Linked(t.Alike(f), b.NONE, b.ANY))],
        -1,
    ),
    P("THING", "an right angle", lambda: b.some(b.linked(CROSSWISE))),
    P(
        "FORM",
        "all? attached together? in|as|into one|exactly_one piece|stack|koan|cluster",
        lambda: b.has(STACKS, b.exactly(1)),
    ),
    P("DEEDS", "DEEDS not|never have THINGS", lambda x, y: b.all_of(x, b.negate(y)), 5),
    P(
        "THING",
        "an cluster of AMOUNT HEAD?",
        lambda a, noun: _group_of(b.has(t.Count((noun or Noun()).trait), a.check)),
    ),
    P("DEED", "come apart into|in AMOUNT separate? pieces|stack", lambda amount: b.has(STACKS, amount.check)),
    P("THING", "NUMBER HEAD? of one FEATURE and NUMBER HEAD? of an other", _one_and_another),
    P(
        "THING",
        "an|some difference|differences in FEATURE",
        lambda feature: b.has(t.Distinct(feature, b.ANY), b.at_least(2)),
    ),
    P("THING", "an? all|entirely NOUN koan", _all),
    P("FORM", "all|entirely? of|in? ONEFEATURE throughout", lambda feature: b.all_same(feature, b.ANY)),
    P(
        "CLAUSE",
        "you? never|not mix NOUN and|with NOUN",
        lambda x, y: b.negate(b.all_of(b.some(x.trait), b.some(y.trait))),
    ),
    P("THING", "an|some|atleast_one contact", lambda: b.some(b.linked(TOUCHING))),
    P("FORM", "made up|upwards", lambda: b.some(b.linked(ON))),
]
