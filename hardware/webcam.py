"""A USB or built-in webcam, through OpenCV."""

import os
import platform
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.opencv_frames import from_bgr
from hardware.source import BUSY, CameraError, Status

# On a Pi, /dev/video0 may be the ribbon camera, and numbers change when a webcam is plugged in again.
USB_DEVICES = Path("/dev/v4l/by-id")

_WANTED_SIZE = 1920, 1080
_QUEUED_FRAMES = 4  # the driver keeps this many, however old
_SETTLING_FRAMES = 15  # the first ones are dark, until automatic exposure has caught up

_NOT_FOUND = Status("missing", "No USB camera was found. Plug it in, and the picture will appear.")
_UNPLUGGED = Status("missing", "The USB camera was unplugged. Plug it in, and the picture will come back.")
_NOT_ALLOWED = Status("failed", "This user may not use the camera. Add the user to the group 'video'.")
# Linux gives most webcams two devices, and only the first has pictures. OpenCV does not say why it cannot open one.
_BUSY_OR_WRONG = Status("busy", "Another program is using this camera, or the device gives no pictures. Try plain usb.")
_NOT_OPENED = Status("missing", "The camera cannot be opened: it is unplugged, in use, or blocked by privacy settings.")


class Webcam:
    def __init__(self, device: str) -> None:
        """`device` is a number, a Linux device's path, or empty for the first USB camera."""
        if platform.system() == "Linux":
            self._capture = cv2.VideoCapture(str(_linux_device(device)), cv2.CAP_V4L2)
            refusal = _BUSY_OR_WRONG if device else BUSY
        elif device.isdecimal() or not device:
            self._capture, refusal = cv2.VideoCapture(int(device or 0)), _NOT_OPENED
        else:
            raise CameraError(Status("failed", "On this system a webcam is chosen by number, as in usb:1."))
        # The format goes first: uncompressed frames of this size would crawl through USB 2.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1])
        if not self._drop(_SETTLING_FRAMES):  # a busy camera may open, but it will not stream
            self.close()
            raise CameraError(refusal)

    def read(self) -> NDArray[np.uint8]:
        if self._drop(_QUEUED_FRAMES):
            for _ in range(3):  # a damaged MJPEG frame now and then is normal
                with suppress(cv2.error):  # raised for a frame of no bytes
                    decoded, frame_bgr = self._capture.read()
                    if decoded:
                        return from_bgr(frame_bgr)
        raise CameraError(_UNPLUGGED)

    def close(self) -> None:
        self._capture.release()

    def _drop(self, frames: int) -> bool:
        return all(self._capture.grab() for _ in range(frames))


def _linux_device(device: str) -> Path:
    if device:
        candidates = [Path(f"/dev/video{device}" if device.isdecimal() else device)]
    else:
        candidates = sorted(USB_DEVICES.glob("*-video-index0"))
    if not candidates or not candidates[0].exists():
        raise CameraError(_NOT_FOUND)
    if not os.access(candidates[0], os.R_OK | os.W_OK):
        raise CameraError(_NOT_ALLOWED)
    return candidates[0]
