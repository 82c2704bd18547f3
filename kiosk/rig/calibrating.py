"""Hands what the reader saw to calibration, which may not import it."""

import numpy as np

from calibration.arrays import Picture
from calibration.bricks import Brick
from referee.game.values import Sighting
from vision.reading import Reading


def bricks_in(seen: Reading | Sighting, rgb: Picture) -> list[Brick]:
    pieces = seen.koan.pieces if seen.koan else ()
    return [Brick(pieces[o.piece].colour, np.array(o.points) * rgb.shape[1::-1]) for o in seen.outlines]
