"""Whatever a table does, in whatever order, its green stones add up and the game can go on."""

from collections import Counter
from contextlib import suppress
from functools import reduce

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from referee.game import events as ev
from referee.game.history import History, Step
from referee.game.permissions import open_actions
from referee.game.questions import AnswerGuess, open_question, unanswered
from referee.game.values import KIOSK, Refused, player

from .tabletop import LONG_BRICKS, Tabletop, wall

KOANS = st.sampled_from([wall(4), wall(3), wall(6), wall(4, 6), wall(2, 4), wall(4, 4, 4), wall(3, 3)])
GUESSES = st.sampled_from(["the koan is exactly 4 studs long", "it is two bricks high", LONG_BRICKS, None])
STONES = st.sampled_from(["white", "black"])
_MOVES_ON = {"show", "vote", "skip_voter", "open_fists", "choose_stone", "tally", "end_turn", "discard", "start"}
reached = Counter()


def during(*phases):
    return precondition(lambda self: self.top.game.phase in phases)


class Evening(RuleBasedStateMachine):
    """Each rule is a few taps, so that runs get as far as refunds and corrections."""

    @initialize(mode=st.sampled_from(["round", "house"]))
    def sit_down(self, mode):
        self.top = Tabletop.opened("Ana", "Ben", "Cy", "Dee", mode=mode)
        self.floor = self.top.history.step
        self.master = player(1) if mode == "round" else KIOSK
        self.earlier = {}

    def tap(self, actor, action, **fields):
        before = self.top.history
        with suppress(Refused):
            self.top.do(actor, action, **fields)
        if self.top.history.before is before:
            self.earlier[id(self.top.history.step)] = dict(before.game.round.stones)

    @during("build")
    @rule(koan=KOANS, call=st.sampled_from(["call_mondo"] * 3 + ["call_master"]), picks=st.lists(STONES, max_size=4))
    def build(self, koan, call, picks):
        self.top.show(KIOSK, koan)
        self.tap(KIOSK, call)
        for seat, stone in zip(self.top.game.students, picks, strict=False):
            self.tap(player(seat), "vote", stone=stone)

    @during("vote", "fists", "tally")
    @rule(stone=STONES, skip=st.booleans())
    def finish_mondo(self, stone, skip):
        for place, seat in enumerate(self.top.game.awaited_voters):
            if skip and place:
                self.tap(KIOSK, "skip_voter", seat=seat)
            else:
                self.tap(player(seat), "vote", stone=stone)
        self.tap(KIOSK, "open_fists")
        self.tap(KIOSK, "tally", right=self.top.round.uncounted[skip:])

    @during("build", "guess")
    @rule(text=GUESSES)
    def guess(self, text):
        self.tap(KIOSK, "guess", text=text or "a duck", reading=text)

    @during("guess")
    @rule()
    def end_turn(self):
        self.tap(KIOSK, "end_turn")

    @during("answer")
    @rule(koan=KOANS, give_up=st.booleans())
    def answer(self, koan, give_up):
        if give_up and isinstance(question := open_question(self.top.game), AnswerGuess):
            self.top.hear(*unanswered(self.top.game, question))
            self.tap(self.master, "return_guess")
        elif self.top.round.mode == "house":
            self.top.offer(koan)
            self.tap(KIOSK, "accept")
        else:
            self.top.show(self.master, koan)
            self.tap(self.master, "present")

    @during("build", "guess", "answer")
    @rule(back=st.integers(0, 2), koan=KOANS, apply=st.sampled_from([True, True, False]))
    def correct(self, back, koan, apply):
        self.tap(KIOSK, "reopen", koan=max(1, len(self.top.round.koans) - back))
        self.top.show(KIOSK, koan)
        self.tap(self.master, "rejudge")
        if self.top.game.phase == "apply":
            self.tap(self.master, "apply_correction" if apply else "discard")

    @during("correct", "apply")
    @rule()
    def drop_correction(self):
        self.tap(KIOSK, "discard")

    @rule(seat=st.integers(3, 4), change=st.sampled_from(["leave", "return", "phone dies"]))
    def come_and_go(self, seat, change):
        if change == "phone dies":
            self.tap(KIOSK, "drop_phone", seat=seat)
        else:
            self.tap(KIOSK, "set_presence", seat=seat, present=change == "return")

    @precondition(lambda self: self.top.history.step is not self.floor)
    @rule()
    def undo(self):
        expected = self.earlier.get(id(self.top.history.step))
        self.top.do(KIOSK, "undo")
        if expected is not None and len(self.top.steps[-1].events) == 1:
            assert self.top.round.stones == expected

    @invariant()
    def each_stone_was_won_in_a_mondo_and_is_held_or_spent_on_a_guess(self):
        now = self.top.round
        for seat in range(1, 5):
            right = {k.number for k in now.koans if k.picks.get(seat) == k.verdict.stone}
            given = {k.number for k in now.koans if seat in k.awarded}
            spent = sum(g.paid for g in now.guesses if g.seat == seat)
            assert now.stones_of(seat) == len(given) - spent >= 0
            # A stone is kept without being right only where a correction found it already spent.
            assert right <= given
            assert all(now.koan(number).corrected for number in given - right)
        assert not any(guess.paid for guess in now.guesses if guess.outcome in ("refuted", "returned"))
        assert now.stones_of(now.master) == 0

    @invariant()
    def somebody_can_move(self):
        game = self.top.game
        offered = {action for actor in (KIOSK, *map(player, game.present)) for action in open_actions(game, actor)}
        assert offered & _MOVES_ON
        assert game.phase != "guess" or game.round.stones_of(game.round.turn) > 0

    def teardown(self):
        if hasattr(self, "top"):
            stored = [Step.model_validate_json(step.model_dump_json()) for step in self.top.steps]
            assert reduce(History.then, stored, History()).game == self.top.game
            moves = [event for step in stored for event in step.events if isinstance(event, ev.StonesMoved)]
            reached.update((move.why, move.stones) for move in moves)


def test_the_stones_add_up():
    quick = settings(max_examples=60, stateful_step_count=50, deadline=None, database=None, phases=[Phase.generate])
    every_move = {("mondo", 1), ("guess", -1), ("refund", 1), ("correction", 1), ("correction", -1)}
    # Hypothesis also draws on the constants of whatever modules are loaded, so no one seed is sure to reach them all.
    for number in range(1, 20):
        run_state_machine_as_test(seed(number)(Evening), settings=quick)
        if set(reached) == every_move:
            break
    assert set(reached) == every_move
