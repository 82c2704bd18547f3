"""`koan backup`, `koan restore`, and the daily backup."""

import time
from contextlib import closing

import pytest

from kiosk.storage import folder, keeper
from kiosk.storage.backups import automatic_backups
from kiosk.storage.folder import DATABASE, claimed
from referee.game.ledger import Ledger

from .stored import play, set_aside, spoil, steps_in

DAY = 25 * 3600


def test_a_backup_is_taken_during_play_and_restores_whole(koan, data, steps, tmp_path):
    (data / "profile.json").write_text("calibrated")
    with claimed(data), closing(Ledger(data / DATABASE)) as ledger:
        ledger.append(1, steps[-1])  # still in the write-ahead log
        assert koan("backup", tmp_path / "stick").exit_code == 0
        assert "another Koan Referee" in koan("restore", tmp_path / "stick").stderr
        ledger.prune_photos(0)
    (data / "profile.json").write_text("knocked")
    replaced = (data / DATABASE).read_bytes()
    assert koan("restore", tmp_path / "stick").exit_code == 0
    assert (steps_in(data), (data / "profile.json").read_text()) == (steps, "calibrated")
    assert set_aside(data) == [replaced]
    with closing(Ledger(data / DATABASE)) as ledger:
        assert ledger.photo_bytes() == 20_000


def test_a_backup_never_goes_over_another(koan, tmp_path):
    assert koan("backup", tmp_path / "stick").exit_code == 0
    assert "there already" in koan("backup", tmp_path / "stick").stderr


def test_a_damaged_database_makes_no_backup(koan, data, tmp_path):
    spoil(data, "photos")
    assert "--recover" in koan("backup", tmp_path / "stick").stderr
    assert list(tmp_path.iterdir()) == [data]


@pytest.mark.parametrize(
    "ruin",
    [
        lambda backup: spoil(backup, "photos"),
        lambda backup: (backup / DATABASE).write_bytes(b""),
        lambda backup: (backup / DATABASE).unlink(),
    ],
    ids=["spoilt", "empty", "missing"],
)
def test_a_bad_backup_changes_nothing(koan, data, steps, tmp_path, ruin):
    koan("backup", tmp_path / "stick")
    ruin(tmp_path / "stick")
    play(data, steps[-1])
    assert koan("restore", tmp_path / "stick").stderr.startswith("Error: ")
    assert (steps_in(data), set_aside(data)) == (steps, [])


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_restore_that_is_cut_short_loses_neither_database(koan, data, steps, tmp_path, monkeypatch, moves):
    koan("backup", tmp_path / "stick")
    play(data, steps[-1])
    replaced, allowed, move = (data / DATABASE).read_bytes(), iter(range(moves)), folder.move
    with monkeypatch.context() as power:
        power.setattr(folder, "move", lambda source, target: (next(allowed), move(source, target)))
        assert koan("restore", tmp_path / "stick").exit_code != 0
    with claimed(data):
        assert (steps_in(data), set_aside(data)) == ((steps[:-1], [replaced]) if moves else (steps, []))


@pytest.fixture
def daily(data):
    with closing(Ledger(data / DATABASE)) as ledger:
        yield keeper.Keeper(ledger)


def test_a_backup_is_taken_each_day_even_with_the_clock_set_back_and_the_newest_are_kept(daily, data, monkeypatch):
    now = time.time()
    for shift in (0, 60, DAY, 2 * DAY, -400 * DAY, 3 * DAY):
        monkeypatch.setattr(time, "time", lambda shift=shift: now + shift)
        daily.back_up_if_due()
    assert [backup.name[:4] for backup in automatic_backups(data)] == ["0003", "0004", "0005"]


def test_a_backup_does_not_take_the_last_of_the_disk(daily, data, monkeypatch):
    monkeypatch.setattr(keeper, "_ROOM_FOR_PLAY_BYTES", 10**18)
    daily.back_up_if_due()
    assert ("nearly full" in daily.trouble, automatic_backups(data)) == (True, [])
