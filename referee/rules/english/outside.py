"""Spots a rule that speaks of something other than the koan. It is asked only about text that did not parse.

A false refusal misleads more than "I do not know this word", so a word counts only in a phrase that leaves no doubt.
"""

import re

_BUILT = r"(?:built|build|builds|made|make|makes|placed|put|added|laid|finished|played|went\ on)"
_TOPICS = {
    "the spelling of a word": r"""
        letters? | spell\w* | spelt | alphabet\w* | vowels? | syllables? | rhymes? | (?:colou?r|its)\ name""",
    "other koans": r"""
        (?:previous|last|next|(?<!^every\ )(?:other|second|third)|another|first|fourth|fifth|\d+(?:st|nd|rd|th)|earlier
            |preceding|prior|neighbou?ring|nearest|opening|original|starting|example|(?:odd|even)[ -]numbered|\w+'s)
            \ (?:\w+\ )?(?:koans?|builds?)
        | previous\ (?:one|structure) | (?:than|as|from)\ (?:the\ )?(?:(?:one\ )?before|last\ one|last\ time)
        | \w+est\ (?:\w+\ ){0,2}(?:so\ far|yet) | koan\ (?:number|\#|\d) | (?:number\ of|many)\ (?:\w+\ )?koans
        | (?:beside|near|next\ to|touch\w*|than|from|cop\w+\ of)\ (?:an?|the|every|any|all)\ (?:\w+\ )?koans?
        | koans?\ (?:before|after|beside|next\ to|on\ the\ table|so\ far) | \w+est\ koan
        | (?:been|was)\ (?:built|seen|used)\ (?:before|already|yet)""",
    "time or the order of events": rf"""
        seconds | minutes? | hours? | (?:o'?)?clock | tonight | \w+day | morning | afternoon | evening | midnight | noon
        | week(?:end)?s? | months? | years? | lunch | dinner | quickly | slowly | newest | oldest | earliest | recently
        | too?\ long\ to | time\ (?:of\ day|limit|it\ took|taken) | order\ (?:in\ which|of\ building)
        | (?:took|takes|taken)\ (?:\w+\ ){{0,4}}to\ {_BUILT} | rebuilt | knocked | {_BUILT}\ from\ the\ top\ down
        | {_BUILT}\ (?:\w+\ ){{0,3}}(?:first|last|before|after|earlier|later|fast)(?!\ (?:layer|level|row))
        | {_BUILT}\ (?:while|during|within\ \w+\ (?:sec|min)\w*|without\ looking|in\ (?:one\ go|silence))
        | (?:first|last)\ (?:\w+\ ){{1,3}}{_BUILT} | every\ (?:second|other|third|\d\w+)\ (?:koan|turn|guess)
        | (?:first|previous|next|odd|even|my|your|whose|\w+'s)\ (?:turn|round|game) | (?:turn|round)\ number
        | (?:start|end|half)\ of\ the\ (?:game|round)""",
    "the stones": r"""
        (?:guessing|marker|marking)\ stones? | mondo | (?:to|beside|near|touch\w*)\ an?\ (?:white|black)\ stone""",
    "a player": rf"""
        (?<!the\ )masters? | the\ master(?!'?s\ (?:rule|secret)) | students? | players? | whoever | person | builder
        | somebody | someone | nobody | s?he\ (?:{_BUILT}|is|was|has) | his | her
        | who\ (?:{_BUILT}|is) | {_BUILT}\ by | handed | hands?
        | boys? | girls? | wom[ae]n | child | children | kids? | adults? | mum | mom | dad | age | mood | smil\w+
        | wearing | shirt | shoes? | socks? | eyes | hair | favou?rite | likes | loves | hates | thinks
        | (?:is|it'?s|looks)\ (?:pretty|nice|cute)(?=\W*$) | prettie(?:r|st) | ugl\w+ | beautiful | nice(?:r|st)
        | (?:as|than|of|like|to|at|from|match\w*)\ (?:my|your|our)\ (?!guess|rule|koan|build|bricks|blocks|test)\w+
        | (?:built|made)\ (?:it|this)(?=\W*$) | (?:towards?|at|from|facing|faces|nearest|near|\w+est\ to)\ (?:me|you|us)
    """,
    "where the koan is": r"""
        (?:edge|middle|centre|center|corner|side|end|half|colou?r|pattern)\ (?:of|as)\ the\ (?:table|mat|room|desk|sky)
        | table\ ?cloth | place\ ?mat | napkin | paper | coaster | weather | rain(?:ing)? | sun(?:ny|light|shine)?
        | shadow | indoors | outdoors | music | (?:from|out\ of|of|near|beside|next\ to)\ the\ (?:box|tub|bin|bucket)
        | (?:the|my)\ (?:window|door|kitchen|lamp|camera|cup|mug|screen|ceiling|room|phone|bag|chair|book|glass|tray)
        | (?:near|nearest|close|closer|closest|far|further|furthest)\ (?:to\ |from\ )?the\ (?:table\ edge|wall)""",
    "which way the koan faces": r"""
        (?:the|its|far)\ left | left\ (?:of|to\ right|side|end|piece|brick|block) | (?:left|right|front|back)-?\ ?most
        | (?:to|on|at|from)\ (?:the|its)\ (?:far\ )?right(?!\ (?:angle|place|order|way))
        | right\ (?:of|side|end)(?!\ up) | (?:left|right)[ -]hand | forwards? | backwards?
        | (?:points?|pointing|faces?|facing|leans?|leaning)\ (?:left|right) | front | (?:the|at|in)\ (?:back|rear)
        | behind | (?:north|south|east|west)(?:ern|wards?|most)? | (?:anti|counter)?-?clockwise""",
}
# A player who tells how they came to a guess mentions other koans and times without making them part of the rule.
_TELLING = r"\b(?:i|we)\ (?:tried|tested|noticed|saw|found|thought|realised|realized) | \bmy\ (?:tests?|attempts?)\b"


def outside_topic(text: str) -> tuple[str, tuple[int, int]] | None:
    """What the text speaks of that is no part of a koan, and the words that show it."""
    text, flags = text.replace("\u2019", "'"), re.IGNORECASE | re.VERBOSE
    for topic, pattern in () if re.search(_TELLING, text, flags) else _TOPICS.items():
        if match := re.search(rf"\b(?:{pattern})\b", text, flags):
            return topic, match.span()
    return None
