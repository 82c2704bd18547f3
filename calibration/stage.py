"""Tells, much sooner than the reader could, that the mat's stage has nothing on it."""

import cv2
import numpy as np

from calibration.arrays import LINEAR, Picture
from calibration.mat_finding import find_mat

_MARGIN_MM = 3
_FAINTEST, _GRAINS = 0.07, 7  # in the log of light, and in multiples of the picture's noise
_LEAST_MM2 = 8
_DIMMEST_PAPER = 0.05


def is_bare(rgb: Picture) -> bool:
    """False where there is no mat, or no light. A brick as grey as the stage has edges; a soft shadow has none."""
    if (view := find_mat(rgb)) is None or view.white.colours.mean() < _DIMMEST_PAPER:
        return False
    x, y = np.subtract(view.stage_mm, _MARGIN_MM)
    pixels = view.project(np.stack(np.meshgrid(np.arange(-x, x, 0.5), np.arange(-y, y, 0.5)), axis=-1)) - 0.5
    columns, rows = (np.ascontiguousarray(pixels[..., axis], np.float32) for axis in (0, 1))
    stage = cv2.remap(rgb, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    levels = np.log(cv2.resize(cv2.LUT(stage, LINEAR), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) + 0.01)
    detail = np.abs(levels - cv2.blur(levels, (7, 7)))
    marks = detail > max(_FAINTEST, _GRAINS * float(np.median(detail)))
    return int(marks.any(axis=-1).sum()) < _LEAST_MM2
