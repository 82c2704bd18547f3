"""The routes behind the owner's PIN: settings, tables, and past games."""

import asyncio
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field

from kiosk.storage.pin import PIN_PATTERN
from kiosk.web import exports
from kiosk.web.access import KIOSK_COOKIE, TableNumber, TheVenue, owner, set_cookie
from kiosk.web.public_view import Json
from kiosk.web.settings import PHOTO_MEGABYTES
from kiosk.web.venue import Venue
from referee.game.ledger import DamageError, GameRow
from referee.game.state import Game
from referee.game.values import Value

router = APIRouter(dependencies=[Depends(owner)])
_PAGE = 20
_LAST_ID = 2**63 - 1
GameId = Annotated[int, Path(ge=1, le=_LAST_ID)]


class NewSettings(Value):
    photo_megabytes: Annotated[int, Field(ge=PHOTO_MEGABYTES[0], le=PHOTO_MEGABYTES[-1])] | None = None
    pin: Annotated[str, Field(pattern=PIN_PATTERN)] | None = None


def _settings(venue: Venue) -> Json:
    profile, backup = venue.rig.profile, venue.keeper.latest
    calibrated = profile and {"from": "the mat" if profile.has_mat else "bricks", "colours": list(profile.colours)}
    return {
        "photo_megabytes": venue.settings.photo_megabytes,
        "photo_bytes_used": venue.ledger.photo_bytes(),
        "camera": venue.camera and {"status": venue.rig.notice or venue.camera.status.message, "profile": calibrated},
        "backup": backup and time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(backup)),
        "warnings": venue.warnings,
    }


def _summary(venue: Venue, row: GameRow) -> Json:
    try:
        game = venue.ledger.history(row.id).game
    except DamageError:  # One spoilt game must not hide the others. Its export says what is wrong.
        game = Game()
    players = [seat.name for seat in game.seats]
    return {"id": row.id, "table": row.table, "started": row.started, "players": players, "rounds": len(game.rounds)}


@router.get("/settings")
async def settings(venue: TheVenue) -> Json:
    if venue.recovery and not venue.owner_is_told:
        venue.owner_is_told = True
        for table in venue.tables.values():
            table.announce()
    return await asyncio.to_thread(_settings, venue)


@router.patch("/settings")
def change_settings(wanted: NewSettings, venue: TheVenue) -> Json:
    """A smaller budget drops the oldest photos at once."""
    if wanted.photo_megabytes:
        venue.settings.set_photo_megabytes(wanted.photo_megabytes)
    if wanted.pin:
        venue.settings.set_pin(wanted.pin)
    return _settings(venue)


@router.get("/tables")
async def tables(venue: TheVenue) -> list[Json]:
    return [
        {"table": number, "code": table.row.code, "players": [table.game.name(seat) for seat in table.game.present]}
        for number, table in sorted(venue.tables.items())
    ]


@router.delete("/tables/{table}", status_code=204)
async def close_table(table: TableNumber, venue: TheVenue) -> None:
    """Archives the table's game."""
    await venue.close_table(table)


@router.post("/tables/{table}/kiosk", status_code=204)
async def make_kiosk(table: TableNumber, response: Response, venue: TheVenue) -> None:
    """Makes this browser the table's kiosk."""
    await venue.new_game(table, replacing=None)
    set_cookie(response, KIOSK_COOKIE, venue.settings.kiosk_pass(table))


@router.get("/games")
def games(venue: TheVenue, before: Annotated[int, Query(ge=1, le=_LAST_ID)] = _LAST_ID) -> list[Json]:
    """The latest games, a page at a time."""
    return [_summary(venue, row) for row in venue.ledger.games(before, _PAGE)]


@router.get("/games/{game}/rounds/{number}.json")
def export_round(game: GameId, number: int, venue: TheVenue) -> Response:
    return exports.round_file(venue.ledger.history(game).game, number, partial(venue.ledger.photo, game))


@router.get("/games/{game}/cases.zip")
def export_cases(game: GameId, venue: TheVenue) -> Response:
    return exports.cases_file(venue.ledger.history(game).game, partial(venue.ledger.photo, game))
