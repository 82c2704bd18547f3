"""All the tables on one server, and the things that they share."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cachetools import TTLCache

from kiosk.rig.state import Rig
from kiosk.storage.keeper import Keeper
from kiosk.web.settings import Settings
from kiosk.web.table import SOLVER_BEAT_SECONDS, Table
from kiosk.workers.looking import Look, Seen
from kiosk.workers.pool import Runner
from kiosk.workers.solving import Deal, Solved
from referee.game.events import BoxChanged
from referee.game.history import Step
from referee.game.ledger import GameRow, Ledger
from referee.game.questions import Question
from referee.game.state import Game, Seat
from referee.game.values import SOLVER, Refused

if TYPE_CHECKING:
    from hardware.camera import Camera

MAX_TABLES = 24
CAMERA_TABLE = 1
CODE_LENGTH = 6
TICKET_SECONDS = 300
_ABANDONED_SECONDS = 3 * 3600
_RETURN_SECONDS = 120
_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"  # none that look alike, and no vowels to spell words with


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))


@dataclass
class Venue:
    """`tickets` are the short-lived codes that each give one seat to a new phone.

    `duties` run for as long as the server does. `recovery` tells what became of a damaged database.
    """

    ledger: Ledger
    reader: Runner[Look, Seen]
    solver: Runner[Question | Deal, Solved]
    camera: "Camera | None" = None
    host: str = "127.0.0.1"
    solver_beat: float = SOLVER_BEAT_SECONDS
    rig: Rig = field(default_factory=Rig)
    duties: list[Callable[[], Coroutine[None, None, None]]] = field(default_factory=list)
    recovery: str | None = None
    tables: dict[int, Table] = field(default_factory=dict, init=False)
    reached_from_outside: bool = field(default=False, init=False)
    owner_is_told: bool = field(default=False, init=False)
    photo_bytes_in_hand: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        self.settings = Settings(self.ledger)
        self.keeper = Keeper(self.ledger)
        self.tickets: TTLCache[str, tuple[Table, Seat]] = TTLCache(1024, TICKET_SECONDS)
        self._opening = asyncio.Lock()
        self._on_duty: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        self.reader.start()
        self.solver.start()
        for row in self.ledger.open_games():
            table = self._seat(row)
            # Otherwise a server that is switched off each night would start each day with last year's tables in use.
            table.last_active -= _ABANDONED_SECONDS - _RETURN_SECONDS
            table.wake_solver()
        await self.new_game(CAMERA_TABLE, replacing=None)
        self.keeper.start()
        self._on_duty = [asyncio.create_task(duty()) for duty in self.duties]

    async def close_tables(self) -> None:
        for task in self._on_duty:
            task.cancel()
        await asyncio.gather(*self._on_duty, return_exceptions=True)
        for table in list(self.tables.values()):
            await table.close()

    def close(self) -> None:
        self.keeper.stop()
        self.reader.close()
        self.solver.close()

    @property
    def warnings(self) -> list[str]:
        """For the owner."""
        return [warning for warning in (self.recovery, self.keeper.trouble) if warning]

    def table_with_code(self, code: str) -> Table | None:
        return next((table for table in self.tables.values() if table.row.code == code), None)

    async def new_game(self, number: int, replacing: str | None) -> Table:
        """Archives the table's game if its code is `replacing`, so that a double tap starts only one."""
        async with self._opening:
            old = self.tables.get(number)
            return old if old and old.row.code != replacing else await self._replace(number)

    async def open_table(self) -> Table:
        """A table for a group with phones only. When all are taken, one that was left long ago is cleared."""
        async with self._opening:
            numbers = range(CAMERA_TABLE + 1, MAX_TABLES + 1)
            number = min(numbers, key=lambda n: self.tables[n].last_active if n in self.tables else float("-inf"))
            if number in self.tables and time.monotonic() - self.tables[number].last_active < _ABANDONED_SECONDS:
                raise Refused(f"All {MAX_TABLES} tables are in use. The owner can close one in the settings.")
            return await self._replace(number)

    async def close_table(self, number: int) -> None:
        async with self._opening:
            if number == CAMERA_TABLE:
                await self._replace(number)
            elif table := self.tables.get(number):
                await asyncio.to_thread(self.ledger.archive, table.row.id)
                await self.tables.pop(number).close()

    async def _replace(self, number: int) -> Table:
        old, same_bricks = self.tables.get(number), None
        if old and old.game.box != Game().box:
            same_bricks = Step(actor=SOLVER, key="", events=(BoxChanged(box=old.game.box),))
        table = self._seat(await asyncio.to_thread(self.ledger.new_game, number, new_code(), same_bricks))
        if old:
            await old.close()
        return table

    def _seat(self, row: GameRow) -> Table:
        self.tables[row.table] = Table(row, self.ledger, self.solver, self.solver_beat)
        return self.tables[row.table]
