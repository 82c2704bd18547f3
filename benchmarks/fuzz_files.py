"""Feeds mangled koan, box and profile files, and mangled settings and databases, to their readers.

A reader may only give a result or its own kind of error, within two seconds of CPU time.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from time import process_time
from typing import NamedTuple

import click
import msgspec

from calibration.glimpse import SIZE_PX
from calibration.profile import Profile, ProfileError, load_profile
from kiosk.storage.folder import DATABASE
from kiosk.storage.recovery import damage_in, recover
from kiosk.web.settings import PHOTO_MEGABYTES, Settings
from referee.box import BoxError, load_box
from referee.describe import piece_list
from referee.game.history import Step
from referee.game.ledger import DamageError, Ledger, LedgerError
from referee.koan import ImpossibleKoanError
from referee.koan_file import KoanFileError, koan_texts, parse_koan

MOST_SECONDS = 2.0
_KOAN = (
    b'{"bricks": [{"colour": "red", "x": 0, "y": 0, "z": 0, "dx": 4, "dy": 2, "dz": 3},'
    b' {"colour": "blue", "x": 1, "y": 0, "z": 3, "dx": 2, "dy": 2, "dz": 1}]}\n'
)
_BOX = b"""name = "Corner"
colours = ["red", "dark grey"]
bricks = ["1x2", "2x4"]
plates = ["2x4"]
most_pieces = 6
[stock]
each = 4
"red 2x4 brick" = 10
"""
_PROFILE = Profile(
    opencv="4.11.0", size_px=(640, 480), focal_px=600.0, bend=0.01, has_mat=False, turn=(2.0, 0.1, 0.1),
    shift_mm=(0.0, 0.0, 300.0), stage_mm=(200.0, 150.0), white=(0.8, 0.8, 0.8), colours={"red": (0.5, 0.1, 0.1)},
    glimpse=bytes(3 * SIZE_PX[0] * SIZE_PX[1]),
)  # fmt: skip
_GAME = Path(__file__).parents[1] / "tests" / "game" / "format-1.jsonl"
_ODD_VALUES = (
    b"", b"0", b"-1", b"48", b"1000", b"1e999", b"9" * 5000, b"NaN", b"inf", b"null", b"true", b"2.5",
    b'""', b"[]", b"{}", b"[" * 5000, b'"\\ud800"', b'"0x0"', b'"48x48"', b"1979-05-27", b"\xff\xfe", b"\x00", b"\r",
    "\u0663".encode(), "\u00b2".encode(), b"<?xml encoding='rot13'?>", b"0x" + b"f" * 5000,
)  # fmt: skip


class Reader(NamedTuple):
    file: str
    sample: Callable[[Path], bytes]
    read: Callable[[Path], object]
    errors: tuple[type[Exception], ...]


def mangled(sample: bytes, rng: Random) -> bytes:
    for _ in range(rng.choice((1, 1, 1, 2, 5))):
        at = rng.randint(0, len(sample))
        match rng.choice(("value", "value", "value", "byte", "byte", "zero", "cut", "repeat", "encode")):
            case "value" if values := list(re.finditer(rb'"[^"\n]*"|[\d.]+', sample[:2000])):
                start, end = rng.choice(values).span()
                sample = sample[:start] + rng.choice(_ODD_VALUES) + sample[end:]
            case "byte":
                sample = sample[:at] + rng.randbytes(1) + sample[at + 1 :]
            case "zero":
                sample = sample[:at] + bytes(len(sample[at : at + 512])) + sample[at + 512 :]
            case "cut":
                sample = sample[:at]
            case "repeat":
                sample = sample[:at] + sample[at : at + rng.randint(1, 80)] * rng.choice((2, 300)) + sample[at:]
            case "encode":
                sample = sample.decode("latin-1").encode(rng.choice(("utf-8-sig", "utf-16", "utf-16-be", "utf-32")))
    return sample


def _read_koans(path: Path) -> None:
    for _, text in koan_texts(path):
        piece_list(parse_koan(text))


def _read_settings(path: Path) -> None:
    """Takes the file's lines as the values in a database."""
    with closing(Ledger(path.with_name("settings") / DATABASE)) as ledger:
        for name, value in zip(("photo_megabytes", "secret"), path.read_bytes().splitlines(), strict=False):
            ledger.save_setting(name, value.decode(errors="replace"))
        settings = Settings(ledger)
    assert settings.photo_megabytes in PHOTO_MEGABYTES
    assert settings.kiosk_pass(1) != settings.kiosk_pass(2)


def _database(folder: Path) -> bytes:
    with closing(Ledger(folder / "sample")) as ledger:
        game = ledger.new_game(1, "CODE").id
        for line in _GAME.read_bytes().splitlines():
            ledger.append(game, Step.model_validate_json(line))
        ledger.keep_photo(game, b"photo" * 1000, budget=10**6)
        ledger.save_setting("secret", "0123")
    return (folder / "sample").read_bytes()


def _open_database(path: Path) -> None:
    """As a server's start and its first backup do. A damaged one must be kept as it was, and be replaced by a sound."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        data, saved = Path(folder), path.read_bytes()
        (data / DATABASE).write_bytes(saved)
        if not (damage := _damage_anywhere(data)):
            return
        recover(data, damage)
        (kept,) = data.glob(f"set-aside/*/{DATABASE}")
        assert kept.read_bytes() == saved
        assert _damage_anywhere(data) is None
    raise DamageError(damage)


def _damage_anywhere(data: Path) -> str | None:
    if damage := damage_in(data):
        return damage
    try:
        with closing(Ledger(data / DATABASE, read_only=True)) as ledger:
            if not ledger.is_blank:
                ledger.check_every_page()
    except DamageError as error:
        return str(error)
    return None


READERS = {
    "koan": Reader("koan.jsonl", lambda _: _KOAN, _read_koans, (KoanFileError, ImpossibleKoanError)),
    "box": Reader("box.toml", lambda _: _BOX, load_box, (BoxError,)),
    "profile": Reader("profile.json", lambda _: msgspec.json.encode(_PROFILE), load_profile, (ProfileError,)),
    "settings": Reader("settings.txt", lambda _: b"500\n0123", _read_settings, ()),
    "database": Reader("mangled", _database, _open_database, (LedgerError,)),
}


def fuzz(reader: Reader, folder: Path, files: int, seed: int) -> tuple[Counter[str], float]:
    """Returns a tally of the outcomes, and the most seconds that one file took."""
    rng, sample, tally, slowest = Random(seed), reader.sample(folder), Counter[str](), 0.0
    for _ in range(files):
        (folder / reader.file).write_bytes(mangled(sample, rng))
        started = process_time()
        try:
            reader.read(folder / reader.file)
            tally["read"] += 1
        except reader.errors as error:
            tally[type(error).__name__] += 1
        slowest = max(slowest, process_time() - started)
    return tally, slowest


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--files", default=10_000, help="For each reader; a tenth as many for the settings and the database.")
@click.option("--seed", default=0)
def main(files: int, seed: int) -> None:
    for name, reader in READERS.items():
        with tempfile.TemporaryDirectory() as folder:
            tally, slowest = fuzz(
                reader, Path(folder), files // 10 if name in ("settings", "database") else files, seed
            )
        print(f"{name:10}{dict(tally)}, slowest {slowest:.2f} s")
        assert slowest < MOST_SECONDS


if __name__ == "__main__":
    main()
