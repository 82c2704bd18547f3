"""What has happened, in the words that the screens show."""

from collections.abc import Iterable
from typing import Any

from referee.describe import with_article
from referee.game import events as ev
from referee.game.history import Step
from referee.game.state import Game, Guess, News, Round
from referee.game.values import PieceKind

_UNDOES = {
    "presence_changed": "who is at the table",
    "box_changed": "the box",
    "house_rule_set": "the house rule",
    "round_started": "starting the round",
    "joined": "starting the round",
    "rule_proposed": "choosing the rule",
    "rule_set": "choosing the rule",
    "drafted": "the last photo or mend",
    "hold_set": "holding the stone",
    "called": "the call",
    "voter_skipped": "skipping a voter",
    "fists_opened": "opening the fists",
    "tallied": "who was right",
    "stones_moved": "the green stone",
    "turn_passed": "ending the turn",
    "guessed": "the guess",
    "guess_returned": "returning the guess",
    "pieces_asked": "asking for pieces",
    "taken_apart": "taking koans apart",
    "hint_given": "the hint",
    "correction_judged": "the correction",
    "correction_applied": "the correction",
    "round_ended": "ending the round",
}


def listed(items: Iterable[object]) -> str:
    *most, last = [*map(str, items)] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def piece_words(pieces: Iterable[PieceKind]) -> str:
    return listed(with_article(f"{piece.colour} {piece.shape.size} {piece.shape.kind}") for piece in pieces)


def bound_words(bound: int) -> str:
    return f"No counter-example from this box with up to {bound} pieces."


def undo_label(game: Game, step: Step) -> str:
    if any(isinstance(event, ev.KoanMarked) for event in step.events):
        return f"the stone of koan {len(game.round.koans)}"
    return _UNDOES.get(step.events[0].type, "the last step")


def guess_outcome(guess: Guess) -> str:
    return {
        "open": "Waiting for an answer",
        "refuted": f"Refuted by koan {guess.koan}",
        "countered": f"Disproved by koan {guess.koan}",
        "returned": "Not decided",
        "won": "Right!",
    }[guess.outcome]


def ending_words(game: Game, now: Round) -> tuple[str, str]:
    """A headline, and a line to go under it."""
    if now.ending == "won":
        how = "The Master conceded." if now.bound is None else bound_words(now.bound)
        return f"{game.name(now.guesses[-1].seat)} wins!", how
    if now.ending == "no rule":
        return "The house is stumped", "It found no rule for this box. Try more colours or shapes, or an easier round."
    if now.ending == "master left":
        return "The Master has left", "The rule went with them."
    return "The rule is revealed" if now.secrets.rule else "The round is off", ""


def news_of(game: Game, news: News) -> dict[str, Any]:
    """`koan` is the one to look at, and `stone` the one to put down by it."""
    now = game.round
    if news.about == "hint":
        return {"title": f"Hint {news.number}", "detail": now.hints[news.number - 1]}
    if news.about == "taken apart":
        title = f"Take apart koan{'s' * (len(news.koans) > 1)} {listed(news.koans)}"
        return {"title": title if news.koans else "No koan is to be taken apart", "detail": ""}
    if news.about == "guess":
        guess = now.guesses[news.number - 1]
        cost = "No green stone is spent." if not game.guesses_are_free else ""
        detail = cost if guess.koan else f"Try other words. {cost}"
        return {"title": guess_outcome(guess), "detail": detail, "koan": guess.koan}
    koan = now.koan(news.number)
    stone = koan.verdict.stone
    if news.about == "correction":
        detail = "Corrected."
    elif koan.picks:
        winners = listed(game.name(seat) for seat, pick in koan.picks.items() if pick == stone)
        detail = f"A green stone for {winners}." if winners else "Nobody was right."
    else:
        detail = "It disproves the guess." if koan.role == "counter-example" else ""
    title = f"Put a {stone} stone by koan {koan.number}"
    return {"title": title, "detail": detail, "koan": koan.number, "stone": stone}
