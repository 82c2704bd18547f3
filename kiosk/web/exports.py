"""A round as one JSON file with its photos, and a game's corrected readings as labelled test cases."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from io import BufferedIOBase
from zipfile import ZipFile

from fastapi import HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from kiosk.web.public_view import Json
from referee.game.drafts import seen_clusters
from referee.game.state import Game, Marked, Round
from referee.koan_file import koan_to_dict

ROUND_FORMAT = 1
PhotoLookup = Callable[[str], bytes | None]


class _Pipe(BufferedIOBase):
    """`ZipFile` writes front to back to a file in which it cannot seek."""

    _held = b""

    def write(self, part: bytes) -> int:  # type: ignore[override]
        self._held += part
        return len(part)

    def drained(self) -> bytes:
        held, self._held = self._held, b""
        return held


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
    }
    return _download(_with_photos(content, names, photo), f"koan-round-{number}.json", "application/json")


def cases_file(game: Game, photo: PhotoLookup) -> Response:
    """A zip of the photos that were misread, with a `labels.jsonl` that says what they show."""
    return _download(_zipped(_cases(game, photo)), "koan-test-cases.zip", "application/zip")


def _with_photos(content: Json, names: Iterable[str], photo: PhotoLookup) -> Iterator[bytes]:
    yield to_json({**content, "photos": {}}).removesuffix(b"}}")
    kept = ((name, jpeg) for name in names if (jpeg := photo(name)))
    for number, (name, jpeg) in enumerate(kept):
        yield b'%b%b:"%b"' % (b"," if number else b"", to_json(name), b64encode(jpeg))
    yield b"}}"


def _cases(game: Game, photo: PhotoLookup) -> Iterator[tuple[str, bytes]]:
    labels: list[Json] = []
    given = set[str]()
    for draft in (koan.draft for now in game.rounds for koan in now.koans):
        seen = draft.sighting
        if not (draft.mended and draft.koan) or (seen.koan and seen.koan.same_as(draft.koan)):
            continue
        if kept := {f"{name}.jpg": jpeg for name in seen.photos if (jpeg := photo(name))}:
            yield from ((name, jpeg) for name, jpeg in kept.items() if name not in given)
            given.update(kept)
            labels.append(
                {
                    "photos": list(kept),
                    **koan_to_dict(draft.koan),
                    "read_as": koan_to_dict(seen.koan)["bricks"] if seen.koan else [],
                    "clusters_left_out": len(seen_clusters(seen)) - len(draft.clusters),
                    "label_from": "the players' mends",
                }
            )
    yield "labels.jsonl", "".join(f"{json.dumps(label)}\n" for label in labels).encode()


def _zipped(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
            yield pipe.drained()
    yield pipe.drained()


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


def _download(parts: Iterator[bytes], name: str, media_type: str) -> Response:
    """Sent a photo at a time, as a long round's photos would not fit in a Pi's memory."""
    saved_as = {"content-disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(parts, media_type=media_type, headers=saved_as)
