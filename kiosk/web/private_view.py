"""What one screen is shown beyond the public view, and what only the Master may see."""

from kiosk.web.access import Screen
from kiosk.web.prompts import prompt_for
from kiosk.web.public_view import Json, offer_view
from kiosk.web.venue import CAMERA_TABLE
from referee.game.doubts import could_change_stone
from referee.game.drafts import open_doubts
from referee.game.judging import stone_by, verdict_on
from referee.game.permissions import acts_for, is_host, is_master, may_move_seat, open_actions
from referee.game.play import may_undo
from referee.game.questions import open_question
from referee.game.state import Game

_RECOVERED = "The saved games were damaged and have been repaired. Please tell the owner to look at Settings."


def own_view(screen: Screen) -> Json:
    """This holds no secret either: the Master's phone learns from `secrets` only that it should fetch them again."""
    venue, table, actor = screen.venue, screen.table, screen.actor
    game = table.game
    master = is_master(game, actor)
    return {
        "seat": actor.seat,
        "master": master,
        "host": is_host(game, actor),
        "can": open_actions(game, actor) + ["undo"] * may_undo(table.history, actor),
        "acts_for": [seat for seat in game.students if acts_for(game, actor, seat)],
        "moves": [seat.number for seat in game.seats if may_move_seat(game, actor, seat.number)],
        "prompt": prompt_for(game, actor)._asdict(),
        "secrets": table.revision if master and actor.kind == "player" else None,
        "notice": venue.rig.notice if actor.kind == "kiosk" and table.row.table == CAMERA_TABLE else "",
        "warning": _RECOVERED if actor.kind == "kiosk" and venue.recovery and not venue.owner_is_told else "",
    }


def masters_view(game: Game) -> Json:
    now, secrets = game.round, game.round.secrets
    return {
        "rule": secrets.rule and {"text": secrets.rule.text, "reading": secrets.rule.reading},
        "rating": secrets.rating,
        "complaint": secrets.complaint,
        "thinking": open_question(game) is not None,
        "offers": [offer_view(offer) for offer in now.offers],
        "advice": secrets.advice,
        "chosen_stone": secrets.chosen_stone,
        "reasons": [koan.verdict for koan in now.koans],
        "draft": _draft(game),
    }


def _draft(game: Game) -> Json | None:
    now, rule = game.round, game.round.secrets.rule
    if rule is None or now.draft is None or (koan := now.draft.koan) is None:
        return None
    if (verdict := verdict_on(rule, koan)) is None:
        return None
    by_guess = stone_by(now.open_guess.wording, koan) if now.open_guess else None
    return {
        "verdict": verdict,
        "counters_guess": by_guess and by_guess != verdict.stone,
        "doubts_matter": [could_change_stone(rule, koan, doubt, game.box) for doubt in open_doubts(now.draft)],
    }
