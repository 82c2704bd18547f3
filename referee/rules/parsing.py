"""Typed text in; one rule, a choice of readings, or the reason for a refusal out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, count, islice, product
from typing import TYPE_CHECKING, Literal, NamedTuple

from referee.catalogue import COLOURS
from referee.rules import build as b
from referee.rules import tree as t
from referee.rules.english import chatter, words
from referee.rules.english.chart import Chart, Match, Token, TooTangledError, cheapest
from referee.rules.english.composing import is_absurd, says_nothing
from referee.rules.english.grammar import grammar
from referee.rules.english.grammar.koans import EVERY_COLOUR
from referee.rules.english.outside import outside_topic
from referee.rules.english.typos import mendings
from referee.rules.reading_back import conventions, read_back, sentence

if TYPE_CHECKING:
    from referee.box import Box

MAX_CHARACTERS = 1200
MAX_WORDS = 120
MAX_NESTING = 6
MAX_READINGS = 8
_NODES_TOO_FEW_TO_GO_WRONG = 10
_MOST_TYPOS = 4
_MOST_RESPELLINGS = 10
_MOST_SUGGESTIONS = 3
_MOST_NODES_SUGGESTED = 30

Span = tuple[int, int]


class Reading(NamedTuple):
    rule: t.Rule
    text: str


@dataclass(frozen=True)
class Parsed:
    status: Literal["ok", "ambiguous", "outside", "unknown"]
    readings: tuple[Reading, ...] = ()
    message: str = ""
    marked: tuple[Span, ...] = ()
    suggestions: tuple[Reading, ...] = ()


class RuleError(ValueError):
    """The text is not exactly one rule."""

    def __init__(self, parsed: Parsed) -> None:
        super().__init__(parsed)
        self.parsed = parsed

    def __str__(self) -> str:
        offered = " | ".join(reading.text for reading in self.parsed.readings or self.parsed.suggestions)
        return f"{self.parsed.message} {'Try: ' if self.parsed.suggestions else ''}{offered}".strip()


class _NoBoxError(Exception):
    """The rule speaks of every colour of the box, and no box was chosen."""


def rule_from(text: str, box: "Box | None" = None) -> t.Rule:
    parsed = parse(text, box)
    if parsed.status != "ok":
        raise RuleError(parsed)
    return parsed.readings[0].rule


def parse(text: str, box: "Box | None" = None) -> Parsed:
    """Never raises. The box adds its own colour names, and says which "all the colours" are."""
    if len(text) > MAX_CHARACTERS:
        return Parsed("unknown", message=f"That is too long: a rule may have {MAX_CHARACTERS} characters at most.")
    if _nesting(text) > MAX_NESTING:
        return Parsed("unknown", message=f"Brackets may be nested {MAX_NESTING} deep at most.")
    if not any(character.isalnum() for character in text):
        return Parsed("unknown", message="Type a rule, such as: there is a red piece.")
    reader = _Reader(box.colours if box else COLOURS)
    try:
        if rule := reader.read_back_rule(text):
            return Parsed("ok", (Reading(rule, read_back(rule)),))
        return reader.parse(text)
    except _NoBoxError:
        return Parsed("unknown", message="Which colours are all the colours? Name them, or choose a box.")
    except TooTangledError:
        return Parsed("unknown", message="That is too long or tangled to follow. Try fewer, shorter parts.")


def _nesting(text: str) -> int:
    return max(accumulate((c in "([") - (c in ")]") for c in text), default=0)


def is_understood(text: str, box: "Box | None" = None) -> bool:
    """Whether the text has a useful reading just as it is spelt. Quicker than `parse`, which explains a failure."""
    try:
        rules = _Reader(box.colours if box else COLOURS).rules(words.cut(text))
        return not all(map(says_nothing, rules))
    except (TooTangledError, _NoBoxError):
        return False


@cache
def _vocabulary(colours: tuple[str, ...] = COLOURS) -> frozenset[str]:
    known = words.spellings() | grammar().words | chatter.vocabulary()
    return known | {word for colour in colours for word in colour.split()}


class _Reader:
    def __init__(self, colours: tuple[str, ...]) -> None:
        self._steps = count()
        self._box_colours = colours
        self._colours = {*colours, *COLOURS}
        self._vocabulary = _vocabulary(colours)

    def read_back_rule(self, text: str) -> t.Rule | None:
        """The rule of a read-back that ends in its conventions. Any other remark in brackets is parsed as usual."""
        text = text.strip().removesuffix(".")
        depths = list(accumulate((c == "(") - (c == ")") for c in text))
        if not text.endswith(")") or 0 not in depths[:-1]:
            return None
        opening = max(at for at, depth in enumerate(depths[:-1]) if depth == 0) + 1
        notes = set(text[opening + 1 : -1].lower().split("; "))
        rules = self.rules(words.cut(text[:opening]))
        return rules[0] if len(rules) == 1 and set(conventions(rules[0]).split("; ")) == notes else None

    def parse(self, text: str) -> Parsed:
        typed = words.cut(text)
        strange = [word for word in typed if not self._knows(word)]
        rules = [] if strange else self.rules(typed)
        talk = [] if rules else _talk(typed)
        if talk:
            strange = [word for word in strange if not any(start <= word.start < end for start, end in talk)]
            rules = [] if strange else self.rules(typed, amid_talk=True)
        if not rules and (outside := outside_topic(_blanked(text, talk))):
            topic, span = outside
            message = f"A rule may speak only of the koan itself, and this one speaks of {topic}."
            return Parsed("outside", message=message, marked=(span,))
        mended = {word: mendings(word.text, self._vocabulary) for word in strange[:_MOST_TYPOS]}
        unknown = [word for word in strange if not mended.get(word)]
        if strange and not unknown:
            spellings = list(islice(_respellings(typed, mended), _MOST_RESPELLINGS))
            rules = self.rules(*spellings) or self.rules(*filter(_talk, spellings), amid_talk=True)
        if not rules:
            return self._not_understood(text, next(_respellings(typed, mended)), unknown)
        if len(rules) > MAX_READINGS:  # the ends are the plain ones: all "exactly", and all "at least"
            rules = rules[: MAX_READINGS // 2] + rules[-MAX_READINGS // 2 :]
        readings = tuple(Reading(rule, read_back(rule)) for rule in rules)
        if not self._can_be_typed(max(readings, key=lambda reading: len(reading.text))):
            raise TooTangledError
        return Parsed("ok", readings) if len(readings) == 1 else Parsed("ambiguous", readings, "Which do you mean?")

    def _can_be_typed(self, reading: Reading) -> bool:
        """A read-back is longer than what was typed, and a stored game relies on its parsing to the same rule."""
        if len(reading.text) > MAX_CHARACTERS or _nesting(reading.text) > MAX_NESTING:
            return False
        if 1 < len(list(reading.rule.walk())) <= _NODES_TOO_FEW_TO_GO_WRONG:
            return True
        return _Reader(self._box_colours).rules(words.cut(sentence(reading.rule))) == [reading.rule]

    def _knows(self, word: words.Word) -> bool:
        return not word.text.isalpha() or word.text in self._vocabulary or words.is_named(word.text, self._colours)

    def _chart(self, tokens: Sequence[Token]) -> Chart:
        if len(tokens) > MAX_WORDS:
            raise TooTangledError
        return grammar().chart(tokens, self._steps)

    def _tokens(self, typed: Sequence[words.Word], amid_talk: bool) -> list[Token]:
        heard = words.heard(typed)
        return words.tokens(chatter.set_aside(heard) if amid_talk else heard, self._colours)

    def rules(self, *spellings: Sequence[words.Word], amid_talk: bool = False) -> list[t.Rule]:
        matches = [match for spelling in spellings for match in self._matches(self._tokens(spelling, amid_talk))]
        sensible = [match for match in matches if not is_absurd(match.value)]
        if len({match.value for match in matches}) > 1 or (matches and not sensible):
            # A read-back means its own rule, however else the loose grammar could take it.
            typed = [word.text for word in spellings[0]]
            for match in matches:
                if [word.text for word in words.cut(sentence(match.value))] == typed:
                    return [match.value]
        matches = sensible
        best = min((match.cost for match in matches), default=0)
        return list(dict.fromkeys(self._in_box(match.value) for match in matches if match.cost == best))

    def _matches(self, tokens: Sequence[Token]) -> list[Match]:
        """ "Brick" is any piece, or beside "plate" a full-height one; but the other if that makes no sense."""
        symbols = {token.symbol for token in tokens}
        narrow = [k._replace(symbol="full" + k.symbol) if k.symbol in ("brick", "bricks") else k for k in tokens]
        if narrow == tokens:
            return self._whole(tokens)
        usual, other = (narrow, tokens) if symbols & {"plate", "plates"} else (tokens, narrow)
        matches = self._whole(usual)
        is_mistaken = "fullbrick" not in symbols and _mistakes_brick(matches[0].value) if matches else usual is narrow
        return self._whole(other) if is_mistaken else matches

    def _whole(self, tokens: Sequence[Token]) -> list[Match]:
        return [match for match in self._chart(tokens)[0].get("RULE", ()) if match.end == len(tokens)]

    def _in_box(self, rule: t.Rule) -> t.Rule:
        def each_colour(node: t.Node) -> t.Node:
            if not isinstance(node, t.Has) or EVERY_COLOUR not in node.walk():
                return node
            if self._box_colours == COLOURS:
                raise _NoBoxError
            join = b.any_of if node.check == b.NONE else b.all_of
            colours = map(t.Colour, self._box_colours)
            return join(*(b.rewrite(node, lambda n, c=c: c if n == EVERY_COLOUR else n) for c in colours))  # type: ignore[misc]

        return b.rewrite(rule, each_colour) if EVERY_COLOUR in rule.walk() else rule

    def _not_understood(self, text: str, typed: Sequence[words.Word], unknown: Sequence[words.Word]) -> Parsed:
        """Suggests the rules that the longest stretches of the other words make, and marks what is left over."""
        tokens = self._tokens([word for word in typed if word not in unknown], amid_talk=True)
        chart = self._chart(tokens)
        stretches = {(start, match.end) for start in range(len(tokens)) for match in chart[start].get("RULE", ())}
        widest = [s for s in stretches if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in stretches)]
        widest.sort(key=lambda stretch: (stretch[0] - stretch[1], stretch))
        rules = dict.fromkeys(match.value for stretch in widest for match in cheapest(chart, "RULE", *stretch))
        near = [rule for rule in rules if not says_nothing(rule) and EVERY_COLOUR not in rule.walk()][
            :_MOST_SUGGESTIONS
        ]
        start, end = widest[0] if widest else (0, 0)
        left_over = [token for token in (*tokens[:start], *tokens[end:]) if token.symbol not in (",", *chatter.MARKERS)]
        marked = _merged(text, [(word.start, word.end) for word in unknown or left_over or typed])
        quoted = ", ".join(f'"{text[first:last]}"' for first, last in marked)
        message = f"I do not know {quoted}." if unknown else f"I could not follow {quoted}."
        suggestions = (
            Reading(rule, read_back(rule)) for rule in near if len(list(rule.walk())) <= _MOST_NODES_SUGGESTED
        )
        return Parsed("unknown", (), message, marked, tuple(filter(self._can_be_typed, suggestions)))


def _talk(typed: Sequence[words.Word]) -> list[Span]:
    return [(word.start, word.end) for word in chatter.set_aside(words.heard(typed)) if word.text in chatter.MARKERS]


def _blanked(text: str, spans: Sequence[Span]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _respellings(
    typed: Sequence[words.Word], mended: dict[words.Word, list[tuple[str, ...]]]
) -> Iterator[list[words.Word]]:
    """The likeliest first."""
    options = [list(enumerate(mended.get(word) or [(word.text,)])) for word in typed]
    for choice in sorted(product(*options), key=lambda choice: sum(rank for rank, _ in choice)):
        yield [word._replace(text=text) for word, (_, texts) in zip(typed, choice, strict=True) for text in texts]


def _mistakes_brick(rule: t.Rule) -> bool:
    """As in "no bricks", or "half of the bricks are plates"."""
    return rule == b.none(b.ANY) or any(
        (isinstance(node, t.All) and {b.BRICK, b.PLATE} <= set(node.parts))
        or (isinstance(node, t.Every) and b.BRICK in b.conjuncts(node.subject) and b.PLATE in b.conjuncts(node.trait))
        for node in rule.walk()
    )


def _merged(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and not text[merged[-1][1] : start].strip():
            start = merged.pop()[0]
        merged.append((start, end))
    return tuple(merged)
