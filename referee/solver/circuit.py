"""Logic gates over a SAT solver. A truth is a literal: a variable's number, negated for its opposite."""

import time
from collections.abc import Iterable, Sequence

from pycryptosat import Solver  # type: ignore[import-not-found]

TRUE, FALSE = 1, -1

_CONFLICTS_BETWEEN_CLOCK_CHECKS = 1000
_VARIABLES_BETWEEN_CLOCK_CHECKS = 512
# A long deadline must not mean unbounded memory.
_MOST_VARIABLES = 600_000


class OutOfTimeError(Exception):
    """The deadline passed, or the problem outgrew what could be solved before it."""


class Circuit:
    """Equal gates are made once, so two rules share whatever they have in common."""

    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self._solver = Solver()
        self._add = self._solver.add_clause
        self._add([TRUE])
        self._variables = 1
        self._gates: dict[tuple[object, ...], int] = {}
        self._model: Sequence[bool | None] = ()

    def close(self) -> None:
        """Frees the solver now: the garbage collector cannot see how big it is."""
        del self._solver, self._add

    def fresh(self) -> int:
        self._variables += 1
        if self._variables % _VARIABLES_BETWEEN_CLOCK_CHECKS == 0:
            self._check_the_clock()
        return self._variables

    def _check_the_clock(self) -> None:
        if time.monotonic() > self.deadline or self._variables > _MOST_VARIABLES:
            raise OutOfTimeError

    def require(self, *any_of: int) -> None:
        if TRUE not in any_of:
            self._add(any_of)

    def both(self, a: int, b: int) -> int:
        if a in (TRUE, b):
            return b
        if b == TRUE:
            return a
        return FALSE if FALSE in (a, b) or a == -b else self._and((a, b) if a < b else (b, a))

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def all(self, truths: Iterable[int]) -> int:
        open_truths = set()
        for truth in truths:
            if truth == FALSE or -truth in open_truths:
                return FALSE
            if truth != TRUE:
                open_truths.add(truth)
        return self._and(tuple(sorted(open_truths))) if len(open_truths) > 1 else next(iter(open_truths), TRUE)

    def any(self, truths: Iterable[int]) -> int:
        return -self.all(-truth for truth in truths)

    def _and(self, inputs: tuple[int, ...]) -> int:
        if (gate := self._gates.get(inputs)) is None:
            gate = self._gates[inputs] = self.fresh()
            for truth in inputs:
                self._add((-gate, truth))
            self._add([gate, *(-truth for truth in inputs)])
        return gate

    def choose(self, condition: int, a: int, b: int) -> int:
        if a == b:
            return a
        if TRUE in (abs(condition), abs(a), abs(b)):
            return self.either(self.both(condition, a), self.both(-condition, b))
        if (gate := self._gates.get(key := ("choose", condition, a, b))) is None:
            gate = self._gates[key] = self.fresh()
            for sign in (1, -1):
                self._add((-condition, -sign * a, sign * gate))
                self._add((condition, -sign * b, sign * gate))
        return gate

    def differ(self, a: int, b: int) -> int:
        return self.choose(a, -b, b)

    def majority(self, a: int, b: int, c: int) -> int:
        a, b, c = sorted((a, b, c), key=abs)
        if abs(a) == TRUE:
            return self.either(b, c) if a == TRUE else self.both(b, c)
        if (gate := self._gates.get(key := ("majority", a, b, c))) is None:
            gate = self._gates[key] = self.fresh()
            for x, y in ((a, b), (a, c), (b, c)):
                self._add((-x, -y, gate))
                self._add((x, y, -gate))
        return gate

    def solve(self, assumed: Sequence[int], most_conflicts: int | None = None) -> bool | None:
        """Whether the assumptions can all hold; None if `most_conflicts` was too little effort to tell."""
        if FALSE in assumed:
            return False
        self._add((self._variables, -self._variables))  # the solver learns of a variable only from a clause
        spent = 0
        while most_conflicts is None or spent < most_conflicts:
            self._check_the_clock()
            effort = min(_CONFLICTS_BETWEEN_CLOCK_CHECKS, most_conflicts or _CONFLICTS_BETWEEN_CLOCK_CHECKS)
            answer, model = self._solver.solve(assumed, confl_limit=effort)
            if answer:
                self._model = model
            if answer is not None:
                return bool(answer)
            spent += effort
        return None

    def is_true(self, truth: int) -> bool:
        """In the last solution found. A variable made since is false."""
        variable = abs(truth)
        return bool(variable < len(self._model) and self._model[variable]) == (truth > 0)
