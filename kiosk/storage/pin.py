"""The owner's PIN, of which only a salted hash is kept. It has its own file, which no restore or repair changes."""

import hashlib
import secrets
from pathlib import Path

from kiosk.storage.folder import disk_errors
from referee.files import read_at_most, write_whole

PIN_PATTERN = r"^[0-9]{6,12}$"
_FILE = "pin.hash"
_SALT_BYTES, _HASH_BYTES = 16, 32


def stored_pin(data: Path) -> bytes | None:
    """The salt and the hash; None if there is no PIN, or its file is spoilt."""
    try:
        stored = read_at_most(data / _FILE, _SALT_BYTES + _HASH_BYTES)
    except (OSError, ValueError):
        return None
    return stored if len(stored) == _SALT_BYTES + _HASH_BYTES else None


def store_pin(data: Path, pin: str) -> None:
    with disk_errors(f"cannot write {data / _FILE}"):
        write_whole(data / _FILE, _hashed(pin, secrets.token_bytes(_SALT_BYTES)), mode=0o600)


def make_up_pin(data: Path) -> str:
    store_pin(data, pin := f"{secrets.randbelow(10**6):06}")
    return pin


def is_pin(given: str, stored: bytes) -> bool:
    return secrets.compare_digest(_hashed(given, stored[:_SALT_BYTES]), stored)


def _hashed(pin: str, salt: bytes) -> bytes:
    return salt + hashlib.scrypt(pin.encode(), salt=salt, n=2**14, r=8, p=1, dklen=_HASH_BYTES)
