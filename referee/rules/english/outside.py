"""Spots a rule that speaks of something other than the koan. It is asked only about text that did not parse."""

import re

_BUILT = r"(?:built|build|builds|made|make|makes|placed|put|added|laid|finished|played)"
_TOPICS = {
    "the spelling of a word": r"letters?|spell\w*|spelt|alphabet\w*|vowels?|syllables?|rhymes?|(?:colou?r|its) name",
    "time or the order of events": (
        rf"seconds|minutes?|hours?|o'?clock|today|yesterday|tonight|\w+day|morning|afternoon|evening|midnight|noon"
        rf"|quickly|slowly|too? long to|{_BUILT} (?:\w+ ){{0,2}}(?:first|last|before|after|earlier|later|fast)(?! layer)"
        rf"|(?:first|last) (?:\w+ ){{1,3}}{_BUILT}|every (?:second|other|third|\d\w+) (?:koan|turn|guess|one built)"
        r"|(?:this|that|first|last|previous|next|odd|even|\w+'s) (?:turn|round|game)|order (?:in which|of building)"
    ),
    "other koans": (
        r"(?:previous|last|next|other|another|first|second|earlier|preceding|neighbouring|nearest|opening|original)"
        r" (?:\w+ )?(?:koans?|builds?|structures?)|so far|(?:than|as) (?:the )?(?:one )?before|last time|koan (?:number|#|\d)"
        r"|(?:previous|last) one|(?:been|was) (?:built|seen|used) (?:before|already)|(?:number of|many) (?:\w+ )?koans"
    ),
    "the stones": r"(?<!white )(?<!black )stones?|(?:more|fewer|of|many|to an?) (?:white|black) stones?|mondo",
    "a player": (
        r"masters?|students?|players?|whoever|who|person|people|builder|somebody|someone|anyone|everyone|nobody|he|she"
        r"|(?:my|your|his|her|our) (?!guess|rule|answer|theory|best|final|next|koan|build|structure|hypothesis)\w+"
        rf"|(?<!to )(?<!that )(?<!will )(?:built|made|builds) (?:it|this)|{_BUILT} by|handed|hands?|wearing|favou?rite"
        r"|(?:to|towards?|at|from|facing|faces|nearest|near) (?:me|you|us)"
    ),
    "where the koan is": (
        r"(?:edge|middle|centre|center|corner|side|end|half) of the (?:table|mat|room|desk)|table ?cloth|place ?mat|napkin"
        r"|coaster|(?:the|an?) (?:window|door|kitchen|lamp|camera|cup|mug|screen|ceiling)|room|weather|raining|sunny|shadow"
    ),
    "which way the koan faces": (
        r"(?<!are )(?<!is )left(?! over)|(?:left|right|front|back|rear)-? ?most|(?:the|its|far) right(?! angle)|right of"
        r"|front|(?:the|at|in) (?:back|rear)|behind|north\w*|south\w*|east\w*|west\w*|(?:anti|counter)?-?clockwise"
    ),
}


def outside_topic(text: str) -> tuple[str, tuple[int, int]] | None:
    """What the text speaks of that is no part of a koan, and the words that show it."""
    for topic, pattern in _TOPICS.items():
        if match := re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE):
            return topic, match.span()
    return None
