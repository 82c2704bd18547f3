"""A Raspberry Pi camera, through picamera2. Only calls that picamera2 0.3.31 (Bookworm) has are used."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from math import isclose
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.exposure import LONGEST_US, flicker_safe
from hardware.pi_tones import srgb_table_of
from hardware.source import BUSY, HUNG, CameraError, Status, fitted

_RGB_IN_MEMORY = "BGR888"  # libcamera names its formats backwards
_LEAST_WIDTH = 1600  # below this the gap between two bricks is under a pixel
_SHORTEST_FRAME_US = 33_333
_FRAME_WAIT_S = 2.0  # without a limit, a capture from a stalled camera waits for ever
_FOCUS_WAIT_S = 15.0  # with little contrast libcamera scans the whole range: some 120 frames, of up to 0.1 s each
_MOST_SETTLING_FRAMES = 40
_STEADY_FRAMES = 5
_TOLERANCE = 0.03  # exposure is rounded to sensor lines

_AF_MANUAL, _AF_FULL_RANGE = 0, 2
_USUAL_DIOPTRES = 1 / 0.3

_NOT_FOUND = Status("missing", "No Pi camera was found. Switch off, check both ends of its ribbon cable, and restart.")


class PiCamera:
    """Sees the sensor's whole field. Focus, exposure and white balance are locked on what it sees when opened."""

    def __init__(self, mains_hz: int | None) -> None:
        self._camera = _open()
        try:
            self._to_srgb = srgb_table_of(self._camera)
            with _stall_reported():
                self._configure()
                self._camera.start()
                self._lock_focus()
                self._lock_light(mains_hz)
        except BaseException:
            self.close()
            raise

    def read(self) -> NDArray[np.uint8]:
        with _stall_reported(), self._camera.captured_request(wait=_FRAME_WAIT_S, flush=True) as request:
            return np.asarray(cv2.LUT(request.make_array("main"), self._to_srgb), np.uint8)

    def close(self) -> None:
        self._camera.cancel_all_and_flush()  # a capture that timed out stays queued, and stopping would wait behind it
        self._camera.close()

    def _configure(self) -> None:
        # Left to choose by the size of the output, picamera2 would often take a cropped mode.
        mode = _full_view_mode(self._camera.sensor_modes)
        configuration = self._camera.create_preview_configuration(
            main={
                "format": _RGB_IN_MEMORY,
                "size": fitted(*(mode["size"] if mode else self._camera.sensor_resolution)),
            },
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]} if mode else {},
            buffer_count=3,
            queue=False,
        )
        self._camera.configure(configuration)
        if (given := self._camera.camera_configuration()["main"]["format"]) != _RGB_IN_MEMORY:
            raise CameraError(Status("failed", f"This camera gives {given} pictures, not RGB. For a webcam, use usb."))
        self._set(FrameDurationLimits=(_SHORTEST_FRAME_US, LONGEST_US), AfRange=_AF_FULL_RANGE)

    def _lock_focus(self) -> None:
        if "AfMode" not in self._camera.camera_controls:
            return
        try:
            focused = self._camera.autofocus_cycle(wait=_FOCUS_WAIT_S)  # fails on a plain table
        except TimeoutError:  # if the frames have stopped too, the next capture says so
            self._camera.cancel_all_and_flush()
            focused = False
        self._set(AfMode=_AF_MANUAL, LensPosition=self._metadata()["LensPosition"] if focused else _USUAL_DIOPTRES)

    def _lock_light(self, mains_hz: int | None) -> None:
        if "AnalogueGain" not in self._camera.camera_controls:
            return
        settled = self._settled_metadata()
        least_gain, most_gain, _ = self._camera.camera_controls["AnalogueGain"]
        time_us, gain = flicker_safe(_light_us(settled), (least_gain, most_gain), mains_hz)
        self._set(ExposureTime=time_us, AnalogueGain=gain, ColourGains=settled.get("ColourGains"))
        for _ in range(_MOST_SETTLING_FRAMES):  # new values reach the sensor several frames later
            metadata = self._metadata()
            if _alike((metadata["ExposureTime"], metadata["AnalogueGain"]), (time_us, gain)):
                break

    def _settled_metadata(self) -> Mapping[str, Any]:
        """The first frame after which automatic exposure and white balance have stood still for a while."""
        history = []
        for _ in range(_MOST_SETTLING_FRAMES):
            metadata = self._metadata()
            history.append((_light_us(metadata), *metadata.get("ColourGains", ())))
            if len(history) >= _STEADY_FRAMES and all(_alike(old, history[-1]) for old in history[-_STEADY_FRAMES:]):
                break
        return metadata

    def _metadata(self) -> Mapping[str, Any]:
        metadata: Mapping[str, Any] = self._camera.capture_metadata(wait=_FRAME_WAIT_S)
        return metadata

    def _set(self, **controls: object) -> None:
        """Leaves out the controls that this camera lacks, which picamera2 would refuse."""
        offered = self._camera.camera_controls
        self._camera.set_controls({name: value for name, value in controls.items() if name in offered})


def _open() -> Any:
    try:
        picamera2 = import_module("picamera2")
    except ImportError as error:
        advice = "Install python3-picamera2 with apt, and make the environment with --system-site-packages."
        raise CameraError(Status("failed", f"picamera2 cannot be loaded ({error}). {advice}")) from error
    except ValueError as error:  # "numpy.dtype size changed": apt's packages were built for another NumPy
        advice = "On Bookworm, install 'numpy<2' and opencv-python-headless==4.11.0.86."
        raise CameraError(Status("failed", f"picamera2 does not fit this NumPy. {advice}")) from error
    # Webcams are listed too, and picamera2's number for a ribbon camera is the place in this list.
    ids = [camera["Id"] for camera in picamera2.Picamera2.global_camera_info()]
    number = next((number for number, name in enumerate(ids) if "/usb" not in name), None)
    if number is None:
        raise CameraError(_NOT_FOUND)
    try:
        return picamera2.Picamera2(number)
    except RuntimeError as error:  # the reason is in its cause
        if "busy" in str(error.__cause__).lower():
            raise CameraError(BUSY) from error
        raise CameraError(Status("failed", f"The camera cannot be opened: {error.__cause__ or error}")) from error


@contextmanager
def _stall_reported() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise CameraError(HUNG) from error


def _full_view_mode(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """The smallest sensor mode that crops nothing and shows enough detail. None for a camera with no raw modes."""

    def field(mode: Mapping[str, Any]) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    raw = [mode for mode in modes if "crop_limits" in mode]
    whole = [mode for mode in raw if field(mode) >= 0.99 * max(map(field, raw))]
    whole.sort(key=lambda mode: (mode["size"][0], -mode["bit_depth"]))
    return next((mode for mode in whole if mode["size"][0] >= _LEAST_WIDTH), whole[-1] if whole else None)


def _light_us(metadata: Mapping[str, Any]) -> float:
    return float(metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1))


def _alike(these: Sequence[float], those: Sequence[float]) -> bool:
    return all(isclose(this, that, rel_tol=_TOLERANCE) for this, that in zip(these, those, strict=True))
