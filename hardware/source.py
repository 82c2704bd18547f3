"""What every kind of camera offers, and how it says that something is wrong."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

MAX_SIDE = 2304
"""Larger frames are shrunk to this. It is the full-view width of Camera Module 3."""

State = Literal["starting", "live", "missing", "busy", "hung", "failed"]


class Status(NamedTuple):
    """`message` is for the people at the table."""

    state: State
    message: str


BUSY = Status("busy", "Another program is using the camera. Close it, and the picture will come back.")
HUNG = Status("hung", "The camera has stopped sending pictures. Check its cable; it is being restarted.")


class CameraError(Exception):
    def __init__(self, status: Status) -> None:
        super().__init__(status.message)
        self.status = status


class Source(Protocol):
    """An open camera. It lives in the camera's own process, so any call may block for good."""

    def read(self) -> NDArray[np.uint8]:
        """An RGB frame taken after the call began. Raises `CameraError`."""

    def close(self) -> None: ...


Opener = Callable[[], Source]
"""Opens a source or raises `CameraError`. It is pickled, to be called in the camera's process."""


def fitted(width: int, height: int) -> tuple[int, int]:
    """The same shape, at most `MAX_SIDE` long."""
    share = min(1, MAX_SIDE / max(width, height))
    return max(1, round(width * share)), max(1, round(height * share))
