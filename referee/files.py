"""Reading a file within a limit, and writing one so that a power cut leaves the old or the new."""

import json
import os
from pathlib import Path


def read_at_most(path: Path, most_bytes: int) -> bytes:
    """Raises `ValueError` for a larger file. The size on record would not do: a pipe or a device has none."""
    with path.open("rb") as file:
        saved = file.read(most_bytes + 1)
    if len(saved) > most_bytes:
        size = f"{most_bytes // 10**6} MB" if most_bytes >= 10**6 else f"{most_bytes // 1000} kB"
        raise ValueError(f"the file may be at most {size}")
    return saved


def json_text(saved: bytes) -> str:
    """Every key and word that is read from JSON here is ASCII, so a stray byte can spoil only a note."""
    return saved.decode(json.detect_encoding(saved), errors="replace")


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    fresh = path.with_suffix(".new")
    fresh.touch(mode)
    with fresh.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    move(fresh, path)


def move(source: Path, target: Path) -> None:
    """A new name is on the disk only once its folder has been synced."""
    source.replace(target)
    if os.name == "posix":
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
