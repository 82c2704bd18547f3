"""The search alone, on perfect evidence from the renderer."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("skimage")

from referee.koan import Koan, Piece
from vision.clusters import clusters_in
from vision.finding import find_blobs
from vision.fusion import _matched, fused
from vision.lattice.misfit import labels_of
from vision.lattice.raster import FACES
from vision.lattice.search import as_piece, scored
from vision.training.oracle import Oracle
from vision.training.portraits import Sitting, staged


def built(*rows):
    return [Piece("red", *row) for row in rows]


KOANS = {
    "tall tower with a short top": [built(*[(0, 0, 3 * k, 4, 2, 3) for k in range(6)], (1, 0, 18, 3, 2, 3))],
    "thin wall": [built((0, 0, 0, 2, 1, 3), (2, 0, 0, 4, 1, 3), (0, 0, 3, 4, 1, 3), (4, 0, 3, 2, 1, 3))],
    "window": [built((0, 0, 0, 4, 2, 3), (0, 0, 3, 1, 2, 3), (3, 0, 3, 1, 2, 3), (0, 0, 6, 4, 2, 3))],
    "plates between bricks": [built((0, 0, 0, 4, 2, 1), (0, 0, 1, 4, 2, 3), (2, 0, 4, 2, 2, 1), (1, 0, 5, 3, 2, 3))],
    "hanging piece": [built((0, 0, 0, 2, 2, 3), (0, 0, 3, 2, 2, 3), (0, 0, 6, 6, 2, 3), (4, 0, 3, 2, 2, 3))],
    "crosswise": [built((0, 1, 0, 4, 2, 3), (1, 0, 3, 2, 4, 3), (0, 1, 6, 4, 1, 3))],
    "two clusters": [built((0, 0, 0, 4, 2, 3)), built((0, 0, 0, 2, 2, 3), (0, 0, 3, 1, 2, 3))],
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", KOANS)
def test_two_views_give_the_koan(name, seed):
    oracle = Oracle(*staged(np.random.default_rng(seed), Sitting(name, KOANS[name], posed=True)))
    clusters = []
    for photo in oracle.photos:
        blobs, _ = find_blobs(oracle, photo)
        clusters, _ = fused(clusters, [fit for blob in blobs for fit in clusters_in(oracle, blob)])
    found = Koan.of_clusters([as_piece(box, "red") for box in best.boxes.tolist()] for best, *_ in clusters)
    assert found.same_as(Koan.of_clusters(KOANS[name]))


def test_views_agree_if_what_one_took_for_a_further_cluster_is_part_of_their_joint_reading():
    oracle = Oracle(*staged(np.random.default_rng(0), Sitting("", KOANS["crosswise"], posed=True)))
    (first,), (second,) = (clusters_in(oracle, *find_blobs(oracle, photo)[0]) for photo in oracle.photos)
    (sight,), top = second.sights, second.boxes[:, 5].argmax()
    alone = sight.view.changed(own=labels_of(sight, second.boxes) // FACES == top)
    ((best, *_),), agree = _matched([[first]], [second, scored([replace(sight, view=alone)], second.boxes[[top]])])
    assert (len(best.boxes), agree) == (3, True)
