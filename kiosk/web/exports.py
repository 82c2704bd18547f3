"""A round as one JSON file with its photos, and a game's corrected readings as labelled test cases."""

import json
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from zipfile import ZipFile

from fastapi import HTTPException, Response
from pydantic_core import to_json

from kiosk.web.public_view import Json
from referee.game.drafts import seen_clusters
from referee.game.state import Game, Marked, Round
from referee.koan_file import koan_to_dict

ROUND_FORMAT = 1
PhotoLookup = Callable[[str], bytes | None]


def round_file(game: Game, number: int, photo: PhotoLookup) -> Response:
    """The rule and the verdicts' reasons are left out until they have been revealed."""
    if not 1 <= number <= len(game.rounds):
        raise HTTPException(404, f"There is no round {number}.")
    now = game.rounds[number - 1]
    rule = now.secrets.rule if now.revealed else None
    names = dict.fromkeys(name for koan in now.koans for name in koan.draft.sighting.photos)
    content = {
        "format": "koan-referee round",
        "version": ROUND_FORMAT,
        "mode": now.mode,
        "master": now.master,
        "ending": now.ending,
        "bound": now.bound,
        "rule": rule and {"text": rule.text, "reading": rule.reading},
        "players": [{"seat": s.number, "name": s.name, "stones": now.stones_of(s.number)} for s in game.seats],
        "koans": [_koan(now, koan) for koan in now.koans],
        "guesses": [
            {"seat": g.seat, "text": g.wording.text, "reading": g.wording.reading, "outcome": g.outcome, "koan": g.koan}
            for g in now.guesses
        ],
        "hints": now.hints,
        "photos": {name: b64encode(jpeg).decode() for name in names if (jpeg := photo(name))},
    }
    return _download(to_json(content), f"koan-round-{number}.json", "application/json")


def cases_file(game: Game, photo: PhotoLookup) -> Response:
    """A zip of the photos that were misread, with a `labels.jsonl` that says what they show."""
    labels: list[Json] = []
    photos: dict[str, bytes] = {}
    for draft in (koan.draft for now in game.rounds for koan in now.koans):
        seen = draft.sighting
        kept = {f"{name}.jpg": jpeg for name in seen.photos if (jpeg := photo(name))}
        if kept and draft.mended and draft.koan and not (seen.koan and seen.koan.same_as(draft.koan)):
            photos |= kept
            labels.append(
                {
                    "photos": list(kept),
                    **koan_to_dict(draft.koan),
                    "read_as": koan_to_dict(seen.koan)["bricks"] if seen.koan else [],
                    "clusters_left_out": len(seen_clusters(seen)) - len(draft.clusters),
                    "label_from": "the players' mends",
                }
            )
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr("labels.jsonl", "".join(f"{json.dumps(label)}\n" for label in labels))
        for name, content in photos.items():
            archive.writestr(name, content)
    return _download(file.getvalue(), "koan-test-cases.zip", "application/zip")


def _koan(now: Round, koan: Marked) -> Json:
    return {
        "number": koan.number,
        **(koan_to_dict(koan.draft.koan) if koan.draft.koan else {"bricks": None}),
        "stone": koan.verdict.stone,
        "reason": koan.verdict.reason if now.revealed else None,
        "role": koan.role,
        "seat": koan.seat,
        "picks": koan.picks,
        "standing": koan.standing,
        "corrected": koan.corrected,
        "photos": koan.draft.sighting.photos,
    }


def _download(content: bytes, name: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers={"content-disposition": f'attachment; filename="{name}"'})
