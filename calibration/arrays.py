"""Array types, and sRGB's transfer curve."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Picture = NDArray[Any]


def linear(srgb: Floats) -> Floats:
    """From sRGB in 0-255 to light in 0-1."""
    return np.where(srgb > 10.3, ((srgb / 255 + 0.055) / 1.055) ** 2.4, srgb / (255 * 12.92))


LINEAR = linear(np.arange(256)).astype(np.float32)
"""Index it with 8-bit sRGB to get light in 0-1."""
