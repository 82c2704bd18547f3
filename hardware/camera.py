"""A camera that looks after itself: it runs in a process of its own, which is replaced whenever it fails."""

from pathlib import Path
from threading import Condition, Event, Thread
from time import monotonic
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hardware.camera_process import CameraProcess
from hardware.openers import opener_for
from hardware.source import HUNG, CameraError, Opener, Status

__all__ = ["Camera", "CameraError", "Frame", "Patience", "Status"]

_STARTING = Status("starting", "The camera is starting.")
_LIVE = Status("live", "The camera is on.")
_OFF = Status("missing", "The camera is switched off.")
_STUCK = Status("hung", "The camera's driver is stuck. Restart the computer to get the picture back.")


class Frame(NamedTuple):
    """`rgb` is read-only. The picture was taken no earlier than `taken_at`, by `time.monotonic`."""

    rgb: NDArray[np.uint8]
    number: int
    taken_at: float


class Patience(NamedTuple):
    """Seconds to wait for the first frame and for each later one, and the shortest and longest pause before a retry."""

    opening: float = 40.0
    frame: float = 5.0
    first_pause: float = 0.5
    longest_pause: float = 10.0


_USUAL_PATIENCE = Patience()


class Camera:
    """Safe to use from any thread. Only `capture`, `first_frame` and `close` ever block."""

    def __init__(
        self,
        source: str | Path | Opener,
        fps: float = 5.0,
        mains_hz: int | None = None,
        patience: Patience = _USUAL_PATIENCE,
    ) -> None:
        """`source` is "pi", "usb", "usb:NUMBER", "usb:DEVICE", a path to replay, or the opener of another back end."""
        if not fps > 0:
            raise ValueError(f"fps must be above 0, not {fps}")
        self._opener = source if callable(source) else opener_for(source, mains_hz)
        self._interval = 1 / fps
        self._patience = patience
        self._status = _STARTING
        self._frame: Frame | None = None
        self._frames_taken = 0
        self._changed = Condition()
        self._wanted = Event()
        self._closing = Event()
        self._has_locks = source == "pi"
        self._relocking = Event()
        self._supervisor = Thread(target=self._supervise, name="camera supervisor", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        self._supervisor.start()

    def close(self) -> None:
        self._closing.set()
        self._wanted.set()
        if self._supervisor.is_alive():
            self._supervisor.join()
        self._publish(_OFF)

    @property
    def status(self) -> Status:
        """A fault stays here, through any retries, until there is a picture again."""
        return self._status

    def latest(self) -> Frame | None:
        """None unless the camera is live, so that an old picture is never taken for the present one."""
        return self._frame

    def capture(self, timeout: float = 3.0) -> Frame:
        """A frame taken after this call began. Raises `CameraError` if none comes in time."""
        asked_at = monotonic()
        self._wanted.set()

        def fresh_frame() -> Frame | None:
            return self._frame if self._frame and self._frame.taken_at >= asked_at else None

        with self._changed:
            if frame := self._changed.wait_for(fresh_frame, timeout):
                return frame
            raise CameraError(HUNG if self._status == _LIVE else self._status)

    def first_frame(self) -> Frame:
        """Waits for the camera to open, and raises `CameraError` at its first fault."""
        with self._changed:
            self._changed.wait_for(lambda: self._status != _STARTING)
            if self._frame is None:
                raise CameraError(self._status)
            return self._frame

    def relock(self) -> None:
        """Opens a Pi camera again, to find its focus, exposure and white balance afresh. Other cameras have no need."""
        if self._has_locks:
            self._relocking.set()
            self._wanted.set()

    def _supervise(self) -> None:
        pause = self._patience.first_pause
        while not self._closing.is_set():
            started = monotonic()
            try:
                self._run_one_process()
            except OSError as error:  # such as no memory for a new process
                self._publish(Status("failed", f"The camera cannot be started: {error}"))
            if monotonic() - started > self._patience.opening + self._patience.longest_pause:  # it had been working
                pause = self._patience.first_pause
            self._closing.wait(pause)
            pause = min(2 * pause, self._patience.longest_pause)

    def _run_one_process(self) -> None:
        process = CameraProcess(self._opener)
        try:
            self._stream(process)
        except CameraError as error:
            self._publish(_OFF if self._closing.is_set() else error.status)
        finally:
            # While an unkillable process holds the camera, new ones would only pile up behind it.
            while not process.end() and not self._closing.is_set():
                self._publish(_STUCK)

    def _stream(self, process: CameraProcess) -> None:
        seconds = self._patience.opening
        self._relocking.clear()
        while True:
            self._wanted.clear()
            if self._closing.is_set():
                return None
            if self._relocking.is_set():
                return self._publish(_STARTING)
            asked_at = monotonic()
            rgb = process.frame(seconds, give_up=self._closing)
            rgb.flags.writeable = False
            self._frames_taken += 1
            self._publish(_LIVE, Frame(rgb, self._frames_taken, asked_at))
            seconds = self._patience.frame
            self._wanted.wait(asked_at + self._interval - monotonic())

    def _publish(self, status: Status, frame: Frame | None = None) -> None:
        with self._changed:
            self._status, self._frame = status, frame
            self._changed.notify_all()
