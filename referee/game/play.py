"""The rules of play: a pure function from where the game stands, and an action, to events."""

from collections.abc import Iterable
from functools import reduce

from referee.game import actions as act
from referee.game import events as ev
from referee.game import follow_ups, guessing, marking, seating
from referee.game.history import History
from referee.game.permissions import check, is_host
from referee.game.replay import apply
from referee.game.state import Game
from referee.game.values import Actor, Refused


def decide(history: History, actor: Actor, action: act.Action) -> tuple[ev.Event, ...]:
    """The action's events and all that follows from them unasked, or none if it changes nothing. Raises `Refused`."""
    if isinstance(action, act.Undo):
        if not may_undo(history, actor):
            raise Refused("There is nothing that you can undo.")
        return (ev.Undone(), *with_follow_ups(history.undone().game, ()))
    check(history.game, actor, action)
    return with_follow_ups(history.game, _events(history.game, actor, action))


def with_follow_ups(game: Game, events: Iterable[ev.Event]) -> tuple[ev.Event, ...]:
    done = list(events)
    game = reduce(apply, done, game)
    while due := list(follow_ups.due(game)):
        done += due
        game = reduce(apply, due, game)
    return tuple(done)


def may_undo(history: History, actor: Actor) -> bool:
    """The host may undo anything. Other players may take back their own last step, unless it bought an answer."""
    step = history.step
    if step is None or is_host(history.game, actor):
        return step is not None
    bought = ev.KoanMarked if history.game.master else ev.KoanMarked | ev.Guessed
    return step.actor == actor and not any(isinstance(event, bought) for event in step.events)


def _events(game: Game, actor: Actor, action: act.Action) -> Iterable[ev.Event]:
    match action:
        case act.Join():
            return seating.seat(game, action.name, action.phone)
        case act.AddPlayer():
            return seating.seat(game, action.name, None)
        case act.TakeSeat():
            return seating.take_seat(game, action.seat, action.phone)
        case act.DropPhone():
            return seating.drop_phone(game, actor, action.seat)
        case act.SetPresence():
            return seating.set_presence(game, actor, action)
        case act.SetBox():
            return seating.set_box(action)
        case act.SetHouseRule():
            return [ev.HouseRuleSet(standing_only=action.standing_only)]
        case act.Start():
            return seating.start(game, actor, action)
        case act.EndTurn():
            return [follow_ups.next_turn(game)]
        case act.Show():
            return marking.show(game, action)
        case act.AddView():
            return marking.add_view(game, action)
        case act.PickCluster() | act.MendKoan() | act.KeepPhoto() | act.Discard():
            return marking.redraft(game, action)
        case act.Hold():
            return [ev.HoldSet(holding=action.holding)]
        case act.ChooseStone():
            return [ev.StoneChosen(stone=action.stone)]
        case act.CallMaster() | act.CallMondo():
            return marking.call(game, actor, action)
        case act.Vote() if actor.seat:
            return [ev.Voted(seat=actor.seat, stone=action.stone)]
        case act.SkipVoter():
            return marking.skip_voter(game, action.seat)
        case act.OpenFists():
            return [ev.FistsOpened()]
        case act.Tally():
            return marking.tally(game, action.right)
        case act.MoveStone():
            return marking.move_stone(game, action)
        case act.Reopen():
            return [ev.Drafted(draft=game.round.koan(action.koan).draft, number=action.koan)]
        case act.Rejudge():
            return marking.rejudge(game, action.stone)
        case act.ApplyCorrection():
            return follow_ups.correction_applied(game)
        case act.AskPieces():
            return [ev.PiecesAsked(pieces=action.pieces)]
        case act.TakeApart():
            return [ev.TakenApart(koans=tuple(game.round.koan(number).number for number in sorted(action.koans)))]
        case act.SetRule():
            return guessing.set_rule(game, action)
        case act.MakeGuess():
            return guessing.guess(game, actor, action)
        case act.Present():
            return guessing.present(game, action.stone)
        case act.Accept():
            return guessing.accept(game, action.offer)
        case act.Lack():
            return guessing.lack(game, action.piece)
        case act.ReturnGuess():
            return follow_ups.guess_returned(game, action.koan and game.round.koan(action.koan).number)
        case act.Concede():
            return [ev.RoundEnded(how="won")]
        case act.Reveal():
            return [ev.RoundEnded(how="revealed")]
        case act.AskHint():
            return guessing.hint(game)
    raise Refused("That cannot be done just now.")
