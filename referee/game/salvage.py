"""Carries over from a damaged ledger whatever a sound, older copy of it lacks and can still be read.

Rows are only ever added, with rising ids, so what the copy lacks is what lies past its last ids.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from referee.game.history import History, Step
from referee.game.ledger import UNPLAYABLE, GameRow, Ledger, LedgerError, photo_name

Row = tuple[Any, ...]


def salvage(damaged: Ledger, sound: Ledger) -> int:
    """Returns the number of steps carried over. A game is kept up to its first unreadable step, never with a gap."""
    with sound.transaction() as db:
        last_game, last_step, last_photo = (
            db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]
            for table in ("games", "steps", "photos")
        )
    was_open = [row.id for row in sound.open_games()]
    games = {row.id: row for row in _games(damaged, was_open, last_game)}
    # The index gets past damage to other games' rows, and a plain scan gets past damage to the index.
    scanned, carried = defaultdict[int, set[int]](set), 0
    for number, game in _rows_after(damaged, last_step, "SELECT id, game FROM steps WHERE id > ? ORDER BY id LIMIT 1"):
        scanned[game].add(number)
    for game in sorted({*was_open, *games}):
        indexed = _rows_after(
            damaged, last_step, "SELECT id FROM steps WHERE id > ? AND game = ? ORDER BY id LIMIT 1", game
        )
        steps = list(_playable(damaged, sound.history(game), game, scanned[game] | {row[0] for row in indexed}))
        with sound.transaction() as db:
            if game in games:
                _put_game(db, games[game])
            carried += db.executemany("INSERT OR IGNORE INTO steps VALUES (?, ?, ?)", steps).rowcount
    for photo in _photos(damaged, last_photo):
        with sound.transaction() as db, suppress(sqlite3.IntegrityError):  # its game was lost
            db.execute("REPLACE INTO photos VALUES (?, ?, ?, ?, ?)", photo)
    for name, value in _settings(damaged).items():
        sound.save_setting(name, value)
    return carried


def _row(damaged: Ledger, query: str, *values: int) -> Row | None:
    with suppress(LedgerError), damaged.transaction() as db:
        row: Row | None = db.execute(query, values).fetchone()
        return row
    return None


def _rows_after(damaged: Ledger, after: int, query: str, *values: int) -> Iterator[Row]:
    """One query to a row, as Python reads one row ahead and would lose the last good one to a bad one."""
    while (row := _row(damaged, query, after, *values)) and isinstance(row[0], int) and row[0] > after:
        yield row
        after = row[0]


def _games(damaged: Ledger, was_open: list[int], last_game: int) -> Iterator[GameRow]:
    listed = _rows_after(damaged, last_game, "SELECT id FROM games WHERE id > ? ORDER BY id LIMIT 1")
    played = _rows_after(damaged, last_game, "SELECT game FROM steps WHERE game > ? ORDER BY game LIMIT 1")
    for game in {*was_open, *(row[0] for row in (*listed, *played))}:
        row = _row(damaged, "SELECT * FROM games WHERE id = ?", game)
        if row and tuple(map(type, row)) == (int, int, str, str, int):
            yield GameRow(game, *row[1:])
        elif game > last_game:  # Its table and code are lost, but it can still be exported.
            yield GameRow(game, 1, "", "1970-01-01T00:00:00Z", archived=True)


def _put_game(db: sqlite3.Connection, row: GameRow) -> None:
    if not row.archived:
        db.execute("UPDATE games SET archived = 1 WHERE table_number = ? AND NOT archived", (row.table,))
    db.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET archived = excluded.archived", row
    )


def _playable(damaged: Ledger, history: History, game: int, numbers: set[int]) -> Iterator[Row]:
    for number in sorted(numbers):
        if not (row := _row(damaged, "SELECT step FROM steps WHERE id = ? AND game = ?", number, game)):
            return
        try:
            history = history.then(Step.model_validate_json(row[0]))
        except UNPLAYABLE:
            return
        yield number, game, row[0]


def _photos(damaged: Ledger, last_photo: int) -> Iterator[Row]:
    query = "SELECT id FROM photos {} WHERE id > ? ORDER BY id LIMIT 1"
    ways = ("INDEXED BY photo_sizes", "NOT INDEXED")
    for (number,) in sorted({row for way in ways for row in _rows_after(damaged, last_photo, query.format(way))}):
        match _row(damaged, "SELECT game, name, jpeg FROM photos WHERE id = ?", number):
            case (game, name, bytes(jpeg)) if name == photo_name(jpeg):
                yield number, game, name, len(jpeg), jpeg


def _settings(damaged: Ledger) -> dict[str, str]:
    with suppress(LedgerError):
        return damaged.settings()
    return {}
