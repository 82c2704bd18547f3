"""How each event changes the state. Nothing here judges, refuses or draws lots."""

from dataclasses import replace
from typing import Any, TypeVar

from referee.game import events as ev
from referee.game.state import Call, Correction, Game, Guess, Marked, News, Round, Seat

_Numbered = TypeVar("_Numbered", bound=Seat | Marked | Guess)


def apply(game: Game, event: ev.Event) -> Game:
    match event:
        case ev.Joined():
            return replace(game, seats=(*game.seats, Seat(len(game.seats) + 1, event.name, event.phone)))
        case ev.PhoneChanged():
            return replace(game, seats=_amend(game.seats, event.seat, phone=event.phone))
        case ev.PresenceChanged():
            return replace(game, seats=_amend(game.seats, event.seat, present=event.present))
        case ev.HouseRuleSet():
            return replace(game, standing_only=event.standing_only)
        case ev.RoundStarted():
            new = Round(len(game.rounds) + 1, event.mode, event.master, event.difficulty, opened=event.mode == "judge")
            return replace(game, rounds=(*game.rounds, new))
        case ev.BoxChanged():
            game = replace(game, box=event.box)
    return replace(game, rounds=(*game.rounds[:-1], _in_round(game.round, event))) if game.playing else game


def _in_round(now: Round, event: ev.Event) -> Round:
    match event:
        case ev.BoxChanged():
            # A proof holds only for the box that it was made for.
            return replace(now, bound=None)
        case ev.RuleProposed():
            return _secretly(now, proposed=event.rule, complaint=None)
        case ev.RuleRefused():
            return _secretly(now, proposed=None, complaint=event.why)
        case ev.RuleSet():
            return _secretly(now, proposed=None, complaint=None, rule=event.rule, rating=event.rating)
        case ev.Offered():
            # Just judging has no opening, so the pair that comes with its rule is not kept.
            return _secretly(now, offers=event.offers) if now.open_guess or not now.opened else now
        case ev.PieceLacked():
            return _secretly(now, offers=None, lacking=(*now.secrets.lacking, event.piece))
        case ev.Drafted(number=None):
            return replace(_secretly(now, chosen_stone=None), bench=event.draft, news=None)
        case ev.Drafted(number=int(number)):
            return replace(now, correction=Correction(number, event.draft) if event.draft else None, news=None)
        case ev.HoldSet():
            return replace(now, holding=event.holding)
        case ev.StoneChosen():
            return _secretly(now, chosen_stone=event.stone)
        case ev.Called():
            return replace(now, call=Call(event.seat, event.mondo, event.fists, event.voters), news=None)
        case ev.Voted() if now.call:
            return replace(now, call=replace(now.call, picks={**now.call.picks, event.seat: event.stone}))
        case ev.VoterSkipped() if now.call:
            voters = tuple(seat for seat in now.call.voters if seat != event.seat)
            picks = {seat: stone for seat, stone in now.call.picks.items() if seat != event.seat}
            return replace(now, call=replace(now.call, voters=voters, picks=picks))
        case ev.FistsOpened() if now.call:
            return replace(now, call=replace(now.call, opened=True))
        case ev.KoanMarked():
            return _marked(now, event)
        case ev.Tallied():
            picks = {**now.koans[-1].picks, **event.picks}
            return replace(now, uncounted=(), koans=_amend(now.koans, len(now.koans), picks=picks))
        case ev.StonesMoved():
            now = replace(now, stones={**now.stones, event.seat: now.stones_of(event.seat) + event.stones})
            if event.why != "mondo":
                return now
            return replace(now, koans=_amend(now.koans, len(now.koans), awarded=now.koans[-1].awarded | {event.seat}))
        case ev.TurnPassed():
            return replace(now, turn=event.seat, built=False, bench=None)
        case ev.Guessed():
            number = len(now.guesses) + 1
            guess = Guess(number, event.seat, event.guess, event.paid, len(now.koans), "open")
            now = replace(now, guesses=(*now.guesses, guess), news=None)
            if event.refuted_by is None:
                return replace(now, bench=None)  # the bench is the Master's now
            return _closed(now, outcome="refuted", koan=event.refuted_by)
        case ev.GuessProved():
            return replace(now, bound=event.bound)
        case ev.GuessReturned():
            outcome = "returned" if event.refuted_by is None else "refuted"
            return _closed(replace(now, bench=None), outcome=outcome, koan=event.refuted_by, paid=False)
        case ev.PiecesAsked():
            return replace(_secretly(now, advice=None), shortage=event.pieces)
        case ev.Advised():
            return _secretly(now, advice=event.koans)
        case ev.TakenApart():
            koans = tuple(replace(koan, standing=False) if koan.number in event.koans else koan for koan in now.koans)
            news = News("taken apart", koans=event.koans)
            return replace(_secretly(now, advice=None), koans=koans, shortage=None, news=news)
        case ev.HintGiven():
            return replace(now, hints=(*now.hints, event.hint), news=News("hint", len(now.hints) + 1))
        case ev.CorrectionJudged() if now.correction:
            judged = replace(now.correction, verdict=event.verdict, consequences=event.consequences)
            return replace(now, correction=judged)
        case ev.CorrectionApplied() if now.correction:
            return _corrected(now, now.correction)
        case ev.RoundEnded():
            if event.how == "won":
                now = replace(now, guesses=_amend(now.guesses, len(now.guesses), outcome="won"))
            return replace(now, ending=event.how, call=None, bench=None, correction=None, shortage=None, news=None)
    raise ValueError(f"the event {event.type} does not fit the game")


def _amend(items: tuple[_Numbered, ...], number: int, **changes: Any) -> tuple[_Numbered, ...]:
    return (*items[: number - 1], replace(items[number - 1], **changes), *items[number:])


def _secretly(now: Round, **changes: Any) -> Round:
    return replace(now, secrets=replace(now.secrets, **changes))


def _closed(now: Round, **changes: Any) -> Round:
    """Ends the open guess, and forgets the solver's work on it."""
    guesses = _amend(now.guesses, len(now.guesses), **changes)
    now = _secretly(now, offers=None, lacking=())
    return replace(now, guesses=guesses, bound=None, news=News("guess", len(guesses)))


def _marked(now: Round, event: ev.KoanMarked) -> Round:
    number = len(now.koans) + 1
    if event.role == "counter-example":
        now = _closed(now, outcome="countered", koan=number)
    now = replace(
        _secretly(now, chosen_stone=None),
        koans=(*now.koans, Marked(number, event.draft, event.verdict, event.role, event.seat, event.picks)),
        built=now.built or (now.call is not None and now.mode != "judge"),
        bench=None,
        holding=False,
        call=None,
        uncounted=event.uncounted,
        news=News("koan", number),
    )
    return _opened_if_due(now)


def _opened_if_due(now: Round) -> Round:
    if now.opened or len({koan.verdict.stone for koan in now.koans}) < 2:
        return now
    return replace(_secretly(now, offers=None, lacking=()), opened=True)


def _corrected(now: Round, correction: Correction) -> Round:
    awarded = set(now.koan(correction.number).awarded)
    for change in correction.consequences:
        if change.guess is not None:
            if now.open_guess and now.open_guess.number == change.guess:
                now = _closed(now)
            outcome, koan = ("refuted", correction.number) if change.refuted else ("returned", None)
            now = replace(now, guesses=_amend(now.guesses, change.guess, outcome=outcome, koan=koan, paid=False))
        elif change.seat is not None and change.stones:
            awarded ^= {change.seat}
    koans = _amend(
        now.koans,
        correction.number,
        draft=correction.draft,
        verdict=correction.verdict,
        awarded=frozenset(awarded),
        corrected=True,
    )
    return _opened_if_due(replace(now, koans=koans, correction=None, news=News("correction", correction.number)))
