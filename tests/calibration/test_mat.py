import hashlib
import re

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from tabletop_photos import PAPER, Shot, develop

from calibration.mat import PAPERS_MM, STAGE_GREY, STAGE_MM, sheet
from calibration.mat_finding import find_mat
from calibration.stage import is_bare
from kiosk.cli import main
from kiosk.samples import SAMPLES

TOWER = [((0.6, 0.02, 0.02), -4, -2, 0, 8, 4, 24)]
KOAN_SPACE = np.array([(x, y, z) for x in (-40, 40) for y in (-40, 40) for z in (0, 50)])


def worst_miss_mm(view, shot, scale=1.0):
    misses = view.project(KOAN_SPACE / scale) - 0.5 - shot.pixels(KOAN_SPACE)
    return np.linalg.norm(misses, axis=1).max() * shot.distance / shot.focal_px


def test_mats_already_printed_still_match():
    assert hashlib.sha256(sheet(2).tobytes()).hexdigest()[:12] == "9bd36256e8a9"


def test_the_stage_is_plain():
    half_width, half_height = (round(2 * side) for side in STAGE_MM)
    stage = sheet(2)[210 - half_height : 210 + half_height, 297 - half_width : 297 + half_width]
    assert (stage == STAGE_GREY).all()


@pytest.mark.parametrize(
    "shot",
    [
        Shot(up=20, round=10, distance=400, focal=0.7),
        Shot(up=35, round=100, distance=250),
        Shot(up=60, round=200, distance=300, size=(1600, 900), focal=0.77),
        Shot(up=30, round=315, distance=400, size=(600, 800), focal=1.1),
    ],
)
def test_the_camera_is_found_from_any_side_with_markers_hidden(shot):
    view = find_mat(develop(shot.hand(shot.blocks(shot.table(), TOWER), (60, 0)), blur=1.0, noise=3))
    assert view.focal_px == pytest.approx(shot.focal_px, rel=0.02)
    assert view.elevation_degrees == pytest.approx(shot.up, abs=0.5)
    assert worst_miss_mm(view, shot) < 0.5


def test_from_straight_above_the_table_is_still_mapped_truly():
    shot = Shot(up=90, focal=0.7)
    photo, corners = develop(shot.table()), KOAN_SPACE[::2]
    assert find_mat(photo).project(corners) - 0.5 == pytest.approx(shot.pixels(corners), abs=0.3)
    assert find_mat(photo, shot.focal_px).position_mm == pytest.approx((0, 0, shot.distance), abs=2)


def test_a_shrunken_print_gives_the_same_camera_in_its_own_millimetres():
    shot = Shot()
    assert worst_miss_mm(find_mat(develop(shot.table(scale=0.94))), shot, scale=0.94) < 0.3


@pytest.mark.parametrize("level", [0.06, 0.7, 2.0])
def test_white_follows_warm_one_sided_light_whether_dim_or_burnt_out(level):
    shot, light = Shot(), level * np.array([1, 0.8, 0.5])
    view = find_mat(develop(shot.blocks(shot.table(), TOWER), light, slope=0.8))
    places = np.array([(-70, 0, 0), (0, 0, 0), (70, 30, 0)])
    truth = PAPER * light * np.exp(0.8 * (shot.pixels(places)[:, :1] / 400 - 1))
    assert view.white_at(places) == pytest.approx(truth, rel=0.08 if level < 1 else 0.2)
    assert (view.white.clipped > 0.5) == (level > 1)


def test_a_brick_left_on_the_bare_paper_does_not_tint_the_white():
    shot = Shot(up=60)
    canvas = shot.blocks(shot.table(), [((0.6, 0.02, 0.02), -1, -1, 0, 2, 2, 1)], at=(20, -86))
    assert find_mat(develop(canvas)).white_at((20, -60)) == pytest.approx([PAPER] * 3, rel=0.05)


@pytest.mark.parametrize("camera", [{}, {"light": (0.2, 0.15, 0.1), "noise": 3, "slope": 0.8}])
def test_the_stage_is_not_bare_with_even_a_plate_of_its_own_grey_on_it(camera):
    shot, plate = Shot(size=(1200, 800)), [((0.215,) * 3, 0, 0, 0, 2, 1, 1)]
    assert is_bare(develop(shot.blocks(shot.table(), TOWER, at=(0, 160)), **camera))
    assert not is_bare(develop(shot.blocks(shot.table(), plate), **camera))
    assert not is_bare(develop(shot.table(mat=False), **camera))


def test_no_mat_is_seen_where_there_is_none():
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    other_board = cv2.aruco.GridBoard((5, 4), 24, 16, markers).generateImage((856, 696), marginSize=60)
    photos = [np.asarray(Image.open(path).convert("RGB")) for path in sorted(SAMPLES.glob("*.jpg"))[:3]]
    photos += [np.dstack([other_board] * 3), develop(Shot().table())[:, ::-1], np.zeros((1, 900, 3), np.uint8)]
    photos += [np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8), np.zeros((99, 99, 3), np.uint8)]
    assert [find_mat(photo) for photo in photos] == [None] * len(photos)


@pytest.mark.parametrize("paper", PAPERS_MM)
def test_koan_mat_writes_its_true_size(tmp_path, paper):
    for name in ("mat.png", "mat.pdf", "mat.pdf"):
        assert CliRunner().invoke(main, ["mat", str(tmp_path / name), "--paper", paper]).exit_code == 0
    with Image.open(tmp_path / "mat.png") as image:
        assert np.array(image.size) / image.info["dpi"] * 25.4 == pytest.approx(PAPERS_MM[paper])
        assert len(find_mat(np.asarray(image.reduce(3).convert("RGB"))).markers) == 20
    page = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", (tmp_path / "mat.pdf").read_bytes()).groups()
    assert [float(points) / 72 * 25.4 for points in page] == pytest.approx(PAPERS_MM[paper])


def test_koan_mat_replaces_no_other_file(tmp_path):
    (tmp_path / "menu.pdf").write_bytes(b"%PDF soup")
    result = CliRunner().invoke(main, ["mat", str(tmp_path / "menu.pdf")])
    assert (result.exit_code, (tmp_path / "menu.pdf").read_bytes()) == (1, b"%PDF soup")
    assert "choose another name" in result.output
