import numpy as np
import pytest

pytest.importorskip("skimage")

from referee.koan import Piece
from vision.evidence import MAT_WEIGHTS, UPRIGHT, Network
from vision.lattice.habits import surprise
from vision.lattice.prior import SHAPE_COSTS, stands_as_well, subtract_costs
from vision.lattice.runs import Z, cuttings, joints_of, runs_of
from vision.lattice.search import scored
from vision.seams import recut
from vision.training.glimpses import glimpse
from vision.training.portraits import Sitting, staged
from vision.training.visibility import boxes_of

BRICK = [[0, 0, 0, 4, 2, 3]]
HALVES = [[0, 0, 0, 2, 2, 3], [2, 0, 0, 4, 2, 3]]
PLATES = [[0, 0, z, 4, 2, z + 1] for z in range(3)]


def run_along(axis, boxes):
    (run,) = (run for run in runs_of(np.array(boxes), [0] * len(boxes)) if run.axis == axis)
    return run


@pytest.mark.parametrize(("colours", "members"), [([0, 0], [(0, 1)]), ([0, 1], [(0,), (1,)])])
def test_a_run_is_of_one_colour(colours, members):
    assert [run.members for run in runs_of(np.array(HALVES), colours) if run.axis == 0] == members


@pytest.mark.parametrize(
    ("axis", "seams", "expected"),
    [
        (0, [0, 0, 0], BRICK),
        (0, [-2, 9, -2], HALVES),
        (Z, [4, 4], PLATES),
        (Z, [7, -5], BRICK),  # one line is a scratch: no piece is two plates high
    ],
)
def test_a_run_is_cut_into_real_pieces_where_its_seams_are(axis, seams, expected):
    run = run_along(axis, BRICK)
    (odds, best), *others = cuttings(run, np.array(seams, float))
    assert best.tolist() == expected
    assert odds == pytest.approx(run.log_odds(best, np.array(seams)))
    assert all(other < odds and run.is_tiled_by(boxes) for other, boxes in others)


def test_a_joint_is_where_pieces_of_one_colour_meet_that_make_no_run():
    boxes = np.array([*HALVES, [1, 0, 3, 2, 2, 6], [2, 0, 3, 3, 2, 6]])
    (joint,) = joints_of(boxes, [0, 0, 0, 1])
    assert (joint.axis, joint.members, list(joint.places)) == (Z, (0, 2), [3])


@pytest.mark.parametrize(
    ("cut", "like", "unlike"),
    [
        (PLATES, (0, [4, 2, 1]), (0, [4, 2, 3])),
        (HALVES, (0, [2, 2, 3]), (0, [3, 2, 3])),
        (HALVES, (0, [3, 2, 3]), (1, [3, 2, 3])),
    ],
    ids=["height", "footprint", "colour"],
)
def test_a_cut_is_likelier_if_the_other_pieces_are_like_its_parts(cut, like, unlike):
    def against_the_cut(colour, size):
        in_parts, whole = (
            surprise(np.array([*boxes, *[[0, 0, 0, *size]] * 3]), [0] * len(boxes) + [colour] * 3)
            for boxes in (cut, BRICK)
        )
        return in_parts - whole

    assert against_the_cut(*like) < against_the_cut(*unlike) - 0.5


def test_a_cut_that_leaves_a_piece_afloat_cannot_be_built():
    def on_post(boxes):
        return np.array([[0, 0, -3, 2, 2, 0], *boxes])

    assert stands_as_well(on_post(PLATES), on_post(BRICK))
    assert not stands_as_well(on_post(HALVES), on_post(BRICK))


@pytest.mark.parametrize(("post_at", "topples"), [(0, True), (1, False), (3, True)])
def test_a_standing_koan_that_would_fall_over_costs_more(post_at, topples):
    boxes, scores = np.array([[[post_at, 0, -3, post_at + 1, 2, 0], *BRICK]]), np.zeros((2, 1))
    for standing in (False, True):
        subtract_costs(boxes, SHAPE_COSTS, np.zeros(2), standing, scores[int(standing)])
    assert (scores[1] < scores[0]).item() is topples


@pytest.mark.parametrize("truth", [BRICK, HALVES, PLATES], ids=["brick", "halves", "plates"])
@pytest.mark.parametrize("first_guess", [BRICK, HALVES, PLATES], ids=["as brick", "as halves", "as plates"])
def test_the_photos_pixels_settle_how_one_shape_is_cut(truth, first_guess):
    rng = np.random.default_rng(0)
    pieces = [Piece("red", *box[:3], *np.subtract(box[3:], box[:3]).tolist()) for box in truth]
    scene, cameras = staged(rng, Sitting("", [pieces], posed=True))
    sights = [glimpse(rng, Network(), scene, camera, boxes_of(pieces), (34, 26), UPRIGHT) for camera in cameras]
    fit, _ = recut(scored(sights, np.array(first_guess)))
    assert sorted(fit.boxes.tolist()) == truth


def test_plates_pressed_home_are_told_by_their_glinting_chamfers():
    pieces, eye, cut_rightly = [Piece("azure", 0, 0, z, 2, 2, 1) for z in range(3)], Network(MAT_WEIGHTS), []
    for rng in map(np.random.default_rng, range(12)):
        scene, cameras = staged(rng, Sitting("", [pieces], mat=True, posed=True))
        scene.solids["lean"], scene.solids["albedo"] = 0, scene.solids["albedo"][0]
        scene = scene._replace(finish=scene.finish._replace(bevel=0.0, level_depth=0.0, chamfer=0.004))
        sights = [glimpse(rng, eye, scene, camera, boxes_of(pieces), (26, 26), UPRIGHT, True) for camera in cameras]
        cut_rightly.append(len(recut(scored(sights, np.array(HALVES[:1])))[0].boxes) == 3)
    assert sum(cut_rightly) >= 9  # in some light, nothing glints
