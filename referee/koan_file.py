"""The koan file: one koan as `.json`, or one a line as `.jsonl`."""

import json
import reprlib
from collections.abc import Collection
from io import StringIO
from pathlib import Path
from typing import Annotated

import msgspec

from referee.catalogue import COLOURS, tidied
from referee.files import json_text, read_at_most
from referee.koan import ImpossibleKoanError, Koan, Piece

SUFFIXES = (".json", ".jsonl")
MAX_FILE_BYTES = 20_000_000
MAX_KOAN_CHARACTERS = 1_000_000
MAX_PIECES = 64
MAX_STUDS = 5000

_Coordinate = Annotated[int, msgspec.Meta(ge=-1000, le=1000)]
_Extent = Annotated[int, msgspec.Meta(ge=1, le=48)]


class KoanFileError(ValueError):
    """The input is not in the form of a koan file, or is over a limit."""


class _PieceRecord(msgspec.Struct):
    colour: str
    x: _Coordinate
    y: _Coordinate
    z: _Coordinate
    dx: _Extent
    dy: _Extent
    dz: _Extent


class _KoanRecord(msgspec.Struct):
    bricks: Annotated[list[_PieceRecord], msgspec.Meta(max_length=MAX_PIECES)]


def koan_to_dict(koan: Koan) -> dict[str, list[dict[str, str | int]]]:
    return {"bricks": [piece._asdict() for piece in koan.pieces]}


def koan_from_dict(data: object, colours: Collection[str] = COLOURS) -> Koan:
    """Raises `KoanFileError` for a wrong form, and `ImpossibleKoanError` for pieces that cannot be built."""
    try:
        record = msgspec.convert(data, _KoanRecord, strict=False)  # spreadsheets write 2 as "2" or 2.0
    except (msgspec.ValidationError, UnicodeEncodeError) as error:  # the latter for half of a character
        raise KoanFileError(f"not a koan: {error}") from None
    if sum(p.dx * p.dy for p in record.bricks) > MAX_STUDS:
        raise KoanFileError(f"a koan may have at most {MAX_STUDS} studs")
    return Koan(
        tuple(
            Piece(_colour_name(p.colour, number, colours), p.x, p.y, p.z, p.dx, p.dy, p.dz)
            for number, p in enumerate(record.bricks, 1)
        )
    )


def parse_koan(text: str | bytes, colours: Collection[str] = COLOURS) -> Koan:
    if len(text) > MAX_KOAN_CHARACTERS:
        raise KoanFileError(f"a koan may take at most {MAX_KOAN_CHARACTERS:,} characters")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise KoanFileError(f"not valid JSON: {error}") from None
    return koan_from_dict(data, colours)


def is_koan_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def koan_texts(path: Path) -> list[tuple[int | None, str]]:
    """The text of each koan in a file, with its line number in a `.jsonl`. Parsing each apart keeps faults apart."""
    try:
        text = json_text(read_at_most(path, MAX_FILE_BYTES))
    except OSError as error:
        raise KoanFileError(error.strerror) from None
    except ValueError as error:
        raise KoanFileError(str(error)) from None
    if not text.strip():
        raise KoanFileError("the file is empty")
    if path.suffix.lower() != ".jsonl":
        return [(None, text)]
    return [(number, line.rstrip("\n")) for number, line in enumerate(StringIO(text, None), 1) if line.strip()]


def _colour_name(written: str, number: int, colours: Collection[str]) -> str:
    name = tidied(written)
    if name not in colours:
        raise ImpossibleKoanError(
            f"piece {number} has the unknown colour {reprlib.repr(written)}; use one of {', '.join(colours)}"
        )
    return name
