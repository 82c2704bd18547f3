"""The printed mat: a plain grey stage in a ring of markers, with bare paper between them.

Lengths are in millimetres from the middle of the stage: x to the right along the sheet's long side, y up the sheet.
The print is the same on every paper, so a photo need not tell which it shows. Mats outlive releases: never change it.
"""

from functools import cache

import cv2
import numpy as np

from calibration.arrays import Floats, Picture

PAPERS_MM = {"a4": (297.0, 210.0), "letter": (279.4, 215.9)}
STAGE_MM = (104.0, 70.0)  # half its width and half its height
STAGE_GREY = 132  # in lightness, midway between the light and the dark grey brick
MARKER_MM = 24.0
CELL_MM = MARKER_MM / 6

_COLUMNS, _ROWS = np.linspace(-120, 120, 7), np.linspace(-86, 86, 5)
MARKERS_MM: Floats = np.array(
    [(x, _ROWS[0]) for x in _COLUMNS[:-1]]
    + [(_COLUMNS[-1], y) for y in _ROWS[:-1]]
    + [(x, _ROWS[-1]) for x in _COLUMNS[:0:-1]]
    + [(_COLUMNS[0], y) for y in _ROWS[:0:-1]]
)
"""Each marker's middle, anticlockwise round the ring, by its number."""
CORNERS_MM: Floats = MARKERS_MM[:, None] + np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * MARKER_MM / 2
"""(marker, corner, xy), clockwise from the top left as in ArUco."""
PATCHES_MM: Floats = (MARKERS_MM + np.roll(MARKERS_MM, -1, axis=0)) / 2
"""The middle of the bare paper between each marker and the next."""


@cache
def dictionary() -> cv2.aruco.Dictionary:
    whole = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    # Out of order, or a row of any calibration board would pass for a side of the mat.
    return cv2.aruco.Dictionary(whole.bytesList[np.arange(len(MARKERS_MM)) * 19 % 50], 4, 1)


def marker_cells(number: int) -> Picture:
    """6x6 cells, each 0 or 255."""
    return dictionary().generateImageMarker(number, 6)


def _cover(edges: Floats, pixels: int, px_per_mm: float) -> Floats:
    """How much of each pixel lies in each span between `edges`, as (pixel, span)."""
    starts = np.arange(pixels)[:, None] - pixels / 2
    return np.diff(np.clip(edges * px_per_mm - starts, 0, 1), axis=1).astype(np.float32)


def sheet(px_per_mm: float, paper: str = "a4") -> Picture:
    """The whole sheet as 8-bit sRGB grey, landscape, with the stage's middle in the middle. See `PAPERS_MM`."""
    width, height = (round(side * px_per_mm) for side in PAPERS_MM[paper])
    ink = np.zeros((height, width), np.float32)

    def print_cells(cells: Picture, middle: Floats, half: Floats) -> None:
        across, down = (
            _cover(centre + np.linspace(-reach, reach, len(cells) + 1), pixels, px_per_mm)
            for centre, reach, pixels in zip(middle * (1, -1), half, (width, height), strict=True)
        )
        rows, columns = np.flatnonzero(down.any(axis=1)), np.flatnonzero(across.any(axis=1))
        ink[np.ix_(rows, columns)] += down[rows] @ (255 - cells).astype(np.float32) @ across[columns].T

    print_cells(np.array([[STAGE_GREY]]), np.zeros(2), np.array(STAGE_MM))
    for number, middle in enumerate(MARKERS_MM):
        print_cells(marker_cells(number), middle, np.full(2, MARKER_MM / 2))
    return np.asarray(np.rint(255 - ink).clip(0, 255), np.uint8)
