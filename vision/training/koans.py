"""Random koans in the styles that people build."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from referee.catalogue import BRICK, CATALOGUE, COLOURS, PLATE, Shape
from referee.koan import Koan, Piece, at_origin, clutching, groups, overlapping
from referee.solver.balance import stands

_LENGTH_SHARE = {1: 1.0, 2: 2.0, 3: 0.9, 4: 2.0, 5: 0.05, 6: 0.6, 8: 0.25, 10: 0.06, 12: 0.02, 16: 0.005}
_COLOUR_SHARE = np.array([3, 2.5, 2.5, 2.5, 3.5, 2.5, 1, 0.7, 1.8, 0.7, 0.8, 0.6, 0.5, 0.7])
STYLES = ("free", "wall", "tower", "row", "frame")


def random_colours(rng: Generator) -> list[str]:
    count = rng.choice([1, 2, 3, 4, 6], p=[0.22, 0.26, 0.22, 0.15, 0.15])
    return [COLOURS[i] for i in rng.choice(len(COLOURS), count, p=_COLOUR_SHARE / _COLOUR_SHARE.sum())]


def _shapes(rng: Generator, plates: float, width: int | None, count: int) -> list[Shape]:
    shares = np.array(
        [
            _LENGTH_SHARE[shape.length]
            * (plates if shape.height == PLATE else 1 - plates)
            * ({1: 1, 2: 1.5, 4: 0.15}[shape.width] if width is None else shape.width == width)
            for shape in CATALOGUE
        ]
    )
    return [CATALOGUE[i] for i in rng.choice(len(CATALOGUE), count, p=shares / shares.sum())]


def _offset(rng: Generator, host: int, guest: int, tidy: float) -> int:
    if rng.random() < tidy:
        return (host - guest) * int(rng.integers(2))
    return int(rng.integers(1 - guest, host))


def _attached(rng: Generator, host: Piece, shape: Shape, colour: str, style: str, tidy: float) -> Piece:
    dx, dy = shape.length, shape.width
    if style != "wall" and rng.random() < 0.5:
        dx, dy = dy, dx
    x = host.x + _offset(rng, host.dx, dx, tidy)
    y = host.y if style == "wall" else host.y + _offset(rng, host.dy, dy, tidy)
    z, way = host.z + host.dz, 0.0 if style == "tower" else rng.random()
    if way > 0.85:
        z = host.z - shape.height
    elif way > 0.68:
        z = host.z
        if style == "wall" or rng.random() < 0.5:
            x = int(rng.choice([host.x - dx, host.x + host.dx]))
        else:
            y = int(rng.choice([host.y - dy, host.y + host.dy]))
    return Piece(colour, x, y, z, dx, dy, shape.height)


def _courses(rng: Generator, count: int, colours: Sequence[str], lengths: Sequence[int], base: int) -> list[Piece]:
    """A solid wall on one long piece, perhaps with windows."""
    depth, span = int(rng.integers(1, 3)), int(rng.choice([2, 4, 4, 6, 6, 8, 10]))
    pieces, x, z = [Piece(str(rng.choice(colours)), 0, 0, 0, span, depth, base)], 0, base
    for _ in range(3 * count):
        length = min(int(rng.choice(lengths)), span - x)
        piece = Piece(str(rng.choice(colours)), x, 0, z, length, depth, BRICK)
        if len(pieces) < count and piece.shape in CATALOGUE and rng.random() < 0.85:
            pieces += [piece] if any(clutching(piece, other) for other in pieces) else []
        x, z = (x + length, z) if x + length < span else (0, z + BRICK)
    return pieces


def _frame(rng: Generator, count: int, colours: Sequence[str]) -> list[Piece]:
    """Posts and beams, with windows and notches between them."""
    depth, span = int(rng.choice([1, 2, 2])), int(rng.choice([3, 4, 4, 4, 6, 6, 8]))
    pieces: list[Piece] = []
    runs: list[tuple[int, int]] = []
    rows = min(5, 3 + int(rng.integers(1 + count // 3)))
    for row in range(rows):
        left = int(rng.integers(1, min(span - 1, 4)))
        right = int(rng.integers(1, min(span - left, 4)))
        posts = [(0, left), (span - right, right)][: 1 + (rng.random() < 0.75)]
        beam = row == 0 or rng.random() < (0.85 if row == rows - 1 else 0.15 * (len(runs) > 1))
        runs = [(0, span)] if beam else runs if runs and runs != [(0, span)] else posts
        pieces += [Piece(str(rng.choice(colours)), x, 0, row * BRICK, length, depth, BRICK) for x, length in runs]
    return pieces


def random_cluster(rng: Generator, count: int, style: str, colours: Sequence[str]) -> tuple[Piece, ...]:
    """About `count` touching pieces that can be built."""
    if style == "frame":
        return at_origin(_frame(rng, count, colours))
    if style == "row":
        lengths = [[1], [1, 2], [1, 2, 2, 3, 4, 4, 6], [2, 4]][rng.integers(4)]
        return at_origin(_courses(rng, count, colours, lengths, int(rng.choice([PLATE, BRICK]))))
    plates = 0.4 if count == 1 else float(rng.choice([0, 0.22, 0.5], p=[0.27, 0.48, 0.25]))
    first, *rest = _shapes(rng, plates, int(rng.integers(1, 3)) if style == "wall" else None, 8 * count)
    pieces = [Piece(str(rng.choice(colours)), 0, 0, 0, first.length, first.width, first.height)]
    tidy, repeats = rng.uniform(0.1, 0.9), rng.choice([0, 0.5])
    for shape in rest:
        if len(pieces) == count:
            break
        host = pieces[-1 if style == "tower" or rng.random() < 0.4 else rng.integers(len(pieces))]
        if rng.random() < repeats:
            piece = host._replace(colour=str(rng.choice([host.colour, rng.choice(colours)])), z=host.z + host.dz)
        else:
            piece = _attached(rng, host, shape, str(rng.choice(colours)), style, tidy)
        grounded = all(min(p.z for p in stack) == 0 for stack in groups([*pieces, piece], clutching))
        if grounded and not any(overlapping(piece, other) for other in pieces):
            pieces.append(piece)
    return at_origin(pieces)


def standing_cluster(rng: Generator, count: int, style: str, colours: Sequence[str]) -> tuple[Piece, ...]:
    """A random cluster that would not fall over, and so could be photographed."""
    while not stands(Koan(pieces := random_cluster(rng, count, style, colours))):
        pass
    return pieces
