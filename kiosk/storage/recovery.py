"""Finds that the database is damaged, sets it aside, and builds another from a backup and what can still be read."""

from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kiosk.storage.backups import automatic_backups, checked_copy
from kiosk.storage.folder import DATABASE, UNFINISHED, disk_errors, swap_in
from referee.game.ledger import DamageError, Ledger, LedgerError
from referee.game.salvage import salvage


def damage_in(data: Path) -> str | None:
    """Looks only at what a start needs, and writes nothing. Any other fault is left for the real opening to report."""
    if _is_empty(data / DATABASE):
        was_used = automatic_backups(data) or not _is_empty(data / f"{DATABASE}-wal")
        return "it was missing or empty" if was_used else None
    try:
        with closing(Ledger(data / DATABASE, read_only=True)) as ledger:
            if automatic_backups(data) or not ledger.is_blank:
                ledger.check_open_games()
    except DamageError as error:
        return str(error).rpartition(f"{DATABASE}: ")[2]
    except LedgerError:
        pass
    return None


def recover(data: Path, damage: str) -> str:
    """The folder must have been claimed. Returns what to tell the owner."""
    with (
        disk_errors(f"the database is damaged ({damage}), and no other can be written in {data}"),
        TemporaryDirectory(prefix=UNFINISHED, dir=data) as scratch,
    ):
        backup = _copy_newest_sound_backup(data, Path(scratch))
        with closing(Ledger(Path(scratch) / DATABASE)) as fresh:
            steps = _salvage(data / DATABASE, fresh)
            fresh.empty_log()
        base = f"the backup {backup.name} and " if backup else ""
        report = (
            f"The database was damaged: {damage}. It has been rebuilt from {base}the {steps:,} "
            f"{'later ' if backup else ''}actions that could still be read, so the latest may be missing."
        )
        aside = swap_in(data, Path(scratch) / DATABASE, report)
    return f"{report} The damaged file is kept in {aside}."


def _is_empty(path: Path) -> bool:
    with disk_errors(f"cannot use {path}"):
        return not (path.exists() and path.stat().st_size)


def _copy_newest_sound_backup(data: Path, scratch: Path) -> Path | None:
    for backup in reversed(automatic_backups(data)):
        with suppress(DamageError):
            if not _is_empty(backup / DATABASE):
                checked_copy(backup, scratch)
                return backup
        (scratch / DATABASE).unlink(missing_ok=True)
    return None


def _salvage(path: Path, fresh: Ledger) -> int:
    if _is_empty(path):  # SQLite would delete the log of an empty file
        return 0
    with closing(Ledger(path, read_only=True, unchecked=True)) as damaged:
        return salvage(damaged, fresh)
