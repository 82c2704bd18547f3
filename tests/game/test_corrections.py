"""Correcting a koan that has been marked."""

import pytest

from referee.game.values import Refused

from .tabletop import A, B, C, Tabletop, wall

FOUR_LONG = "the koan is exactly 4 studs long"


@pytest.fixture
def top():
    """Koan 3 was read as a lone 4, for which Ben won a stone."""
    return Tabletop.opened("Ana", "Ben", "Cy").mondo(B, wall(4), Ben="white", Cy="black")


def correct(top, number, koan, **rejudge):
    return top.do(C, "reopen", koan=number).show(C, koan).do(A, "rejudge", **rejudge)


def test_the_table_sees_what_follows_before_the_master_applies_it(top):
    correct(top, 3, wall(3))
    assert [(c.seat, c.stones) for c in top.round.correction.consequences] == [(2, -1), (3, 1)]
    assert (top.stones, top.round.koan(3).verdict.stone) == ({"Ben": 1}, "white")
    with pytest.raises(Refused):
        top.do(C, "apply_correction")
    top.do(A, "apply_correction")
    assert (top.stones, top.round.koan(3).verdict.stone) == ({"Cy": 1}, "black")


def test_a_student_cannot_use_a_correction_to_get_a_free_verdict(top):
    top.do(C, "reopen", koan=3).show(C, wall(3))
    with pytest.raises(Refused):
        top.do(C, "rejudge")
    assert top.do(C, "discard").round.koan(3).draft.koan == wall(4)


def test_a_correction_from_which_nothing_follows_needs_no_second_tap(top):
    correct(top, 3, wall(4, colour="blue"))
    assert (top.game.phase, top.round.koan(3).corrected) == ("guess", True)


def test_a_guess_that_the_true_koan_would_have_refuted_is_refunded_once(top):
    top.guess(B, FOUR_LONG).show(A, wall(4, 6)).do(A, "present")
    correct(top, 1, wall(6, 6)).do(A, "apply_correction")
    assert (top.stones, top.round.guesses[0].koan) == ({"Ben": 1}, 1)
    assert correct(top, 3, wall(6)).stones == {"Ben": 1}


def test_an_open_guess_is_closed_by_a_correction_that_refutes_it(top):
    correct(top.guess(B, FOUR_LONG), 1, wall(6, 6)).do(A, "apply_correction")
    assert (top.game.phase, top.stones) == ("guess", {"Ben": 1})


def test_a_guess_is_refunded_if_its_counter_example_was_none(top):
    top.guess(B, FOUR_LONG).show(A, wall(4, 6)).do(A, "present")
    correct(top, 4, wall(4, 4, 4)).do(A, "apply_correction")
    assert (top.stones, top.round.guesses[0].outcome) == ({"Ben": 1}, "returned")


def test_a_spent_stone_is_not_taken_back_nor_given_twice(top):
    top.guess(B, "it looks like a duck", reading=None).show(A, wall(6)).do(A, "present")
    assert correct(top, 3, wall(4), stone="black").do(A, "apply_correction").stones == {"Cy": 1}
    assert correct(top, 3, wall(4)).do(A, "apply_correction").stones == {}
