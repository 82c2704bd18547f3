"""What follows when a marked koan turns out to be another koan, or to need the other stone."""

from collections import Counter
from collections.abc import Iterator

from referee.game.judging import can_refute, contradicts, stone_by
from referee.game.state import Game, Guess, Marked
from referee.game.values import Consequence, Stone, opposite
from referee.koan import Koan


def consequences(game: Game, old: Marked, koan: Koan | None, stone: Stone) -> tuple[Consequence, ...]:
    refunds = [c for guess in game.round.guesses if (c := _for_guess(game, guess, old, koan, stone))]
    held = Counter(game.round.stones) + Counter(c.seat for c in refunds if c.seat and c.stones)
    return (*refunds, *_for_mondo(game, old, stone, held)) if stone != old.verdict.stone else tuple(refunds)


def _for_guess(game: Game, guess: Guess, old: Marked, koan: Koan | None, stone: Stone) -> Consequence | None:
    def follows(what: str, *, refuted: bool = False) -> Consequence:
        refund = f" {game.name(guess.seat)} gets the green stone back." if guess.paid else ""
        why = f"“{guess.wording.text}”: {what}{refund}"
        return Consequence(why=why, seat=guess.seat, stones=int(guess.paid), guess=guess.number, refuted=refuted)

    if guess.koan == old.number:
        # Where only the Master could see the contradiction, it is taken to go if the stone changes.
        by_guess = stone_by(guess.wording, koan) or opposite(old.verdict.stone)
        return follows(f"koan {old.number} no longer disproves it.") if by_guess == stone else None
    stood_then = guess.outcome in ("open", "countered") and old.number <= guess.koans_before
    if stood_then and can_refute(game, old) and contradicts(guess.wording, koan, stone):
        return follows(f"koan {old.number} would have refuted it for free.", refuted=True)
    return None


def _for_mondo(game: Game, old: Marked, stone: Stone, held: Counter[int]) -> Iterator[Consequence]:
    for seat, pick in sorted(old.picks.items()):
        name = game.name(seat)
        if pick == stone and seat not in old.awarded:
            yield Consequence(why=f"{name} was right in the Mondo, and gets a green stone.", seat=seat, stones=1)
        elif pick != stone and seat in old.awarded and held[seat]:
            yield Consequence(why=f"{name} was wrong in the Mondo, and gives a green stone back.", seat=seat, stones=-1)
        elif pick != stone and seat in old.awarded:
            yield Consequence(why=f"{name} was wrong in the Mondo, but has spent that stone.", seat=seat)
