"""Array types, and sRGB's transfer curve."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Picture = NDArray[Any]

_CODES = np.arange(256) / 255
LINEAR = np.where(_CODES > 0.04045, ((_CODES + 0.055) / 1.055) ** 2.4, _CODES / 12.92).astype(np.float32)
"""Index it with 8-bit sRGB to get light in 0-1."""
