from random import Random

import pytest

from referee.koan import ImpossibleKoanError, Koan, Piece, quarter_turns

BASE = Piece("red", 0, 0, 0, 4, 2, 3)


@pytest.mark.parametrize(
    ("pieces", "fault"),
    [
        ((), "at least one piece"),
        ((BASE, Piece("blue", 3, 1, 2, 2, 2, 3)), "pieces 1 and 2 overlap"),
        ((BASE, Piece("blue", 0, 0, 4, 2, 2, 3)), "piece 2 floats"),
        ((BASE, Piece("blue", 4, 0, 1, 2, 2, 1)), "piece 2 floats"),  # beside is not held
        ((BASE, Piece("blue", 4, 0, 3, 2, 2, 3)), "piece 2 floats"),  # nor is an edge
        ((BASE, Piece("blue", 0, 0, -1, 2, 2, 1)), "piece 2 is below the table"),
    ],
)
def test_what_cannot_be_built_is_refused(pieces, fault):
    with pytest.raises(ImpossibleKoanError, match=fault):
        Koan(pieces)


def test_a_piece_may_hang_under_an_overhang():
    koan = Koan((BASE, Piece("blue", 2, 0, 3, 6, 2, 1), Piece("green", 6, 0, 2, 2, 2, 1)))
    assert len(koan.stacks()) == 1


def test_a_shared_face_joins_a_cluster_but_a_corner_does_not():
    koan = Koan((BASE, Piece("blue", 4, 1, 0, 1, 2, 1), Piece("green", -1, -1, 0, 1, 1, 3)))
    assert sorted(map(len, koan.clusters())) == [1, 2]
    assert len(koan.stacks()) == 3


def test_turning_moving_and_reordering_clusters_keeps_the_koan(tangled_koans):
    random = Random(1)
    for koan in tangled_koans:
        clusters = [random.sample(random.choice(quarter_turns(c)), len(c)) for c in reversed(koan.clusters())]
        assert Koan.of_clusters(clusters).same_as(koan)


def test_a_mirror_image_is_another_koan():
    assert not Koan((BASE, Piece("blue", 0, 0, 3, 1, 1, 3))).same_as(Koan((BASE, Piece("blue", 0, 1, 3, 1, 1, 3))))


def test_a_seam_makes_another_koan():
    halves = Koan((BASE._replace(dx=2), BASE._replace(x=2, dx=2)))
    assert not halves.same_as(Koan((BASE,)))
