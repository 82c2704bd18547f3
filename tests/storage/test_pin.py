"""The PIN works, and one that the owner chose is written nowhere."""

from contextlib import closing

import pytest

from kiosk.storage.folder import DATABASE
from kiosk.web.settings import Settings
from referee.game.ledger import Ledger


@pytest.fixture
def ledger(data):
    with closing(Ledger(data / DATABASE)) as ledger:
        yield ledger


def is_written(pin, data):
    return any(pin.encode() in file.read_bytes() for file in data.rglob("*") if file.is_file())


def test_the_first_pin_is_shown_at_each_start_until_the_owner_chooses_another(ledger, data):
    first, later = Settings(ledger).pin, Settings(ledger)
    assert (later.pin, later.is_pin(first), (data / "pin.txt").stat().st_mode & 0o077) == (first, True, 0)
    later.set_pin("246813579246")
    assert (later.is_pin(first), later.is_pin("246813579246"), is_written("246813579246", data)) == (False, True, False)
    assert Settings(ledger).pin is None


def test_what_the_first_release_stored_is_kept_and_its_pin_leaves_the_database(ledger, data):
    for name, value in [("pin", "135792468013"), ("photo_megabytes", "42"), ("pin", "975318642097")]:
        ledger.save_setting(name, value)
    Settings(ledger)
    settings = Settings(ledger)
    assert (settings.pin, settings.is_pin("975318642097"), settings.photo_megabytes) == ("975318642097", True, 42)
    settings.set_pin("111111")
    assert [is_written(pin, data) for pin in ("135792468013", "975318642097")] == [False, False]


def test_koan_pin_replaces_a_forgotten_one_under_a_running_server(koan, ledger):
    settings = Settings(ledger)
    kiosk_pass, new = settings.kiosk_pass(2), koan("pin").stdout.strip()
    assert settings.is_pin(new)
    assert settings.kiosk_pass(2) != kiosk_pass


def test_a_spoilt_hash_lets_nobody_in_and_the_next_start_makes_a_pin(ledger, data):
    settings = Settings(ledger)
    (data / "pin.hash").write_bytes(b"")
    assert not any(map(settings.is_pin, (settings.pin, "")))
    assert settings.is_pin(Settings(ledger).pin)
