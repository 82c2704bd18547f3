"""What goes into the evidence network, and what each of its output channels means."""

import cv2
import numpy as np

from referee.catalogue import COLOURS
from vision.arrays import Floats

STRIDE = 2  # input pixels to an output pixel
PITCH_PX = 20.0  # input pixels to a stud, where the network is at its best
SIZE_STEP = 16  # the input's sides are multiples of this

BACKGROUND, TOP, SIDE, UNDERSIDE, ODD_PART = range(5)
SURFACE = slice(0, 5)  # softmax over the five above; studs are seen through
OUTLINE = 5  # a piece ends here
CREASE = 6  # two faces of one piece meet here
PARTING = 7  # two clusters meet here
STUD = 8
CORNER = 9
PLATE = 10
MARKS = slice(OUTLINE, PLATE + 1)  # each a sigmoid
# Directions are in the frame of `camera.facing` at their pixel.
NORMAL = slice(11, 14)
UP = slice(14, 17)
HEADING = slice(17, 19)  # x^4 + y^4 of the lattice's axes as complex numbers, which a quarter turn leaves alone
LOG_PITCH = 19  # relative to PITCH_PX
COLOUR = slice(20, 20 + len(COLOURS))  # softmax
COUNT = COLOUR.stop


def network_input(rgb: Floats) -> Floats:
    """From sRGB in 0-1 (height, width, 3) to six channels: the picture, and its fine detail made loud.

    A seam between bricks of one colour is often only two or three grey levels deep.
    """
    detail = 40 * (rgb - cv2.GaussianBlur(rgb, (5, 5), 1.2))
    return np.concatenate([4 * rgb - 2, 2 * detail / (1 + np.abs(detail))], axis=-1)


def mirrored(maps: Floats) -> Floats:
    """The maps (channel, row, column) of the same picture flipped left to right. The given ones are used up."""
    for channel in (NORMAL.start, UP.start, HEADING.start + 1):
        maps[channel] *= -1
    return maps[..., ::-1]


def turned(maps: Floats, quarters: int) -> Floats:
    """The maps (channel, row, column) of the same picture after `numpy.rot90`. The given ones are used up."""
    for x in (NORMAL.start, UP.start) * (quarters % 4):
        maps[x], maps[x + 1] = maps[x + 1], -maps[x]
    return np.rot90(maps, quarters, (1, 2))
