"""The solver's jobs: a game's open question, or a hand of rules from the deck. Its imports stay in the worker."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from kiosk.workers.pool import Pool
from referee.box import Box
from referee.game.events import Event
from referee.game.questions import Question
from referee.game.values import Difficulty, Wording

DEADLINE_SECONDS = 30


class Deal(NamedTuple):
    box: Box
    difficulty: Difficulty


class Solved(NamedTuple):
    events: tuple[Event, ...] = ()
    cards: tuple[Wording, ...] = ()


def solver_pool() -> Pool[Question | Deal, Solved]:
    """Two processes, and a table has one question open at a time, so no table can keep another waiting."""
    return Pool(make_solver, deadline=DEADLINE_SECONDS, processes=2)


def make_solver(seed: int | None = None) -> Callable[[Question | Deal], Solved]:
    from referee.game.consulting import consult, deal

    rng = Random(seed)

    def solve(job: Question | Deal) -> Solved:
        if isinstance(job, Deal):
            return Solved(cards=tuple(deal(job.box, job.difficulty, rng)))
        return Solved(events=tuple(consult(job, rng)))

    return solve
