"""What happens without a tap: the stone once the votes are in, the next turn, and the house's own moves."""

from collections.abc import Iterator, Mapping

from referee.game import events as ev
from referee.game.judging import verdict_on
from referee.game.state import Game, after
from referee.game.values import Draft, Role, Stone, Verdict
from referee.koan import Koan


def due(game: Game) -> Iterator[ev.Event]:
    """The next thing that follows from where the game stands, if anything does."""
    phase = game.phase
    if phase == "verdict":
        yield from _stone_given(game)
    elif phase == "apply" and game.round.correction and not game.round.correction.consequences:
        yield from correction_applied(game)
    elif phase in ("build", "guess") and _turn_is_over(game):
        yield next_turn(game)
    elif phase in ("opening", "build", "guess", "answer") and game.round.mode == "house":
        yield from _house_moves(game)


def next_turn(game: Game) -> ev.TurnPassed:
    return ev.TurnPassed(seat=after(game.round.turn or game.master, game.students))


def mondo_stones(picks: Mapping[int, Stone], stone: Stone) -> list[ev.Event]:
    return [ev.StonesMoved(seat=seat, stones=1, why="mondo") for seat in sorted(picks) if picks[seat] == stone]


def shown_by_master(game: Game, draft: Draft, verdict: Verdict) -> Iterator[ev.Event]:
    role: Role = "counter-example" if game.round.opened else "opening"
    yield ev.KoanMarked(draft=draft, verdict=verdict, role=role, seat=game.master)
    yield from _widened(game, draft.koan)


def guess_returned(game: Game, refuted_by: int | None) -> Iterator[ev.Event]:
    guess = game.round.guesses[-1]
    yield ev.GuessReturned(refuted_by=refuted_by)
    if guess.paid and guess.seat:
        yield ev.StonesMoved(seat=guess.seat, stones=1, why="refund")


def correction_applied(game: Game) -> Iterator[ev.Event]:
    if correction := game.round.correction:
        yield ev.CorrectionApplied()
        for change in correction.consequences:
            if change.seat and change.stones:
                yield ev.StonesMoved(seat=change.seat, stones=change.stones, why="correction")
        yield from _widened(game, correction.draft.koan)


def _widened(game: Game, koan: Koan | None) -> Iterator[ev.Event]:
    if koan and (wider := game.box.widened(koan)) != game.box:
        yield ev.BoxChanged(box=wider)


def _stone_given(game: Game) -> Iterator[ev.Event]:
    now = game.round
    if now.call is None or now.bench is None:
        return
    if verdict := verdict_on(now.secrets.rule, now.bench.koan, now.secrets.chosen_stone):
        picks = dict(sorted(now.call.picks.items()))
        yield ev.KoanMarked(
            draft=now.bench,
            verdict=verdict,
            role="mondo" if now.call.mondo else "master",
            seat=now.call.seat,
            picks=picks,
            uncounted=tuple(seat for seat in now.call.voters if seat not in picks),
        )
        yield from mondo_stones(picks, verdict.stone)
        yield from _widened(game, now.bench.koan)


def _turn_is_over(game: Game) -> bool:
    now = game.round
    if now.mode == "judge":
        return False
    if now.turn is None:
        return bool(game.students)
    return now.turn not in game.students or (now.built and (game.guesses_are_free or not now.stones_of(now.turn)))


def _house_moves(game: Game) -> Iterator[ev.Event]:
    now = game.round
    if now.secrets.advice is not None:
        yield ev.TakenApart(koans=now.secrets.advice)
    elif now.bound is not None:
        yield ev.RoundEnded(how="won")
    elif now.open_guess and now.secrets.offers == ():
        yield from guess_returned(game, None)
    elif now.plan and now.bench and now.bench.koan and now.bench.koan.same_as(now.plan.koan):
        # The reason points at pieces by number, so it is worked out afresh for the koan as it was built.
        yield from shown_by_master(game, now.bench, verdict_on(now.secrets.rule, now.bench.koan) or now.plan.verdict)
