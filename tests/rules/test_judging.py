import json
from random import Random

import pytest

from referee.koan import Koan, quarter_turns
from referee.rules import explain, hints, judge, rule_from, rule_from_json, rule_to_json
from referee.rules.sampling import random_rule
from referee.solver.bank import Bank, sample_of

# Worked out from the glossary, not by the code. In the arch, the green plate hangs under the yellow beam.
ARCH = ("red 2x2 at 0 0 0", "blue 2x2 at 4 0 0", "yellow 6x2 at 0 0 3", "green 1x2 plate at 2 0 2", "red 1x4 at 0 0 6")
APART = ("red 4x2 at 0 0 0", "red 4x2 plate at 0 0 3", "blue 1x2 at 4 0 0", "blue 2x1 at 5 2 0")
GLOSSARY = {
    ARCH: {
        "there are exactly 4 layers": True,
        "some green piece is in the second layer": True,
        "some green piece is on another piece": False,
        "some green piece is under a yellow piece": True,
        "some green piece is beside a red piece": True,
        "some green piece touches a blue piece": False,
        "some green piece is above a blue piece": False,
        "some red piece is above a blue piece": True,
        "some red piece is on a blue piece": False,
        "exactly 3 pieces overhang": True,
        "some yellow piece is held by exactly 10 studs": True,
        "there are exactly 26 studs": True,
        "exactly 14 studs are showing": True,
        "the koan is exactly 3 bricks high": True,
        "the koan is exactly 6 studs long and exactly 4 studs wide": True,
        "some red piece is crosswise to a yellow piece": True,
        "some red piece is parallel to a green piece": True,
        "some blue piece is parallel to another piece": False,
        "the top piece is red": True,
        "the biggest piece is yellow": True,
        "the widest piece is yellow": False,
        "there is exactly one stack": True,
        "the koan is symmetrical": False,
        "red is the most common colour, no ties": True,
        "blue is the least common colour, no ties": False,
        "blue is the least common colour, ties allowed": True,
        "there are exactly 4 bricks and exactly one plate": True,
        "every white piece is a plate": True,
        "the number of white pieces is even": True,
        "some red piece is bigger than a 1x3": True,
        "the second biggest piece is red or blue": True,
        "the top two pieces are red or yellow": True,
    },
    APART: {
        "there are exactly 3 stacks": True,
        "there are exactly 2 clusters": True,
        "some blue piece touches a blue piece": False,
        "some blue piece is crosswise to a blue piece": False,
        "some blue piece is crosswise to a red piece": True,
        "all red pieces are the same size": True,
        "all red pieces are identical": False,
        "all blue pieces are identical": True,
        "the koan is exactly 5 studs long": True,
        "the koan is more than one brick high": True,
        "the koan is at least two bricks high": False,
        "the koan is symmetrical": True,
        "the koan is half-turn symmetric": False,
        "every stack is one colour": True,
        "every layer is one colour": False,
        "exactly half of the pieces are red": True,
        "only red, blue and green": True,
        "every colour has the same number of pieces": True,
        "every layer has the same number of pieces": False,
        "every layer has a different number of pieces": True,
        "more than half of the studs belong to red pieces": True,
        "more than a third of the pieces are plates": False,
    },
    ("red 2x2 at 0 0 0", "blue 2x2 at 2 0 0", "green 4x1 at 0 0 3"): {
        "the koan is symmetrical": False,
        "the shape is symmetrical": True,
        "some piece overhangs": False,
    },
    ("red 2x1 at 0 0 0", "red 2x1 at 1 1 0"): {
        "the koan is symmetrical": False,
        "the koan is half-turn symmetric": True,
    },
}


@pytest.mark.parametrize(
    ("pieces", "text", "white"), [(pieces, *case) for pieces, cases in GLOSSARY.items() for case in cases.items()]
)
def test_each_word_means_what_the_glossary_says(build, pieces, text, white):
    assert judge(rule_from(text), build(*pieces)) is white


def test_a_verdict_survives_turning_shifting_and_reordering(box):
    rng, verdicts = Random(3), set()
    for koan in sample_of(box).koans[:150]:
        clusters = [list(rng.choice(quarter_turns(cluster))) for cluster in koan.clusters()]
        pieces = [piece.shifted(-7, 11) for piece in Koan.of_clusters(rng.sample(clusters, len(clusters))).pieces]
        twin = Koan(tuple(rng.sample(pieces, len(pieces))))
        for rule in (random_rule(rng) for _ in range(10)):
            verdicts.add(verdict := judge(rule, koan))
            assert judge(rule, twin) == verdict, (rule, koan)
    assert verdicts == {True, False}


def test_a_bank_gives_the_judges_verdicts(box):
    rng, koans = Random(4), sample_of(box).koans[:30]
    bank = Bank(koans)
    for rule in (random_rule(rng) for _ in range(100)):
        assert bank.whites(rule) == sum(judge(rule, koan) << place for place, koan in enumerate(koans)), rule


@pytest.mark.parametrize(
    ("text", "white", "reason", "pieces"),
    [
        ("red on yellow", True, "There is exactly one red piece that is on a yellow piece: piece 5.", (2, 4)),
        ("all reds are on the table", False, "Piece 5 is not on the table.", (4,)),
        ("every white is a plate", True, "There is no white piece, so nothing breaks the rule.", ()),
        ("has red and no green", False, "There is exactly one green piece: piece 4.", (3,)),
        ("at most 20 studs", False, "The total number of studs is 26.", (0, 1, 2, 3, 4)),
    ],
)
def test_a_verdict_names_the_pieces_that_decided_it(build, text, white, reason, pieces):
    explanation = explain(rule_from(text), build(*ARCH))
    assert (explanation.white, explanation.reason, explanation.pieces) == (white, reason, pieces)


def test_any_rule_can_be_explained_hinted_at_and_stored(box):
    rng = Random(5)
    for koan in sample_of(box).koans[:300]:
        rule = random_rule(rng)
        explanation = explain(rule, koan)
        assert explanation.white == judge(rule, koan)
        assert set(explanation.pieces) <= set(range(len(koan.pieces)))
        assert hints(rule)
        assert rule_from_json(json.loads(json.dumps(rule_to_json(rule)))) == rule


def test_hints_go_from_vague_to_specific():
    found = hints(rule_from("a red on a blue"))
    assert found[0] == "The rule says nothing about the size of the pieces."
    assert found[-2:] == ["The rule mentions red.", "The rule mentions blue."]


@pytest.mark.parametrize("data", [None, {"node": "Nonsense"}, {"node": "Colour"}, {"node": "Constant", "number": 1}])
def test_what_is_not_a_stored_rule_is_refused(data):
    with pytest.raises(ValueError, match="not a stored rule"):
        rule_from_json(data)
