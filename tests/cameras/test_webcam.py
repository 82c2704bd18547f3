from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware import webcam
from hardware.openers import opener_for
from hardware.source import CameraError


@pytest.fixture
def usb(tmp_path, monkeypatch):
    """A Linux machine with one webcam, whose driver queues four frames and keeps them however old they get."""
    state = SimpleNamespace(scene_bgr=(1, 2, 3), streams=True, damaged=0, settings=[], opened=None, queue=[])

    class VideoCapture:
        def __init__(self, device, api=cv2.CAP_ANY):
            state.opened = device, api

        def set(self, name, value):
            state.settings.append(name)

        def grab(self):
            self._held = state.queue.pop(0) if state.queue else state.scene_bgr
            return state.streams

        def read(self):
            state.damaged -= 1
            if state.damaged == 1:
                raise cv2.error("(-215:Assertion failed) !buf.empty() in function 'imdecode_'")
            if not self.grab() or state.damaged == 0:
                return False, None
            return True, np.full((9, 4608, 3), self._held, np.uint8)

        def release(self):
            state.opened = None

    state.device = tmp_path / "usb-Webcam-video-index0"
    state.device.touch()
    (tmp_path / "usb-Another-video-index1").touch()  # a metadata node, which gives no pictures
    monkeypatch.setattr(webcam, "USB_DEVICES", tmp_path)
    monkeypatch.setattr(webcam.platform, "system", lambda: "Linux")
    monkeypatch.setattr(cv2, "VideoCapture", VideoCapture)
    return state


def state_after(action):
    with pytest.raises(CameraError) as caught:
        action()
    return caught.value.status.state


def test_the_webcam_is_found_by_its_stable_name_and_asked_for_mjpeg_before_a_size(usb):
    opener_for("usb")()
    assert usb.opened == (str(usb.device), cv2.CAP_V4L2)
    assert usb.settings == [cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT]


def test_other_systems_choose_by_number(usb, monkeypatch):
    monkeypatch.setattr(webcam.platform, "system", lambda: "Darwin")
    opener_for("usb:1")()
    assert usb.opened == (1, cv2.CAP_ANY)
    assert state_after(opener_for("usb:/dev/video1")) == "failed"


def test_a_frame_is_fresh_rgb_and_of_bounded_size_despite_an_empty_and_a_damaged_one(usb):
    camera = opener_for("usb")()
    usb.queue, usb.scene_bgr = [usb.scene_bgr] * 4, (10, 20, 200)
    assert tuple(camera.read()[0, 0]) == (200, 20, 10)
    usb.damaged = 2
    assert camera.read().shape == (4, 2304, 3)


def test_the_dark_frames_of_a_webcam_that_has_just_woken_are_dropped(usb):
    usb.queue = [(0, 0, 0)] * 12
    assert tuple(opener_for("usb")().read()[0, 0]) == (3, 2, 1)


def test_an_absent_webcam_is_missing(usb):
    usb.device.unlink()
    assert state_after(opener_for("usb")) == "missing"
    assert state_after(opener_for(f"usb:{usb.device}")) == "missing"


def test_one_that_will_not_stream_is_busy_and_is_let_go(usb):
    usb.streams = False
    assert state_after(opener_for("usb")) == "busy"
    assert usb.opened is None
    with pytest.raises(CameraError, match="gives no pictures"):
        opener_for(f"usb:{usb.device.with_name('usb-Another-video-index1')}")()


def test_one_that_stops_streaming_was_unplugged(usb):
    camera = opener_for("usb")()
    usb.streams = False
    assert state_after(camera.read) == "missing"
