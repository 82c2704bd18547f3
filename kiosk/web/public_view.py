"""What every screen at a table is shown. While a round lasts, nothing here tells of its rule, votes or reasons."""

from collections import Counter
from functools import lru_cache
from typing import Any

from kiosk.web.koan_codes import code_of
from kiosk.web.words import ending_words, guess_outcome, news_of, piece_words, undo_label
from referee.describe import piece_name, summary
from referee.game.drafts import open_doubts, seen_clusters
from referee.game.history import History
from referee.game.ledger import GameRow
from referee.game.mends import merges, splits
from referee.game.state import Game, Marked, Round, Seat
from referee.game.values import Draft, Offer
from referee.koan import Koan, Piece

Json = dict[str, Any]


def public_view(row: GameRow, history: History, *, reading: bool) -> Json:
    game = history.game
    return {
        "number": row.table,
        "code": row.code,
        "moment": history.moment,
        "phase": game.phase,
        "reading": reading,
        "undo": history.step and undo_label(game, history.step),
        "players": [_player(game, seat) for seat in game.seats],
        "next_master": game.next_master,
        "box": {"colours": game.box.colours, "shapes": game.box.shapes},
        "standing_only": game.standing_only,
        "round": _round(game, game.round) if game.rounds else None,
    }


@lru_cache(maxsize=4096)
def picture_of(koan: Koan | None) -> Json:
    return {"code": koan and code_of(koan), "summary": summary(koan) if koan else "a koan kept as a photo"}


def offer_view(offer: Offer) -> Json:
    """With the pieces that it takes, any of which the table may say that it lacks."""
    kinds = Counter((piece.colour, piece.shape) for piece in offer.koan.pieces)
    needs = [{"colour": colour, "shape": shape, "count": count} for (colour, shape), count in kinds.items()]
    return {**picture_of(offer.koan), "stone": offer.verdict.stone, "needs": needs}


def _player(game: Game, seat: Seat) -> Json:
    now = game.round if game.rounds else None
    call = now and now.call
    return {
        "seat": seat.number,
        "name": seat.name,
        "phone": seat.phone is not None,
        "present": seat.present,
        "stones": now.stones_of(seat.number) if now else 0,
        "has_voted": seat.number in call.picks if call and seat.number in call.voters else None,
    }


def _round(game: Game, now: Round) -> Json:
    rule, correction = now.secrets.rule, now.correction
    return {
        "number": now.number,
        "mode": now.mode,
        "master": now.master,
        "difficulty": now.difficulty if now.mode == "house" else None,
        "turn": now.turn,
        "free": game.guesses_are_free,
        "checking": now.secrets.proposed is not None,
        "holding": now.holding,
        "awaited": game.awaited_voters,
        "uncounted": now.uncounted,
        "koans": [_marked(now, koan) for koan in now.koans],
        "guesses": [
            {
                "number": guess.number,
                "seat": guess.seat,
                "text": guess.wording.text,
                "reading": guess.wording.reading,
                "outcome": guess.outcome,
                "koan": guess.koan,
                "koans_before": guess.koans_before,
                "result": guess_outcome(guess),
            }
            for guess in now.guesses
        ],
        "draft": now.draft and _draft(now.draft),
        "plan": now.plan and offer_view(now.plan),
        "bound": now.bound,
        "hints": now.hints,
        "shortage": now.shortage and piece_words(now.shortage),
        "correction": correction
        and {
            "koan": correction.number,
            "stone": correction.verdict and correction.verdict.stone,
            "consequences": [change.why for change in correction.consequences],
        },
        "news": now.news and news_of(game, now.news),
        "second_look": _second_look(now),
        "ending": now.ending and ending_words(game, now),
        "rule": {"text": rule.text, "reading": rule.reading} if rule and now.revealed else None,
    }


def _second_look(now: Round) -> Json | None:
    """Just judging gives a stone with no tap, so what was uncertain about that reading is told afterwards."""
    if now.mode != "judge" or now.news is None or now.news.about != "koan" or now.koans[-1].role != "master":
        return None
    draft = now.koans[-1].draft
    left_out = len(seen_clusters(draft.sighting)) - len(draft.clusters)
    return {"koan": len(now.koans), "doubts": open_doubts(draft), "left_out": 0 if draft.photo_only else left_out}


def _marked(now: Round, koan: Marked) -> Json:
    return {
        "number": koan.number,
        **picture_of(koan.draft.koan),
        "stone": koan.verdict.stone,
        "role": koan.role,
        "seat": koan.seat,
        "picks": koan.picks,
        "standing": koan.standing,
        "corrected": koan.corrected,
        "photos": koan.draft.sighting.photos,
        **({"reason": koan.verdict.reason, "because_of": koan.verdict.pieces} if now.revealed else {}),
    }


def _draft(draft: Draft) -> Json:
    seen, clusters = draft.sighting.koan, seen_clusters(draft.sighting)
    cluster_of = {piece: number for number, cluster in enumerate(clusters) for piece in cluster}
    pieces = draft.koan.pieces if draft.koan else ()
    return {
        **picture_of(draft.koan),
        "photo_only": draft.photo_only,
        "source": draft.sighting.source,
        "photos": draft.sighting.photos,
        "doubts": open_doubts(draft),
        "pieces": [_piece(pieces, index) for index in range(len(pieces))],
        "clusters": [
            {"wanted": number in draft.clusters, "summary": summary(Koan.of_clusters([[seen.pieces[i] for i in c]]))}
            for number, c in enumerate(clusters)
            if seen
        ],
        "outlines": [
            {
                "view": outline.view,
                "cluster": cluster_of[outline.piece],
                "piece": draft.origins.index(outline.piece) if outline.piece in draft.origins else None,
                "points": outline.points,
            }
            for outline in draft.sighting.outlines
        ],
    }


def _piece(pieces: tuple[Piece, ...], index: int) -> Json:
    piece = pieces[index]
    ways = ["3 plates" if len(parts) == 3 else " + ".join(p.shape.size for p in parts) for parts in splits(piece)]
    return {
        "name": piece_name(piece),
        "colour": piece.colour,
        "shape": piece.shape,
        "splits": [f"{way} (other way)" if way in ways[:i] else way for i, way in enumerate(ways)],
        "merges": merges(pieces, index),
    }
