from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from hardware.replay import SECONDS_A_PICTURE, open_replay
from hardware.source import CameraError


def reds_at(path, seconds):
    time = SimpleNamespace(now=100.0)
    replay = open_replay(path, lambda: time.now)
    reds = []
    for second in seconds:
        time.now = 100 + second
        reds.append(int(replay.read()[0, 0, 0]))
    replay.close()
    return reds


def test_a_folder_plays_in_order_and_loops_without_its_other_files(tmp_path):
    for name, red in [("b.PNG", 20), ("\u00e4.png", 30), ("a.png", 10)]:
        Image.new("RGB", (8, 6), (red, 0, 255)).save(tmp_path / name)
    (tmp_path / "labels.jsonl").write_text("{}")
    (tmp_path / "0-empty.jpg").touch()
    (tmp_path / "0-junk.jpg").write_text("junk")
    assert reds_at(tmp_path, [turn * SECONDS_A_PICTURE for turn in (0, 0.9, 1, 2, 3)]) == [10, 10, 20, 30, 10]


def test_a_video_plays_in_real_time_and_loops(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "round.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (32, 32))
    for frame in range(10):
        writer.write(np.full((32, 32, 3), (0, 0, 20 * frame), np.uint8))
    writer.release()
    reds = reds_at(tmp_path / "round.avi", [0, 0.05, 0.35, 0.95, 1.05, 1.3])
    assert reds == pytest.approx([0, 0, 60, 180, 0, 40], abs=5)


@pytest.mark.parametrize(("name", "fault"), [(".", "no JPEG"), ("notes.mp4", "not a video"), ("gone", "no longer")])
def test_nothing_to_play_is_said(tmp_path, name, fault):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(CameraError, match=fault):
        reds_at(tmp_path / name, [0])
