"""Pixels to a JPEG file. Nothing but the pixels goes in, so no EXIF can come out."""

import cv2
import numpy as np
from numpy.typing import NDArray


def to_jpeg(rgb: NDArray[np.uint8], long_side: int, quality: int) -> bytes:
    picture: cv2.typing.MatLike = rgb
    share = long_side / max(rgb.shape[:2])
    if share < 1:
        size = [max(1, round(side * share)) for side in rgb.shape[1::-1]]
        # Averaging is quick only for exact halves, and within a half, plain interpolation misses no pixel.
        while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        picture = cv2.resize(picture, size)
    _, file = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return file.tobytes()
