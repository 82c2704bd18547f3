"""Looks into a data folder, adds to it, and spoils it."""

from contextlib import closing

from kiosk.storage.folder import DATABASE
from referee.game.ledger import Ledger

PAGE = 4096


def steps_in(folder):
    with closing(Ledger(folder / DATABASE, read_only=True)) as ledger:
        ledger.check_every_page()
        return [step for step, _ in ledger.replay(1)]


def play(data, step):
    with closing(Ledger(data / DATABASE)) as ledger:
        ledger.append(1, step)


def spoil(folder, table):
    """Overwrites the first page of a table or an index, and returns the spoilt file."""
    with closing(Ledger(folder / DATABASE, read_only=True)) as ledger, ledger.transaction() as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    with (folder / DATABASE).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    return (folder / DATABASE).read_bytes()


def set_aside(data):
    return [file.read_bytes() for file in sorted(data.glob(f"set-aside/*/{DATABASE}"))]
