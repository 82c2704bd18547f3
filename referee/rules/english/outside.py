"""Spots a rule that speaks of something other than the koan. It is asked only about text that did not parse.

A false refusal misleads more than "I do not know this word", so a word counts only in a phrase that leaves no doubt.
"""

import re

_BUILT = r"(?:built|build|builds|made|make|makes|placed|put|added|laid|finished|played)"
_TOPICS = {
    "the spelling of a word": r"""
        letters? | spell\w* | spelt | alphabet\w* | vowels? | syllables? | rhymes? | (?:colou?r|its)\ name""",
    "time or the order of events": rf"""
        seconds | minutes? | hours? | o'?clock | tonight | \w+day | morning | afternoon | evening | midnight | noon
        | quickly | slowly | too?\ long\ to | time\ (?:of\ day|limit|it\ took|taken) | order\ (?:in\ which|of\ building)
        | {_BUILT}\ (?:\w+\ ){{0,2}}(?:first|last|before|after|earlier|later|fast)(?!\ (?:layer|level|row))
        | (?:first|last)\ (?:\w+\ ){{1,3}}{_BUILT} | every\ (?:second|other|third|\d\w+)\ (?:koan|turn|guess)
        | (?:first|previous|next|odd|even|\w+'s)\ (?:turn|round|game) | (?:turn|round)\ number""",
    "other koans": r"""
        (?:previous|last|next|other|another|first|second|earlier|preceding|neighbouring|nearest|opening|original)
            \ (?:\w+\ )?(?:koans?|builds?)
        | previous\ (?:one|structure) | (?:than|as|from)\ (?:the\ )?(?:(?:one\ )?before|last\ one|last\ time)
        | \w+est\ (?:\w+\ ){0,2}(?:so\ far|yet) | koan\ (?:number|\#|\d) | (?:number\ of|many)\ (?:\w+\ )?koans
        | (?:been|was)\ (?:built|seen|used)\ (?:before|already|yet)""",
    "the stones": r"""
        (?:guessing|marker|marking)\ stones? | mondo | (?:to|beside|near|touch\w*)\ an?\ (?:white|black)\ stone""",
    "a player": rf"""
        (?<!the\ )masters? | the\ master(?!'?s\ (?:rule|secret)) | students? | players? | whoever | person | builder
        | somebody | someone | he | she | who\ (?:{_BUILT}|is) | {_BUILT}\ by | handed | hands? | wearing | favou?rite
        | (?:as|than|of|like|to|at|from|match\w*)\ (?:my|your|his|her|our)\ (?!guess|rule|koan|build|bricks|blocks)\w+
        | (?:built|made)\ (?:it|this)(?=\W*$) | (?:towards?|at|from|facing|faces|nearest|near|\w+est\ to)\ (?:me|you|us)
    """,
    "where the koan is": r"""
        (?:edge|middle|centre|center|corner|side|end|half)\ of\ the\ (?:table|mat|room|desk)
        | table\ ?cloth | place\ ?mat | napkin | coaster | weather | raining | sunny | shadow
        | the\ (?:window|door|kitchen|lamp|camera|cup|mug|screen|ceiling|room)""",
    "which way the koan faces": r"""
        (?:the|its|far)\ left | left\ (?:of|to\ right|side|end|piece|brick|block) | (?:left|right|front|back)-?\ ?most
        | (?:to|on|at|from)\ (?:the|its)\ (?:far\ )?right(?!\ (?:angle|place|order|way))
        | right\ (?:of|side|end)(?!\ up)
        | (?:points?|pointing|faces?|facing|leans?|leaning)\ (?:left|right) | front | (?:the|at|in)\ (?:back|rear)
        | behind | (?:north|south|east|west)(?:ern|wards?|most)? | (?:anti|counter)?-?clockwise""",
}


def outside_topic(text: str) -> tuple[str, tuple[int, int]] | None:
    """What the text speaks of that is no part of a koan, and the words that show it."""
    for topic, pattern in _TOPICS.items():
        if match := re.search(rf"\b(?:{pattern})\b", text.replace("\u2019", "'"), re.IGNORECASE | re.VERBOSE):
            return topic, match.span()
    return None
