"""What the game is waiting to hear from the solver. It follows from the state, so a restart asks again by itself."""

from dataclasses import dataclass

from referee.box import Box
from referee.game import events as ev
from referee.game.state import Game
from referee.game.values import Difficulty, PieceKind, Wording
from referee.koan import Koan


@dataclass(frozen=True, slots=True)
class DrawRule:
    box: Box
    difficulty: Difficulty
    played: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CheckRule:
    box: Box
    rule: Wording


@dataclass(frozen=True, slots=True)
class FindOpening:
    box: Box
    tree: str
    lacking: tuple[PieceKind, ...]


@dataclass(frozen=True, slots=True)
class AnswerGuess:
    box: Box
    tree: str
    guess_tree: str
    standing: tuple[Koan, ...]
    lacking: tuple[PieceKind, ...]


@dataclass(frozen=True, slots=True)
class AdviseTakingApart:
    box: Box
    tree: str
    standing: tuple[tuple[int, Koan], ...]
    wanted: tuple[PieceKind, ...]


Question = DrawRule | CheckRule | FindOpening | AnswerGuess | AdviseTakingApart


def open_question(game: Game) -> Question | None:
    if not game.playing or game.round.correction:
        return None
    now, secrets = game.round, game.round.secrets
    if secrets.rule is None:
        if now.mode == "house":
            played = tuple(r.secrets.rule.tree for r in game.rounds if r.secrets.rule and r.secrets.rule.tree)
            return DrawRule(game.box, now.difficulty, played)
        return CheckRule(game.box, secrets.proposed) if secrets.proposed else None
    if (tree := secrets.rule.tree) is None:
        return None
    standing = tuple((koan.number, koan.draft.koan) for koan in now.koans if koan.standing and koan.draft.koan)
    if secrets.offers is None and not now.opened:
        return FindOpening(game.box, tree, secrets.lacking)
    if secrets.offers is None and now.bound is None and now.open_guess and (guess := now.open_guess.wording.tree):
        return AnswerGuess(game.box, tree, guess, tuple(koan for _, koan in standing), secrets.lacking)
    if now.shortage and secrets.advice is None:
        return AdviseTakingApart(game.box, tree, standing, now.shortage)
    return None


def unanswered(game: Game, question: Question) -> list[ev.Event]:
    """What stands in for an answer when the solver fails or runs out of time, so that play goes on."""
    match question:
        case DrawRule():
            return [ev.RoundEnded(how="no rule")]
        case CheckRule():
            return [ev.RuleSet(rule=question.rule), ev.Offered(offers=())]
        case FindOpening() if game.round.mode == "house":
            return [ev.RoundEnded(how="no rule")]
        case FindOpening() | AnswerGuess():
            return [ev.Offered(offers=())]
        case AdviseTakingApart():
            return [ev.Advised(koans=())]
