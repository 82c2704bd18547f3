"""The bots' koans are red walls, and their rules are ones that they can also judge for themselves."""

from collections.abc import Callable, Sequence
from itertools import product

from referee.koan import Koan, Piece

Lengths = Sequence[int]

RULES: dict[str, Callable[[Lengths], bool]] = {
    "every brick is at least 4 long": lambda lengths: min(lengths) >= 4,
    "there is a 2x3 brick": lambda lengths: 3 in lengths,
    "there are exactly 2 pieces": lambda lengths: len(lengths) == 2,
}
LENGTHS = (2, 3, 4, 6)
WALLS = [lengths for high in (1, 2, 3) for lengths in product(LENGTHS, repeat=high)]


def wall(lengths: Lengths) -> Koan:
    return Koan(tuple(Piece("red", 0, 0, 3 * level, length, 2, 3) for level, length in enumerate(lengths)))


def stone_by(rule: str, code: str) -> str:
    """The stone that a koan of the view is due."""
    lengths = [max(map(int, piece.split(".")[4:6])) for piece in code.split("_")]
    return "white" if RULES[rule](lengths) else "black"
