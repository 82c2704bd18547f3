"""A koan's way to its stone: the bench, the call, the Mondo, and a later correction."""

from collections.abc import Iterator

from referee.game import actions as act
from referee.game import events as ev
from referee.game.corrections import consequences
from referee.game.drafts import first_draft, with_cluster, with_mend
from referee.game.follow_ups import mondo_stones
from referee.game.judging import verdict_on
from referee.game.state import Game
from referee.game.values import Actor, Draft, Refused, Stone, opposite

MAX_KOANS = 500


def show(game: Game, action: act.Show) -> Iterator[ev.Event]:
    now = game.round
    draft = first_draft(action.sighting)
    yield _drafted(game, draft)
    if game.phase == "build" and now.mode == "judge" and draft.koan and not now.holding:
        _check_room(game)
        yield ev.Called(seat=None, mondo=False)


def add_view(game: Game, action: act.AddView) -> Iterator[ev.Event]:
    """A correction that needs no tap, unless only the Master can judge it or green stones would move."""
    now, draft = game.round, first_draft(action.sighting)
    old = now.koan(len(now.koans))
    is_same = old.draft.koan and draft.koan and old.draft.koan.same_as(draft.koan)
    yield ev.Drafted(draft=draft, number=old.number)
    if verdict := verdict_on(now.secrets.rule, draft.koan, old.verdict.stone if is_same else None):
        yield ev.CorrectionJudged(verdict=verdict, consequences=consequences(game, old, draft.koan, verdict.stone))


def redraft(game: Game, action: act.PickCluster | act.MendKoan | act.KeepPhoto | act.Discard) -> Iterator[ev.Event]:
    draft = game.round.draft or Draft()
    match action:
        case act.PickCluster():
            yield _drafted(game, with_cluster(draft, action.cluster, wanted=action.wanted))
        case act.MendKoan():
            yield _drafted(game, with_mend(draft, action.mend))
        case act.KeepPhoto():
            if not draft.sighting.photos:
                raise Refused("Take a photo first.")
            yield _drafted(game, Draft(sighting=draft.sighting, photo_only=True))
        case act.Discard() if game.round.draft:
            yield _drafted(game, None)


def confirmed(game: Game) -> Draft:
    """The koan that is about to be judged."""
    draft = game.round.draft
    if draft is None or not (draft.koan or draft.photo_only):
        raise Refused("Show a koan first.")
    if not game.round.correction:
        _check_room(game)
    return draft


def call(game: Game, actor: Actor, action: act.CallMaster | act.CallMondo) -> Iterator[ev.Event]:
    confirmed(game)
    seat = actor.seat if actor.seat in game.students else game.round.turn
    if isinstance(action, act.CallMondo):
        yield ev.Called(seat=seat, mondo=True, fists=action.fists, voters=game.students)
    else:
        yield ev.Called(seat=seat, mondo=False)


def skip_voter(game: Game, seat: int) -> Iterator[ev.Event]:
    call = game.round.call
    if call is None or seat not in call.voters or seat in call.picks:
        raise Refused("Nobody is waiting for that player's vote.")
    yield ev.VoterSkipped(seat=seat)


def tally(game: Game, right: frozenset[int]) -> Iterator[ev.Event]:
    now = game.round
    if not right <= set(now.uncounted):
        raise Refused("Only those who held a stone in their fist can be counted.")
    stone = now.koans[-1].verdict.stone
    picks = {seat: stone if seat in right else opposite(stone) for seat in now.uncounted}
    yield ev.Tallied(picks=picks)
    yield from mondo_stones(picks, stone)


def move_stone(game: Game, action: act.MoveStone) -> Iterator[ev.Event]:
    if action.seat not in game.students:
        raise Refused("Only students hold green stones.")
    if game.round.stones_of(action.seat) + action.stones < 0:
        raise Refused(f"{game.name(action.seat)} has no green stone.")
    yield ev.StonesMoved(seat=action.seat, stones=action.stones, why="by hand")


def rejudge(game: Game, chosen: Stone | None) -> Iterator[ev.Event]:
    now, draft = game.round, confirmed(game)
    if chosen and now.mode == "house":
        raise Refused("The house gives its own stones.")
    verdict = verdict_on(now.secrets.rule, draft.koan, chosen)
    if verdict is None or now.correction is None:
        raise Refused("The referee cannot judge this one. Pick its stone.")
    following = consequences(game, now.koan(now.correction.number), draft.koan, verdict.stone)
    yield ev.CorrectionJudged(verdict=verdict, consequences=following)


def _drafted(game: Game, draft: Draft | None) -> ev.Drafted:
    correction = game.round.correction
    return ev.Drafted(draft=draft, number=correction.number if correction else None)


def _check_room(game: Game) -> None:
    if len(game.round.koans) >= MAX_KOANS:
        raise Refused(f"A round has at most {MAX_KOANS} koans. Reveal the rule and start another.")
