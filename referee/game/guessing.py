"""The rule, the guesses at it, and the koans with which the Master answers."""

from collections.abc import Iterator

from referee.game import actions as act
from referee.game import events as ev
from referee.game.drafts import draft_of
from referee.game.follow_ups import shown_by_master
from referee.game.judging import agreed, refuter, rule_in, stone_by, verdict_on
from referee.game.marking import confirmed
from referee.game.permissions import acts_for
from referee.game.state import Game
from referee.game.values import Actor, PieceKind, Refused, Stone, opposite
from referee.rules import hints

MAX_GUESSES = 500


def set_rule(game: Game, action: act.SetRule) -> Iterator[ev.Event]:
    rule = agreed(action.text, action.reading, game.box)
    yield ev.RuleProposed(rule=rule) if rule.tree else ev.RuleSet(rule=rule)


def guess(game: Game, actor: Actor, action: act.MakeGuess) -> Iterator[ev.Event]:
    now = game.round
    seat = action.seat or (actor.seat if actor.seat in game.students else now.turn)
    if seat is not None and (seat not in game.students or not acts_for(game, actor, seat)):
        raise Refused("You cannot guess for that player.")
    if game.phase == "guess" and seat != now.turn:
        raise Refused(f"It is {game.name(now.turn)}'s turn.")
    if action.reading is None and now.mode == "house":
        raise Refused("The house can only answer a guess that it understands. Reword it: that costs nothing.")
    if len(now.guesses) >= MAX_GUESSES:
        raise Refused(f"A round has at most {MAX_GUESSES} guesses. Reveal the rule and start another.")
    wording = agreed(action.text, action.reading, game.box)
    refuted_by = refuter(game, wording)
    # A student on turn always has a stone here. When just judging, one who has none may guess all the same.
    paid = refuted_by is None and not game.guesses_are_free and now.stones_of(seat) > 0
    yield ev.Guessed(seat=seat, guess=wording, paid=paid, refuted_by=refuted_by)
    if paid and seat:
        yield ev.StonesMoved(seat=seat, stones=-1, why="guess")


def present(game: Game, chosen: Stone | None) -> Iterator[ev.Event]:
    now, draft = game.round, confirmed(game)
    verdict = verdict_on(now.secrets.rule, draft.koan, chosen)
    if verdict is None:
        raise Refused("The referee cannot judge this one. Pick its stone.")
    if now.open_guess and stone_by(now.open_guess.wording, draft.koan) == verdict.stone:
        raise Refused("That is not a counter-example: the rule and the guess agree on it.")
    if not now.opened and any(koan.verdict.stone == verdict.stone for koan in now.koans):
        raise Refused(f"The opening needs a {opposite(verdict.stone)} koan now, and that is not one.")
    yield from shown_by_master(game, draft, verdict)


def accept(game: Game, index: int) -> Iterator[ev.Event]:
    offers = game.round.offers
    if game.master and not game.round.opened and len(offers) == 1:
        index = 0  # A Master who peeked at the pair cannot know that the second has since become the first.
    if index >= len(offers):
        raise Refused("The referee has no such koan to offer.")
    yield from shown_by_master(game, draft_of(offers[index].koan), offers[index].verdict)


def lack(game: Game, piece: PieceKind) -> Iterator[ev.Event]:
    offers = game.round.offers
    if not any((p.colour, p.shape) == (piece.colour, piece.shape) for offer in offers for p in offer.koan.pieces):
        raise Refused("The referee's koan has no such piece.")
    yield ev.PieceLacked(piece=piece)


def hint(game: Game) -> Iterator[ev.Event]:
    rule, given = game.round.secrets.rule, game.round.hints
    fresh = [hint for hint in hints(rule_in(rule.tree)) if hint not in given] if rule and rule.tree else []
    if not fresh:
        raise Refused("The house has no more hints. You can ask it to reveal the rule.")
    yield ev.HintGiven(hint=fresh[0])
