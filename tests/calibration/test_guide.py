"""Advice, the steps of calibration, the profile's file, and drift."""

import json
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from tabletop_photos import PAPER, Shot, develop

from calibration.advice import advice_on
from calibration.bricks import BRICK_MM, Brick
from calibration.drift import review
from calibration.guide import CalibrationError, Guide
from calibration.mat_finding import find_mat
from calibration.pose import camera_matrix
from calibration.profile import ProfileError, load_profile, save_profile
from kiosk.workers.looking import Look, Looker
from referee.catalogue import COLOURS
from vision.lighting import lights_by_paper, measured_odds
from vision.reading import Reading

SHOT = Shot(up=42, distance=320, size=(960, 640), focal=0.8)
WARM = np.array([0.9, 0.7, 0.45])
TEAL = (0.05, 0.3, 0.35)
CORNERS = [(-70, -45, 10), (75, -40, 80), (-65, 50, 130), (70, 45, 45)]


def brick_at(shot, x, y, turn, colour="red", size=BRICK_MM):
    box = (np.array(list(np.ndindex(2, 2, 2))) - (0.5, 0.5, 0)) * size
    corners = box @ cv2.Rodrigues(np.array([0, 0, np.radians(turn)]))[0].T + (x, y, 0)
    return Brick(colour, cv2.convexHull(shot.pixels(corners).astype(np.float32)).reshape(-1, 2) + 0.5)


def with_brick(canvas, albedo, **camera):
    return develop(SHOT.blocks(canvas.copy(), [(albedo, -2, -1, 0, 4, 2, 3)], 25), **camera)


@cache
def wood(slid=0):
    grain = cv2.resize(np.random.default_rng(1).uniform(0.7, 1.3, (40, 70)), (1100, 640), interpolation=cv2.INTER_CUBIC)
    return SHOT.table(mat=False) * grain[:, slid : slid + 960, None].astype(np.float32)


@pytest.fixture(scope="module")
def with_mat():
    guide, table = Guide(["blue", "red"]), SHOT.table()
    for canvas in (table, replace(SHOT, round=80).table(), table):
        guide.take(develop(canvas, WARM))
    guide.take(with_brick(table, TEAL, light=WARM, slope=0.4), [brick_at(SHOT, 0, 0, 25, "blue")])
    guide.skip()
    assert guide.step is None
    return guide.profile


@pytest.fixture(scope="module")
def without_mat():
    guide = Guide(["blue", "white"])
    guide.skip()
    guide.take(develop(wood(), WARM), [brick_at(SHOT, *corner) for corner in CORNERS])
    guide.take(develop(wood(), WARM))
    assert not guide.is_usable
    guide.take(with_brick(wood(), [1.05 * PAPER] * 3, light=WARM), [brick_at(SHOT, 0, 0, 25, "white")])
    guide.take(with_brick(wood(), TEAL, light=0.6 * WARM), [brick_at(SHOT, 0, 0, 25, "blue")])
    return guide.profile


def glaring(canvas):
    return canvas + 0.5 * np.exp(-(((np.arange(960) - 480) / 160) ** 2))[:, None].astype(np.float32)


@pytest.mark.parametrize(
    ("faults", "aim", "camera"),
    [
        ([], {}, {}),
        (["too dark"], {}, {"light": WARM * 0.08}),
        (["too bright"], {}, {"light": WARM * 2.2}),
        (["uneven"], {}, {"slope": 1.6, "light": WARM * 0.5}),
        (["glare"], {}, {}),
        (["too far"], {"distance": 520}, {}),
        (["cut off"], {"aim": (130, 0, 0)}, {}),
        (["too steep"], {"up": 70}, {}),
        (["too low"], {"up": 18}, {}),
        (["blurred"], {}, {"blur": 2.5}),
    ],
)
def test_each_fault_gets_its_own_advice(faults, aim, camera):
    canvas = replace(SHOT, **aim).table()
    photo = develop(glaring(canvas) if faults == ["glare"] else canvas, **camera)
    assert [advice.fault for advice in advice_on(photo, find_mat(photo))] == faults


def test_a_bent_lens_is_measured_and_straightened():
    pixels = np.stack(np.meshgrid(np.arange(960.0), np.arange(640.0)), axis=-1).reshape(-1, 1, 2)
    matrix = camera_matrix(SHOT.focal_px, SHOT.size)
    sources = cv2.undistortPoints(pixels, matrix, np.array([-0.15, 0, 0, 0]), P=matrix).reshape(640, 960, 2)
    guide = Guide([])
    for turn in (0, 80, 0):
        photo = cv2.remap(develop(replace(SHOT, round=turn).table()), sources.astype(np.float32), None, cv2.INTER_CUBIC)
        guide.take(photo)
    profile = guide.profile
    assert (profile.focal_px / SHOT.focal_px, profile.bend) == pytest.approx((1, -0.15), abs=0.01)
    assert profile.mat_in(profile.straightened(photo)).error_px < 0.2 < find_mat(photo).error_px


def test_with_the_mat_a_colour_is_measured_free_of_the_light(with_mat):
    assert with_mat.colours == {"blue": pytest.approx(np.divide(TEAL, PAPER), rel=0.06)}


def test_a_box_whose_blue_is_odd_has_it_named_blue_once_calibrated(with_mat):
    def name(real):
        lights, even = lights_by_paper(np.full(3, PAPER)), np.ones((1, len(COLOURS)))
        return COLOURS[measured_odds(np.array([TEAL]), np.ones(1), lights, even, real).argmax()]

    assert name(()) != name(tuple(with_mat.colours.items())) == "blue"


def test_the_reader_gets_the_profile_only_with_frames_of_its_shape(with_mat):
    given = []
    reader = SimpleNamespace(study=lambda photo, profile: given.append(profile), conclude=lambda *_: Reading("none"))
    for shape in ((320, 480, 3), (360, 480, 3)):
        Looker(reader)(Look({}, (np.zeros(shape, np.uint8),), COLOURS, profile=with_mat))
    assert given == [with_mat, None]


def test_with_no_printer_four_bricks_give_the_camera_and_a_white_one_the_light(without_mat):
    view = without_mat.mat_in(cv2.resize(develop(wood(), 0.5 * WARM), (480, 320)))
    assert view.focal_px == pytest.approx(SHOT.focal_px / 2, rel=0.03)
    assert view.position_mm == pytest.approx(-SHOT.rotation.T @ SHOT.shift, abs=8)
    assert view.white_at((0, 0)) == pytest.approx(0.5 * PAPER * WARM, rel=0.06)
    assert without_mat.colours["blue"] == pytest.approx(np.divide(TEAL, PAPER), rel=0.08)


def test_a_picture_that_will_not_do_is_refused_and_its_step_stays():
    guide, mat, bare = Guide(["blue"]), develop(SHOT.table()), develop(wood())
    red, photo = brick_at(SHOT, 0, 0, 25), with_brick(SHOT.table(), TEAL)

    def refuses(words, *taken):
        number = guide.number
        with pytest.raises(CalibrationError, match=words):
            guide.take(*taken)
        assert guide.number == number

    refuses("not in view", bare)
    guide.take(mat)
    guide.skip()
    refuses("still a brick", photo, [red])
    refuses("camera has changed", mat[:600])
    guide.take(mat)
    refuses("sees 2 bricks", photo, [red, red])
    refuses("looks red", photo, [red])
    guide.take(photo, [red])
    assert list(guide.profile.colours) == ["blue"]

    guide = Guide([])
    guide.skip()
    refuses("sees 1 of 4", bare, [red])
    sizes = [(15.8, 15.8, 9.6), BRICK_MM, (47.8, 7.8, 9.6), BRICK_MM]
    refuses("do not look like", bare, [brick_at(SHOT, *at, size=size) for at, size in zip(CORNERS, sizes, strict=True)])


def test_a_profile_survives_its_file_and_the_one_before_is_kept(tmp_path, with_mat, without_mat):
    path = tmp_path / "data" / "profile.json"
    assert load_profile(path) is None
    save_profile(with_mat, path)
    save_profile(without_mat, path)
    assert (load_profile(path), load_profile(path.with_suffix(".old"))) == (without_mat, with_mat)
    assert json.loads(path.read_text())["format"] == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "Upgrade"),
        ({"focal_px": 0}, "focal_px"),
        ({"colours": {"puce": [1, 1, 1]}}, "puce"),
        (None, "again"),
    ],
)
def test_a_later_or_damaged_profile_is_refused_with_its_reason(tmp_path, with_mat, change, words):
    save_profile(with_mat, path := tmp_path / "profile.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change) if change else path.read_text()[:99])
    with pytest.raises(ProfileError, match=words):
        load_profile(path)


def test_drift_is_reported_only_where_it_is_not_mended(with_mat, without_mat):
    def faults(profile, canvas, light=WARM):
        photo = develop(canvas, light)
        return [advice.fault for advice in review(photo, find_mat(photo), profile)]

    assert faults(with_mat, replace(SHOT, up=36, round=8, aim=(12, 5, 0)).table(), 0.5 * WARM) == []
    assert faults(with_mat, SHOT.table(), WARM[::-1]) == ["light changed"]
    assert faults(with_mat, wood()) == ["no mat"]
    assert faults(with_mat, SHOT.table()[20:-20]) == ["other camera"]
    assert faults(without_mat, SHOT.blocks(wood().copy(), [(TEAL, -3, -1, 0, 6, 2, 12)]), 0.5 * WARM) == []
    assert faults(without_mat, wood(slid=70)) == ["moved"]
    assert faults(without_mat, wood(), 0.02 * WARM) == ["too dark"]
