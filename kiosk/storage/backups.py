"""A backup is a folder like the data folder, with the database and the camera's profile. It is whole or not there."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kiosk.rig.state import PROFILE_NAME
from kiosk.storage.folder import DATABASE, UNFINISHED, claimed, disk_errors, next_numbered, numbered, swap_in
from referee.files import move, write_whole
from referee.game.ledger import Ledger, LedgerError

KEPT = 3


def automatic_backups(data: Path) -> list[Path]:
    """The oldest first."""
    return numbered(data / "backups")


def next_automatic_backup(data: Path) -> Path:
    return next_numbered(data / "backups")


def checked_copy(source: Path, target: Path) -> None:
    """Copies the database of one folder to another, even from under a running server. Raises `DamageError`."""
    with closing(Ledger(source / DATABASE, read_only=True)) as ledger:
        ledger.copy_to(target / DATABASE)
    with closing(Ledger(target / DATABASE, read_only=True)) as copy:
        copy.check_every_page()
        copy.check_open_games()


def back_up(data: Path, target: Path) -> None:
    with disk_errors(f"cannot write {target}"):
        if target.exists():
            raise LedgerError(f"{target} is there already. Name a new folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as scratch:
            checked_copy(data, Path(scratch))
            _copy_profile(data, Path(scratch))
            move(Path(scratch), target)


def drop_old_backups(data: Path) -> None:
    for backup in automatic_backups(data)[:-KEPT]:
        shutil.rmtree(backup, ignore_errors=True)


def restore(backup: Path, data: Path) -> Path:
    """Returns the folder in which what it replaced has been set aside."""
    with claimed(data), disk_errors(f"cannot restore to {data}"):
        with TemporaryDirectory(prefix=UNFINISHED, dir=data) as scratch:
            checked_copy(backup, Path(scratch))
            aside = swap_in(data, Path(scratch) / DATABASE, f"Replaced by `koan restore` from {backup}.")
        _copy_profile(data, aside)
        _copy_profile(backup, data)
        # A later recovery starts from the newest backup, which must not bring back the games just set aside.
        with suppress(LedgerError):
            back_up(data, next_automatic_backup(data))
    return aside


def _copy_profile(source: Path, target: Path) -> None:
    if (source / PROFILE_NAME).exists():
        write_whole(target / PROFILE_NAME, (source / PROFILE_NAME).read_bytes())
