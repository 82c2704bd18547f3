"""The guided calibration, for the owner. Picture libraries are imported only once it is used."""

import asyncio
import time
from typing import TYPE_CHECKING

from fastapi import APIRouter, Depends, HTTPException, Response

from kiosk.web.access import TheVenue, owner
from kiosk.web.public_view import Json
from kiosk.web.routes.kiosk import live_jpeg
from kiosk.web.venue import CAMERA_TABLE, Venue
from kiosk.workers.looking import Look
from kiosk.workers.pool import WorkerError
from referee.catalogue import COLOURS
from referee.game.values import Refused, Value

if TYPE_CHECKING:
    from calibration.guide import Guide
    from calibration.profile import Profile
    from hardware.camera import Camera

router = APIRouter(dependencies=[Depends(owner)])


class StepTaken(Value):
    """`number` is that of the step on the screen, so that a double tap takes only one."""

    number: int
    skip: bool = False


def _camera(venue: Venue) -> "Camera":
    if venue.camera is None:
        raise HTTPException(404, "This server has no camera.")
    return venue.camera


def _guide(venue: Venue) -> "Guide":
    if venue.rig.guide is None:
        raise Refused("Start the calibration first.")
    venue.rig.guided_at = time.monotonic()
    return venue.rig.guide


def _progress(guide: "Guide") -> Json:
    step = guide.step and {"title": guide.step.title, "words": guide.step.words, "skip": guide.step.skip}
    return {"number": guide.number, "of": len(guide.steps), "step": step}


async def _adopt(venue: Venue, profile: "Profile | None") -> None:
    from calibration.profile import ProfileError, save_profile

    try:
        if venue.rig.profile_path:
            await asyncio.to_thread(save_profile, profile, venue.rig.profile_path)
    except ProfileError as error:
        raise HTTPException(507, f"That was not saved: {error}.") from None
    venue.rig.profile = profile


@router.post("")
async def start(venue: TheVenue) -> Json:
    """Starts afresh, with the colours of the camera's table. The old profile stays until the empty stage is taken."""
    _camera(venue)
    from calibration.guide import Guide

    venue.rig.guide = Guide(venue.tables[CAMERA_TABLE].game.box.colours)
    return _progress(_guide(venue))


@router.delete("", status_code=204)
async def forget(venue: TheVenue) -> None:
    _camera(venue)
    await _adopt(venue, None)


@router.get("/camera.jpg")
def live_picture(venue: TheVenue) -> Response:
    return live_jpeg(_camera(venue))


@router.get("/advice")
def advice(venue: TheVenue) -> list[str]:
    """Hands-free play pauses for as long as this is being asked."""
    guide, camera = _guide(venue), _camera(venue)
    frame = camera.latest()
    return [item.words for item in guide.advice(frame.rgb)] if frame else [camera.status.message]


@router.post("/relock", status_code=204)
async def relock(venue: TheVenue) -> None:
    """Has a Pi camera find its focus, exposure and white balance again."""
    _camera(venue).relock()


@router.post("/steps")
async def take_step(taken: StepTaken, venue: TheVenue) -> Json:
    guide, camera = _guide(venue), _camera(venue)
    from calibration.guide import CalibrationError
    from hardware.camera import CameraError
    from kiosk.rig.calibrating import bricks_in

    async with venue.rig.stepping:
        try:
            if guide.step and taken.number == guide.number and taken.skip:
                guide.skip()
            elif guide.step and taken.number == guide.number:
                rgb = await asyncio.to_thread(lambda: guide.straightened(camera.capture().rgb))
                seen = await venue.reader.run(Look({}, (rgb,), COLOURS)) if guide.step.needs_bricks else None
                await asyncio.to_thread(guide.take, rgb, bricks_in(seen.sighting, rgb) if seen else ())
        except CalibrationError as error:
            raise Refused(str(error)) from None
        except (CameraError, WorkerError) as error:
            raise HTTPException(503, f"That picture was not taken: {error}") from None
        if guide.is_usable and guide.profile != venue.rig.profile:
            await _adopt(venue, guide.profile)
    return _progress(guide)
