"""Start-up and a turn with an empty database, and with ten years of games and a full budget of photos.

A year is taken as 1,000 games of five rounds. Times are the median CPU time of the server's process, after its
imports. It exits with 1 if either is over a quarter slower. Linux only; it writes about 3 GB.
"""

import asyncio
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import randbytes
from statistics import median

import click
from bots.group import Group
from bots.screen import Record
from bots.server import KoanServe
from long_round import PHOTO_BYTES, cost

from kiosk.storage.backups import back_up, next_automatic_backup
from kiosk.storage.folder import DATABASE
from kiosk.web.settings import DEFAULT_PHOTO_MEGABYTES
from referee.game.ledger import Ledger

ROUNDS_A_GAME = 5
MOST_SLOWING = 1.25
_TRIES = 7


async def play_a_game(server: KoanServe) -> None:
    async with Group(server.url, 1, Record()) as group:
        for _ in range(ROUNDS_A_GAME):
            await group.play_round()
        await group.new_game()


def store_games(data: Path, games: int, photo_megabytes: int) -> int:
    """Copies one game that the bots have played. Returns the number of steps stored."""
    with KoanServe(data) as server:
        asyncio.run(play_a_game(server))
    with closing(Ledger(data / DATABASE)) as ledger, ledger.transaction() as db:
        steps = db.execute("SELECT step FROM steps WHERE game = 2").fetchall()
        for _ in range(games):
            game = db.execute("INSERT INTO games (table_number, code, archived) VALUES (1, 'PAST', 1)").lastrowid
            db.executemany("INSERT INTO steps (game, step) VALUES (?, ?)", [(game, step) for (step,) in steps])
        for name in range(photo_megabytes * 10**6 // PHOTO_BYTES):
            db.execute("INSERT INTO photos VALUES (NULL, 2, ?, ?, ?)", (name, PHOTO_BYTES, randbytes(PHOTO_BYTES)))
    return games * len(steps)


async def turn_cost(server: KoanServe) -> float:
    async with Group(server.url, 2, Record(), photo_bytes=PHOTO_BYTES) as group:
        group.is_clumsy = False
        await group.open_round("round")
        return await cost(server, group.turn, 3 * _TRIES)


def figures(data: Path, games: int, photo_megabytes: int) -> dict[str, float]:
    steps, started = store_games(data, games, photo_megabytes), time.process_time()
    back_up(data, next_automatic_backup(data))  # so that the day's own is not due while the server is timed
    backup_seconds, starts = time.process_time() - started, []
    for _ in range(_TRIES):
        with KoanServe(data) as server:
            starts.append(1000 * server.cpu_seconds)
    with KoanServe(data) as server:
        turn = asyncio.run(turn_cost(server))
        return {
            "past actions": steps,
            "database, MB": (data / DATABASE).stat().st_size / 1e6,
            "a backup, s": backup_seconds,
            "memory, MB": server.megabytes,
            "start-up, ms": median(starts),
            "a turn, ms": turn,
        }


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--games", default=10_000)
def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty, full = (
            figures(Path(folder, "empty"), 0, 0),
            figures(Path(folder, "full"), games, DEFAULT_PHOTO_MEGABYTES),
        )
    print(f"{'':16}{'empty':>12}{f'{games:,} games':>16}")
    for what in empty:
        print(f"{what:16}{empty[what]:12,.1f}{full[what]:16,.1f}")
    sys.exit(any(full[what] > MOST_SLOWING * empty[what] for what in ("start-up, ms", "a turn, ms")))


if __name__ == "__main__":
    main()
