"""The routes for a phone that has no seat yet."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, Field

from kiosk.drawing.palette import PALETTE, ink_on
from kiosk.web.access import GAME_COOKIE, Attempts, TheVenue, own_phone, set_cookie
from kiosk.web.photos import samples
from kiosk.web.public_view import Json
from kiosk.web.venue import CAMERA_TABLE, new_code
from referee.catalogue import CATALOGUE
from referee.game import actions
from referee.game.values import Refused, Value, player
from referee.rules import MAX_CHARACTERS

router = APIRouter()
_NEWCOMER = player(0)


class Knock(Value):
    """A table's join code with a name, or a seat's ticket without one."""

    code: Annotated[str, Field(max_length=20), AfterValidator(lambda code: "".join(code.split()).upper())]
    name: actions.Name | None = None


@router.post("/join")
async def join(knock: Knock, request: Request, response: Response, venue: TheVenue) -> Json:
    attempts: Attempts = request.app.state.code_attempts
    attempts.check(request)
    phone = own_phone(request, response)
    table, seat = venue.tickets.get(knock.code) or (venue.table_with_code(knock.code), None)
    # A ticket is for the seat as it was, so it is void once any phone but this one has taken that.
    if table is None or table.closed or (seat and table.game.seat(seat.number).phone not in (seat.phone, phone)):
        raise attempts.failed(request, "That code is not in use. Look at the kiosk for the current one.")
    if seat:
        await table.act(_NEWCOMER, new_code(), actions.TakeSeat(seat=seat.number, phone=phone))
    elif knock.name:
        await table.act(_NEWCOMER, new_code(), actions.Join(name=knock.name, phone=phone))
    elif all(taken.phone != phone for taken in table.game.seats):
        raise Refused("Type your name to join.")
    set_cookie(response, GAME_COOKIE, str(table.row.id))
    return {"table": table.row.table}


@router.get("/about")
async def about(venue: TheVenue) -> Json:
    """What the pages need to know that is the same for every game."""
    return {
        "colours": [{"name": name, "fill": fill, "ink": ink_on(fill)} for name, fill in PALETTE.items()],
        "shapes": CATALOGUE,
        "samples": list(samples()),
        "camera_table": CAMERA_TABLE if venue.camera else None,
        "longest_name": actions.MAX_NAME,
        "longest_rule": MAX_CHARACTERS,
    }
