from contextlib import suppress
from random import Random

import pytest

from referee.catalogue import CATALOGUE, COLOURS
from referee.koan import ImpossibleKoanError, Koan, Piece


def _tangle(random: Random, size: int) -> Koan:
    pieces: list[Piece] = []
    while len(pieces) < size:
        width, length, height = random.choice([shape for shape in CATALOGUE if shape.length <= 6])
        dx, dy = random.sample([width, length], 2)
        z = random.choice([0, *(level for p in pieces for level in (p.z + p.dz, p.z - height))])
        piece = Piece(COLOURS[len(pieces)], random.randrange(-3, 4), random.randrange(-3, 4), z, dx, dy, height)
        with suppress(ImpossibleKoanError):
            pieces = list(Koan((*pieces, piece)).pieces)
    return Koan(tuple(pieces))


@pytest.fixture(scope="session")
def tangled_koans() -> list[Koan]:
    """Crowded koans of 1-14 pieces, each piece of its own colour, with overhangs, hanging pieces and clusters."""
    random = Random(7)
    return [_tangle(random, 1 + number % len(COLOURS)) for number in range(56)]
