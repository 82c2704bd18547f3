"""The one thing to do next, in words for one screen. It is worked out from public state alone."""

from typing import NamedTuple

from kiosk.web.words import bound_words, ending_words, listed
from referee.describe import counted
from referee.game.permissions import is_master
from referee.game.state import Game
from referee.game.values import Actor, opposite


class Prompt(NamedTuple):
    title: str
    detail: str = ""


def prompt_for(game: Game, actor: Actor) -> Prompt:
    if not game.rounds:
        return Prompt("Find the secret rule", "Build with bricks. The referee gives the stones.")
    now = game.round
    # The kiosk is read by everyone, so it names people where a phone says "you". `master` is None for "you".
    master = None if actor.seat and is_master(game, actor) else game.name(now.master)
    turn = "Your" if actor.seat and actor.seat == now.turn else f"{game.name(now.turn)}'s"
    match game.phase:
        case "rule" if now.mode == "house":
            return Prompt("The house is choosing a rule")
        case "rule" if now.secrets.proposed:
            return Prompt("Checking the rule")
        case "rule":
            return Prompt("Choose a secret rule" if master is None else f"{master} is choosing a rule")
        case "opening":
            return _opening(game, master)
        case "build":
            return _building(game, turn)
        case "vote" if actor.seat in game.awaited_voters:
            return Prompt("Mondo! White or black?", "Pick in secret. Be right, and win a green stone.")
        case "vote":
            return Prompt("Mondo!", f"Waiting for {listed(map(game.name, game.awaited_voters))}.")
        case "fists":
            return Prompt("Mondo! Fists out", "Hide a white or a black stone, then all open together.")
        case "verdict":
            return Prompt("White or black? You decide" if master is None else f"{master} is judging this one")
        case "tally":
            return Prompt("Who was right?", f"Koan {len(now.koans)} is {now.koans[-1].verdict.stone}.")
        case "guess":
            return Prompt(f"{turn} guess", f"{counted(now.stones_of(now.turn), 'green stone')} to spend, or to keep.")
        case "answer":
            return _answering(game, master)
        case "correct" if now.correction:
            then = f" Then {master} judges it." if now.master and master else ""
            return Prompt(f"Correct koan {now.correction.number}", f"Make the picture match the bricks.{then}")
        case "apply" if now.correction and now.correction.verdict:
            once = f", once {master} applies it" if now.master and master else ""
            return Prompt(f"Koan {now.correction.number} is {now.correction.verdict.stone}", f"This follows{once}:")
    return Prompt(*ending_words(game, now))


def _opening(game: Game, master: str | None) -> Prompt:
    now = game.round
    if now.mode == "house":
        return _copying(game, "an opening koan")
    wanted = f"Now a {opposite(now.koans[0].verdict.stone)} one." if now.koans else "One white, one black."
    return Prompt("Build two opening koans" if master is None else f"{master} builds the opening", wanted)


def _building(game: Game, turn: str) -> Prompt:
    now = game.round
    if now.mode == "judge":
        return Prompt("Show a koan", "Its stone is held back for a Mondo." if now.holding else "")
    if now.turn is None:
        return Prompt("Waiting for a student to join")
    title = "Build a koan" if len(game.students) == 1 else f"{turn} turn"
    if now.bench and (now.bench.koan or now.bench.photo_only):
        return Prompt(title, "If this is the koan, make the call.")
    return Prompt(title, "Or guess the rule: it is free." if game.guesses_are_free else "Build a koan and show it.")


def _answering(game: Game, master: str | None) -> Prompt:
    now = game.round
    if now.mode == "house":
        return _copying(game, "this counter-example")
    if now.bound is not None:
        unless = "you build" if master is None else f"{master} builds"
        guesser = game.name(now.guesses[-1].seat)
        return Prompt(f"{guesser} has it!", f"{bound_words(now.bound)} It wins, unless {unless} a bigger one.")
    return Prompt("Disprove the guess" if master is None else f"{master} owes a counter-example")


def _copying(game: Game, what: str) -> Prompt:
    now = game.round
    if now.plan is None:
        return Prompt("The house is thinking")
    if now.bench and now.bench.koan:
        return Prompt("Not the same yet", "Change the bricks, or mend the reading.")
    return Prompt(f"Build {what}", f"It gets a {now.plan.verdict.stone} stone.")
