"""The routes that only a kiosk has: new games, other tables, and the camera."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from kiosk.web import photos
from kiosk.web.access import Screen, TheVenue, kiosk_screen, kiosk_table
from kiosk.web.invitations import invitation
from kiosk.web.public_view import Json
from kiosk.web.routes.playing import Key
from kiosk.web.streams import view_response
from kiosk.web.venue import CAMERA_TABLE
from referee.game.values import KIOSK, Value

if TYPE_CHECKING:
    from calibration.arrays import Picture
    from hardware.camera import Camera

router = APIRouter()
TheKiosk = Annotated[Screen, Depends(kiosk_screen)]
_LIVE_SIDE, _LIVE_QUALITY = 960, 75
_FULL_QUALITY = 95


class NewGame(Value):
    """`replacing` is the join code of the game to archive. If that has gone already, nothing happens."""

    replacing: str | None = None


@router.post("/games")
async def new_game(wanted: NewGame, venue: TheVenue, number: Annotated[int, Depends(kiosk_table)]) -> Response:
    return view_response(Screen(venue, await venue.new_game(number, wanted.replacing), KIOSK))


@router.post("/tables")
async def open_table(request: Request, screen: TheKiosk) -> Json:
    """Opens another table, for a group that plays with phones only."""
    table = await screen.venue.open_table()
    return {"table": table.row.table, **invitation(request, screen.venue, table.row.code)}


def _camera(screen: Screen) -> "Camera":
    if screen.venue.camera is None or screen.table.row.table != CAMERA_TABLE:
        raise HTTPException(404, "This table has no camera.")
    return screen.venue.camera


def live_jpeg(camera: "Camera", full: bool = False) -> Response:
    from kiosk.jpeg import to_jpeg  # NumPy and OpenCV stay out of a server that has no camera

    if (frame := camera.latest()) is None:
        raise HTTPException(503, camera.status.message)
    side, quality = (max(frame.rgb.shape), _FULL_QUALITY) if full else (_LIVE_SIDE, _LIVE_QUALITY)
    return Response(to_jpeg(frame.rgb, side, quality), media_type="image/jpeg")


@router.get("/camera.jpg")
def live_picture(screen: TheKiosk, full: bool = False) -> Response:
    return live_jpeg(_camera(screen), full)


@router.get("/rig")
async def rig(screen: TheKiosk) -> Json:
    """How the camera and the pins are, or null for what the server does not have."""
    camera = screen.venue.camera
    return {"camera": camera and camera.status.message, "panel_trouble": screen.venue.rig.panel_trouble}


@router.post("/camera")
async def show_camera(key: Key, screen: TheKiosk, other_side: bool = False) -> Response:
    camera = _camera(screen)
    from hardware.camera import CameraError

    def capture() -> tuple["Picture"]:
        try:
            return (camera.capture().rgb,)
        except CameraError as error:
            raise HTTPException(503, str(error)) from None

    await photos.show(screen, key, "camera", lambda: asyncio.to_thread(capture), other_side)
    return view_response(screen)
