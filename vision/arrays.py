"""Array types and small helpers, and the decorator for loops that NumPy cannot express."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import cv2
import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]
Picture = NDArray[Any]

Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math licence except those that assume away infinities, which stand for "nothing here".
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}


def widened(mask: Mask, pixels: int = 1) -> Mask:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8), iterations=pixels) > 0)


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For small functions in inner loops, where a call costs more than the work."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))
