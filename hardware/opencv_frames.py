"""OpenCV's frames in the form that a source returns."""

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from hardware.source import fitted


def from_bgr(frame_bgr: MatLike) -> NDArray[np.uint8]:
    height, width = frame_bgr.shape[:2]
    small_bgr = cv2.resize(frame_bgr, fitted(width, height), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(small_bgr, cv2.COLOR_BGR2RGB), np.uint8)
