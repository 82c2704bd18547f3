import math
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from referee.box import MOST_PIECES, Box
from referee.catalogue import Shape
from referee.koan import Koan, Piece
from referee.rules import judge, rule_from
from referee.rules.meaning import Meaning
from referee.rules.sampling import random_rule
from referee.solver.balance import stands
from referee.solver.bank import sample_of
from referee.solver.circuit import Circuit
from referee.solver.compare import compare, fewest_pieces
from referee.solver.counter_examples import answer_guess
from referee.solver.edits import built
from referee.solver.search import Search
from referee.solver.unknown_koan import UnknownKoan

BRICK_2X4 = Shape(2, 4, 3)


def compared(rule, guess, box, **options):
    return compare(rule_from(rule), rule_from(guess), box, rng=Random(0), **{"seconds": 60} | options)


@pytest.mark.parametrize(
    ("rule", "guess", "fewest"),
    [
        ("no yellow, green, white or black", "only red and blue", None),
        ("every piece is on the table", "the number of stacks equals the number of pieces", None),
        ("some 1x2 has at least 2 pieces on it", "some 1x2 has exactly 2 pieces on it", None),
        ("the total number of studs is a multiple of 6", "an even number of studs and studs divisible by 3", None),
        ("there are at least 3 layers", "some piece is in layer 3", None),
        ("no piece has 5 or more studs", "every piece is at most 4 long and there is no 2x3 or 2x4", None),
        ("the top piece is red", "some top piece is red", 2),
        ("some piece overhangs", "some piece is on a smaller piece", 2),
        ("some piece is on at least 2 pieces", "some piece is on at least 3 pieces", 3),
        ("the koan is more than 18 studs long", "the koan is more than 20 studs long", 4),
        ("at least 6 colours", "at least 7 pieces and at least 6 colours", 6),
        ("at most 21 plates high", "at most 24 plates high", 8),
    ],
)
def test_rules_are_proved_the_same_or_parted_by_the_fewest_pieces(box, rule, guess, fewest):
    found = compared(rule, guess, box)
    if fewest is None:
        assert (found.same, found.bound, found.koan) == (True, 8, None)
    else:
        assert (found.same, found.bound, len(found.koan.pieces)) == (False, fewest - 1, fewest)
        assert box.allows(found.koan)
        assert judge(rule_from(rule), found.koan) != judge(rule_from(guess), found.koan)


def test_the_solver_and_the_judge_agree_on_the_koans_that_the_solver_builds(box):
    rng, verdicts = Random(6), set()
    for size in [2, 3, 4, 5] * 5:
        world = UnknownKoan(Circuit(math.inf), box, True, size)
        for _ in range(size):
            world.grow()
        truths = {rule: Meaning(world).holds(rule) for rule in (random_rule(rng, 1) for _ in range(10))}
        for truth in truths.values():
            if world.solve([world.buildable(), rng.choice((truth, -truth))], 300):
                for rule, literal in truths.items():
                    verdicts.add(verdict := judge(rule, world.solution()))
                    assert world.circuit.is_true(literal) == verdict, (rule, world.solution())
    assert verdicts == {True, False}


def test_the_solver_finds_a_koan_no_bigger_than_one_that_the_judge_accepts(box):
    rng, tried = Random(7), 0
    for koan in (koan for koan in sample_of(box).koans[:150] if len(koan.pieces) <= 5):
        if judge(rule := random_rule(rng, 1), koan):
            found, _ = fewest_pieces(rule, box, seconds=60)
            assert len(found.pieces) <= len(koan.pieces), (rule, koan)
            tried += 1
    assert tried > 30


def test_the_solver_can_build_every_koan_that_brute_force_can():
    tiny = Box(("red",), (Shape(1, 1, 3), Shape(1, 2, 1)), most_pieces=3)
    koans = [Koan((Piece("red", 0, 0, 0, *sides),)) for sides in ((1, 1, 3), (2, 1, 1))]
    for _ in range(2):
        places = product(range(-4, 5), range(-4, 5), range(7), ((1, 1, 3), (2, 1, 1), (1, 2, 1)))
        additions = [Piece("red", x, y, z, *sides) for x, y, z, sides in places]
        grown = (built((*koan.pieces, piece)) for koan in koans for piece in additions)
        koans = list({koan.canonical(): koan for koan in grown if koan and len(koan.clusters()) == 1}.values())

    world, solved = UnknownKoan(Circuit(math.inf), tiny, True, 3), set()
    for _ in range(3):
        world.grow()
    needed = [world.buildable(), *(world.joined(0, i, "cluster") for i in (1, 2))]
    while world.solve(needed):
        solved.add(world.solution().canonical())
        world.circuit.require(-world.as_solved())
    assert solved == {koan.canonical() for koan in koans}


def test_running_out_of_time_is_undecided_and_never_a_win(box):
    found = compared("some piece is off the table", "some piece is on another piece", box, seconds=0)
    assert (found.same, found.koan) == (None, None)
    assert found.bound < box.most_pieces


def test_play_goes_on_past_the_box(box):
    assert compared("has red", "has red and at most 10 pieces", box).same
    assert len(compared("has red", "has red and at most 10 pieces", box, reach_seconds=60).koan.pieces) == 11
    assert (
        compared("no red", "every piece is blue, yellow, green, white or black", box, reach_seconds=60).bound
        == MOST_PIECES
    )


def test_the_stock_limits_what_can_be_built():
    one_red = Box(("red", "blue"), (BRICK_2X4,), stock=((("red", BRICK_2X4), 1),))
    assert compared("has red", "exactly one red", one_red).same
    assert not compared("has red", "exactly one red", replace(one_red, stock=())).same


def test_an_answer_that_the_judge_rejects_is_never_given(box, monkeypatch):
    monkeypatch.setattr("referee.solver.search.judge", lambda rule, koan: False)
    search = Search(rule_from("has red"), box, 1, math.inf)
    next(search.sizes(1, 1))
    with pytest.raises(AssertionError, match="judge rejects"):
        search.any_koan()


@pytest.mark.parametrize(
    ("pieces", "standing"),
    [
        (("red 2x2 at 0 0 0", "red 4x2 at 0 0 3"), True),
        (("red 2x2 at 0 0 0", "red 6x2 at 1 0 3"), False),
        (("red 1x2 at 0 0 0", "red 2x2 at 0 0 3", "red 1x2 at 1 0 6"), False),  # exactly on the edge
        (("red 1x1 at 0 0 0", "red 1x1 at 5 0 0", "red 6x1 at 0 0 3"), True),
    ],
)
def test_balance(build, pieces, standing):
    assert stands(build(*pieces)) is standing


def answered(rule, guess, box, seed=0, **options):
    return answer_guess(rule_from(rule), rule_from(guess), box, rng=Random(seed), reach_seconds=0, **options)


def test_play_takes_a_bigger_counter_example_if_that_is_one_lump(box):
    rule, guess = "at least 2 pieces on the table", "at least 3 pieces on the table"
    assert len(compared(rule, guess, box).koan.pieces) == 2
    offer = answered(rule, guess, box).smallest
    assert (len(offer.koan.pieces), len(offer.koan.stacks()), stands(offer.koan), offer.white) == (3, 1, True, True)


def test_several_lumps_are_offered_when_one_cannot_refute_the_guess(box):
    offer = answered("exactly 2 stacks", "exactly 3 stacks", box).smallest
    assert (offer.one_lump, offer.stands, len(offer.koan.pieces)) == (False, True, 2)


def test_free_bricks_are_used_if_they_can_be(box):
    free = box = replace(box, shapes=(Shape(1, 1, 3), BRICK_2X4))
    for colour in box.colours[1:]:
        free = free.lacking((colour, BRICK_2X4))
    offer = answered("has a 2x4", "at least two 2x4s", box, free=free).smallest
    assert (offer.from_free, offer.koan.pieces[0].colour) == (True, box.colours[0])
    lacking_all = answered("has a 2x4", "at least two 2x4s", box, free=free.lacking((box.colours[0], BRICK_2X4)))
    assert not lacking_all.smallest.from_free


def test_the_nearest_counter_example_is_one_change_from_the_table(box, build):
    table = [build("green 2x2 at 0 0 0"), build("blue 4x2 at 0 0 0", "white 2x2 at 0 0 3", "green 2x2 at 0 0 6")]
    offer = answered("red above blue", "red on blue", box, table=table).nearest
    assert offer.near == 1
    assert offer.koan.same_as(build("blue 4x2 at 0 0 0", "white 2x2 at 0 0 3", "red 2x2 at 0 0 6"))


def test_equally_good_counter_examples_are_chosen_at_random(box):
    offers = [answered("has red", "has blue", box, seed).smallest for seed in range(16)]
    assert {offer.white for offer in offers} == {True, False}
    assert len({offer.koan.pieces[0].shape for offer in offers}) > 4


def test_a_koan_that_was_turned_down_is_not_offered_again(build):
    small = Box(("red", "blue"), (BRICK_2X4,))
    offer = answered("has red", "at least two reds", small, avoid=[build("red 4x2 at 0 0 0")]).smallest
    assert sorted(piece.colour for piece in offer.koan.pieces) == ["blue", "red"]
