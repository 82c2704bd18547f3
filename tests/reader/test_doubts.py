"""What a second view excuses in the first."""

import numpy as np
import pytest

pytest.importorskip("skimage")

from referee.koan import Koan, Piece
from vision.training.portraits import Sitting, photos
from vision.training.staging import Stage, looking_at, on_mat

STEP = [Piece("yellow", 0, 0, 0, 4, 2, 3), Piece("blue", 0, 0, 3, 2, 2, 3)]
POST = [Piece("red", 0, 0, 3 * level, 1, 1, 3) for level in range(2)]
WALL = [Piece("yellow", 0, 0, 0, 6, 2, 3), Piece("yellow", 0, 0, 3, 6, 2, 3), Piece("blue", 1, 0, 6, 4, 2, 3)]


def both_sides(stage, last_at=None):
    """The first camera looks along +y. `last_at` moves the middle of the last thing that was added."""
    if last_at:
        last = stage.groups[-1]
        last["origin"][:2] = last_at - last["turn"][:2, :2] @ (last["low"] + last["high"])[:2] / 2
    scene = on_mat(stage.rng, stage.scene(bare_table=True), 8)
    finish = scene.finish._replace(level_gap=0.018, level_depth=0.9, side_gap=0.018, side_depth=1.0)
    scene = scene._replace(table=scene.table._replace(heading=0.0), finish=finish)
    cameras = [looking_at(np.zeros(3), 38, bearing, 28, 0, 1100, np.array([576, 324])) for bearing in (0, 180)]
    return photos(stage.rng, Sitting("", [], mat=True), (scene, cameras))


@pytest.fixture
def stage():
    stage = Stage(np.random.default_rng(2))
    stage.add_cluster(STEP, heading=20)
    return stage


def test_a_stone_in_front_of_a_piece_leaves_nothing_unexplained(reader, stage):
    stage.add_stone()
    reading = reader.read(both_sides(stage, (0.5, -2.3)))
    assert reading.koan.same_as(Koan(tuple(STEP)))
    assert "unexplained" not in {doubt.kind for doubt in reading.doubts}


def test_a_cluster_in_front_of_another_raises_no_doubt(reader, stage):
    stage.add_cluster(POST, heading=55)
    reading = reader.read(both_sides(stage, (1.2, -4.2)))
    assert (reading.doubts, reading.koan.same_as(Koan.of_clusters([STEP, POST]))) == ((), True)


def wall_and(cluster=None, at=None):
    stage = Stage(np.random.default_rng(2))
    stage.add_cluster(WALL, heading=20)
    if cluster:
        stage.add_cluster(cluster, heading=55)
    return both_sides(stage, at)


def test_a_cluster_that_one_photo_hides_whole_raises_no_doubt(reader):
    small = [Piece("red", 0, 0, 0, 2, 1, 3)]
    views = wall_and(small, (0.4, 4.2))
    for reading in (reader.read(views), reader.read(views[::-1])):
        assert (reading.doubts, reading.koan.same_as(Koan.of_clusters([WALL, small]))) == ((), True)


def test_a_cluster_that_is_gone_from_where_it_would_show_makes_the_views_disagree(reader):
    views = [wall_and(POST, (6.5, 1))[0], wall_and()[1]]
    for reading in (reader.read(views), reader.read(views[::-1])):
        assert "views disagree" in {doubt.kind for doubt in reading.doubts}


@pytest.mark.parametrize(("cropped", "is_doubted"), [(1, False), (2, True)])
def test_a_koan_is_cut_off_only_if_no_photo_shows_it_whole(reader, stage, cropped, is_doubted):
    views = both_sides(stage)
    for number in range(cropped):
        top = min(y for o in reader.read([views[number]]).outlines for _, y in o.points)
        margin = round(top * len(views[number])) + 6
        views[number] = np.ascontiguousarray(views[number][margin:])
    assert ("cut off" in {doubt.kind for doubt in reader.read(views).doubts}) is is_doubted
