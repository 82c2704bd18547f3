"""Stands in for picamera2, with the real one's traps: swapped channels, cropped modes, stale frames, late controls.

A scene is given in sRGB, and comes out through the tuning's tone curve.
Where the real library would block for good, this raises `WouldHang`.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import LINEAR

GAMMA_CURVE = [0, 0, 1024, 5040, 2048, 9338, 4096, 15312, 8192, 25744, 16384, 40642, 32768, 54876, 65535, 65535]


class WouldHang(BaseException):
    pass


def _modes(*rows):
    return [{"size": size, "bit_depth": 10, "crop_limits": (0, 0, *crop)} for size, crop in rows]


MODULES = {
    "v1": _modes(((640, 480), (2560, 1920)), ((1296, 972), (2592, 1944)), ((1920, 1080), (1928, 1080)),
                 ((2592, 1944), (2592, 1944))),
    "v2": _modes(((640, 480), (1280, 960)), ((1640, 1232), (3280, 2464)), ((1920, 1080), (1920, 1080)),
                 ((3280, 2464), (3280, 2464))),
    "3": _modes(((1536, 864), (3072, 1728)), ((2304, 1296), (4608, 2592)), ((4608, 2592), (4608, 2592))),
    "HQ": _modes(((1332, 990), (2664, 1980)), ((2028, 1080), (4056, 2160)), ((2028, 1520), (4056, 3040)),
                 ((4056, 3040), (4056, 3040))),
}  # fmt: skip


@dataclass
class Rig:
    """What a test sets up and looks at."""

    module: str = "3"
    ids: list = field(default_factory=lambda: ["/base/soc/i2c0mux/imx708@1a"])
    held: bool = False
    tuning_files: tuple = ("imx708_wide.json",)
    stalls_after: float = float("inf")
    can_focus: bool = True
    focus_seconds: float = 1
    scene_rgb: tuple = (200, 30, 10)
    light_us: float = 120_000
    camera: object = None


rig = Rig()


class CompletedRequest:
    def __init__(self, camera, rgb):
        levels = np.interp(65535 * LINEAR[list(rgb)], GAMMA_CURVE[::2], GAMMA_CURVE[1::2])
        self._camera, self._rgb = camera, np.rint(levels / 257)
        camera.free_buffers -= 1

    def make_array(self, name):
        stream = self._camera.config[name]
        pixel = {"BGR888": self._rgb, "RGB888": self._rgb[::-1], "XBGR8888": (*self._rgb, 255)}[stream["format"]]
        return np.broadcast_to(np.array(pixel, np.uint8), (*stream["size"][::-1], len(pixel)))

    def release(self):
        self._camera.free_buffers += 1


class Picamera2:
    def __init__(self, camera_num=0):
        if "/usb" in rig.ids[camera_num]:  # IndexError with no camera, as before 0.3.38
            raise AssertionError("that is the webcam")
        if rig.held:
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        rig.held, rig.camera = True, self
        self.config, self.started, self.frames, self.queued_job = None, False, 0, False
        self.in_force, self._on_their_way, self._lens, self._last_rgb = {}, [], 1.0, rig.scene_rgb

    @staticmethod
    def global_camera_info():
        return [{"Id": name} for name in rig.ids]

    @staticmethod
    def load_tuning_file(tuning_file):
        if tuning_file not in rig.tuning_files:
            raise RuntimeError("Tuning file not found")
        return {"version": 2.0, "algorithms": [{"rpi.dpc": {}}, {"rpi.contrast": {"gamma_curve": GAMMA_CURVE}}]}

    @staticmethod
    def find_tuning_algo(tuning, name):
        return {key: value for algorithm in tuning["algorithms"] for key, value in algorithm.items()}[name]

    @property
    def camera_properties(self):
        return {"Model": "imx708_wide"}

    @property
    def sensor_modes(self):
        self.configure(None)
        return MODULES[rig.module]

    @property
    def sensor_resolution(self):
        return MODULES[rig.module][-1]["size"]

    @property
    def camera_controls(self):
        names = ["ExposureTime", "ColourGains", "FrameDurationLimits"]
        names += ["AfMode", "AfRange", "LensPosition"] * (rig.module == "3")
        return dict.fromkeys(names, (None, None, None)) | {"AnalogueGain": (1.12, 16.0, 1.0)}

    def create_preview_configuration(self, main=None, *, buffer_count=4, queue=True, sensor=None):
        main = {"format": "XBGR8888", "size": (640, 480)} | (main or {})
        return {"main": main, "sensor": sensor or {}, "buffer_count": buffer_count, "queue": queue}

    def configure(self, camera_config):
        if self.started:
            raise RuntimeError("Camera must be stopped before configuring")
        self.config, self._on_their_way = camera_config, []
        if camera_config:
            if not isinstance(camera_config["main"]["size"], tuple):
                raise RuntimeError("size in main stream should be (width, height)")
            width, height = camera_config["sensor"].get("output_size", camera_config["main"]["size"])
            self.mode = min(MODULES[rig.module], key=lambda m: abs(m["size"][0] - width) + abs(m["size"][1] - height))
            self.free_buffers = camera_config["buffer_count"]

    def camera_configuration(self):
        return self.config

    def start(self):
        if not self.config:
            raise RuntimeError("Camera has not been configured")
        self.started = True

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls.keys():
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self._on_their_way.append((self.frames + (self.config["buffer_count"] + 3) * self.started, controls))

    def autofocus_cycle(self, wait=None):
        self.set_controls({"AfMode": 1})
        for _ in range(10):
            self._next_frame(wait)
        if rig.focus_seconds > wait:
            self.queued_job = True
            raise TimeoutError
        self._lens = 4.2 if rig.can_focus else 0.0
        return rig.can_focus

    def capture_metadata(self, wait=None):
        self._next_frame(wait)
        settling = 1 - 0.7**self.frames
        time_us = self.in_force.get("ExposureTime", min(29_999, rig.light_us * settling / 1.12))
        return {
            "ExposureTime": time_us // 27 * 27,
            "AnalogueGain": self.in_force.get("AnalogueGain", rig.light_us * settling / time_us),
            "ColourGains": self.in_force.get("ColourGains", (1 + settling, 1.5)),
            "LensPosition": self._lens,
        }

    @contextmanager
    def captured_request(self, wait=None, flush=None):
        stale_rgb = self._last_rgb
        self._next_frame(wait)
        request = CompletedRequest(self, rig.scene_rgb if flush else stale_rgb)
        try:
            yield request
        finally:
            request.release()

    def cancel_all_and_flush(self):
        self.queued_job = False

    def close(self):
        if self.queued_job:
            raise WouldHang("stopping waits behind the capture that timed out")
        self.started = rig.held = False

    def _next_frame(self, wait):
        if self.queued_job or not self.started or not self.free_buffers or self.frames >= rig.stalls_after:
            self.queued_job = True
            raise WouldHang("no frame comes") if wait in (None, True) else TimeoutError()
        self.frames += 1
        self._last_rgb = rig.scene_rgb
        for due, controls in self._on_their_way:
            if due <= self.frames:
                self.in_force |= controls
