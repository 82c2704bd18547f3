"""Who may do what, and when. All of it rests on public state, so the screens can be told what they may offer."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from referee.game import actions as act
from referee.game.state import Game, Phase
from referee.game.values import Actor, Refused


def is_master(game: Game, actor: Actor) -> bool:
    """The kiosk speaks for a Master who has no phone, and for no other."""
    if game.master is None:
        return False
    return actor.seat == game.master or (actor.kind == "kiosk" and game.seat(game.master).phone is None)


def is_host(game: Game, actor: Actor) -> bool:
    return actor.kind == "kiosk" or actor.seat == game.host


def acts_for(game: Game, actor: Actor, seat: int | None) -> bool:
    """Players act for themselves, the kiosk for whoever stands at it, and the host for those with no phone."""
    if actor.kind == "kiosk" or actor.seat == seat:
        return True
    return is_host(game, actor) and (seat is None or game.seat(seat).phone is None)


def may_move_seat(game: Game, actor: Actor, seat: int) -> bool:
    return actor.kind == "kiosk" or actor.seat in (seat, game.master)


def _anyone(game: Game, actor: Actor) -> bool:
    return actor.kind == "kiosk" or actor.seat in game.present


def _judging(game: Game) -> bool:
    return game.round.mode == "judge"


def _house(game: Game) -> bool:
    return game.round.mode == "house"


def _master_or_table(game: Game, actor: Actor) -> bool:
    """With the house as Master, the table does what the Master's hands would."""
    return _anyone(game, actor) if _house(game) else is_master(game, actor)


def _on_turn(game: Game, actor: Actor) -> bool:
    if _judging(game):
        return _anyone(game, actor)
    if game.round.turn is None:
        return False
    return acts_for(game, actor, game.round.turn) or (game.guesses_are_free and actor.seat in game.students)


def _at_the_bench(game: Game, actor: Actor) -> bool:
    if actor.kind == "kiosk" or is_master(game, actor):
        return True
    if game.phase == "build":
        return _on_turn(game, actor)
    return (game.phase == "correct" or _house(game)) and _anyone(game, actor)


def _may_call(game: Game, actor: Actor) -> bool:
    return is_host(game, actor) if _judging(game) and game.round.holding else _on_turn(game, actor)


def _may_guess(game: Game, actor: Actor) -> bool:
    return _on_turn(game, actor) and (game.phase == "guess" or _judging(game) or game.guesses_are_free)


def _may_end_turn(game: Game, actor: Actor) -> bool:
    if _judging(game) or (game.phase == "build" and len(game.students) < 2):
        return False
    return is_host(game, actor) or actor.seat == game.round.turn


def _may_vote(game: Game, actor: Actor) -> bool:
    return game.round.call is not None and actor.seat in game.round.call.voters


def _may_open_fists(game: Game, actor: Actor) -> bool:
    return is_host(game, actor) or (game.round.call is not None and actor.seat == game.round.call.seat)


class _Permit(NamedTuple):
    phases: tuple[Phase, ...]
    who: Callable[[Game, Actor], bool]


_ALWAYS: tuple[Phase, ...] = get_args(Phase)
_IN_ROUND = tuple(phase for phase in _ALWAYS if phase not in ("lobby", "over"))
_IN_PLAY: tuple[Phase, ...] = ("build", "guess", "answer")
_BENCH: tuple[Phase, ...] = ("opening", "build", "answer", "correct")
_SHOWING: tuple[Phase, ...] = ("opening", "answer")

_PERMITS: dict[type[act.Action], _Permit] = {
    act.Join: _Permit(_ALWAYS, lambda game, actor: True),
    act.TakeSeat: _Permit(_ALWAYS, lambda game, actor: True),
    act.SetPresence: _Permit(_ALWAYS, lambda game, actor: True),
    act.DropPhone: _Permit(_ALWAYS, _anyone),
    act.AddPlayer: _Permit(_ALWAYS, is_host),
    act.SetBox: _Permit(("lobby", "over"), _anyone),
    act.SetHouseRule: _Permit(_ALWAYS, is_host),
    act.Start: _Permit(("lobby", "over"), _anyone),
    act.SetRule: _Permit(("rule",), is_master),
    act.Show: _Permit(_BENCH, _at_the_bench),
    act.AddView: _Permit(("build",), lambda game, actor: _judging(game) and actor.kind == "kiosk"),
    act.PickCluster: _Permit(_BENCH, _at_the_bench),
    act.MendKoan: _Permit(_BENCH, _at_the_bench),
    act.KeepPhoto: _Permit(_BENCH, lambda game, actor: not _house(game) and _at_the_bench(game, actor)),
    act.Discard: _Permit((*_BENCH, "apply"), lambda game, actor: _at_the_bench(game, actor) or is_host(game, actor)),
    act.Hold: _Permit(("build",), lambda game, actor: _judging(game) and is_host(game, actor)),
    act.ChooseStone: _Permit(("build", "vote", "fists", "verdict"), is_master),
    act.CallMaster: _Permit(("build",), _may_call),
    act.CallMondo: _Permit(("build",), lambda game, actor: not game.guesses_are_free and _may_call(game, actor)),
    act.Vote: _Permit(("vote",), _may_vote),
    act.SkipVoter: _Permit(("vote", "fists"), is_host),
    act.OpenFists: _Permit(("fists",), _may_open_fists),
    act.Tally: _Permit(("tally",), is_host),
    act.MoveStone: _Permit(_IN_PLAY, lambda game, actor: _judging(game) and is_host(game, actor)),
    act.EndTurn: _Permit(("build", "guess"), _may_end_turn),
    act.MakeGuess: _Permit(("build", "guess"), _may_guess),
    act.Present: _Permit(_SHOWING, is_master),
    act.Accept: _Permit(_SHOWING, _master_or_table),
    act.Lack: _Permit(_SHOWING, _master_or_table),
    act.ReturnGuess: _Permit(("answer",), is_master),
    act.Concede: _Permit(("answer",), is_master),
    act.Reveal: _Permit(_IN_ROUND, _master_or_table),
    act.AskHint: _Permit(("build", "guess"), lambda game, actor: _house(game) and _anyone(game, actor)),
    act.AskPieces: _Permit(_IN_PLAY, _anyone),
    act.TakeApart: _Permit(_IN_PLAY, is_master),
    act.Reopen: _Permit(("opening", *_IN_PLAY), _anyone),
    act.Rejudge: _Permit(("correct",), _master_or_table),
    act.ApplyCorrection: _Permit(("apply",), _master_or_table),
}


def check(game: Game, actor: Actor, action: act.Action) -> None:
    phases, who = _PERMITS[type(action)]
    if game.phase not in phases:
        raise Refused("That cannot be done just now.")
    if not who(game, actor):
        raise Refused("That is not yours to do just now.")


def open_actions(game: Game, actor: Actor) -> list[str]:
    """The types of action that are open to the actor."""
    phase = game.phase
    return [
        action.model_fields["type"].default
        for action, (phases, who) in _PERMITS.items()
        if phase in phases and who(game, actor)
    ]
