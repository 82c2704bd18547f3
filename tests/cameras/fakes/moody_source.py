"""A source that does as a file tells it, so that a test can change its mood from another process."""

import os
import time

import numpy as np

from hardware.source import BUSY, CameraError, Status


class MoodySource:
    def __init__(self, folder):
        self._mood = folder / "mood"
        (folder / "pid").write_text(str(os.getpid()))
        self.read()

    def read(self):
        mood = self._mood.read_text()
        if mood == "busy":
            raise CameraError(BUSY)
        if mood == "unplugged":
            raise CameraError(Status("missing", "Plug it in."))
        if mood == "hang":
            time.sleep(120)
        if mood == "crash":
            os._exit(1)
        return np.full((4, 6, 3), int(mood), np.uint8)

    def close(self):
        pass
