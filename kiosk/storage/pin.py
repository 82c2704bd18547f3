"""The owner's PIN. One that was made up lies in a file, to be printed; one that the owner chose is kept only hashed."""

import hashlib
import re
import secrets
from pathlib import Path

from kiosk.storage.folder import disk_errors
from referee.files import write_whole

PIN_PATTERN = r"^[0-9]{6,12}$"
_FILE = "pin.txt"


def printed_pin(data: Path) -> str | None:
    try:
        pin = (data / _FILE).read_text(encoding="ascii")
    except (OSError, ValueError):
        return None
    return pin if re.fullmatch(PIN_PATTERN, pin) else None


def save_printed_pin(data: Path, pin: str | None) -> None:
    with disk_errors(f"cannot write {data / _FILE}"):
        if pin is None:
            (data / _FILE).unlink(missing_ok=True)
        else:
            write_whole(data / _FILE, pin.encode(), mode=0o600)


def make_up_pin(data: Path) -> str:
    save_printed_pin(data, pin := f"{secrets.randbelow(10**6):06}")
    return pin


def hashed(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=32).hex()
