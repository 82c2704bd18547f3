"""Follows the camera's frames for the server: slowly while the stage is still, quickly while hands are on it."""

import asyncio
import logging
import math

from hardware.camera import Camera, CameraError, Frame
from kiosk.rig.hands_free import HandsFree
from kiosk.rig.upkeep import Upkeep
from kiosk.web.venue import CAMERA_TABLE, Venue
from vision.watching import STILL_SECONDS, Watcher

_IDLE_SECONDS, _BUSY_SECONDS = 0.2, STILL_SECONDS / 2
_SURVEY_SECONDS = 10.0
_log = logging.getLogger(__name__)


class Lookout:
    def __init__(self, venue: Venue, camera: Camera, hands_free: bool = True) -> None:
        self._venue, self._camera = venue, camera
        self._watcher = Watcher()
        self._hands_free = HandsFree(venue) if hands_free else None
        self._upkeep = Upkeep(venue.rig, camera)
        self._surveyed_at = self._seen_at = -math.inf

    async def run(self) -> None:
        while True:
            try:
                if frame := await self._next_frame():
                    await self.see(frame)
            except Exception:  # one odd picture must not end the watching for the rest of the day
                _log.exception("the stage could not be watched")
                await asyncio.sleep(_SURVEY_SECONDS)

    async def see(self, frame: Frame) -> None:
        self._seen_at, rig = frame.taken_at, self._venue.rig
        if frame.taken_at - self._surveyed_at > _SURVEY_SECONDS:
            self._surveyed_at, notice = frame.taken_at, rig.notice
            self._watcher.watch(await asyncio.to_thread(self._upkeep.survey, frame.rgb, frame.taken_at))
            if rig.notice != notice:
                self._venue.tables[CAMERA_TABLE].announce()
        if self._hands_free is None:
            return
        settled = await asyncio.to_thread(self._watcher.see, frame.rgb, frame.taken_at)
        table = self._venue.tables[CAMERA_TABLE]
        if rig.is_being_calibrated:
            self._hands_free.drop()
        elif settled:
            await self._hands_free.hold(settled)
        elif self._watcher.just_left is frame.rgb:
            self._hands_free.anticipate(table, frame.rgb)
        if not self._watcher.stirring:
            await self._hands_free.offer(table)

    async def _next_frame(self) -> Frame | None:
        if not (self._hands_free and self._watcher.stirring) or self._camera.latest() is None:
            await asyncio.sleep(_IDLE_SECONDS)
            return self._camera.latest()
        await asyncio.sleep(self._seen_at + _BUSY_SECONDS - asyncio.get_running_loop().time())
        try:
            return await asyncio.to_thread(self._camera.capture, 1.0)
        except CameraError:
            return None
