import numpy as np
import pytest

pytest.importorskip("skimage")

from calibration.mat_finding import find_mat
from referee.koan import Koan, Piece
from vision.training.portraits import Sitting, photos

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
