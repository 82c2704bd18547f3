from collections import Counter
from itertools import combinations
from random import Random

import pytest

from referee.box import SHIPPED_BOXES, Box, load_box
from referee.catalogue import Shape
from referee.rules import judge, rule_from
from referee.rules.tree import Colour, Size
from referee.solver.balance import stands
from referee.solver.bank import sample_of
from referee.solver.compare import compare
from referee.solver.deck import EmptyDeckError, deck, draw
from referee.solver.master import check_rule
from referee.solver.student import DIFFICULTIES
from referee.solver.take_apart import Advice, advise_take_apart

BRICK_2X2 = Shape(2, 2, 3)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("has orange", "never true"), ("at most 8 pieces", "always true"), ("some piece is on the table", "always true")],
)
def test_a_rule_with_one_stone_is_refused(box, text, problem):
    assert problem in check_rule(rule_from(text), box).problem


@pytest.mark.parametrize("text", ["has red", "some piece overhangs", "exactly five red plates"])
def test_a_playable_rule_gets_two_opening_koans_that_stand(box, text):
    rule = rule_from(text)
    checked = check_rule(rule, box, rng=Random(0))
    assert (checked.problem, judge(rule, checked.white), judge(rule, checked.black)) == (None, True, False)
    assert all(box.allows(koan) and stands(koan) for koan in (checked.white, checked.black))


def test_a_more_intricate_rule_is_rated_harder(box):
    texts = ("has red", "exactly two pieces on the table", "a red piece is on a bigger blue piece")
    assert tuple(check_rule(rule_from(text), box).difficulty for text in texts) == DIFFICULTIES


@pytest.mark.parametrize("name", SHIPPED_BOXES)
def test_the_deck_is_fitted_to_the_box_and_no_two_cards_are_the_same(name):
    box = load_box(name)
    cards, whites = deck(box), sample_of(box).whites
    assert len(cards) >= 150
    assert min(Counter(card.difficulty for card in cards)[level] for level in DIFFICULTIES) >= 30
    available = {*map(Colour, box.colours), *(Size(shape.width, shape.length) for shape in box.shapes)}
    for card in cards:
        assert rule_from(card.text, box) == card.rule
        assert {node for node in card.rule.walk() if isinstance(node, Colour | Size)} <= available
    for (a, a_whites), (b, b_whites) in combinations([(card.rule, whites(card.rule)) for card in cards], 2):
        assert a_whites != b_whites or compare(a, b, box).same is False


def test_a_draw_has_the_difficulty_asked_for_and_is_not_a_repeat(box):
    for level in DIFFICULTIES:
        first = draw(box, level, Random(1))
        second = draw(box, level, Random(1), played=[first.rule])
        assert (first.difficulty, second.difficulty) == (level, level)
        assert first.rule != second.rule
        assert rule_from(second.text, box) == second.rule


def test_a_box_with_one_koan_has_no_deck():
    with pytest.raises(EmptyDeckError):
        draw(Box(("red",), (BRICK_2X2,), most_pieces=1), "easy", Random(0))


def test_the_koan_that_says_least_is_taken_apart(box, build):
    twin = build("green 2x2 at 0 0 0", "blue 2x2 at 0 0 3")
    standing = [build("green 2x2 at 0 0 0", "red 2x2 at 0 0 3"), twin, twin, build("yellow 2x2 at 0 0 0")]
    green, red = ("green", BRICK_2X2), ("red", BRICK_2X2)

    def advice(*wanted):
        return advise_take_apart(rule_from("has red"), standing, wanted, box)

    assert advice(green) in (Advice((1,), 0), Advice((2,), 0))
    assert advice(green, red).koans == (0,)
    assert advice(green, green, green).koans == (0, 1, 2)
    assert advice(green, green, green).revived > advice(green, green).revived > 0
    assert advice(red, red) is None
