"""Reads what is put on the stage, and gives it to the camera's table when that can take it."""

import asyncio
import logging
from typing import NamedTuple

from calibration.arrays import Picture
from calibration.stage import is_bare
from kiosk.web import photos
from kiosk.web.table import MovedOn, Table
from kiosk.web.venue import Venue, new_code
from kiosk.workers.looking import Seen
from kiosk.workers.pool import WorkerError
from referee.game import stage
from referee.game.ledger import LedgerError
from referee.game.values import KIOSK, Refused
from vision.watching import Settled

_log = logging.getLogger(__name__)


class _Begun(NamedTuple):
    """The reading of a frame, as the game stood at one moment."""

    rgb: Picture
    table: Table
    moment: int
    seen: asyncio.Task[Seen]


class HandsFree:
    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._waiting: Settled | None = None
        self._begun: _Begun | None = None
        self._was_emptied = False

    def anticipate(self, table: Table, rgb: Picture) -> None:
        """Reads a frame while the watcher makes sure of it. A reading cannot be called off, so one runs at a time."""
        if stage.wants_koan(table.game) and (self._begun is None or self._begun.seen.done()):
            seen = asyncio.create_task(self._look(table, rgb))
            seen.add_done_callback(lambda task: task.cancelled() or task.exception())  # it may never be awaited
            self._begun = _Begun(rgb, table, table.history.moment, seen)

    async def hold(self, settled: Settled) -> None:
        """A koan that is put down before its turn waits. Only the latest picture counts."""
        if await asyncio.to_thread(is_bare, settled.rgb):
            self._waiting, self._was_emptied = None, True
        else:
            self._waiting = settled

    def drop(self) -> None:
        self._waiting = None

    async def offer(self, table: Table) -> None:
        if self._waiting is None or not stage.wants_koan(table.game):
            return
        try:
            async with table.reading:
                table.announce()
                if stage.wants_koan(table.game):
                    await self._read(table, *self._waiting)
                    self._waiting = None
        except MovedOn:
            pass  # someone tapped meanwhile, so it is tried again on what follows
        except (WorkerError, Refused, LedgerError) as error:
            _log.warning("a koan on the stage was not taken: %s", error)
            self._waiting = None
        finally:
            table.announce()

    async def _look(self, table: Table, rgb: Picture) -> Seen:
        last = stage.last_shown(table.game)
        earlier = last.sighting if last and last.sighting.source == "camera" and not self._was_emptied else None
        # The first views stay, as the later ones are often just nudges.
        names = earlier.photos[: photos.MAX_VIEWS - 1] if earlier else ()
        return await photos.read(self._venue, table, "camera", names, (rgb,), may_differ=True)

    async def _read(self, table: Table, rgb: Picture, upset: bool) -> None:
        moment, game, begun = table.history.moment, table.game, self._begun
        if begun and begun.rgb is rgb and (begun.table, begun.moment) == (table, moment):
            self._begun, seen = None, await begun.seen
        else:
            seen = await self._look(table, rgb)
        if seen.sighting.koan is None:
            self._was_emptied |= not upset  # in the dark, the koan may well be there still
            return
        if table.history.moment != moment or not stage.wants_koan(table.game):
            raise MovedOn
        if action := stage.response(game, seen.sighting, was_emptied=self._was_emptied):
            await photos.keep(self._venue, table, seen)
            await table.act(KIOSK, new_code(), action, moment)
        self._was_emptied = False
