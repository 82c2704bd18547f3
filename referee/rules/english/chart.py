"""A bottom-up chart parser that builds meanings as it goes and keeps every reading that is among the cheapest.

A production's pattern is a row of items: `CATEGORY` passes its value to the action, `_CATEGORY` and `word` pass
nothing, `a|b_c` is the word "a" or the words "b c", and a final `?` makes an item optional (its value is then None).
An action returns a value, a list of rival values, or None to reject the match.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from typing import Any, NamedTuple

from referee.rules.tree import Extreme, Linked, Node

MOST_STEPS = 25_000
# A dearer value is kept for a while, because a later action may reject the cheaper one.
_MARGIN = 2
_MOST_RIVALS = 16
_MOST_WEIGHT = 2000
_WORDS_TOO_FEW_TO_WEIGH = 10
# These are passed over where no production has a use for them.
PASSABLE = (",", "always")
_COST_OF_PASSING_OVER = 4


class TooTangledError(Exception):
    """The sentence can be cut up in too many ways."""


class Production(NamedTuple):
    category: str
    pattern: str
    action: Callable[..., object] = lambda value=True: value
    cost: int = 0


class Unlikely(NamedTuple):
    """An action's value that should lose to a reading without it."""

    value: Hashable
    cost: int


class Token(NamedTuple):
    symbol: str
    value: Hashable
    start: int
    end: int


class Match(NamedTuple):
    end: int
    value: Any
    cost: int


Chart = list[dict[str, list[Match]]]


class _Branch:
    __slots__ = ("finished", "next")

    def __init__(self) -> None:
        self.next: dict[str, _Branch] = {}
        self.finished: list[tuple[Production, tuple[int | None, ...]]] = []


class Grammar:
    def __init__(self, productions: Iterable[Production]) -> None:
        self._root = _Branch()
        self._choices_with: dict[str, list[str]] = defaultdict(list)
        self._choices: set[str] = set()
        self.words: set[str] = set()
        for production in productions:
            self._add(production)

    def _add(self, production: Production) -> None:
        items = production.pattern.split()
        symbols = [item.removesuffix("?") for item in items]
        for symbol in symbols:
            if not symbol.isupper() and symbol not in self._choices:
                self._add_choice(symbol)
        for kept in product(*((True, False) if item.endswith("?") else (True,) for item in items)):
            branch, depth, slots = self._root, 0, []
            for symbol, keep in zip(symbols, kept, strict=True):
                if symbol[0].isupper():
                    slots.append(depth if keep else None)
                if keep:
                    branch = branch.next.get(symbol) or branch.next.setdefault(symbol, _Branch())
                    depth += 1
            branch.finished.append((production, tuple(slots)))

    def _add_choice(self, symbol: str) -> None:
        self._choices.add(symbol)
        for option in symbol.split("|"):
            if "_" in option:
                self._add(Production(symbol, option.replace("_", " ")))
            else:
                self.words.add(option)
                if option != symbol:
                    self._choices_with[option].append(symbol)

    def chart(self, tokens: Sequence[Token], steps: Iterator[int]) -> Chart:
        """For each position, everything that starts there. `steps` counts the work, and may be shared by calls."""
        chart: Chart = [{} for _ in range(len(tokens) + 1)]
        for start in reversed(range(len(tokens))):
            self._fill(chart, start, tokens[start], steps)
            if tokens[start].symbol in PASSABLE:
                for symbol, matches in chart[start + 1].items():
                    ignoring = (match._replace(cost=match.cost + _COST_OF_PASSING_OVER) for match in matches)
                    chart[start].setdefault(symbol, []).extend(ignoring)
        return chart

    def _fill(self, chart: Chart, start: int, token: Token, steps: Iterator[int]) -> None:
        # Shortest first, then cheapest, so that the first value found for a span is its best.
        agenda: list[tuple[int, int, int, str, Any]] = []
        for symbol in (token.symbol, *self._choices_with.get(token.symbol, ())):
            heappush(agenda, (start + 1, 0, next(steps), symbol, token.value))

        def extend(branch: _Branch, end: int, values: tuple[Any, ...], cost: int) -> None:
            if next(steps) > MOST_STEPS:
                raise TooTangledError
            for production, slots in branch.finished:
                result = production.action(*[None if slot is None else values[slot] for slot in slots])
                for value in result if isinstance(result, list) else (result,):
                    value, extra = value if isinstance(value, Unlikely) else (value, 0)
                    if value is not None:
                        heappush(agenda, (end, cost + production.cost + extra, next(steps), production.category, value))
            following = chart[end]
            for symbol, onward in branch.next.items():
                for match in following.get(symbol, ()):
                    extend(onward, match.end, (*values, match.value), cost + match.cost)

        found: dict[tuple[str, int], tuple[int, list[Any]]] = {}
        while agenda:
            end, cost, _, symbol, value = heappop(agenda)
            best, rivals = found.setdefault((symbol, end), (cost, []))
            if cost > best + _MARGIN or len(rivals) == _MOST_RIVALS or value in rivals:
                continue
            if end - start > _WORDS_TOO_FEW_TO_WEIGH and _is_unwieldy(value):
                raise TooTangledError
            rivals.append(value)
            chart[start].setdefault(symbol, []).append(Match(end, value, cost))
            if symbol in self._root.next:
                extend(self._root.next[symbol], end, (value,), cost)


def _is_unwieldy(value: object) -> bool:
    """Some phrases write their noun twice, and wording a link costs thrice what is in it: nested, both explode."""
    waiting, total = [(value, 1)], 0
    while waiting and total <= _MOST_WEIGHT:
        part, weight = waiting.pop()
        if isinstance(part, Node):
            total += weight
            waiting += ((child, weight * (3 if isinstance(part, Linked | Extreme) else 1)) for child in part.children())
        elif isinstance(part, tuple):
            waiting += ((member, weight) for member in part)
    return total > _MOST_WEIGHT


def cheapest(chart: Chart, category: str, start: int, end: int) -> list[Match]:
    matches = [match for match in chart[start].get(category, ()) if match.end == end]
    best = min((match.cost for match in matches), default=0)
    return [match for match in matches if match.cost == best]
