"""The PIN works, and is written nowhere."""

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


def test_the_first_pin_is_shown_once_and_holds_until_the_owner_chooses_another(ledger, data):
    first, later = Settings(ledger).pin, Settings(ledger)
    assert (later.pin, later.is_pin(first), first in (data / "pin.hash").read_text("latin-1")) == (None, True, False)
    later.set_pin("246813579246")
    assert (later.is_pin(first), later.is_pin("246813579246"), is_written("246813579246", data)) == (False, True, False)


def test_what_the_first_release_stored_is_kept_but_its_pin_is_wiped(ledger, data):
    for name, value in [("pin", "135792468013"), ("photo_megabytes", "42"), ("pin", "975318642097")]:
        ledger.save_setting(name, value)
    Settings(ledger)
    settings = Settings(ledger)
    assert (settings.is_pin("975318642097"), settings.photo_megabytes) == (True, 42)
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
