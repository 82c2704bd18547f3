"""A camera that plays pictures or a video in real time, over and over."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.opencv_frames import from_bgr
from hardware.source import CameraError, Source, Status

SECONDS_A_PICTURE = 4.0

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_USUAL_FPS = 25  # for a video that does not state its own

Clock = Callable[[], float]


def open_replay(path: Path, clock: Clock = monotonic) -> Source:
    if not path.exists():
        raise CameraError(Status("missing", f"{path.name} is no longer there to replay."))
    if path.is_dir():
        return Slides([file for file in sorted(path.iterdir()) if _is_picture(file)], clock)
    return Slides([path], clock) if _is_picture(path) else Video(path, clock)


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in _PICTURE_SUFFIXES and not path.name.startswith(".")


class Slides:
    """Files that turn out not to be pictures are left out."""

    def __init__(self, files: Sequence[Path], clock: Clock) -> None:
        self._files = list(files)
        self._clock = clock
        self._started = clock()
        self._shown: tuple[Path, NDArray[np.uint8]] | None = None

    def read(self) -> NDArray[np.uint8]:
        while self._files:
            file = self._files[int((self._clock() - self._started) / SECONDS_A_PICTURE) % len(self._files)]
            if self._shown and self._shown[0] == file:
                return self._shown[1]
            if (picture := _decoded(file)) is None:
                self._files.remove(file)
            else:
                self._shown = file, picture
        raise CameraError(Status("missing", "There is no JPEG, PNG or WebP picture to replay."))

    def close(self) -> None:
        self._shown = None


def _decoded(file: Path) -> NDArray[np.uint8] | None:
    try:
        picture_bgr = cv2.imdecode(np.fromfile(file, np.uint8), cv2.IMREAD_COLOR)
    except (OSError, cv2.error):
        return None
    return None if picture_bgr is None else from_bgr(picture_bgr)


class Video:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._capture = cv2.VideoCapture()
        self._rewind()

    def read(self) -> NDArray[np.uint8]:
        while self._position < int((self._clock() - self._started) * self._fps):
            self._position += 1
            if not self._capture.grab():
                self._rewind()
        decoded, frame_bgr = self._capture.retrieve()
        if not decoded:
            raise self._unplayable()
        return from_bgr(frame_bgr)

    def close(self) -> None:
        self._capture.release()

    def _rewind(self) -> None:
        if not (self._capture.open(str(self._path)) and self._capture.grab()):
            raise self._unplayable()
        stated_fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._fps = stated_fps if stated_fps > 0 else _USUAL_FPS
        self._started = self._clock()
        self._position = 0

    def _unplayable(self) -> CameraError:
        return CameraError(Status("failed", f"{self._path.name} is not a video that can be played."))
