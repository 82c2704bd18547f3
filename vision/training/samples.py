"""The koans of `sample_images/`."""

from dataclasses import replace

from referee.catalogue import BRICK, PLATE
from referee.koan import Piece, at_origin
from vision.training.portraits import Sitting

SEED = 7


def _wall(lengths: str) -> Sitting:
    """A wall of the worked round, named by its bricks' lengths from the top down."""
    pieces: list[Piece] = []
    for layer, length in enumerate(map(int, reversed(lengths.split("-")))):
        x = pieces[-1].x + (pieces[-1].dx - length) // 2 if pieces else 0
        pieces.append(Piece("red", x, 0, layer * BRICK, length, 2, BRICK))
    return Sitting(f"worked-{lengths}", [at_origin(pieces)])


def _brick(colour: str, x: int, y: int, layer: int, dx: int, dy: int) -> Piece:
    return Piece(colour, x, y, layer * BRICK, dx, dy, BRICK)


_BRIDGE = [_brick("yellow", 0, 0, 0, 2, 2), _brick("green", 4, 0, 0, 2, 2), _brick("red", 0, 0, 1, 6, 2)]
_STAIRS = [_brick(colour, i, 0, i, 4, 1) for i, colour in enumerate(("blue", "white", "red", "yellow"))]

_KOANS = (
    Sitting("red-on-blue", [[_brick("blue", 0, 0, 0, 4, 2), _brick("red", 0, 0, 1, 2, 2)]], views=1, stones=1),
    Sitting("lone-brick", [[_brick("yellow", 0, 0, 0, 4, 2)]], views=1),
    Sitting(
        "crosswise", [[_brick("green", 0, 1, 0, 4, 2), _brick("white", 1, 0, 1, 2, 4), _brick("blue", 1, 0, 2, 2, 2)]]
    ),
    Sitting("bridge", [_BRIDGE], stones=2),
    Sitting("plate-on-top", [[_brick("black", 0, 0, 0, 4, 2), Piece("yellow", 0, 0, BRICK, 2, 2, PLATE)]], views=1),
    Sitting(
        "two-clusters",
        [[_brick("red", 0, 0, 0, 3, 2)], [_brick("blue", 0, 0, 0, 2, 2), _brick("green", 0, 0, 1, 2, 2)]],
    ),
    Sitting("lying-stairs", [_STAIRS], views=1, lying=True),
    Sitting("duplo", [[_brick("green", 0, 0, 0, 4, 2), _brick("yellow", 1, 0, 1, 2, 2)]], views=1, duplo=True),
    Sitting("baseplate", [[_brick("red", 0, 0, 0, 4, 2), _brick("yellow", 0, 0, 1, 2, 2)]], views=1, baseplate=True),
    Sitting("odd-part", [], views=1, odd_part=True),
    Sitting("no-koan", [], views=1, stones=3),
    *map(_wall, ("4-4", "3-6-3", "3-3", "4", "4-4-4", "4-6", "4-6-4")),
)
SITTINGS = tuple(replace(sitting, posed=True) for sitting in _KOANS)
