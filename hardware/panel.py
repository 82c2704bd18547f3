"""Three buttons and three lamps on the GPIO header. Any of them may be left unwired."""

import warnings
from collections.abc import Callable, Collection
from contextlib import ExitStack, chdir
from functools import partial
from importlib import import_module
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

# BCM numbers, all at the far end of the header, clear of the pins that I2C, SPI0 and the serial port use.
BUTTON_PINS = {"master": 5, "mondo": 6, "undo": 13}
LAMP_PINS = {"white": 16, "black": 20, "green": 21}

_QUIET_SECONDS = 0.04
_BETWEEN_PRESSES_SECONDS = 0.4


class PanelError(Exception):
    """The pins cannot be used. The message says what to do."""


class Panel:
    """`on_press` gets a button's name, on a thread of gpiozero's."""

    def __init__(self, on_press: Callable[[str], object], clock: Callable[[], float] = monotonic) -> None:
        self._on_press, self._clock = on_press, clock
        self._moved_at = dict.fromkeys(BUTTON_PINS, float("-inf"))
        self._pressed_at = dict(self._moved_at)
        try:
            gpiozero = import_module("gpiozero")
        except ImportError:
            raise PanelError("gpiozero is missing. Run: sudo apt install python3-gpiozero python3-lgpio") from None
        warnings.filterwarnings("ignore", "Falling back from")  # one for each pin library that is not there
        with ExitStack() as stack:
            try:
                # lgpio makes a pipe of a fixed name in the working folder. LG_WD would move this process for good.
                with chdir(stack.enter_context(TemporaryDirectory(prefix="koan-gpio-"))):
                    gpiozero.Device.ensure_pin_factory()
            except Exception as error:  # with GPIOZERO_PIN_FACTORY set, the pin library's own error comes through
                advice = "On a Raspberry Pi, install python3-lgpio and add this user to the group 'gpio'."
                raise PanelError(f"No GPIO pins can be reached ({error}). {advice}") from None
            try:
                self._buttons = {name: stack.enter_context(gpiozero.Button(pin)) for name, pin in BUTTON_PINS.items()}
                self._lamps = {name: stack.enter_context(gpiozero.LED(pin)) for name, pin in LAMP_PINS.items()}
            except Exception as error:  # each pin library has errors of its own
                raise PanelError(f"The GPIO pins are not free ({error}). Stop whatever else uses them.") from None
            self._devices = stack.pop_all()
        for name, button in self._buttons.items():
            button.when_pressed = partial(self._moved, name, True)
            button.when_released = partial(self._moved, name, False)

    def close(self) -> None:
        self._devices.close()

    def held(self) -> list[str]:
        return [name for name, button in self._buttons.items() if button.is_pressed]

    def light(self, lamps: Collection[str]) -> None:
        """Lights these, and puts out the rest."""
        for name, lamp in self._lamps.items():
            lamp.value = name in lamps

    def _moved(self, name: str, is_down: bool, *_: Any) -> None:
        # A contact chatters on release too, so a press counts only after a quiet spell.
        now = self._clock()
        is_new = now - self._moved_at[name] > _QUIET_SECONDS and now - self._pressed_at[name] > _BETWEEN_PRESSES_SECONDS
        self._moved_at[name] = now
        if is_down and is_new:
            self._pressed_at[name] = now
            self._on_press(name)
