"""Finds the talk round a rule: "from what I can tell, ...", "... for the rule to apply", "... size doesn't matter".

Such talk has no end of wordings but few words, so it is known by its vocabulary. No word here names a colour, a size or
a number, and a "not" is taken only as part of a doubt or a permission. Each stretch becomes a marker, and the grammar
says where a marker may stand. The words are those that `words.heard` gives.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

from referee.rules.english.words import Word

LEAD, TAIL, ASIDE = "<lead>", "<tail>", "<aside>"
ANY_COLOUR, ANY_SIZE, ANY_CONTACT = "<colour>", "<size>", "<contact>"
MARKERS = (LEAD, TAIL, ASIDE, ANY_COLOUR, ANY_SIZE, ANY_CONTACT)


def _any(phrases: str) -> str:
    """A pattern for one of the words or of the phrases, whose words are joined by "_"."""
    return f"(?:(?:{'|'.join(phrases.split()).replace('_', ' ')}) )"


_GLUE = _any("""
    i be it its that the an this my me our to of as so and but , : only have like for at in on from with what
    can here now then you get about how very quite pretty fairly kinda sorta almost entirely still again let
    lets far by up out best final next new current last first main simple real whole more most much good overall
    present""")
_SURE = _any("sure certain confident idea clue know tell figure understand positive convinced notion remember")
_DOUBT = (
    _any("not no never") + _any("entirely quite very so an have be exactly 100 percent pass the slightest real") + "*"
) + _SURE
_TALK = _any(r"""
    to_me wait_(?:,_)?no think rule seem notice noticed observed observation observations conclude conclusion
    deduce gather wonder wondering hunch gut opinion impression idea understanding sure certain confident likely
    unsure confused stumped figure figured realise realised realize realized learned learnt discovered honestly
    honest truthfully frankly clearly evidently presumably seemingly essentially basically tell try trying
    attempt trick catch hi hey hello ooh aha yes yeah yep nope sorry oops thanks wait easy tricky hard difficult
    random_think wild_think be_invalid_but it_appear it_look (?:no|not)_(?:,_)?wait i_see_that i_present_that
    i_have_it i_(?:can|be)_(?:be_)?invalid (?:what|as)_i_(?:can_)?(?:see|saw|have_see) in_common that_matter
    what_matter that_count what_count common_(?:factor|theme|thread|denominator|have|piece)
    the_koan_(?:here_|i_see_)?be_that something_like along_the_lines 100_percent_sure""")
_WHITE = _any("""
    rule nature valid true pass follow apply applies hold met count success successfully white_stone
    white_koans? marked_white (?:be|get|come_out|turn|it|koan|considered)_white right_answer be_right""")
_TOWARDS = _any("koan koans make considered marked they them fit touch match achieve")
_PURPOSE = (
    _any("for to so") + f"(?:{_GLUE}|{_TOWARDS})*{_WHITE}(?:{_WHITE}|{_any('the an this my be to for it koan')})*+"
)
_CHAT = f"(?:{_DOUBT}|{_TALK}|{_PURPOSE})"

# How a player came to the guess may be told in any words, if the guess is then announced.
_ANNOUNCING = _any("i_(?:be_)?think i_be_pretty_sure my_(?:best_)?think the_rule it_seem")
_GROUNDS = _any("based_on judging after from_(?:what|my|the|these) since look_at given considering")
_GROUNDS += rf"(?:\S+ ){{1,14}}?(?<!and )(?<!but )(?<!or ){_ANNOUNCING}"
_EVIDENCE = _any("tests test testing results evidence trials tries koans attempts experiments guesses stone")
_SOURCE = (
    _any("based_on judging_by judging_from from after look_at") + _any("the my our these all of") + "*" + _EVIDENCE
)

# So may a reason, an example or a trial after the rule, as long as no further demand can hide in it.
_PAUSE = _any(r", \(")
_ONE_CLAUSE = r"(?:(?!(?:,|and|but|or|if|unless) )\S+ )+"
_TRIAL = (
    _any("i") + _any("tried tested removed changed swapped took made") + r"(?:(?!(?:,|so|think|need|have|be) )\S+ )+"
)
_AFTERTHOUGHT = (
    f"(?:(?<!white )(?<!black ){_PAUSE}?{_any('because since')}{_ONE_CLAUSE}"
    f"|{_PAUSE}{_any('eg')}(?:, )*{_ONE_CLAUSE}|{_PAUSE}{_any('if after once')}?{_TRIAL})(?:, )*"
)

_TOPIC = _any("colour size shape kind length width position direction number count height koan thickness how where")
_OTHERS = _any("other others rest remaining else extra additional more")
_PLAIN = _any("""
    the an it its they them their these those this be have of or slash in there what that where how many much
    all any some anything everything piece pieces brick bricks block blocks ones plates present you like need to
    with as for i think rule seem appear case total""")
_PLAIN = f"(?>(?:, )?(?:and |or )?(?:in |of )?(?:the |any |its |their )?{_TOPIC}|{_PLAIN}|{_OTHERS})"
# These would make a demand, so they are taken only after the words that lift it.
_LIFTED = _any("""
    whether if or_not different differ same match mix big small long short run stacked touch attached separate
    eachother together on from valid allowed isolated medium""")
_LIFTING = _any(r"""
    nothing_else_matter
    not_(?:be_)?(?:matter|affect|care|make_(?:an|any)_difference|play_(?:an|any)_(?:role|piece))
    (?:have|make)_no_(?:effect|difference|impact|bearing|influence) not_(?:be_)?(?:an_factor|an_issue)
    regardless can neednot be_optional (?:not_sure|not_know|unsure)_(?:if|whether)_(?:the_)?\w+_(?:else_)?matter
    be_up_to_you""")
_ANY_AT_ALL = _any("in of with at plus have") + "?" + _any("any anything") + f"(?:{_TOPIC}|{_OTHERS}){_PLAIN}*"
_REMARK = (
    f"(?:{_PLAIN}*(?:{_any('whether how')}(?:{_PLAIN}|{_LIFTED})*)?{_LIFTING}(?:{_PLAIN}|{_LIFTED})*"
    f"|{_ANY_AT_ALL}{_any('be_valid be_allowed pass')}?)"
)
_BREAK = r"(?:^|(?<=, )|(?<=\( )|(?<= and )|(?<= but )|(?<= while ))"
_MOST_WORDS = 60  # the patterns take time that grows with a power of this


@cache
def _patterns() -> tuple[tuple[re.Pattern[str], Callable[[str], list[str]]], ...]:
    tail = rf"(?:(?:, |and |but |\( ){_GLUE}*+|(?:i |be |my )*+){_CHAT}(?:{_CHAT}|{_GLUE}|\) )*+"
    return (
        (re.compile(f"^(?:{_GROUNDS})?(?:{_GLUE}*?(?:{_CHAT}|{_SOURCE}))*+"), lambda _: [LEAD]),
        (re.compile(rf"(?<= )(?:{tail}|{_AFTERTHOUGHT})$"), lambda _: [TAIL]),
        (
            re.compile(rf"(?:{_BREAK}|(?<= )(?=regardless |it not matter )){_REMARK}(?=$|(?:,|\)|and|but|if|{TAIL}) )"),
            _ignored,
        ),
    )


def _ignored(remark: str) -> list[str]:
    """What a remark sets aside. One about the other pieces sets aside nothing that the rule speaks of."""
    words = set() if re.search(rf"\b{_OTHERS}", remark) else set(remark.split())
    named = {ANY_COLOUR: {"colour"}, ANY_SIZE: {"size", "length", "width", "big", "small"}, ANY_CONTACT: {"touch"}}
    return [marker for marker, signs in named.items() if words & signs] or [ASIDE]


def vocabulary() -> frozenset[str]:
    return frozenset(re.findall("[a-z]{2,}", " ".join((_CHAT, _GROUNDS, _SOURCE, _AFTERTHOUGHT, _REMARK))))


def set_aside(words: Sequence[Word]) -> list[Word]:
    """The words with a marker in place of each stretch of talk. The marker has the stretch's place in the text."""
    result = list(words)
    for pattern, markers in _patterns() if len(result) <= _MOST_WORDS else ():
        text = "".join(word.text + " " for word in result)
        for match in reversed(list(pattern.finditer(text))):
            first, end = (text.count(" ", 0, at) for at in match.span())
            if first < end:
                result[first:end] = (Word(m, result[first].start, result[end - 1].end) for m in markers(match[0]))
    return result
