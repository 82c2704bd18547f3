"""The bricks that a table plays with, and the TOML file that lists them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

from referee.catalogue import BRICK, CATALOGUE, COLOURS, PLATE, Shape, tidied
from referee.files import read_at_most
from referee.koan import Koan

Kind = tuple[str, Shape]

SHIPPED_BOXES = ("default", "starter", "duplo")
MOST_PIECES = 16
MOST_COLOURS = 32
MOST_SHAPES = 64
LONGEST_SIDE = 48
MOST_FILE_BYTES = 100_000

_KEYS = ("name", "colours", "bricks", "plates", "most_pieces", "stock")
_AS_TYPED = str.maketrans("\u201c\u201d\u201e\u2018\u2019\xa0", '"""\'\' ')
_SIZE = r"(\d{1,3}) ?(?:x|\u00d7|by) ?(\d{1,3})"


class BoxError(ValueError):
    """The box cannot be played with, or its file cannot be read."""


def kinds_in(koans: Iterable[Koan]) -> Counter[Kind]:
    return Counter((piece.colour, piece.shape) for koan in koans for piece in koan.pieces)


@dataclass(frozen=True)
class Box:
    """Every colour comes in every shape, in any number unless `stock` gives one."""

    colours: tuple[str, ...]
    shapes: tuple[Shape, ...]
    most_pieces: int = 8
    stock: tuple[tuple[Kind, int], ...] = ()
    name: str = "Custom"

    def __post_init__(self) -> None:
        if not 1 <= len(self.colours) <= MOST_COLOURS:
            raise BoxError(f"a box needs 1 to {MOST_COLOURS} colours")
        if not 1 <= len(self.shapes) <= MOST_SHAPES:
            raise BoxError(f"a box needs 1 to {MOST_SHAPES} shapes of brick or plate")
        if not all(1 <= shape.width <= shape.length <= LONGEST_SIDE for shape in self.shapes):
            raise BoxError(f"each side of a piece must be 1 to {LONGEST_SIDE} studs")
        if not 1 <= self.most_pieces <= MOST_PIECES:
            raise BoxError(f"most_pieces must be 1 to {MOST_PIECES}")

    @cached_property
    def _counts(self) -> dict[Kind, int | None]:
        return {**dict.fromkeys(product(self.colours, self.shapes)), **dict(self.stock)}

    def count(self, kind: Kind) -> int | None:
        """How many such pieces there are; None for any number."""
        return self._counts.get(kind, 0)

    def kinds(self) -> list[Kind]:
        return [kind for kind, count in self._counts.items() if count != 0]

    def supplies(self, koan: Koan) -> bool:
        return all((have := self.count(kind)) is None or used <= have for kind, used in kinds_in([koan]).items())

    def allows(self, koan: Koan) -> bool:
        return len(koan.pieces) <= self.most_pieces and self.supplies(koan)

    def widened(self, koan: Koan) -> "Box":
        """This box with the koan's colours, shapes and number of pieces too."""
        used = kinds_in([koan])
        return replace(
            self,
            colours=tuple(dict.fromkeys([*self.colours, *(colour for colour, _ in used)])),
            shapes=tuple(dict.fromkeys([*self.shapes, *(shape for _, shape in used)])),
            most_pieces=max(self.most_pieces, min(len(koan.pieces), MOST_PIECES)),
            stock=tuple((kind, max(count, used[kind])) for kind, count in self.stock),
        )

    def without(self, koans: Iterable[Koan]) -> "Box":
        """What is still free while these koans stand."""
        used = kinds_in(koans)
        return replace(self, stock=tuple((kind, max(0, count - used[kind])) for kind, count in self.stock))

    def lacking(self, kind: Kind, keep: int = 0) -> "Box":
        """This box with at most `keep` such pieces."""
        have = self.count(kind)
        if have is not None and have <= keep:
            return self
        return replace(self, stock=tuple({**dict(self.stock), kind: keep}.items()))


EVERYTHING = Box(COLOURS, CATALOGUE, name="Everything")


def load_box(name_or_path: str | Path = "default") -> Box:
    """A shipped box by its name, or a box file."""
    if name_or_path in SHIPPED_BOXES:
        shipped = Path(__file__).with_name("boxes") / f"{name_or_path}.toml"
        return _box_of(tomllib.loads(shipped.read_text(encoding="utf-8")), shipped.stem)
    path = Path(name_or_path)
    try:
        if not path.is_file():
            raise BoxError(f"no such box file; the shipped boxes are {', '.join(SHIPPED_BOXES)}")
        return _box_of(_table_in(read_at_most(path, MOST_FILE_BYTES)), path.stem)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BoxError(f"{name_or_path}: not valid TOML: {error}") from None
    except (OSError, ValueError) as error:
        raise BoxError(f"{name_or_path}: {error}") from None


def _table_in(saved: bytes) -> dict[str, object]:
    from bs4.dammit import UnicodeDammit  # slow to load, and the shipped boxes do without

    if saved.startswith(b"{\\rtf"):
        raise BoxError("this is rich text; save it as plain text")
    text = UnicodeDammit(saved, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:  # TextEdit curls quotes as they are typed
        return tomllib.loads("\n".join(text.translate(_AS_TYPED).splitlines()))


def _box_of(written: Mapping[str, object], stem: str) -> Box:
    table = {re.sub("[ -]", "_", tidied(key)).replace("color", "colour"): value for key, value in written.items()}
    if len(table) < len(written):
        raise BoxError("a key is given twice, in two spellings")
    if unknown := sorted(table.keys() - _KEYS):
        raise BoxError(f"unknown key {unknown[0]!r}; the keys are {', '.join(_KEYS)}")
    colours = tuple(map(_colour, _texts(table, "colours")))
    shapes = tuple(
        dict.fromkeys(
            _shape(size, height)
            for key, height in (("bricks", BRICK), ("plates", PLATE))
            for size in _texts(table, key)
        )
    )
    box = Box(colours, shapes, _whole(table.get("most_pieces", 8), "most_pieces"), name=str(table.get("name", stem)))
    box = replace(box, stock=_stock(table.get("stock", {}), box))
    if not box.kinds():
        raise BoxError("the stock leaves no piece in the box")
    return box


def _texts(table: Mapping[str, object], key: str) -> list[str]:
    values = table.get(key, [])
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise BoxError(f'{key} must be a list of quoted words, like {key} = ["...", "..."]')
    return list(dict.fromkeys(map(tidied, values)))


def _whole(value: object, key: str) -> int:
    if type(value) is not int or value < 0:
        raise BoxError(f"{key} must be a whole number without quotes, not {value!r}")
    return value


def _colour(name: str) -> str:
    """A venue may name shades apart ("dark grey"), but a misspelt colour must not become a new one."""
    if not re.fullmatch(rf"([a-z]{{2,12}} )?({'|'.join(COLOURS)})", name):
        raise BoxError(f"unknown colour {name!r}; use {', '.join(COLOURS)}, or a shade of one such as 'dark grey'")
    return name


def _shape(size: str, height: int) -> Shape:
    if not (sides := re.fullmatch(_SIZE, size)):
        raise BoxError(f"{size!r} is not a size such as '2x4'")
    width, length = sorted(map(int, sides.groups()))
    return Shape(width, length, height)


def _stock(written: object, box: Box) -> tuple[tuple[Kind, int], ...]:
    if not isinstance(written, dict):
        raise BoxError('stock must be a table: [stock], then lines like each = 4 or "red 2x4 brick" = 6')
    if misplaced := sorted(written.keys() & _KEYS):
        raise BoxError(f"{misplaced[0]} must come above [stock]")
    lines = {tidied(key): _whole(count, f"the stock of {key!r}") for key, count in written.items()}
    counts = dict.fromkeys(box.kinds(), lines.pop("each")) if "each" in lines else {}
    for key, count in lines.items():
        parts = re.fullmatch(rf"(?P<colour>.+?) (?P<size>{_SIZE})(?: bricks?|(?P<plate> plates?))?", key)
        kind = parts and (parts["colour"], _shape(parts["size"], PLATE if parts["plate"] else BRICK))
        if not kind or box.count(kind) == 0:
            raise BoxError(f"the stock names {key!r}, which is not a piece of this box written like 'red 2x4 brick'")
        counts[kind] = count
    return tuple(counts.items())
