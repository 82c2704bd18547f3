"""What lies where in the data folder, and how its database is swapped for another without losing either."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from referee.files import move, write_whole
from referee.game.ledger import LedgerError

DATABASE = "koan.sqlite3"
UNFINISHED = ".unfinished-"
_NEXT = "koan.next"
_SET_ASIDE = "set-aside"
# A database and its log make sense only together.
_PARTS = (f"{DATABASE}-wal", f"{DATABASE}-journal", f"{DATABASE}-shm", DATABASE)


@contextmanager
def claimed(data: Path) -> Iterator[None]:
    """Keeps out any other server or restore, and finishes what a crash cut short."""
    lock = FileLock(data / "koan.lock", timeout=1)
    with disk_errors(f"cannot use {data}"):
        data.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise LedgerError(f"cannot use {data}: another Koan Referee is using it") from None
    try:
        with disk_errors(f"cannot use {data}"):
            _finish_swap(data)
            for scrap in (*data.glob(f"{UNFINISHED}*"), *data.glob(f"backups/{UNFINISHED}*")):
                shutil.rmtree(scrap)
        yield
    finally:
        lock.release()


@contextmanager
def disk_errors(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LedgerError(f"{what}: {error.strerror or error}") from None


def numbered(parent: Path) -> list[Path]:
    """The oldest first. Their numbers give the order, since the clock may have been set back."""
    folders = (folder for folder in parent.glob("*") if re.fullmatch(r"\d+_[\d-]+", folder.name))
    return sorted(folders, key=_number)


def next_numbered(parent: Path) -> Path:
    return parent / f"{max(map(_number, numbered(parent)), default=0) + 1:04}_{date.today()}"


def swap_in(data: Path, database: Path, reason: str) -> Path:
    """Returns the folder in which the database that it replaces has been set aside."""
    aside = next_numbered(data / _SET_ASIDE)
    aside.mkdir(parents=True)
    write_whole(aside / "reason.txt", f"{reason}\n".encode(errors="replace"))
    move(database, data / _NEXT)
    _finish_swap(data)
    return aside


def _finish_swap(data: Path) -> None:
    if not (data / _NEXT).exists():
        return
    *_, aside = numbered(data / _SET_ASIDE)
    for name in _PARTS:
        if (data / name).exists():
            move(data / name, aside / name)
    move(data / _NEXT, data / DATABASE)


def _number(folder: Path) -> int:
    return int(folder.name.partition("_")[0])
