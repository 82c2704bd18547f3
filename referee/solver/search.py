"""Looks for a koan that follows a rule, with one more piece at each step."""

from collections.abc import Callable, Iterator

from referee.box import Box
from referee.koan import Koan
from referee.rules.judging import judge
from referee.rules.meaning import Meaning
from referee.rules.topics import topics
from referee.rules.tree import Rule
from referee.solver.balance import stands
from referee.solver.circuit import TRUE, Circuit, OutOfTimeError
from referee.solver.unknown_koan import UnknownKoan
from referee.solver.unknown_pieces import UnknownPieces

_CONFLICTS_FOR_A_PREFERENCE = 600
_MOST_REJECTED = 40


class Search:
    """Any method may raise `OutOfTimeError` after the deadline, which is by `time.monotonic`."""

    def __init__(self, rule: Rule, box: Box, most_pieces: int, deadline: float) -> None:
        self.circuit = Circuit(deadline)
        self._rule, self._box = rule, box
        spoken = topics(rule)
        self._world = (
            UnknownKoan(self.circuit, box, "colour" in spoken, most_pieces)
            if "position" in spoken
            else UnknownPieces(self.circuit, box, "colour" in spoken)
        )
        self._assumed: list[int] = []

    def close(self) -> None:
        self.circuit.close()

    def sizes(self, first: int, last: int) -> Iterator[int]:
        """Poses the question for each number of pieces in turn."""
        world = self._world
        while len(world.present) < last:
            world.grow()
            if len(world.present) >= first:
                self._assumed = [Meaning(world).holds(self._rule), world.supplied_by(self._box), world.buildable()]
                yield len(world.present)

    def any_koan(self) -> Koan | None:
        return self._solution() if self._world.solve(self._assumed) else None

    def tidied(self, koan: Koan) -> Koan:
        """A koan of the same size that stands, in one lump, if that takes little effort to find."""
        world = self._world
        try:
            for lump in (True, False):
                if stands(koan) and (len(koan.stacks()) == 1 or not lump):
                    break
                wishes = [world.one_lump() if lump else TRUE, world.surely_standing()]
                if world.solve([*self._assumed, *wishes], _CONFLICTS_FOR_A_PREFERENCE):
                    return self._solution()
        except OutOfTimeError:
            pass
        return koan

    def standing_koan(self, one_lump: bool, leaning: Rule, is_new: Callable[[Koan], bool]) -> Koan | None:
        """One that also follows `leaning` if that is easy. Balance is checked here, outside the solver."""
        world = self._world
        needed = [*self._assumed, world.one_lump() if one_lump else TRUE]
        if not world.solve(needed):
            return None
        lean, steady = Meaning(world).holds(leaning), world.surely_standing()
        for wishes in ([lean, steady], [steady], []):
            for _ in range(_MOST_REJECTED):
                if not world.solve([*needed, *wishes], _CONFLICTS_FOR_A_PREFERENCE if wishes else None):
                    break
                if stands(koan := self._solution()) and is_new(koan):
                    return koan
                needed.append(-world.as_solved())
        return None

    def _solution(self) -> Koan:
        koan = self._world.solution()
        if not (judge(self._rule, koan) and self._box.supplies(koan)):
            raise AssertionError(f"the judge rejects the solver's answer {koan} to {self._rule}")
        return koan
