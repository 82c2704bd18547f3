"""A game as its steps. Loading, playing on and undoing are all `History.then`."""

from dataclasses import dataclass, field
from functools import reduce

from referee.game import events as ev
from referee.game.replay import apply
from referee.game.state import Game
from referee.game.values import Actor, Value

# Undo leaves people in their seats.
_LASTING = (ev.Joined, ev.PhoneChanged)
# Some of these are secret, so none may show in the count of moments or in what Undo offers.
_QUIET = (*_LASTING, ev.Voted, ev.StoneChosen, ev.PieceLacked, ev.Undone)


class Step(Value):
    """The events of one action: they are stored together or not at all. `key` lets a retry be recognised."""

    actor: Actor
    key: str
    events: tuple[ev.Event, ...]

    @property
    def can_be_undone(self) -> bool:
        """The solver's answers and the quiet steps go with the step before them."""
        if self.actor.kind == "solver" or isinstance(self.events[0], ev.Undone):
            return False
        if isinstance(self.events[0], _LASTING):
            return any(isinstance(event, ev.RoundStarted) for event in self.events)
        return not all(isinstance(event, _QUIET) for event in self.events)


@dataclass(frozen=True, slots=True)
class History:
    """`before` is the history up to `step`, the latest that can be undone. `moment` counts such steps and undos."""

    game: Game = field(default_factory=Game)
    moment: int = 0
    step: Step | None = None
    before: "History | None" = field(default=None, repr=False, compare=False)
    lasting: tuple[ev.Event, ...] = ()

    def then(self, step: Step) -> "History":
        base, events = self, step.events
        if isinstance(events[0], ev.Undone):
            base, events = self.undone(), events[1:]
        game = reduce(apply, events, base.game)
        lasting = tuple(event for event in events if isinstance(event, _LASTING))
        if step.can_be_undone:
            return History(game, base.moment + 1, step, base, lasting)
        return History(game, base.moment, base.step, base.before, base.lasting + lasting)

    def undone(self) -> "History":
        if self.before is None:
            raise ValueError("there is no step to undo")
        past = self.before
        game = reduce(apply, self.lasting, past.game)
        return History(game, self.moment + 1, past.step, past.before, past.lasting + self.lasting)
