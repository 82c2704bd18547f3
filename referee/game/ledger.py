"""The SQLite file that holds every game's steps, the photos and the owner's settings."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from referee.game.history import Step

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Koan")

_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    table_number INTEGER NOT NULL,
    code TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    archived INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX open_games ON games (table_number) WHERE NOT archived;
CREATE TABLE steps (id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, step TEXT NOT NULL);
CREATE INDEX steps_of_game ON steps (game);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    name TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    jpeg BLOB NOT NULL,
    UNIQUE (game, name)
);
CREATE INDEX photo_sizes ON photos (id, bytes);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class LedgerError(Exception):
    """The file cannot be opened or written. What it held is untouched."""


class GameRow(NamedTuple):
    id: int
    table: int
    code: str
    started: str
    archived: bool


class Ledger:
    """A write has reached the disk when its method returns. Any thread may call."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds secret rules and the owner's PIN.
            self._db = sqlite3.connect(path, check_same_thread=False, timeout=1)
        except (OSError, sqlite3.Error) as error:
            raise LedgerError(f"cannot open {path}: {error}") from None
        try:
            self._prepare()
        except (sqlite3.Error, LedgerError) as error:
            self._db.close()
            reason = "another Koan Referee is using it" if "locked" in str(error) else error
            raise LedgerError(f"cannot use {path}: {reason}") from None

    def _prepare(self) -> None:
        # Holding the lock for good keeps a second server from playing the same games.
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        application, version, tables = self._db.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise LedgerError("it is some other program's database")
        if version > FORMAT:
            raise LedgerError(f"it has format {version}, and this release reads up to {FORMAT}. Upgrade Koan Referee")
        self._db.executescript(
            "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA journal_size_limit = 4000000; PRAGMA foreign_keys = ON; BEGIN IMMEDIATE; COMMIT;"
        )
        if not tables:
            self._db.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except sqlite3.Error as error:
            raise LedgerError(f"the game's database failed: {error}") from None

    def new_game(self, table: int, code: str) -> GameRow:
        """Archives the table's game, if it has one, and opens another."""
        with self._transaction() as db:
            db.execute("UPDATE games SET archived = 1 WHERE table_number = ? AND NOT archived", (table,))
            added = db.execute("INSERT INTO games (table_number, code) VALUES (?, ?) RETURNING *", (table, code))
            return GameRow(*added.fetchone())

    def archive(self, game: int) -> None:
        with self._transaction() as db:
            db.execute("UPDATE games SET archived = 1 WHERE id = ?", (game,))

    def open_games(self) -> list[GameRow]:
        with self._transaction() as db:
            return [GameRow(*row) for row in db.execute("SELECT * FROM games WHERE NOT archived")]

    def games(self, before: int, count: int) -> list[GameRow]:
        """The latest games with an id below `before`."""
        with self._transaction() as db:
            rows = db.execute("SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", (before, count))
            return [GameRow(*row) for row in rows]

    def append(self, game: int, step: Step) -> None:
        with self._transaction() as db:
            db.execute("INSERT INTO steps (game, step) VALUES (?, ?)", (game, step.model_dump_json()))

    def steps(self, game: int) -> list[Step]:
        with self._transaction() as db:
            rows = db.execute("SELECT step FROM steps WHERE game = ? ORDER BY id", (game,)).fetchall()
        return [Step.model_validate_json(text) for (text,) in rows]

    def keep_photo(self, game: int, jpeg: bytes, budget: int) -> str:
        """Stores the photo, within a budget in bytes for all photos, and returns its name."""
        name = photo_name(jpeg)
        with self._transaction() as db:
            db.execute("REPLACE INTO photos VALUES (NULL, ?, ?, ?, ?)", (game, name, len(jpeg), jpeg))
            _prune_photos(db, budget)
        return name

    def prune_photos(self, budget: int) -> None:
        """Drops the oldest photos until the rest fit. Their games and koans stay."""
        with self._transaction() as db:
            _prune_photos(db, budget)

    def photo(self, game: int, name: str) -> bytes | None:
        with self._transaction() as db:
            row = db.execute("SELECT jpeg FROM photos WHERE game = ? AND name = ?", (game, name)).fetchone()
        return bytes(row[0]) if row else None

    def photo_bytes(self) -> int:
        with self._transaction() as db:
            return int(db.execute("SELECT total(bytes) FROM photos INDEXED BY photo_sizes").fetchone()[0])

    def settings(self) -> dict[str, str]:
        with self._transaction() as db:
            return dict(db.execute("SELECT name, value FROM settings"))

    def save_setting(self, name: str, value: str) -> None:
        with self._transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))


def photo_name(jpeg: bytes) -> str:
    return sha256(jpeg).hexdigest()[:24]


def _prune_photos(db: sqlite3.Connection, budget: int) -> None:
    db.execute(
        "DELETE FROM photos WHERE id IN (SELECT id FROM"
        " (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer FROM photos INDEXED BY photo_sizes) WHERE newer > ?)",
        (budget,),
    )
