"""Players coming and going, the box, and the start of a round."""

from collections.abc import Iterator

from referee.box import Box
from referee.game import actions as act
from referee.game import events as ev
from referee.game.permissions import is_host, is_master, may_move_seat
from referee.game.state import Game
from referee.game.values import Actor, Refused

MAX_PLAYERS = 8
MAX_SEATS = 40


def seat(game: Game, name: str, phone: str | None) -> Iterator[ev.Event]:
    if phone and any(taken.phone == phone for taken in game.seats):
        return
    if any(taken.name.casefold() == name.casefold() for taken in game.seats):
        raise Refused(
            f"{name} already has a seat. If that is you, tap your name on the kiosk or on the Master's phone "
            "and choose “Move to a phone”."
        )
    _check_room(game)
    if len(game.seats) >= MAX_SEATS:
        raise Refused(f"{MAX_SEATS} people have sat at this game. Start a new one.")
    yield ev.Joined(name=name, phone=phone)


def take_seat(game: Game, number: int, phone: str) -> Iterator[ev.Event]:
    if game.seat(number).phone == phone:
        return
    if held := next((other for other in game.seats if other.phone == phone), None):
        raise Refused(f"This phone already plays as {held.name}.")
    yield ev.PhoneChanged(seat=number, phone=phone)


def drop_phone(game: Game, actor: Actor, number: int) -> Iterator[ev.Event]:
    if not may_move_seat(game, actor, number):
        raise Refused("Only the kiosk or the Master can do that for another player.")
    if game.seat(number).phone:
        yield ev.PhoneChanged(seat=number, phone=None)


def set_presence(game: Game, actor: Actor, action: act.SetPresence) -> Iterator[ev.Event]:
    if actor.seat != action.seat and not is_host(game, actor):
        raise Refused("Only the kiosk or the Master can do that for another player.")
    if game.seat(action.seat).present == action.present:
        return
    if action.present:
        _check_room(game)
    yield ev.PresenceChanged(seat=action.seat, present=action.present)
    if action.present or not game.playing:
        return
    if action.seat == game.master:
        yield ev.RoundEnded(how="revealed" if is_master(game, actor) else "master left")
    elif game.round.call and action.seat in game.round.call.voters:
        yield ev.VoterSkipped(seat=action.seat)


def set_box(action: act.SetBox) -> Iterator[ev.Event]:
    yield ev.BoxChanged(box=Box(tuple(dict.fromkeys(action.colours)), tuple(dict.fromkeys(action.shapes))))


def start(game: Game, actor: Actor, action: act.Start) -> Iterator[ev.Event]:
    if action.mode == "round" and len(game.present) < 2:
        raise Refused("A round needs a Master and at least one student. Alone, play against the house.")
    if action.master and not game.seat(action.master).present:
        raise Refused(f"{game.name(action.master)} has left the game.")
    master = action.master or (actor.seat if action.mode == "judge" else None) or game.next_master
    if not game.present:
        # Someone alone at the kiosk should not have to type a name first.
        name = "Player 1"
        master = next((old.number for old in game.seats if old.name.casefold() == name.casefold()), None)
        yield from [ev.PresenceChanged(seat=master, present=True)] if master else seat(game, name, None)
        master = master or len(game.seats) + 1
    yield ev.RoundStarted(
        mode=action.mode, master=None if action.mode == "house" else master, difficulty=action.difficulty
    )


def _check_room(game: Game) -> None:
    if len(game.present) >= MAX_PLAYERS:
        raise Refused(f"A table seats {MAX_PLAYERS} players.")
