"""Takes a Pi camera's tone curve off its frames. The curve deepens shadows, which makes grey and brown bricks black."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

_FULL_SCALE = 65535
_LEVELS = np.arange(256, dtype=np.uint8)


def srgb_table(gamma_curve: Sequence[int]) -> NDArray[np.uint8]:
    """The sRGB of each level that the camera gives. As in a tuning file, the curve lists light and level by turns."""
    light = np.interp(_LEVELS / 255 * _FULL_SCALE, gamma_curve[1::2], gamma_curve[::2]) / _FULL_SCALE
    greys = np.dstack([light.astype(np.float32)] * 3)
    srgb = cv2.cvtColor(cv2.cvtColor(greys, cv2.COLOR_LRGB2Lab), cv2.COLOR_Lab2RGB)  # OpenCV has no direct way
    return np.asarray(np.rint(255 * srgb[0, :, 1]), np.uint8)


def srgb_table_of(camera: Any) -> NDArray[np.uint8]:
    """From the tuning file that libcamera uses for this `Picamera2`."""
    try:
        tuning = camera.load_tuning_file(f"{camera.camera_properties['Model']}.json")
    except RuntimeError:  # it is not where picamera2 looks
        return _LEVELS
    return srgb_table(camera.find_tuning_algo(tuning, "rpi.contrast")["gamma_curve"])
