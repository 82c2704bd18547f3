"""The owner's PIN, in files that no restore or repair changes. One that the owner chose is kept only as a hash."""

import hashlib
import re
import secrets
from pathlib import Path

from kiosk.storage.folder import disk_errors
from referee.files import read_at_most, write_whole

PIN_PATTERN = r"^[0-9]{6,12}$"
_FILE, _PRINTED = "pin.hash", "pin.txt"
_SALT_BYTES, _HASH_BYTES = 16, 32


def stored_pin(data: Path) -> bytes | None:
    """The salt and the hash; None if there is no PIN, or its file is spoilt."""
    try:
        stored = read_at_most(data / _FILE, _SALT_BYTES + _HASH_BYTES)
    except (OSError, ValueError):
        return None
    return stored if len(stored) == _SALT_BYTES + _HASH_BYTES else None


def printed_pin(data: Path) -> str | None:
    """The PIN, unless the owner chose it."""
    try:
        pin = (data / _PRINTED).read_text(encoding="ascii")
    except (OSError, ValueError):
        return None
    return pin if re.fullmatch(PIN_PATTERN, pin) else None


def store_pin(data: Path, pin: str, *, is_printed: bool = False) -> None:
    with disk_errors(f"cannot write {data / _FILE}"):
        (data / _PRINTED).unlink(missing_ok=True)
        write_whole(data / _FILE, _hashed(pin, secrets.token_bytes(_SALT_BYTES)), mode=0o600)
        if is_printed:
            write_whole(data / _PRINTED, pin.encode(), mode=0o600)


def make_up_pin(data: Path) -> str:
    store_pin(data, pin := f"{secrets.randbelow(10**6):06}", is_printed=True)
    return pin


def is_pin(given: str, stored: bytes) -> bool:
    return secrets.compare_digest(_hashed(given, stored[:_SALT_BYTES]), stored)


def _hashed(pin: str, salt: bytes) -> bytes:
    return salt + hashlib.scrypt(pin.encode(), salt=salt, n=2**14, r=8, p=1, dklen=_HASH_BYTES)
