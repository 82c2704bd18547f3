"""What the owner can change, and the server's own secrets."""

import hmac
import re
import secrets
from functools import lru_cache

from kiosk.storage.pin import is_pin, make_up_pin, printed_pin, store_pin, stored_pin
from referee.game.ledger import Ledger

DEFAULT_PHOTO_MEGABYTES = 500
PHOTO_MEGABYTES = range(10, 1_000_001)


class Settings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._data = ledger, ledger.path.parent
        self._is_pin = lru_cache(maxsize=16)(is_pin)  # hashing is too slow to do for each of the owner's requests
        stored = ledger.settings()
        if "pin" in stored:  # as release 0.1.0 kept it
            store_pin(self._data, stored["pin"], is_printed=True)
            ledger.erase_setting("pin")
        if not (secret := stored.get("secret")):
            ledger.save_setting("secret", secret := secrets.token_hex())
        self._secret = secret.encode()
        megabytes = stored.get("photo_megabytes", "")
        is_sound = re.fullmatch("[0-9]{1,7}", megabytes) and int(megabytes) in PHOTO_MEGABYTES
        self.photo_megabytes = int(megabytes) if is_sound else DEFAULT_PHOTO_MEGABYTES
        if not stored_pin(self._data):
            make_up_pin(self._data)

    @property
    def pin(self) -> str | None:
        """None if the owner chose it."""
        return printed_pin(self._data)

    @property
    def photo_budget(self) -> int:
        """In bytes."""
        return self.photo_megabytes * 10**6

    def set_photo_megabytes(self, megabytes: int) -> None:
        self._ledger.save_setting("photo_megabytes", str(megabytes))
        self.photo_megabytes = megabytes
        self._ledger.prune_photos(self.photo_budget)

    def is_pin(self, given: str) -> bool:
        """The hash is read each time, so that `koan pin` takes effect at once."""
        return (stored := stored_pin(self._data)) is not None and self._is_pin(given, stored)

    def set_pin(self, pin: str) -> None:
        store_pin(self._data, pin)

    def kiosk_pass(self, table: int) -> str:
        """What a screen on another machine shows to be a table's kiosk. A new PIN makes every pass void."""
        return hmac.new(self._secret, b"%d %b" % (table, stored_pin(self._data) or b""), "sha256").hexdigest()
