"""One life of the camera's process, and the handle by which its parent asks it for frames.

The two take turns, so the shared pixels need no lock, and killing the child can leave none held.
"""

import multiprocessing
import os
import signal
from contextlib import closing, suppress
from ctypes import Array, c_uint8
from multiprocessing.connection import Connection
from threading import Event, Thread
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from hardware.source import HUNG, MAX_SIDE, CameraError, Opener, Status

_SPAWN = multiprocessing.get_context("spawn")  # libcamera hangs in a forked child
_CRASHED = Status("failed", "The camera's driver crashed. It is being restarted.")
_GLANCE_S = 0.05
_GOODBYE_S = 1.0


class CameraProcess:
    def __init__(self, opener: Opener) -> None:
        self._pixels = _SPAWN.RawArray(c_uint8, MAX_SIDE * MAX_SIDE * 3)
        self._connection, far_end = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(opener, far_end, self._pixels), name="camera", daemon=True)
        with far_end:
            self._process.start()

    def frame(self, seconds: float, give_up: Event) -> NDArray[np.uint8]:
        """A fresh frame. Raises `CameraError` if there is none within `seconds`, or once `give_up` is set."""
        deadline = monotonic() + seconds
        with suppress(OSError):  # a child that has gone may still have left its reason
            self._connection.send(None)
        try:
            while not self._connection.poll(_GLANCE_S):
                if give_up.is_set() or monotonic() > deadline:
                    raise CameraError(HUNG)
            reply: Status | tuple[int, int, int] = self._connection.recv()
        except (EOFError, OSError):
            raise CameraError(_CRASHED) from None
        if isinstance(reply, Status):
            raise CameraError(reply)
        return _view(self._pixels, reply).copy()

    def end(self) -> bool:
        """False if the process cannot be killed, as happens when it is stuck in the kernel."""
        self._connection.close()
        self._process.join(_GOODBYE_S)
        self._process.kill()
        self._process.join(_GOODBYE_S)
        return not self._process.is_alive()


def _serve(opener: Opener, connection: Connection, pixels: "Array[c_uint8]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the parent has hung up
        connection.recv()
        try:
            with closing(opener()) as source:
                while True:
                    frame = source.read()
                    _view(pixels, frame.shape)[:] = frame
                    connection.send(frame.shape)
                    connection.recv()
        except CameraError as error:
            connection.send(error.status)
        except Exception as error:  # drivers raise anything; the screen should say what
            connection.send(Status("failed", f"The camera failed ({error!r}). It is being restarted."))


def _exit_with_parent() -> None:
    """A hung child that outlived a killed parent would keep the camera from the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _view(pixels: "Array[c_uint8]", shape: tuple[int, ...]) -> NDArray[np.uint8]:
    return np.ndarray(shape, np.uint8, memoryview(pixels))
