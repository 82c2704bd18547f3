"""A damaged database is set aside as it is, and another is built from a backup and what can still be read."""

import sqlite3
from contextlib import closing

import pytest

from kiosk.storage.backups import automatic_backups, back_up, next_automatic_backup
from kiosk.storage.folder import DATABASE
from kiosk.storage.keeper import Keeper
from kiosk.storage.recovery import damage_in, recover
from referee.game.ledger import FORMAT, Ledger

from .stored import PAGE, play, set_aside, spoil, steps_in


def take_backup(data):
    back_up(data, next_automatic_backup(data))


def test_a_sound_or_new_or_later_database_is_not_damaged(data, tmp_path):
    assert damage_in(data) is damage_in(tmp_path / "new") is None
    with closing(sqlite3.connect(data / DATABASE)) as db:
        db.executescript(f"DROP TABLE steps; PRAGMA user_version = {FORMAT + 1}")
    assert damage_in(data) is None


@pytest.mark.parametrize("part", ["steps_of_game", "open_games", "games", "settings"])
def test_what_was_played_since_the_backup_is_carried_over(data, steps, part):
    take_backup(data)
    play(data, steps[-1])
    spoilt = spoil(data, part)
    report = recover(data, damage_in(data))
    assert (steps_in(data), set_aside(data), damage_in(data)) == (steps, [spoilt], None)
    assert str(data / "set-aside") in report


@pytest.mark.parametrize(
    "ruin",
    [lambda saved: b"", lambda saved: saved[: PAGE + 100], lambda saved: b"junk" * 30 + saved[120:]],
    ids=["emptied", "cut short", "header"],
)
def test_a_ruined_file_gives_way_to_the_newest_sound_backup(data, steps, ruin):
    take_backup(data)
    play(data, steps[-1])
    take_backup(data)
    spoil(automatic_backups(data)[-1], "steps")
    (data / DATABASE).write_bytes(ruined := ruin((data / DATABASE).read_bytes()))
    assert "backup 0001" in recover(data, damage_in(data))
    assert (steps_in(data), set_aside(data)) == (steps[:-1], [ruined])


def test_with_no_backup_a_game_is_kept_up_to_its_first_bad_step(data, steps):
    with closing(sqlite3.connect(data / DATABASE)) as db, db:
        db.execute("UPDATE steps SET step = replace(step, 'events', 'evemts') WHERE id = 5")
    assert damage_in(data) == "step 5 of game 1 is unreadable"
    recover(data, "")
    assert steps_in(data) == steps[:4]


def test_the_daily_backup_finds_damage_that_play_has_not_met(data):
    spoil(data, "photo_sizes")
    found = []
    with closing(Ledger(data / DATABASE)) as ledger:
        ledger.on_damage = found.append
        Keeper(ledger).back_up_if_due()
    assert (len(found), automatic_backups(data)) == (1, [])
