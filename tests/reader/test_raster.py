import numpy as np
import pytest

pytest.importorskip("skimage")

from vision.camera import LATTICE_STUDS
from vision.lattice.raster import FACES, NOTHING, paint
from vision.training.staging import looking_at
from vision.training.tracer import world_rays

COLUMNS, ROWS, MARGIN = 48, 36, 40


def ray_cast(camera, boxes):
    rays = world_rays(camera, COLUMNS, ROWS)[:, :, None, None]
    planes = (boxes.reshape(-1, 2, 3) * LATTICE_STUDS - camera.position) / rays
    entries, leaves = planes.min(axis=3), planes.max(axis=3).min(axis=3)
    depths = np.where((entries.max(axis=3) < leaves) & (leaves > 0), entries.max(axis=3), np.inf)
    box = depths.argmin(axis=2)
    axis = np.take_along_axis(entries.argmax(axis=3), box[..., None], axis=2)[..., 0]
    is_high = np.take_along_axis(rays[:, :, 0, 0], axis[..., None], axis=2)[..., 0] < 0
    return depths.min(axis=2), np.where(np.isinf(depths.min(axis=2)), NOTHING, FACES * box + 2 * axis + is_high)


@pytest.mark.parametrize("seed", range(12))
def test_boxes_are_painted_where_rays_meet_them_and_nowhere_past_the_picture(seed):
    rng = np.random.default_rng(seed)
    lows = 3 * np.array(list(np.ndindex(7, 7, 2)))[rng.permutation(98)[:30]] - (9, 9, 0)
    boxes = np.hstack([lows, lows + rng.integers(1, 4, lows.shape)])
    bearing, elevation, roll = rng.uniform((0, -30, -20), (360, 85, 20))
    camera = looking_at(np.zeros(3), 30, bearing, elevation, roll, 150, np.array([COLUMNS, ROWS]) / 2)
    depths = np.full((ROWS + MARGIN, COLUMNS), np.inf, np.float32)
    labels = np.full(depths.shape, NOTHING, np.int32)
    paint(camera.lens(), boxes, 0, depths[:ROWS], labels[:ROWS])
    true_depths, true_labels = ray_cast(camera, boxes)
    assert (true_labels != NOTHING).any()
    assert np.array_equal(labels, np.pad(true_labels, ((0, MARGIN), (0, 0)), constant_values=NOTHING))
    assert np.allclose(depths[:ROWS], true_depths)
