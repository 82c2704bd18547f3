"""The supervisor, with real processes."""

import importlib
import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from PIL import Image

from hardware.camera import Camera, CameraError, Patience
from hardware.camera_process import CameraProcess

LONG_ENOUGH = 60
HASTY = Patience(opening=LONG_ENOUGH, frame=1.0, first_pause=0.05, longest_pause=0.05)


def eventually(condition):
    deadline = time.monotonic() + LONG_ENOUGH
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Moods:
    def __init__(self, folder):
        self._folder = folder
        self.opener = partial(importlib.import_module("moody_source").MoodySource, folder)
        self.set("1")

    def set(self, mood):
        (self._folder / "next").write_text(mood)
        (self._folder / "next").replace(self._folder / "mood")

    def pid(self):
        return int((self._folder / "pid").read_text())


@pytest.fixture
def moods(tmp_path, fakes):
    return Moods(tmp_path)


def test_it_says_what_is_wrong_and_recovers_from_each_fault(moods):
    faults = {
        "hang": "stopped sending",
        "unplugged": "Plug it in",
        "crash": "crashed",
        "?": "ValueError",
        "busy": "using",
    }
    with Camera(moods.opener, fps=50, patience=HASTY) as camera:
        for level, (mood, words) in enumerate(faults.items(), 2):
            camera.capture(LONG_ENOUGH)
            pid = moods.pid()
            moods.set(mood)
            assert eventually(lambda words=words: words in camera.status.message)
            assert camera.latest() is None
            with pytest.raises(CameraError, match=words):
                camera.capture(timeout=0)
            moods.set(str(level))
            assert camera.capture(LONG_ENOUGH).rgb[0, 0, 0] == level
            assert camera.status.state == "live"
            assert has_ended(pid)
    assert has_ended(moods.pid())
    assert camera.latest() is None


def test_a_capture_does_not_wait_for_the_next_turn_and_leaves_earlier_frames_alone(moods):
    with Camera(moods.opener, fps=0.001) as camera:
        first = camera.capture(LONG_ENOUGH)
        moods.set("2")
        second = camera.capture(LONG_ENOUGH)
        assert (first.rgb.max(), second.rgb.min()) == (1, 2)
        assert second.number > first.number
        assert not second.rgb.flags.writeable
    assert moods.pid() != os.getpid()


def test_a_process_that_cannot_be_killed_is_reported_and_not_replaced(moods, monkeypatch):
    with Camera(moods.opener, fps=50, patience=HASTY) as camera:
        camera.capture(LONG_ENOUGH)
        pid = moods.pid()
        with monkeypatch.context() as kernel:
            kernel.setattr(CameraProcess, "end", lambda self: time.sleep(0.01))
            moods.set("unplugged")
            assert eventually(lambda: "Restart the computer" in camera.status.message)
            moods.set("3")
            assert moods.pid() == pid
        assert camera.capture(LONG_ENOUGH).rgb.max() == 3


def test_a_hung_camera_does_not_outlive_a_killed_parent(moods, tmp_path):
    moods.set("hang")
    script = (
        f"import sys; sys.path[:] = {sys.path!r}; import functools, pathlib, moody_source, hardware.camera as c;"
        "c.Camera(functools.partial(moody_source.MoodySource, pathlib.Path(sys.argv[1]))).start(); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE) as parent:
        assert eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").stat().st_size)
        parent.kill()
    assert eventually(lambda: has_ended(moods.pid()))


def test_back_ends_open_by_name_in_their_own_process(tmp_path):
    Image.new("RGB", (8, 6), (9, 99, 199)).save(tmp_path / "koan.png")
    with Camera(str(tmp_path)) as replay, Camera("pi") as pi:
        assert tuple(replay.capture(LONG_ENOUGH).rgb[5, 7]) == (9, 99, 199)
        assert pi.capture(LONG_ENOUGH).rgb.shape == (1296, 2304, 3)
    assert "picamera2" not in sys.modules


def test_relocking_opens_a_pi_camera_again_and_leaves_other_kinds_running(moods, monkeypatch):
    monkeypatch.setattr("hardware.camera.opener_for", lambda name, mains_hz: moods.opener)
    for name, is_reopened in (("usb", False), ("pi", True)):
        with Camera(name, patience=HASTY) as camera:
            camera.first_frame()
            pid = moods.pid()
            camera.relock()
            camera.capture(LONG_ENOUGH)
            camera.capture(LONG_ENOUGH)
            assert (moods.pid() != pid) == is_reopened


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"source": "no-such-folder"}, "is no camera"),
        ({"source": ""}, "is no camera"),
        ({"source": "pi", "fps": 0}, "above 0"),
        ({"source": "pi", "mains_hz": 55}, "50 or 60"),
    ],
)
def test_wrong_settings_are_refused_at_once(options, fault):
    with pytest.raises(ValueError, match=fault):
        Camera(**options)
