"""The shipped network and the search, on rendered scenes that invite a wrong reading."""

import numpy as np
import pytest

pytest.importorskip("skimage")

from referee.koan import Koan, Piece
from vision.training.portraits import Sitting, photos, staged
from vision.training.staging import Stage, looking_at

TOWER = [Piece("blue", 0, 0, 0, 4, 2, 3), Piece("red", 0, 0, 3, 3, 2, 3), Piece("yellow", 0, 0, 6, 2, 2, 3)]
CENTRE = np.array([320, 240])


def photo_of(rng, stage, middle, distance, bearing, elevation):
    scene = stage.scene(bare_table=True)
    scene = scene._replace(table=scene.table._replace(colour=np.array([0.5, 0.4, 0.3])))
    camera = looking_at(np.array(middle), distance, bearing, elevation, 0, 640, CENTRE)
    return photos(rng, Sitting("staged", []), (scene, [camera]))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_small_baseplate_is_no_piece(reader, seed):
    rng = np.random.default_rng(seed)
    stage = Stage(rng, duplo=False)
    stage.add_cluster(TOWER, 0, 0)
    stage.add_baseplate(8, thickness=0.16)
    assert reader.read(photo_of(rng, stage, (0, 0, 1), 24, 30, 40)).koan.same_as(Koan(tuple(TOWER)))


@pytest.mark.parametrize("elevation", [55, 62, 70, 78])
def test_a_lying_koan_that_shows_its_underside_keeps_its_scale_and_gains_no_plate(reader, elevation):
    rng = np.random.default_rng(0)
    stage = Stage(rng, duplo=False)
    stage.add_cluster(TOWER, -90, 0)
    reading = reader.read(photo_of(rng, stage, (0, 0, 1), 20, 0, elevation))
    assert sorted((piece.z, piece.dz, piece.colour) for piece in reading.koan.pieces) == [
        (piece.z, piece.dz, piece.colour) for piece in TOWER
    ]


@pytest.mark.parametrize(
    ("second", "changed"),
    [(TOWER, False), (TOWER[:2], True), ([*TOWER[:2], TOWER[2]._replace(colour="green")], True)],
    ids=["turned", "shortened", "recoloured"],
)
def test_a_koan_changed_between_its_photos_is_told_from_a_turned_one(reader, second, changed):
    def side(pieces, view):
        sitting, rng = Sitting("tower", [pieces], posed=True), np.random.default_rng(1)
        scene, cameras = staged(rng, sitting)
        return photos(rng, sitting, (scene, [cameras[view]]))[0]

    reading = reader.read([side(TOWER, 0), side(second, 1)])
    assert ("views disagree" in {doubt.kind for doubt in reading.doubts}) == changed
