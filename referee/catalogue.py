"""The colours and plain pieces that the referee knows."""

from typing import NamedTuple

PLATE = 1
BRICK = 3

COLOURS = (
    "red", "blue", "yellow", "green", "white", "black", "orange",
    "lime", "grey", "brown", "tan", "pink", "purple", "azure",
)  # fmt: skip


def tidied(written: str) -> str:
    """A colour or a piece as someone typed it, in the referee's own spelling."""
    return " ".join(written.lower().split()).replace("gray", "grey")


class Shape(NamedTuple):
    """A piece's form, whichever way it is turned: studs across, studs along, plates high."""

    width: int
    length: int
    height: int

    @property
    def size(self) -> str:
        """The footprint as players say it: "2x4"."""
        return f"{self.width}x{self.length}"

    @property
    def kind(self) -> str:
        return {PLATE: "plate", BRICK: "brick"}.get(self.height, f"piece {self.height} plates high")


_FOOTPRINTS = [(1, n) for n in (1, 2, 3, 4, 6, 8, 10, 12, 16)] + [(2, n) for n in (2, 3, 4, 6, 8, 10)]
_PLATE_ONLY = [(1, 5), (4, 4), (4, 6), (4, 8)]

CATALOGUE = (
    *(Shape(*footprint, BRICK) for footprint in _FOOTPRINTS),
    *(Shape(*footprint, PLATE) for footprint in _FOOTPRINTS + _PLATE_ONLY),
)
