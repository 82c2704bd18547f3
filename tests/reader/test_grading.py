"""The benchmark's marking, on which the published figures rest."""

import pytest
from grading import doubts_a_wrong_piece, is_right

from referee.koan import Piece

BASE, TOP = Piece("red", 0, 0, 0, 4, 2, 3), Piece("blue", 0, 0, 3, 1, 2, 3)
HALVES = BASE._replace(dx=2), BASE._replace(x=2, dx=2)


def line(*pieces, **more):
    return {"status": "unsure", "bricks": [piece._asdict() for piece in pieces], **more}


@pytest.mark.parametrize(
    ("read", "passes"),
    [
        ((BASE.turned(), TOP.turned()), "koan front cells pieces"),
        ((BASE._replace(dy=1), TOP._replace(dy=1)), "front cells"),
        ((*HALVES, TOP), "cells"),
        ((BASE, TOP.shifted(x=1)), "pieces"),
        ((BASE, TOP._replace(colour="azure")), ""),
        ((), ""),
    ],
)
def test_each_check_asks_only_what_its_photo_shows(read, passes):
    checks = ("koan", "front", "cells", "pieces")
    assert [check for check in checks if is_right(line(BASE, TOP, check=check), line(*read))] == passes.split()


@pytest.mark.parametrize(
    ("read", "doubted", "named"),
    [((BASE, TOP.shifted(x=1)), 0, False), ((*HALVES, TOP), 1, True), ((*HALVES, TOP), 2, False), ((BASE,), 0, True)],
)
def test_a_doubt_counts_if_it_is_on_a_wrong_piece_or_beside_a_missing_one(read, doubted, named):
    cap = Piece("green", 3, 0, 3, 1, 2, 3)
    assert doubts_a_wrong_piece(line(BASE, TOP, cap), line(*read, cap, doubts=[{"piece": doubted}])) == named
