from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

pytest.importorskip("skimage")

from calibration.arrays import LINEAR
from calibration.mat_finding import find_mat
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece
from vision.agreement import show_one_koan
from vision.clusters import clusters_in
from vision.evidence import MAT_WEIGHTS, Network
from vision.finding import find_blobs
from vision.fusion import fused
from vision.lattice.search import scored
from vision.on_mat import balanced, pitch_px, specks, stage_window, veil_in
from vision.training.portraits import Sitting, photos
from vision.training.staging import Stage, looking_at, on_mat

GREYS = [Piece("white", 0, 0, 0, 4, 2, 3), Piece("grey", 1, 0, 3, 3, 2, 3), Piece("black", 2, 0, 6, 2, 2, 3)]


@pytest.fixture(scope="module")
def photo():
    return photos(np.random.default_rng(3), Sitting("greys", [GREYS], views=1, mat=True, posed=True))[0]


@pytest.mark.parametrize("light", [(1, 1, 1), (0.5, 0.5, 0.5), (1, 0.85, 0.62)])
def test_the_paper_tells_white_from_grey_under_any_light(reader, photo, light):
    assert reader.read([(photo * np.array(light)).astype(np.uint8)]).koan.same_as(Koan(tuple(GREYS)))


def test_bricks_off_the_stage_are_not_read(reader, photo):
    points = np.array([point for outline in reader.read([photo]).outlines for point in outline.points])
    (left, top), (right, bottom) = (np.array([points.min(0), points.max(0)]) * photo.shape[1::-1]).astype(int)
    cutting = photo[top - 12 : bottom + 12, left - 12 : right + 12]
    cluttered = photo.copy()
    cluttered[: len(cutting), : cutting.shape[1]] = cutting
    assert find_mat(cluttered) is not None
    assert len(reader.read([np.ascontiguousarray(cluttered[: len(cutting) + 30, :400])]).koan.pieces) >= 3
    assert reader.read([cluttered]).koan.same_as(Koan(tuple(GREYS)))


def staged_on_mat(rng, pieces, at_mm=(0, 0), bearing=30, lamp=None):
    """Two photos from opposite sides, of a cluster whose middle is at that place on the mat."""
    stage = Stage(rng)
    stage.add_cluster(pieces)
    stage.groups["origin"] += np.append(at_mm, 0) / 8
    scene = on_mat(rng, stage.scene(bare_table=True), 8)
    scene = scene._replace(table=scene.table._replace(heading=0.0), lamps=scene.lamps[:1])
    if lamp:
        scene.lamps["position"], scene.lamps["power"], scene.lamps["spread"] = lamp, 4, 0.02
    cameras = [looking_at(np.zeros(3), 40, bearing + turn, 36, 0, 1000, np.array([576, 324])) for turn in (0, 180)]
    return photos(rng, Sitting("staged", [], mat=True), (scene, cameras))


def test_a_koan_that_lies_across_the_stages_edge_is_read_from_both_sides(reader):
    long = [Piece("red", 0, 0, 0, 2, 8, 3), Piece("yellow", 0, 3, 3, 2, 2, 3)]
    for view in staged_on_mat(np.random.default_rng(0), long, at_mm=(0, -62), bearing=50):
        assert reader.read([view]).koan.same_as(Koan(tuple(long)))


@pytest.mark.parametrize("lamp", [(20, 30, 90), (-60, 20, 50)], ids=["high", "from one side"])
def test_a_hard_shadow_is_no_dark_piece(reader, lamp):
    overhang = [Piece("tan", 0, 0, 0, 4, 2, 3), Piece("red", 2, 0, 3, 2, 4, 3), Piece("blue", 2, 2, 6, 2, 1, 3)]
    reading = reader.read(staged_on_mat(np.random.default_rng(1), overhang, lamp=lamp))
    assert reading.koan.same_as(Koan(tuple(overhang)))


def test_three_plates_of_one_colour_are_no_brick(reader):
    stack = [*(Piece("red", 0, 0, z, 4, 2, 1) for z in range(3)), Piece("blue", 0, 0, 3, 2, 2, 3)]
    reading = reader.read(photos(np.random.default_rng(0), Sitting("plates", [stack], mat=True, posed=True)))
    assert reading.koan.same_as(Koan(tuple(stack)))


@pytest.mark.parametrize(("taken_off", "changed"), [(0, False), (1, True)], ids=["turned", "shortened"])
def test_one_small_brick_taken_off_between_the_photos_is_noticed(reader, taken_off, changed):
    mast = [Piece("green", 1, 0, 0, 2, 2, 3), Piece("red", 0, 0, 3, 4, 2, 1)]
    mast += [Piece("green", 3, 1, z, 1, 1, 3) for z in (4, 7)]
    first = staged_on_mat(np.random.default_rng(2), mast)[0]
    second = staged_on_mat(np.random.default_rng(2), mast[: len(mast) - taken_off])[1]
    assert any(doubt.kind == "views disagree" for doubt in reader.read([first, second]).doubts) is changed


@pytest.mark.parametrize(
    ("base", "top", "new_tops"),
    [
        (Piece("blue", 0, 0, 0, 1, 1, 3), Piece("blue", 0, 0, 3, 1, 1, 3), []),
        (Piece("blue", 0, 0, 0, 4, 1, 3), Piece("white", 0, 0, 3, 1, 1, 1), [Piece("green", 0, 0, 3, 1, 1, 1)]),
    ],
    ids=["one of two 1x1 bricks taken off", "a 1x1 plate swapped"],
)
def test_the_least_change_to_a_small_koan_is_noticed(reader, base, top, new_tops):
    views = [staged_on_mat(np.random.default_rng(2), [base, *tops], bearing=0)[0] for tops in ([top], new_tops)]
    assert "views disagree" in {doubt.kind for doubt in reader.read(views).doubts}


STEPS = [
    Piece("red", 0, 2, 0, 3, 1, 3),
    Piece("red", 0, 0, 0, 6, 2, 3),
    Piece("red", 0, 2, 3, 4, 2, 3),
    Piece("red", 3, 2, 6, 1, 2, 3),
]


def test_parts_that_are_fitted_apart_are_joined_into_the_koan(reader):
    view = staged_on_mat(np.random.default_rng(0), STEPS, bearing=110)[0]
    assert reader.read([view]).koan.same_as(Koan(tuple(STEPS)))


def test_a_part_that_is_off_the_ground_is_no_cluster_of_its_own(reader):
    view = staged_on_mat(np.random.default_rng(0), STEPS, bearing=65)[1]
    assert len(reader.study(view).clusters) == 1


@pytest.mark.parametrize(("colour", "height"), [("green", 3), ("black", 1), ("red", 1), ("white", 3)])
def test_a_lone_small_piece_beside_a_koan_is_read(reader, colour, height):
    clusters = [[Piece("blue", 0, 0, 0, 4, 2, 3)], [Piece(colour, 0, 0, 0, 1, 1, height)]]
    for view in photos(np.random.default_rng(1), Sitting("lone", clusters, mat=True, posed=True)):
        reading = reader.read([view])
        assert reading.koan.same_as(Koan.of_clusters(clusters))
        assert "odd part" not in {doubt.kind for doubt in reading.doubts}


def test_clusters_of_one_colour_and_bulk_are_paired_by_their_shapes(reader):
    clusters = [[Piece("blue", 0, 0, 0, 4, 2, 3)], [Piece("blue", 0, 0, 0, 6, 2, 1), Piece("blue", 0, 0, 1, 2, 2, 3)]]
    for seed in range(3):
        reading = reader.read(photos(np.random.default_rng(seed), Sitting("alike", clusters, mat=True, posed=True)))
        assert reading.koan.same_as(Koan.of_clusters(clusters))


def test_stray_light_in_the_lens_does_not_make_black_grey(reader):
    black = [Piece("black", 0, 0, 0, 4, 2, 3), Piece("black", 1, 0, 3, 2, 2, 3)]
    light = LINEAR[photos(np.random.default_rng(3), Sitting("black", [black], views=1, mat=True, posed=True))[0]]
    veiled = np.interp(0.9 * light + 0.08 * np.percentile(light, 95), LINEAR, np.arange(256))
    photo = np.rint(veiled).astype(np.uint8)
    as_calibrated = SimpleNamespace(mat_in=find_mat, colours={"black": (0.13, 0.13, 0.13), "grey": (0.28, 0.28, 0.28)})
    for profile in (None, as_calibrated):
        assert reader.read([photo], profile=profile).koan.same_as(Koan(tuple(black)))


def test_pale_ink_is_not_taken_for_stray_light(photo):
    mat = find_mat(photo)
    assert veil_in(photo, replace(mat, white=replace(mat.white, ink=0.25))) < 0.05


def test_a_part_on_the_stage_that_no_boxes_fit_raises_a_doubt(reader, monkeypatch):
    clusters = [[Piece("blue", 0, 0, 0, 4, 2, 3)], [Piece("red", 0, 0, 0, 1, 1, 1)]]
    views = photos(np.random.default_rng(1), Sitting("lone", clusters, mat=True, posed=True))
    monkeypatch.setattr(
        "vision.reader.clusters_in", lambda eye, blob: clusters_in(eye, blob) if blob.area_studs > 3 else []
    )
    reading = reader.read(views)
    assert len(reading.koan.pieces) == 1
    assert ("unexplained", None) in [(doubt.kind, doubt.piece) for doubt in reading.doubts]


def test_a_part_that_a_glance_sees_and_a_close_look_loses_is_a_near_miss(photo, monkeypatch):
    eye, mat = Network(MAT_WEIGHTS), find_mat(photo)
    assert not find_blobs(eye, balanced(photo, mat, 0), mat)[1]
    monkeypatch.setattr("vision.finding._followed", lambda *_: [])
    assert find_blobs(eye, balanced(photo, mat, 0), mat) == ([], True)


def test_a_small_cluster_is_kept_though_every_close_look_leads_to_a_larger_one_first(monkeypatch):
    clusters = [[Piece("blue", 0, 0, 0, 4, 2, 3)], [Piece("red", 0, 0, 0, 2, 1, 3)]]
    (view,) = photos(np.random.default_rng(1), Sitting("lone", clusters, views=1, mat=True, posed=True))
    eye, mat = Network(MAT_WEIGHTS), find_mat(view)
    view = balanced(view, mat, 0)
    both = sorted(find_blobs(eye, view, mat)[0], key=lambda blob: -blob.area_studs)
    monkeypatch.setattr("vision.finding._followed", lambda *_: both)
    assert len(find_blobs(eye, view, mat)[0]) == len(both) == 2


def test_a_speck_is_noticed_though_a_shadow_ties_it_to_the_koan(photo):
    mat, spot_mm = find_mat(photo), np.array([(45.0, 0)])
    pitch, (middle, spot) = pitch_px(mat, np.zeros(3)), mat.project(np.vstack([(0, 0), spot_mm])).astype(int).tolist()
    plain = np.full_like(photo, 130)
    cv2.line(plain, middle, spot, (105, 105, 105), round(pitch))
    cv2.circle(plain, spot, round(0.6 * pitch), (30, 30, 30), cv2.FILLED)
    glance = Network(MAT_WEIGHTS).look(plain, stage_window(mat), 9 / pitch)
    koan = np.zeros(glance.solid.shape, np.uint8)
    cv2.circle(koan, glance.from_photo(np.array(middle)).astype(int).tolist(), 10, (1,), cv2.FILLED)
    assert glance.share_in(specks(mat, glance, koan > 0), np.array([spot])) == 1


def test_thin_walls_that_overlap_in_both_photos_are_two_clusters(reader):
    low = [Piece("white", 0, 0, 0, 4, 1, 3), Piece("white", 0, 0, 3, 2, 1, 3), Piece("white", 2, 0, 3, 2, 1, 3)]
    clusters = [low, [Piece("white", 0, 0, 3 * level, 4, 1, 3) for level in range(3)]]
    views = photos(np.random.default_rng([31, *b"0019"]), Sitting("walls", clusters, mat=True))
    assert reader.read(views).koan.same_as(Koan.of_clusters(clusters))


def exposed(views, paper):
    """With the paper at those multiples of what the camera can record."""
    gains = (np.array(paper) / find_mat(view).white_at(np.zeros(2)) for view in views)
    lights = (LINEAR[view] * gain for view, gain in zip(views, gains, strict=True))
    return [np.rint(np.interp(light, LINEAR, np.arange(256))).astype(np.uint8) for light in lights]


@pytest.mark.parametrize("paper", [(1.7, 1.7, 1.7), (2.2, 1.7, 1.1)], ids=["white light", "warm light"])
def test_a_white_plate_that_is_burnt_out_is_still_white(reader, paper):
    plate = [Piece("white", 0, 0, 0, 6, 2, 1)]
    reading = reader.read(exposed(staged_on_mat(np.random.default_rng(0), plate, lamp=(60, 20, 50)), paper))
    assert reading.koan.same_as(Koan(tuple(plate)))


@pytest.mark.parametrize(("paper", "is_doubted"), [(1.3, False), (2.4, True)])
def test_a_photo_in_which_grey_could_be_burnt_out_raises_a_doubt(reader, paper, is_doubted):
    reading = reader.read(exposed(staged_on_mat(np.random.default_rng(0), GREYS[1:2]), paper))
    assert any("burnt out" in doubt.question for doubt in reading.doubts) is is_doubted


@pytest.mark.parametrize("colours", [("yellow", "white", "pink"), ("grey", "yellow", "white")])
def test_a_cameras_contrast_under_a_dim_warm_lamp_changes_no_colour(reader, colours):
    tower = [Piece(colour, 0, 0, 3 * level, 4, 2, 3) for level, colour in enumerate(colours)]
    views = exposed(staged_on_mat(np.random.default_rng(1), tower), (0.35, 0.24, 0.12))
    s_curve = np.interp(np.arange(256), (0, 40, 100, 190, 255), (0, 13, 88, 220, 255)).astype(np.uint8)
    pieces = reader.read([s_curve[view] for view in views]).koan.pieces
    assert {(piece.z, piece.colour) for piece in pieces} == {(piece.z, piece.colour) for piece in tower}


@pytest.mark.parametrize("taken_off", [0, 1], ids=["turned", "shortened"])
def test_a_photo_that_was_misread_by_itself_hides_no_change(reader, taken_off):
    tower = [*(Piece("red", 0, 0, z, 4, 2, 3) for z in (0, 3, 6)), Piece("red", 0, 0, 9, 2, 1, 3)]
    sides = (staged_on_mat(np.random.default_rng(2), tower[: 4 - side * taken_off])[side] for side in (0, 1))
    (first,), (second,) = (reader.study(photo).clusters for photo in sides)
    ((together, *_),), _ = fused([[first]], [second])
    misread = scored(first.sights, first.boxes[:1])
    assert show_one_koan([[misread], [second]], [together], COLOURS) == (not taken_off)
