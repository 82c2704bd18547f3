"""Just judging, and the house as Master."""

import pytest

from referee.game import events as ev
from referee.game.questions import DrawRule, open_question, unanswered
from referee.game.values import KIOSK, Refused
from referee.koan import Koan

from .tabletop import A, B, C, Tabletop, wall

FOUR_LONG = "the koan is exactly 4 studs long"


def test_just_judging_gives_the_stone_with_no_tap_and_has_no_turns():
    top = Tabletop.opened("Ana", mode="judge").show(A, wall(4)).show(A, wall(3))
    assert [koan.verdict.stone for koan in top.round.koans] == ["white", "black"]
    assert (top.game.phase, top.round.turn) == ("build", None)


def test_just_judging_holds_a_verdict_back_for_a_mondo_and_counts_stones():
    top = Tabletop.opened("Ana", mode="judge").do(A, "add_player", name="Ben").do(A, "hold", holding=True)
    top.mondo(A, wall(4))
    assert top.round.koans == ()
    top.do(A, "open_fists").do(A, "tally", right=[2]).do(A, "move_stone", seat=2, stones=1)
    assert (top.stones, top.round.holding) == ({"Ben": 2}, False)
    assert top.guess(A, FOUR_LONG, seat=2).stones == {"Ben": 1}


def test_someone_alone_at_the_kiosk_needs_no_name():
    top = Tabletop().do(KIOSK, "start", mode="judge")
    assert (top.game.name(top.round.master), top.game.phase) == ("Player 1", "rule")
    with pytest.raises(Refused, match="at least one student"):
        Tabletop("Ana").do(A, "start", mode="round")


def test_the_house_draws_at_the_chosen_difficulty_and_gives_up_plainly():
    top = Tabletop("Ana").do(A, "start", mode="house", difficulty="hard")
    question = open_question(top.game)
    assert question == DrawRule(top.game.box, "hard", ())
    assert top.hear(*unanswered(top.game, question)).game.phase == "over"


def test_the_house_checks_the_build_whichever_way_it_faces():
    top = Tabletop.opened("Ana", mode="house").guess(A, FOUR_LONG).offer(wall(4, 6), wall(2, 4))
    assert top.round.plan.koan == wall(4, 6)
    top.show(A, wall(6, 4))
    assert top.game.phase == "answer"
    with pytest.raises(Refused):
        top.do(A, "accept", offer=1)
    top.show(A, Koan.of_clusters([[piece.turned() for piece in wall(4, 6).pieces]]))
    assert (top.game.phase, top.round.guesses[-1].outcome) == ("build", "countered")


def test_a_table_that_lacks_a_piece_gets_another_counter_example():
    top = Tabletop.opened("Ana", mode="house").guess(A, FOUR_LONG).offer(wall(6))
    with pytest.raises(Refused):
        top.do(A, "lack", piece={"colour": "blue", "shape": (2, 6, 3)})
    top.do(A, "lack", piece={"colour": "red", "shape": (2, 6, 3)})
    assert [piece.colour for piece in open_question(top.game).lacking] == ["red"]


def test_everyone_is_a_student_and_the_house_refunds_what_it_cannot_decide():
    top = Tabletop.opened("Ana", "Ben", "Cy", mode="house").mondo(A, wall(4), Ana="white", Ben="black", Cy="white")
    with pytest.raises(Refused, match="Reword"):
        top.guess(A, "it looks like a duck", reading=None)
    assert top.guess(A, FOUR_LONG).stones == {"Cy": 1}
    top.hear(*unanswered(top.game, open_question(top.game)))
    assert (top.stones, top.game.phase) == ({"Ana": 1, "Cy": 1}, "guess")
    assert top.guess(A, FOUR_LONG).hear(ev.GuessProved(bound=10)).round.ending == "won"


def test_two_against_the_house_guess_freely_at_any_time():
    top = Tabletop.opened("Ana", "Ben", mode="house")
    assert top.guess(B, FOUR_LONG).round.guesses[-1].seat == 2


def test_a_student_cannot_take_back_a_guess_that_the_house_has_answered():
    top = Tabletop.opened("Ana", "Ben", mode="house").guess(B, FOUR_LONG).offer(wall(6))
    with pytest.raises(Refused):
        top.do(B, "undo")


def test_the_house_hints_takes_koans_apart_and_reveals():
    top = Tabletop.opened("Ana", "Ben", "Cy", mode="house").do(B, "hint").do(C, "hint")
    assert len(set(top.round.hints)) == 2
    top.do(B, "ask_pieces", pieces=[{"colour": "red", "shape": (2, 6, 3)}]).hear(ev.Advised(koans=(2,)))
    assert [koan.standing for koan in top.round.koans] == [True, False]
    assert top.do(C, "reveal").round.revealed
