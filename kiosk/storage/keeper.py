"""Takes the daily backup while the server runs. That reads every page, so it is also what finds hidden damage."""

import logging
import shutil
import threading
import time
from contextlib import suppress

from kiosk.storage.backups import automatic_backups, back_up, drop_old_backups, next_automatic_backup
from kiosk.storage.folder import disk_errors
from referee.game.ledger import DamageError, Ledger, LedgerError

FIRST_LOOK_SECONDS = 5
QUIET_SECONDS = 120
_DAY_SECONDS = 24 * 3600
_ROOM_FOR_PLAY_BYTES = 200_000_000
_log = logging.getLogger(__name__)


class Keeper:
    """`trouble` says why the latest backup failed, if it did."""

    def __init__(self, ledger: Ledger) -> None:
        self.trouble: str | None = None
        self._ledger, self._data = ledger, ledger.path.parent
        self._stopping = threading.Event()

    def start(self) -> None:
        # A daemon, so that a stop need not wait for a long copy. The next start clears away what is left of it.
        threading.Thread(target=self._watch, name="backups", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    @property
    def latest(self) -> float | None:
        """When the newest backup was taken, by `time.time`."""
        return backups[-1].stat().st_mtime if (backups := automatic_backups(self._data)) else None

    def back_up_if_due(self) -> None:
        try:
            with disk_errors(f"cannot use {self._data}"):
                # A backup from the future means that the clock was set back, and waiting for it could take years.
                if self.latest is None or abs(time.time() - self.latest) > _DAY_SECONDS:
                    self._back_up()
            self.trouble = None
        except DamageError as error:
            self._ledger.on_damage(error)
        except LedgerError as error:
            if self.trouble != (trouble := f"No backup could be taken: {error}."):
                _log.error("%s", trouble)
            self.trouble = trouble

    def _back_up(self) -> None:
        if shutil.disk_usage(self._data).free < self._ledger.path.stat().st_size + _ROOM_FOR_PLAY_BYTES:
            raise LedgerError("the disk is nearly full. Lower the photos' budget, or free some space")
        back_up(self._data, next_automatic_backup(self._data))
        drop_old_backups(self._data)

    def _watch(self) -> None:
        """On a memory card, a large copy holds up every other write, so it waits for a lull."""
        seconds, writes = FIRST_LOOK_SECONDS, None
        with suppress(LedgerError):  # the ledger was closed during a backup
            while not self._stopping.wait(seconds):
                if writes in (None, self._ledger.writes):
                    self.back_up_if_due()
                seconds, writes = QUIET_SECONDS, self._ledger.writes
