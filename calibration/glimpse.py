"""A tiny picture of the empty stage, by which a rig with no mat notices that its light or its aim has changed."""

import cv2
import numpy as np

from calibration.arrays import LINEAR, Floats, Picture

SIZE_PX = 96, 64


def glimpse_of(rgb: Picture) -> bytes:
    return _small(rgb).tobytes()


def _small(rgb: Picture) -> Picture:
    return cv2.resize(cv2.resize(rgb, (4 * SIZE_PX[0], 4 * SIZE_PX[1])), SIZE_PX, interpolation=cv2.INTER_AREA)


def _lights(glimpse: bytes, rgb: Picture) -> tuple[Floats, Floats]:
    return LINEAR[np.frombuffer(glimpse, np.uint8).reshape(*SIZE_PX[::-1], 3)] + 2e-3, LINEAR[_small(rgb)] + 2e-3


def gains_since(glimpse: bytes, rgb: Picture) -> Floats:
    """How much brighter the table is in red, green and blue. A koan covers too little of it to matter."""
    then, now = _lights(glimpse, rgb)
    return np.asarray(np.median(now / then, axis=(0, 1)))


def shift_since(glimpse: bytes, rgb: Picture) -> float:
    """How far the picture has slid, as a share of its size. It is 0 where the table is too plain to tell."""
    then, now = (np.log(light.mean(axis=-1)) for light in _lights(glimpse, rgb))
    window = cv2.createHanningWindow(SIZE_PX, cv2.CV_32F)
    shift, confidence = cv2.phaseCorrelate(then - then.mean(), now - now.mean(), window)
    return float(np.hypot(*np.divide(shift, SIZE_PX))) if confidence > 0.25 else 0.0
