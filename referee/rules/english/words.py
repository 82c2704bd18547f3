"""Cuts typed text into the grammar's tokens, each of which remembers where in the text it came from."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from referee.catalogue import COLOURS
from referee.rules.english import lexicon
from referee.rules.english.chart import PASSABLE, Token
from referee.rules.tree import Colour, Size

LARGEST_NUMBER = 999

_PIECES = re.compile(
    r"""(?P<odd>(?<![\w)])[-\u2212!~](?=\w)|\d*[.]\d+)     # a sign or a fraction must not be dropped as punctuation
    |(?P<arrow>[-=]+>(?!\ ?\d)|[\u2192\u21d2])
    |(?P<range>(?<=\d)\ ?[-\u2013]\ ?(?=\d))
    |(?P<ordinal>\d+(?:st|nd|rd|th)\b)
    |(?P<number>\d+(?:'?s\b)?)
    |(?P<word>[^\W\d_]+(?:'[^\W\d_]+)*)
    |(?P<silent>\(s\)|(?<=\w)[-\u2010\u2011](?=\w)|["'\u201c\u201d_\ufeff\u200b-\u200d\ufe0f]|[:;]-?[)DP](?!\w)
        |[\U0001f600-\U0001f637\U0001f641-\U0001f644\U0001f910-\U0001f92f\U0001f937\U0001f44d\u2640\u2642])  # faces
    |(?P<pause>(?!!=)[,;.!?\u2026\u2013\u2014\n-])
    |(?P<sign>[<>=!]=|=[<>]|<>|\S)""",
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans("\u2018\u2019\u02bc`\u00b4[]", "'''''()")
_NEGATIVE = {"no", "not", "never", "nothing", "none", "neither", "nor", "without"}
_LIMITING = _NEGATIVE | {"only", "atmost", "less"}
_CLAUSE_BREAKS = {",", "and", "but", "if", "then", "unless", "while"}
# Before one of these, "its" is possessive; before anything else it is "it's" without the apostrophe.
_OWNED = {
    "colour", "size", "length", "width", "height", "stud", "piece", "pieces", "brick", "bricks", "block", "blocks",
    "top", "bottom", "longest", "widest", "biggest", "smallest", "shortest", "highest", "lowest", "tallest", "layer",
    "total", "number", "shape", "footprint", "neighbour", "plates", "side", "sides",
}  # fmt: skip


class Word(NamedTuple):
    text: str
    start: int
    end: int


def cut(text: str) -> list[Word]:
    """Lower-case words, numbers and signs."""
    words = []
    for match in _PIECES.finditer(text.translate(_APOSTROPHES)):
        piece = unicodedata.normalize("NFKC", match[0]).lower().replace(" ", "")
        if match.lastgroup != "silent":
            plain = piece if piece == "it's" else piece.replace("'", "")
            spelt = {"range": "to", "arrow": "means", "pause": ",", "odd": f"<{piece}>"}.get(
                match.lastgroup or "", plain
            )
            words.append(Word(_colour_of_emoji(spelt) or spelt, *match.span()))
    return words


def _colour_of_emoji(text: str) -> str | None:
    name = unicodedata.name(text, "").lower().split() if len(text) == 1 else []
    return next((word for word in name if word in COLOURS), None) if name[-1:] in (["circle"], ["square"]) else None


class _Table:
    def __init__(self, lines: str) -> None:
        self.phrases: dict[tuple[str, ...], list[str]] = {}
        for line in lines.strip().splitlines():
            seen, _, typed = line.partition(":")
            self.phrases |= dict.fromkeys((tuple(p.replace(".", ",").split()) for p in typed.split(",")), seen.split())
            if len(seen.split()) > 1:
                self.phrases.setdefault(tuple(seen.split()), seen.split())
        self._longest = max(map(len, self.phrases))

    def apply(self, words: Sequence[Word]) -> list[Word]:
        texts, result, at = tuple(word.text for word in words), [], 0
        while at < len(words):
            sizes = range(min(self._longest, len(words) - at), 0, -1)
            size = next((size for size in sizes if texts[at : at + size] in self.phrases), 1)
            seen = self.phrases.get(texts[at : at + size], [texts[at]])
            result += [Word(text, words[at].start, words[at + size - 1].end) for text in seen]
            at += size
        return result


@cache
def _tables() -> tuple[_Table, ...]:
    return tuple(map(_Table, (lexicon.WORD_FORMS, lexicon.MODALS, lexicon.FILLERS, lexicon.PHRASES)))


@cache
def spellings() -> frozenset[str]:
    """Every word that the lexicon does something with."""
    typed = {word for table in _tables() for phrase in table.phrases for word in phrase}
    named = {*lexicon.NUMBERS, *lexicon.TENS, *lexicon.ORDINALS, *COLOURS, *(colour + "s" for colour in COLOURS)}
    return frozenset(typed | named | {"its", "them", "their", "these", "those"})


def heard(words: Sequence[Word]) -> Sequence[Word]:
    """Each word or phrase in the one spelling that the grammar knows."""
    forms, *later = _tables()
    words = _demanding(forms.apply(words))
    for table in later:
        words = table.apply(words)
    return words


def is_filler(text: str) -> bool:
    forms, _, fillers, _ = _tables()
    return not fillers.apply(forms.apply([Word(text, 0, 0)]))


def _demanding(words: Sequence[Word]) -> list[Word]:
    """ "Any red must be ..." speaks of every red. This must be settled before "must" is dropped."""
    texts, result = [word.text for word in words], list(words)
    for at, text in enumerate(texts):
        if text in ("any", "anything") and texts[at + 1 : at + 2] != ["koan"]:
            before, after = _clause_around(texts, at)
            if not before and re.search(r"\b(must|have to|need to)\b", " ".join(after)):
                result[at] = words[at]._replace(text="every" if text == "any" else "everything")
    return result


def tokens(words: Sequence[Word], colours: Collection[str]) -> list[Token]:
    """Of words that `heard` gave."""
    named = list(_sizes(list(_numbers_and_colours(words, colours))))
    return _tidy_commas(list(_in_context(named)))


def _numbers_and_colours(words: Sequence[Word], colours: Collection[str]) -> Iterator[Token]:
    at = 0
    while at < len(words):
        word, after = words[at], words[at + 1].text if at + 1 < len(words) else ""
        pair = _named(f"{word.text} {after}", colours)
        symbol, value = pair or _named(word.text, colours) or (word.text, True)
        at += 2 if pair else 1
        yield Token(symbol, value, word.start, words[at - 1].end)


def _named(text: str, colours: Collection[str]) -> tuple[str, int | Colour] | None:
    if text in colours:
        return (text if text in ("white", "black") else "COLOUR"), Colour(text)
    if text.endswith("s") and text[:-1] in colours:
        return "COLOURS", Colour(text[:-1])
    if text in lexicon.ORDINALS:
        return (text if text in ("third", "fourth") else "ORDINAL"), lexicon.ORDINALS[text]
    if ordinal := re.fullmatch(r"(\d\d?)(st|nd|rd|th)", text):
        return "ORDINAL", int(ordinal[1])
    if (number := _number(text)) is not None:
        return ("one" if number == 1 else "NUMERAL"), number
    if text != "ones" and (number := _number(re.sub("(?<=x)es$|s$", "", text))) is not None:
        return "NUMERALS", number
    return None


def _number(text: str) -> int | None:
    if text.isdecimal():
        return int(text) if int(text) <= LARGEST_NUMBER else None
    first, _, second = text.partition(" ")
    if second:
        unit = lexicon.NUMBERS.get(second, 0)
        return lexicon.TENS[first] + unit if first in lexicon.TENS and 0 < unit < 10 else None
    return lexicon.NUMBERS.get(text, lexicon.TENS.get(text))


def _sizes(found: Sequence[Token]) -> Iterator[Token]:
    at = 0
    while at < len(found):
        match found[at : at + 3]:
            case [
                Token("NUMERAL" | "one", int(a), start, _),
                Token("by"),
                Token("NUMERAL" | "NUMERALS" | "one" | "ones" as last, int(b), _, end),
            ] if a and b:
                yield Token("SIZES" if last in ("NUMERALS", "ones") else "SIZE", Size(*sorted((a, int(b)))), start, end)
                at += 3
            case _:
                yield found[at]
                at += 1


def _in_context(found: Sequence[Token]) -> Iterator[Token]:
    """Settles the words whose job depends on their neighbours."""
    symbols = [token.symbol for token in found]
    for at, token in enumerate(found):
        before, after = _clause_around(symbols, at)
        meant = [token.symbol]
        match token.symbol:
            case "can" if _LIMITING & {*before, *after} and not _offers_both(after):
                meant = []  # "there can be one red at most" demands; "there can be a red" only permits
            case "only" if "can" in (*before, *after) and after[:1] in (["one"], ["NUMERAL"]):
                meant = ["permitted"]
            case "any" | "anything" if _NEGATIVE & set(before) or symbols[at - 1 : at] == ["if"]:
                meant = ["some" if token.symbol == "any" else "something"]
            case "its" | "their":
                meant = ["the"] if token.symbol == "their" or set(after[:1]) & _OWNED else ["it", "be"]
            case "they" | "them" | "these" | "those":
                meant = ["the", "pieces"] if _means_all_pieces(symbols[:at]) else ["they"]
            case ":":
                meant = ["if"] if symbols[:at] in (["white"], ["black"]) else [","]
        yield from (token._replace(symbol=symbol) for symbol in meant)


def _offers_both(words: Sequence[str]) -> bool:
    """ "... touching or not" """
    return ("or", "not") in pairwise(words)


def _means_all_pieces(earlier: Sequence[str]) -> bool:
    """Whether "they" has nothing narrower than the koan's pieces to point back to."""
    narrower = {"COLOUR", "COLOURS", "SIZE", "SIZES", "plate", "plates", "layer", "stack", "cluster", "with", "stud"}
    narrower |= {"on", "under", "above", "below", "beside", "touch", "top", "bottom", "ontop", "square", "squares"}
    colour_named = any(b in ("white", "black") and a != "be" for a, b in zip(["", *earlier], earlier, strict=False))
    return not colour_named and not any(symbol in narrower or symbol.endswith("est") for symbol in earlier)


def _clause_around(symbols: Sequence[str], at: int) -> tuple[Sequence[str], Sequence[str]]:
    breaks = [place for place, symbol in enumerate(symbols) if symbol in _CLAUSE_BREAKS]
    start = max((place + 1 for place in breaks if place < at), default=0)
    end = min((place for place in breaks if place > at), default=len(symbols))
    return symbols[start:at], symbols[at + 1 : end]


def _tidy_commas(found: Sequence[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in found:
        if token.symbol != "," or (kept and kept[-1].symbol != ","):
            kept.append(token)
    while kept and kept[-1].symbol in PASSABLE:
        kept.pop()
    return kept


def is_named(text: str, colours: Collection[str]) -> bool:
    return _named(text, colours) is not None
