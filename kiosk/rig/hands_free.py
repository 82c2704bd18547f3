"""Reads what is put on the stage, and gives it to the camera's table when that can take it."""

import asyncio
import logging

from calibration.arrays import Picture
from calibration.stage import is_bare
from kiosk.web import photos
from kiosk.web.table import MovedOn, Table
from kiosk.web.venue import Venue, new_code
from kiosk.workers.pool import WorkerError
from referee.game import stage
from referee.game.ledger import LedgerError
from referee.game.values import KIOSK, Refused

_log = logging.getLogger(__name__)


class HandsFree:
    def __init__(self, venue: Venue) -> None:
        self._venue = venue
        self._waiting: tuple[Picture, bool] | None = None
        self._was_emptied = False

    async def hold(self, rgb: Picture, *, upset: bool) -> None:
        """A koan that is put down before its turn waits. Only the latest picture counts."""
        if await asyncio.to_thread(is_bare, rgb):
            self._waiting, self._was_emptied = None, True
        else:
            self._waiting = rgb, upset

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

    async def _read(self, table: Table, rgb: Picture, upset: bool) -> None:
        moment, game = table.history.moment, table.game
        last = stage.last_shown(game)
        earlier = last.sighting if last and last.sighting.source == "camera" and not self._was_emptied else None
        # The first views stay, as the later ones are often just nudges.
        names = earlier.photos[: photos.MAX_VIEWS - 1] if earlier else ()
        seen = await photos.read(self._venue, table, "camera", names, (rgb,), may_differ=True)
        if seen.sighting.koan is None:
            self._was_emptied |= not upset  # in the dark, the koan may well be there still
            return
        if table.history.moment != moment or not stage.wants_koan(table.game):
            raise MovedOn
        if action := stage.response(game, seen.sighting, was_emptied=self._was_emptied):
            await photos.keep(self._venue, table, seen)
            await table.act(KIOSK, new_code(), action, moment)
        self._was_emptied = False
