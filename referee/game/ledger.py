"""The SQLite file that holds every game's steps, the photos and the owner's settings."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from referee.game.history import History, Step
from referee.game.values import Refused

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Koan")
_HEADER = ("application_id", "user_version")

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
# With anything less than FULL, a write-ahead log is not synced at each commit. On macOS, fsync alone leaves the data in
# the drive's cache. EXTRA matters only on a file system that can have no such log.
_WRITING = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;
PRAGMA journal_size_limit = 4000000; PRAGMA foreign_keys = ON;
"""
# What a step that has been spoilt on the disk raises when it is parsed or replayed.
UNPLAYABLE = (ValueError, LookupError, Refused)


class LedgerError(Exception):
    """The file cannot be opened or written. What it held is untouched."""


class DamageError(LedgerError):
    """The file no longer holds what was written to it."""


class GameRow(NamedTuple):
    id: int
    table: int
    code: str
    started: str
    archived: bool


class Ledger:
    """A write has reached the disk when its method returns. Any thread may call.

    `on_damage` hears when SQLite finds the file malformed. A `read_only` ledger may be open beside one that writes.
    An `unchecked` one is for salvage: it reads what it can, even if the file is cut short or its header is spoilt.
    """

    def __init__(self, path: Path, *, read_only: bool = False, unchecked: bool = False) -> None:
        self.path = path
        self.on_damage: Callable[[DamageError], None] = lambda error: None
        self._lock = threading.Lock()
        try:
            if not read_only:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)  # It holds secret rules.
            address = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}"
            self._db = sqlite3.connect(address, uri=True, check_same_thread=False, timeout=1)
        except (OSError, sqlite3.Error) as error:
            raise LedgerError(f"cannot open {path}: {error}") from None
        self._db.text_factory = lambda text: text.decode(errors="replace")
        try:
            with self.transaction() as db:
                if unchecked:
                    db.execute("PRAGMA writable_schema = ON")
                else:
                    self._prepare(db, read_only)
        except LedgerError as error:
            self._db.close()
            raise type(error)(f"cannot use {path}: {error}") from None

    @staticmethod
    def _prepare(db: sqlite3.Connection, read_only: bool) -> None:
        application, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in _HEADER)
        is_new = not _definitions(db)
        if not is_new and application != _APPLICATION_ID:
            raise LedgerError("it is some other program's database")
        if version > FORMAT:
            raise LedgerError(f"it has format {version}, and this release reads up to {FORMAT}. Upgrade Koan Referee")
        if not read_only:
            # Auto-vacuum can be turned on only before anything else is written.
            db.executescript(f"PRAGMA auto_vacuum = FULL; {_WRITING} {_SCHEMA}" if is_new else _WRITING)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                yield self._db
        except (sqlite3.Error, UnicodeDecodeError) as error:  # the latter, if SQLite's message quotes a spoilt name
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or isinstance(error, UnicodeDecodeError):
                self.on_damage(damage := DamageError(str(error)))
                raise damage from None
            busy = code == sqlite3.SQLITE_BUSY
            raise LedgerError("another program is using the database" if busy else str(error)) from None

    @property
    def is_blank(self) -> bool:
        with self.transaction() as db:
            return not _definitions(db)

    @property
    def writes(self) -> int:
        """Grows with every change made through this ledger."""
        with self.transaction() as db:
            return db.total_changes

    def check_open_games(self) -> None:
        """Raises `DamageError` unless all that a server reads at its start is sound. Past games cost it no time."""
        with self.transaction() as db, closing(sqlite3.connect(":memory:")) as model:
            model.executescript(_SCHEMA)
            if not _definitions(model) <= _definitions(db):
                raise DamageError("some of its tables are missing")
        self.settings()
        for row in self.open_games():
            self.history(row.id)

    def check_every_page(self) -> None:
        with self.transaction() as db:
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise DamageError(verdict.splitlines()[-1])
            # To SQLite, any bytes will do inside a row.
            if db.execute("SELECT 1 FROM steps WHERE NOT json_valid(step)").fetchone():
                raise DamageError("a step of a game is unreadable")

    def copy_to(self, path: Path) -> None:
        """The copy is one file, and holds all that had been written when it began."""
        path.touch(mode=0o600, exist_ok=False)
        with self.transaction() as db, closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA fullfsync = ON")
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def new_game(self, table: int, code: str, first_step: Step | None = None) -> GameRow:
        """Archives the table's game, if it has one, and opens another."""
        with self.transaction() as db:
            db.execute("UPDATE games SET archived = 1 WHERE table_number = ? AND NOT archived", (table,))
            game = db.execute("INSERT INTO games (table_number, code) VALUES (?, ?)", (table, code)).lastrowid
            row = GameRow(*db.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone())
            if first_step:
                _append(db, row.id, first_step)
            return row

    def archive(self, game: int) -> None:
        with self.transaction() as db:
            db.execute("UPDATE games SET archived = 1 WHERE id = ?", (game,))

    def open_games(self) -> list[GameRow]:
        """The oldest first."""
        with self.transaction() as db:
            return sorted(GameRow(*row) for row in db.execute("SELECT * FROM games WHERE NOT archived"))

    def games(self, before: int, count: int) -> list[GameRow]:
        """The latest games with an id below `before`."""
        with self.transaction() as db:
            rows = db.execute("SELECT * FROM games WHERE id < ? ORDER BY id DESC LIMIT ?", (before, count))
            return [GameRow(*row) for row in rows]

    def append(self, game: int, step: Step) -> None:
        with self.transaction() as db:
            _append(db, game, step)

    def replay(self, game: int) -> Iterator[tuple[Step, History]]:
        """Each step, with the history that it leads to."""
        with self.transaction() as db:
            rows = db.execute("SELECT step FROM steps WHERE game = ? ORDER BY id", (game,)).fetchall()
        history = History()
        for number, (text,) in enumerate(rows, 1):
            try:
                history = history.then(step := Step.model_validate_json(text))
            except UNPLAYABLE:
                raise DamageError(f"step {number} of game {game} is unreadable") from None
            yield step, history

    def history(self, game: int) -> History:
        latest = deque(self.replay(game), maxlen=1)
        return latest[0][1] if latest else History()

    def keep_photo(self, game: int, jpeg: bytes, budget: int) -> str:
        """Stores the photo, within a budget in bytes for all photos, and returns its name."""
        name = photo_name(jpeg)
        with self.transaction() as db:
            db.execute("REPLACE INTO photos VALUES (NULL, ?, ?, ?, ?)", (game, name, len(jpeg), jpeg))
            _prune_photos(db, budget)
        return name

    def prune_photos(self, budget: int) -> None:
        """Drops the oldest photos until the rest fit. Their games and koans stay."""
        with self.transaction() as db:
            _prune_photos(db, budget)

    def photo(self, game: int, name: str) -> bytes | None:
        with self.transaction() as db:
            row = db.execute("SELECT jpeg FROM photos WHERE game = ? AND name = ?", (game, name)).fetchone()
        return row[0] if row and isinstance(row[0], bytes) else None

    def photo_bytes(self) -> int:
        with self.transaction() as db:
            return int(db.execute("SELECT total(bytes) FROM photos INDEXED BY photo_sizes").fetchone()[0])

    def settings(self) -> dict[str, str]:
        with self.transaction() as db:
            values = dict(db.execute("SELECT name, value FROM settings"))
        if not all(isinstance(part, str) for item in values.items() for part in item):
            raise DamageError("a setting is unreadable")
        return values

    def save_setting(self, name: str, value: str) -> None:
        with self.transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def erase_setting(self, name: str) -> None:
        """Leaves no trace of its value in the file or in its log."""
        with self.transaction() as db:
            db.execute("PRAGMA secure_delete = ON")
            # Copying the rest to a fresh page also wipes whatever earlier values lay between the rows.
            rest = db.execute("SELECT * FROM settings WHERE name != ?", (name,)).fetchall()
            db.execute("DELETE FROM settings")
            db.executemany("INSERT INTO settings VALUES (?, ?)", rest)
        self.empty_log()

    def empty_log(self) -> None:
        """Moves what is in the write-ahead log to the file itself. Closing does so too, but keeps quiet if it fails."""
        with self.transaction() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def photo_name(jpeg: bytes) -> str:
    return sha256(jpeg).hexdigest()[:24]


def _definitions(db: sqlite3.Connection) -> set[tuple[str]]:
    return set(db.execute("SELECT sql FROM sqlite_master"))


def _append(db: sqlite3.Connection, game: int, step: Step) -> None:
    db.execute("INSERT INTO steps (game, step) VALUES (?, ?)", (game, step.model_dump_json()))


def _prune_photos(db: sqlite3.Connection, budget: int) -> None:
    db.execute(
        "DELETE FROM photos WHERE id IN (SELECT id FROM"
        " (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer FROM photos INDEXED BY photo_sizes) WHERE newer > ?)",
        (budget,),
    )
