"""A game played straight on the pure rules, with the solver's answers given by the test."""

from pydantic import TypeAdapter

from referee.game import actions
from referee.game import events as ev
from referee.game.history import History, Step
from referee.game.judging import agreed, explained
from referee.game.play import decide, with_follow_ups
from referee.game.values import KIOSK, SOLVER, Offer, Sighting, player
from referee.koan import Koan, Piece

LONG_BRICKS = "every brick is at least 4 long"
A, B, C, D = map(player, range(1, 5))
_ACTION = TypeAdapter(actions.Action)


def wall(*lengths, colour="red"):
    """Two studs deep, from the top brick down, each as near the middle of the one below as the studs allow."""
    pieces, x, below = [], 0, lengths[-1]
    for level, length in enumerate(reversed(lengths)):
        x += (below - length) // 2
        pieces.append(Piece(colour, x, 0, 3 * level, length, 2, 3))
        below = length
    return Koan.of_clusters([pieces])


class Tabletop:
    def __init__(self, *names, phones=True):
        self.history, self.steps = History(), []
        for name in names:
            if phones:
                self.do(player(0), "join", name=name, phone=name)
            else:
                self.do(KIOSK, "add_player", name=name)

    @classmethod
    def opened(cls, *names, mode="round", rule=LONG_BRICKS, phones=True):
        """Koan 1 is the white 4/4 and koan 2 the black 3/6/3, unless just judging."""
        top = cls(*names, phones=phones)
        master = A if phones else KIOSK
        top.do(master, "start", mode=mode)
        if mode == "house":
            top.hear(ev.RuleSet(rule=top.wording(rule)))
            top.offer(wall(4, 4), wall(3, 6, 3))
            top.do(master, "accept").do(master, "accept")
            return top
        top.do(master, "set_rule", text=rule, reading=rule)
        top.hear(ev.RuleSet(rule=top.round.secrets.proposed))
        if mode == "round":
            top.show(master, wall(4, 4)).do(master, "present").show(master, wall(3, 6, 3)).do(master, "present")
        return top

    @property
    def game(self):
        return self.history.game

    @property
    def round(self):
        return self.game.round

    @property
    def stones(self):
        return {self.game.name(seat): count for seat, count in self.round.stones.items() if count}

    def wording(self, text):
        return agreed(text, text, self.game.box)

    def do(self, actor, type, **fields):
        return self._take(actor, decide(self.history, actor, _ACTION.validate_python({"type": type, **fields})))

    def show(self, actor, koan, **sighting):
        return self.do(actor, "show", sighting=Sighting(**{"source": "camera", "koan": koan, **sighting}))

    def mondo(self, caller, koan, **picks):
        self.show(caller, koan).do(caller, "call_mondo")
        for seat in self.game.seats:
            if seat.name in picks:
                self.do(player(seat.number), "vote", stone=picks[seat.name])
        return self

    def guess(self, actor, text, **fields):
        return self.do(actor, "guess", **{"text": text, "reading": text, **fields})

    def hear(self, *events):
        return self._take(SOLVER, with_follow_ups(self.game, events))

    def offer(self, *koans):
        tree = self.round.secrets.rule.tree
        return self.hear(ev.Offered(offers=tuple(Offer(koan=koan, verdict=explained(tree, koan)) for koan in koans)))

    def _take(self, actor, events):
        if events:
            self.steps.append(Step(actor=actor, key=str(len(self.steps)), events=events))
            self.history = self.history.then(self.steps[-1])
        return self
