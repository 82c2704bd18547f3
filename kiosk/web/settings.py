"""The owner's settings, kept in the ledger."""

import hmac
import secrets

from kiosk.storage.pin import hashed, make_up_pin, printed_pin, save_printed_pin
from referee.game.ledger import Ledger

DEFAULT_PHOTO_MEGABYTES = 500


class Settings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._data = ledger, ledger.path.parent
        self._values = ledger.settings()
        self._chosen_pin: str | None = None  # once it has been given: hashing is too slow to do for each request
        first_values = {"secret": secrets.token_hex(), "photo_megabytes": str(DEFAULT_PHOTO_MEGABYTES)}
        for name in first_values.keys() - self._values.keys():
            self._save(name, first_values[name])
        if plain := self._values.pop("pin", None):  # as release 0.1.0 stored it
            save_printed_pin(self._data, plain)
            ledger.erase_setting("pin")
        if not (self.pin or "pin_hash" in self._values):
            make_up_pin(self._data)

    @property
    def pin(self) -> str | None:
        """None if the owner chose it. It is read each time, so that `koan pin` takes effect at once."""
        return printed_pin(self._data)

    @property
    def photo_budget(self) -> int:
        """In bytes."""
        return int(self._values["photo_megabytes"]) * 10**6

    def is_pin(self, given: str) -> bool:
        if known := self.pin or self._chosen_pin:
            return same_secret(given, known)
        if same_secret(hashed(given, self._values["secret"]), self._values.get("pin_hash", "")):
            self._chosen_pin = given
        return self._chosen_pin is not None

    def set_pin(self, pin: str) -> None:
        self._save("pin_hash", hashed(pin, self._values["secret"]))
        self._chosen_pin = pin
        save_printed_pin(self._data, None)

    def set_photo_megabytes(self, megabytes: int) -> None:
        self._save("photo_megabytes", str(megabytes))
        self._ledger.prune_photos(self.photo_budget)

    def kiosk_pass(self, table: int) -> str:
        """What a screen on another machine shows to be a table's kiosk. A new PIN makes every pass void."""
        pin = self.pin or self._values.get("pin_hash")
        return hmac.new(self._values["secret"].encode(), f"{table} {pin}".encode(), "sha256").hexdigest()

    def _save(self, name: str, value: str) -> None:
        self._ledger.save_setting(name, value)
        self._values[name] = value


def same_secret(given: str, known: str) -> bool:
    return secrets.compare_digest(given.encode(), known.encode())
