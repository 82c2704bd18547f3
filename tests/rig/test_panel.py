"""Buttons and lamps on gpiozero's mock pins, and the watchdog on a socket of the test's own."""

import socket
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from gpiozero import LED, Device
from gpiozero.pins.mock import MockFactory

from hardware import panel as panel_module
from hardware.panel import BUTTON_PINS, LAMP_PINS, Panel, PanelError
from hardware.watchdog import keep_alive
from kiosk.rig import buttons
from kiosk.rig.buttons import action_for, lamps_for, run_panel
from kiosk.rig.checks import check_pins
from referee.game.values import Refused

from ..game.tabletop import B, C, Tabletop, wall
from ..web.cafe import PATIENCE, serving, wait_for


@pytest.fixture
def pins(monkeypatch):
    with closing(MockFactory()) as factory:
        monkeypatch.setattr(Device, "pin_factory", factory)
        yield factory


def with_panel(venue):
    venue.duties.append(partial(run_panel, venue))


def test_a_contact_that_chatters_when_pressed_and_when_released_counts_once(pins):
    presses, now = [], [0.0]
    with closing(Panel(presses.append, lambda: now[0])):
        pin = pins.pin(BUTTON_PINS["undo"])
        for number, now[0] in enumerate([0, 0.002, 0.005, 2, 2.003, 2.006, 3, 3.1]):
            pin.drive_high() if number % 2 else pin.drive_low()
    assert presses == ["undo", "undo"]


def test_pins_that_are_taken_are_reported_and_the_rest_let_go(pins):
    with LED(LAMP_PINS["green"]), pytest.raises(PanelError, match="not free"):
        Panel(print)
    assert check_pins().state == "ok"


def test_a_pin_library_that_fails_is_reported_and_leaves_the_working_folder_alone(monkeypatch, tmp_path):
    def like_lgpio():
        Path(".lgd-nfy0").touch()
        raise RuntimeError("can not open gpiochip")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Device, "ensure_pin_factory", like_lgpio)
    with pytest.raises(PanelError, match=r"can not open gpiochip.*group 'gpio'"):
        Panel(print)
    assert (Path.cwd(), list(tmp_path.iterdir())) == (tmp_path, [])


def test_the_doctor_finds_a_button_that_is_held_down(pins, monkeypatch):
    def wired_wrongly(self, held=Panel.held):
        pins.pin(BUTTON_PINS["mondo"]).drive_low()
        return held(self)

    monkeypatch.setattr(Panel, "held", wired_wrongly)
    assert check_pins().words.startswith("Reads as held down: mondo.")


def test_a_turn_is_called_and_undone_with_the_buttons_and_the_lamps_follow(pins, tmp_path, monkeypatch):
    monkeypatch.setattr(buttons, "Panel", partial(Panel, clock=count().__next__))

    def press(name):
        pins.pin(BUTTON_PINS[name]).drive_low()
        pins.pin(BUTTON_PINS[name]).drive_high()

    def lit(*names):
        return wait_for(lambda: {name for name, pin in LAMP_PINS.items() if pins.pin(pin).state} == set(names))

    with serving(tmp_path, equip=with_panel) as cafe:
        _, ben, cy = cafe.opened()
        ben.enter(4)
        press("master")
        assert lit("white")
        press("undo")
        assert lit() and len(ben.round["koans"]) == 2
        ben.do("discard").enter(3)
        press("mondo")
        ben.until("vote").do("vote", stone="black")
        assert lit()
        cy.do("vote", stone="white")
        assert lit("black", "green")
        cafe.kiosk.post("games", json={"replacing": ben.table["code"]})
        assert lit()


def test_the_game_goes_on_without_gpiozero(tmp_path, monkeypatch):
    monkeypatch.setattr(panel_module, "import_module", lambda name: __import__("not_installed"))
    with serving(tmp_path, equip=with_panel) as cafe:
        assert "apt install python3-gpiozero" in wait_for(lambda: cafe.kiosk.get("rig").json()["panel_trouble"])
        assert cafe.opened()[1].table["phase"] == "build"


def test_the_buttons_follow_the_way_of_playing_and_never_act_for_a_master_with_a_phone():
    judging, fists = Tabletop.opened("Ana", mode="judge"), Tabletop.opened("Ana", "Ben", "Cy")
    assert action_for("mondo", judging.game).holding
    fists.show(B, wall(4)).do(B, "call_mondo", fists=True)
    assert action_for("mondo", fists.game).type == "open_fists"
    top = Tabletop.opened("Ana", "Ben", "Cy").mondo(B, wall(4), Ben="black", Cy="black")
    assert lamps_for(top.game) == {"white"}
    top.mondo(C, wall(6), Ben="black", Cy="white").guess(C, "there are at most 2 bricks").offer(wall(3))
    assert top.game.phase == "answer"
    with pytest.raises(Refused):
        action_for("master", top.game)


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="systemd is for Linux")
def test_systemd_hears_that_the_server_is_ready_and_then_that_it_is_alive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "40000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(PATIENCE)
        with serving(tmp_path, duties=[keep_alive]):
            assert b"READY=1" in systemd.recv(99).split()
            assert all(b"WATCHDOG=1" in systemd.recv(99).split() for _ in range(3))
