"""The owner's settings, kept in the ledger."""

import hmac
import secrets

from referee.game.ledger import Ledger

DEFAULT_PHOTO_MEGABYTES = 500


class Settings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._values = ledger.settings()
        first_values = {
            "pin": f"{secrets.randbelow(10**6):06}",
            "secret": secrets.token_hex(),
            "photo_megabytes": str(DEFAULT_PHOTO_MEGABYTES),
        }
        for name in first_values.keys() - self._values.keys():
            self._save(name, first_values[name])

    @property
    def pin(self) -> str:
        return self._values["pin"]

    @property
    def photo_budget(self) -> int:
        """In bytes."""
        return int(self._values["photo_megabytes"]) * 10**6

    def set_pin(self, pin: str) -> None:
        self._save("pin", pin)

    def set_photo_megabytes(self, megabytes: int) -> None:
        self._save("photo_megabytes", str(megabytes))
        self._ledger.prune_photos(self.photo_budget)

    def kiosk_pass(self, table: int) -> str:
        """What a screen on another machine shows to be a table's kiosk. A new PIN makes every pass void."""
        return hmac.new(self._values["secret"].encode(), f"{table} {self.pin}".encode(), "sha256").hexdigest()

    def _save(self, name: str, value: str) -> None:
        self._ledger.save_setting(name, value)
        self._values[name] = value
