"""A reader and a solver that answer at once, so that an evening's time goes on the server itself."""

import asyncio
from collections.abc import Callable
from random import Random
from typing import Generic

from bots.walls import LENGTHS, RULES, WALLS, wall
from kiosk.workers.looking import Look, Seen
from kiosk.workers.pool import Job, Result
from kiosk.workers.solving import Deal, Solved
from referee.game import events as ev
from referee.game import questions
from referee.game.judging import agreed, explained, rule_in
from referee.game.values import Offer, Outline, Sighting, Wording
from referee.rules import judge

_KOANS = [wall(lengths) for lengths in WALLS]
_SQUARE = ((0.4, 0.4), (0.6, 0.4), (0.6, 0.6), (0.4, 0.6))


class InThread(Generic[Job, Result]):
    """Runs a worker's tool in this process."""

    def __init__(self, tool: Callable[[Job], Result]) -> None:
        self.tool = tool

    def start(self) -> None:
        pass

    async def run(self, job: Job) -> Result:
        return await asyncio.to_thread(self.tool, job)

    def close(self) -> None:
        pass


def see_a_wall(job: Look) -> Seen:
    """Any bytes will do for a photo: the first few choose the wall."""
    photos = tuple(photo if isinstance(photo, bytes) else photo[:8].tobytes() for photo in job.fresh)
    rng = Random(photos[0][:8])
    koan = wall(rng.choices(LENGTHS, k=rng.randint(1, 8)))
    outlines = tuple(Outline(view=0, piece=piece, points=_SQUARE) for piece in range(len(koan.pieces)))
    return Seen(tuple(photo[:300_000] for photo in photos), Sighting(koan=koan, outlines=outlines))


def solve_with_walls(job: questions.Question | Deal) -> Solved:
    """Takes a guess that fits every wall as proved."""
    match job:
        case Deal():
            return Solved(cards=tuple(agreed(rule, rule, job.box) for rule in RULES))
        case questions.DrawRule():
            text = list(RULES)[len(job.played) % len(RULES)]
            return _opened(agreed(text, text, job.box))
        case questions.CheckRule():
            return _opened(job.rule)
        case questions.AnswerGuess():
            rule, guess = rule_in(job.tree), rule_in(job.guess_tree)
            koan = next((koan for koan in _KOANS if judge(rule, koan) != judge(guess, koan)), None)
            if koan is None:
                return Solved(events=(ev.GuessProved(bound=3),))
            return Solved(events=(ev.Offered(offers=(Offer(koan=koan, verdict=explained(job.tree, koan)),)),))
    return Solved()


def _opened(rule: Wording) -> Solved:
    assert rule.tree
    by_stone = {judge(rule_in(rule.tree), koan): koan for koan in _KOANS[:20]}
    offers = tuple(Offer(koan=koan, verdict=explained(rule.tree, koan)) for koan in by_stone.values())
    return Solved(events=(ev.RuleSet(rule=rule, rating="easy"), ev.Offered(offers=offers)) if len(offers) > 1 else ())
