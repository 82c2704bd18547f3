"""Pixels to a JPEG file. Nothing but the pixels goes in, so no EXIF can come out."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def to_jpeg(rgb: NDArray[np.uint8], long_side: int, quality: int) -> bytes:
    image = Image.fromarray(rgb)
    image.thumbnail((long_side, long_side))
    file = BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()
