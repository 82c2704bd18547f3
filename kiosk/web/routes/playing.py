"""The routes that a phone and a kiosk share."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field, NonNegativeInt, PositiveInt
from pydantic_core import to_json

from kiosk.samples import SAMPLES
from kiosk.web import exports, photos
from kiosk.web.access import Screen
from kiosk.web.invitations import invitation
from kiosk.web.koan_codes import Labels, drawing, remembered_drawing
from kiosk.web.private_view import masters_view
from kiosk.web.public_view import Json
from kiosk.web.streams import view_response, view_stream
from kiosk.web.uploads import MAX_PHOTO_BYTES, Upload
from kiosk.web.venue import new_code
from kiosk.workers.pool import WorkerError
from kiosk.workers.solving import Deal
from referee.box import Box
from referee.describe import piece_list
from referee.game import actions
from referee.game.permissions import is_master, may_move_seat
from referee.game.state import Game
from referee.game.values import Difficulty, Refused, Value
from referee.rules import MAX_CHARACTERS, complete, parse

_Result = TypeVar("_Result")
_FOR_GOOD = {"cache-control": "private, max-age=31536000, immutable"}

Key = Annotated[str, Field(pattern=r"^[\w.-]{1,64}$", description="The sender's own: an action with it is done once.")]


class Move(Value):
    key: Key
    seen: int | None = Field(None, description="The `moment` last shown. The action is refused if it is past.")
    action: actions.Request


class Typed(Value):
    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]


class SeatNumber(Value):
    seat: PositiveInt


def _check_seat_can_move(screen: Screen, number: int) -> None:
    seat = screen.table.game.seat(number)
    if not may_move_seat(screen.table.game, screen.actor, number):
        raise Refused("Only the kiosk or the Master can do that for another player.")
    if screen.actor.seat != number and seat.phone and screen.table.phone_is_awake(number):
        raise Refused(f"{seat.name}'s phone is still in the game. If it has just died, try again in half a minute.")


def _masters_game(screen: Screen) -> Game:
    """The very state that was checked: by the time that it is used, the table may have another Master."""
    game = screen.table.game
    if not is_master(game, screen.actor):
        raise HTTPException(403, "That is for the Master only.")
    return game


async def _computed(screen: Screen, work: Callable[[], _Result]) -> _Result:
    """One job at a time for a screen, and on other threads than the actions', so that no tap queues behind drawings."""
    async with screen.table.computing[screen.actor]:
        return await run_in_threadpool(work)


def _understood(text: str, box: Box) -> Json:
    parsed = parse(text, box)
    return {
        "status": parsed.status,
        "readings": [reading.text for reading in parsed.readings],
        "message": parsed.message,
        "marked": parsed.marked,
        "suggestions": [reading.text for reading in parsed.suggestions],
        "completions": complete(text, box),
    }


def playing_routes(find_screen: Callable[..., Awaitable[Screen]]) -> APIRouter:
    router = APIRouter()
    asking = Depends(find_screen)

    @router.get("/view")
    async def view(screen: Annotated[Screen, asking]) -> Response:
        """All that this screen shows."""
        return view_response(screen)

    @router.get("/events")
    async def events(screen: Annotated[Screen, asking]) -> StreamingResponse:
        """The view as server-sent events."""
        return StreamingResponse(view_stream(screen), media_type="text/event-stream")

    @router.post("/ping", status_code=204, dependencies=[asking])
    async def ping() -> None:
        """Says that the phone is still awake, so that nobody else can move its seat."""

    @router.post("/actions")
    async def act(move: Move, screen: Annotated[Screen, asking]) -> Response:
        if isinstance(move.action, actions.DropPhone):
            _check_seat_can_move(screen, move.action.seat)
        await screen.table.act(screen.actor, move.key, move.action, move.seen)
        return view_response(screen)

    @router.post("/photos", max_body_size=MAX_PHOTO_BYTES)
    async def show_photo(
        request: Request, key: Key, screen: Annotated[Screen, asking], other_side: bool = False
    ) -> Response:
        """The body is the picture file itself."""
        with Upload(request, screen.venue) as upload:
            await photos.show(screen, key, "photo", upload.received, other_side)
        return view_response(screen)

    @router.post("/samples/{name}")
    async def show_sample(name: str, key: Key, screen: Annotated[Screen, asking]) -> Response:
        if (files := photos.samples().get(name)) is None:
            raise HTTPException(404, "There is no such sample.")
        read = partial(asyncio.to_thread, lambda: tuple((SAMPLES / file).read_bytes() for file in files))
        await photos.show(screen, key, "sample", read, other_side=False)
        return view_response(screen)

    @router.get("/photos/{name}.jpg")
    def photo(name: str, screen: Annotated[Screen, asking]) -> Response:
        if (jpeg := screen.venue.ledger.photo(screen.table.row.id, name)) is None:
            raise HTTPException(404, "That photo is no longer kept.")
        return Response(jpeg, media_type="image/jpeg", headers=_FOR_GOOD)

    @router.get("/drawing.svg")
    async def draw(
        screen: Annotated[Screen, asking],
        koan: Annotated[str, Query(max_length=3000)],
        turns: Annotated[int, Query(ge=0, le=3)] = 0,
        highlight: Annotated[list[NonNegativeInt] | None, Query(max_length=64)] = None,
        labels: Labels = "none",
    ) -> Response:
        # Were the Master's secret offers remembered too, a student could tell them by how soon they came.
        paint = remembered_drawing if to_json(koan) in screen.table.public else drawing
        svg = await _computed(screen, partial(paint, koan, turns, frozenset(highlight or ()), labels))
        return Response(svg, media_type="image/svg+xml", headers=_FOR_GOOD)

    @router.get("/koans/{number}")
    async def describe(number: int, screen: Annotated[Screen, asking]) -> Json:
        """What a marked koan physically is, piece by piece."""
        koan = screen.table.game.round.koan(number).draft.koan
        lines = piece_list(koan).splitlines() if koan else []
        return {"pieces": [re.sub(" {2,}", ": ", line.strip()) for line in lines]}

    @router.post("/understand")
    async def understand(typed: Typed, screen: Annotated[Screen, asking]) -> Json:
        """The read-backs of a rule or a guess, and ways to finish it. It is free, and never looks at the rule."""
        return await _computed(screen, partial(_understood, typed.text, screen.table.game.box))

    @router.get("/secrets")
    def secrets(screen: Annotated[Screen, asking]) -> Response:
        """The Master's view. A kiosk gets it only for a Master with no phone."""
        return Response(to_json(masters_view(_masters_game(screen))), media_type="application/json")

    @router.get("/deck")
    async def deck(difficulty: Difficulty, screen: Annotated[Screen, asking]) -> Json:
        """A few rules for the Master to pick from."""
        box = _masters_game(screen).box
        try:
            async with screen.table.dealing:
                dealt = await screen.venue.solver.run(Deal(box, difficulty))
        except WorkerError as error:
            raise HTTPException(503, f"The deck could not be dealt: {error}.") from None
        return {"cards": [{"text": card.text, "reading": card.reading} for card in dealt.cards]}

    @router.get("/invitation")
    async def invite(request: Request, screen: Annotated[Screen, asking]) -> Json:
        return invitation(request, screen.venue, screen.table.row.code)

    @router.post("/tickets")
    async def ticket(request: Request, wanted: SeatNumber, screen: Annotated[Screen, asking]) -> Json:
        """A code that moves one seat to whichever phone uses it first, within five minutes."""
        _check_seat_can_move(screen, wanted.seat)
        code = new_code()
        screen.venue.tickets[code] = screen.table, screen.table.game.seat(wanted.seat)
        return invitation(request, screen.venue, code)

    @router.get("/rounds/{number}.json")
    def export_round(number: int, screen: Annotated[Screen, asking]) -> Response:
        return exports.round_file(screen.table.game, number, partial(screen.venue.ledger.photo, screen.table.row.id))

    @router.get("/cases.zip")
    def export_cases(screen: Annotated[Screen, asking]) -> Response:
        return exports.cases_file(screen.table.game, partial(screen.venue.ledger.photo, screen.table.row.id))

    return router
