"""The rules of a round with a human Master."""

import pytest

from referee.game import events as ev
from referee.game.questions import AdviseTakingApart, AnswerGuess, open_question, unanswered
from referee.game.values import KIOSK, Refused, player
from referee.koan import Koan, Piece

from .tabletop import LONG_BRICKS, A, B, C, D, Tabletop, wall

FOUR_LONG = "the koan is exactly 4 studs long"


@pytest.fixture
def top():
    return Tabletop.opened("Ana", "Ben", "Cy")


@pytest.fixture
def guessing(top):
    """Ben is on turn, has built the white lone 4 as koan 3, and holds the only green stone."""
    return top.mondo(B, wall(4), Ben="white", Cy="black")


def test_the_opening_needs_one_koan_of_each_colour():
    top = Tabletop("Ana", "Ben", "Cy").do(A, "start", mode="round")
    top.do(A, "set_rule", text=LONG_BRICKS, reading=LONG_BRICKS).hear(ev.RuleSet(rule=top.round.secrets.proposed))
    top.show(A, wall(3)).do(A, "present").show(A, wall(2))
    with pytest.raises(Refused, match="needs a white koan"):
        top.do(A, "present")
    top.offer(wall(6), wall(2)).do(A, "accept")
    assert [koan.verdict.stone for koan in top.round.koans] == ["black", "white"]
    assert (top.game.phase, top.round.turn) == ("build", 2)


def test_a_koan_is_judged_only_on_the_call_and_then_the_turn_passes(top):
    with pytest.raises(Refused, match="Show a koan"):
        top.do(B, "call_master")
    top.show(B, wall(3, 3))
    assert len(top.round.koans) == 2
    top.do(B, "call_master")
    assert (top.round.koans[-1].verdict.stone, top.round.turn, top.stones) == ("black", 3, {})


@pytest.mark.parametrize(
    ("actor", "action", "fields"),
    [
        (C, "call_master", {}),
        (A, "call_mondo", {}),
        (C, "discard", {}),
        (C, "end_turn", {}),
        (B, "choose_stone", {"stone": "white"}),
        (KIOSK, "choose_stone", {"stone": "white"}),
        (KIOSK, "reveal", {}),
        (B, "reveal", {}),
        (B, "take_apart", {"koans": [1]}),
        (B, "set_presence", {"seat": 3, "present": False}),
        (B, "drop_phone", {"seat": 1}),
        (B, "move_stone", {"seat": 2, "stones": 1}),
        (A, "move_stone", {"seat": 2, "stones": 1}),
        (B, "guess", {"text": FOUR_LONG, "reading": FOUR_LONG}),
        (C, "undo", {}),
        (B, "hint", {}),
    ],
)
def test_nobody_acts_out_of_their_part(top, actor, action, fields):
    top.show(B, wall(4))
    with pytest.raises(Refused):
        top.do(actor, action, **fields)


def test_a_mondo_waits_for_every_student_and_pays_those_who_were_right(top):
    top.mondo(B, wall(4), Cy="black").do(C, "vote", stone="white")
    with pytest.raises(Refused):
        top.do(A, "vote", stone="white")
    assert (top.game.phase, len(top.round.koans)) == ("vote", 2)
    top.do(B, "vote", stone="black")
    assert (top.stones, top.round.koans[-1].picks) == ({"Cy": 1}, {2: "black", 3: "white"})


def test_an_absent_voter_is_skipped_and_a_late_one_does_not_vote(top):
    top.mondo(B, wall(4), Ben="white").do(player(0), "join", name="Dee", phone="d")
    with pytest.raises(Refused):
        top.do(D, "vote", stone="white")
    top.do(A, "skip_voter", seat=3)
    assert top.stones == {"Ben": 1}


def test_without_phones_mondo_is_played_with_fists():
    top = Tabletop.opened("Ana", "Ben", "Cy", phones=False).mondo(KIOSK, wall(4))
    assert (top.game.phase, len(top.round.koans)) == ("fists", 2)
    top.do(KIOSK, "open_fists")
    assert (top.game.phase, top.round.koans[-1].verdict.stone) == ("tally", "white")
    with pytest.raises(Refused):
        top.do(KIOSK, "tally", right=[1])
    top.do(KIOSK, "tally", right=[3])
    assert (top.stones, top.round.turn) == ({"Cy": 1}, 3)


def test_phones_and_fists_vote_in_one_mondo(top):
    top.do(KIOSK, "add_player", name="Dee").mondo(B, wall(4), Ben="white", Cy="black")
    top.do(B, "open_fists").do(A, "tally", right=[4])
    assert top.stones == {"Ben": 1, "Dee": 1}


def test_a_guess_that_a_marked_koan_refutes_is_free(guessing):
    guessing.guess(B, "it is two bricks high")
    guess = guessing.round.guesses[-1]
    assert (guess.outcome, guess.koan, guessing.stones, guessing.game.phase) == ("refuted", 3, {"Ben": 1}, "guess")


@pytest.mark.parametrize(("koan", "stone"), [(wall(4, 6), "white"), (wall(2, 4), "black")])
def test_a_paid_guess_is_answered_by_a_counter_example_of_either_colour(guessing, koan, stone):
    guessing.guess(B, FOUR_LONG).show(A, wall(4, 4, 4))
    assert guessing.stones == {}
    assert isinstance(open_question(guessing.game), AnswerGuess)
    with pytest.raises(Refused, match="agree"):
        guessing.do(A, "present")
    guessing.show(A, koan).do(A, "present")
    assert guessing.round.koans[-1].verdict.stone == stone
    assert (guessing.round.guesses[-1].koan, guessing.round.turn) == (4, 3)


def test_a_student_guesses_as_often_as_they_have_stones_or_keeps_them(guessing):
    guessing.do(B, "end_turn").mondo(C, wall(3), Ben="black", Cy="white").show(B, wall(2)).do(B, "call_master")
    guessing.guess(B, FOUR_LONG).offer(wall(6)).do(A, "accept")
    assert (guessing.game.phase, guessing.round.turn, guessing.stones) == ("guess", 2, {"Ben": 1})


def test_a_proved_guess_wins_unless_the_master_builds_a_bigger_koan(guessing):
    guessing.guess(B, FOUR_LONG).hear(ev.GuessProved(bound=12))
    assert not guessing.round.revealed
    guessing.show(A, wall(*[6] * 13)).do(A, "present")
    assert (guessing.game.phase, guessing.game.box.most_pieces) == ("build", 13)
    guessing.do(A, "undo").do(A, "concede")
    assert (guessing.round.ending, guessing.round.bound, guessing.game.next_master) == ("won", 12, 2)
    assert guessing.do(KIOSK, "start", mode="round").round.master == 2
    assert guessing.stones == {}


def test_a_spoken_guess_or_an_undecided_one_goes_to_the_master(guessing):
    guessing.guess(B, "it looks like a duck", reading=None)
    assert open_question(guessing.game) is None
    guessing.do(A, "return_guess", koan=2)
    assert (guessing.stones, guessing.round.guesses[-1].outcome) == ({"Ben": 1}, "refuted")
    guessing.guess(B, FOUR_LONG).hear(*unanswered(guessing.game, open_question(guessing.game)))
    assert (guessing.game.phase, guessing.stones, open_question(guessing.game)) == ("answer", {}, None)


def test_a_rule_beyond_the_language_is_judged_by_hand_and_the_stones_still_count():
    top = Tabletop("Ana", "Ben", "Cy").do(A, "start", mode="round").do(A, "set_rule", text="a duck", reading=None)
    with pytest.raises(Refused, match="Pick its stone"):
        top.show(A, wall(1)).do(A, "present")
    top.do(A, "present", stone="white").show(A, wall(2)).do(A, "present", stone="black")
    top.mondo(B, wall(3), Ben="white", Cy="black")
    assert top.game.phase == "verdict"
    top.do(A, "choose_stone", stone="black")
    assert top.stones == {"Cy": 1}


def test_the_master_overrides_a_verdict_in_secret_and_a_mend_forgets_it(top):
    moment = top.show(B, wall(4)).history.moment
    assert top.do(A, "choose_stone", stone="black").history.moment == moment
    assert top.do(B, "call_master").round.koans[-1].verdict.stone == "black"
    top.show(C, wall(4)).do(A, "choose_stone", stone="black")
    top.do(C, "mend", mend={"kind": "colour", "piece": 0, "colour": "blue"}).do(C, "call_master")
    assert top.round.koans[-1].verdict.stone == "white"


def test_an_odd_koan_is_kept_as_a_photo_and_refutes_nothing_by_itself(top):
    top.show(B, wall(6), photos=("slope",)).do(B, "keep_photo").do(B, "call_master")
    top.do(A, "choose_stone", stone="white").mondo(C, wall(4), Ben="black", Cy="white").guess(C, FOUR_LONG)
    assert (top.round.koans[2].draft.koan, top.game.phase) == (None, "answer")


@pytest.mark.parametrize(("standing_only", "outcome"), [(False, "refuted"), (True, "open")])
def test_a_koan_taken_apart_refutes_unless_the_house_rule_says_not(guessing, standing_only, outcome):
    guessing.do(C, "ask_pieces", pieces=[{"colour": "red", "shape": (2, 4, 3)}])
    assert isinstance(open_question(guessing.game), AdviseTakingApart)
    guessing.do(A, "take_apart", koans=[3]).do(A, "set_house_rule", standing_only=standing_only)
    assert guessing.guess(B, "it is two bricks high").round.guesses[-1].outcome == outcome


def test_only_a_confirmed_koan_widens_the_box(top):
    top.show(B, Koan((Piece("pink", 0, 0, 0, 8, 1, 3),)))
    assert "pink" not in top.game.box.colours
    top.do(B, "call_master")
    assert "pink" in top.game.box.colours
    assert (1, 8, 3) in top.game.box.shapes


def test_players_join_late_leave_and_are_skipped(top):
    top.do(player(0), "join", name="Dee", phone="d").do(A, "end_turn")
    assert top.round.turn == 3
    assert top.do(C, "set_presence", seat=3, present=False).round.turn == 4
    top.mondo(D, wall(4), Dee="black").do(KIOSK, "set_presence", seat=2, present=False)
    assert len(top.round.koans) == 3
    assert top.do(C, "set_presence", seat=3, present=True).game.students == (3, 4)


def test_a_table_seats_eight_with_different_names():
    top = Tabletop(*"ABCDEFG")
    with pytest.raises(Refused, match="already has a seat"):
        top.do(KIOSK, "add_player", name="a")
    with pytest.raises(Refused, match="seats 8"):
        top.do(KIOSK, "add_player", name="H").do(KIOSK, "add_player", name="I")


def test_a_master_who_is_sent_off_takes_the_rule_along(top):
    top.do(KIOSK, "set_presence", seat=1, present=False)
    assert (top.game.phase, top.round.revealed) == ("over", False)
    assert top.do(KIOSK, "undo").do(A, "set_presence", seat=1, present=False).round.revealed


def test_two_players_have_no_mondo_and_guess_freely():
    top = Tabletop.opened("Ana", "Ben").show(B, wall(4))
    with pytest.raises(Refused):
        top.do(B, "call_mondo")
    assert top.guess(B, FOUR_LONG).game.phase == "answer"
    assert top.stones == {}


def test_undo_takes_back_a_stone_with_all_that_followed_but_leaves_a_newcomer_seated(guessing):
    guessing.do(player(0), "join", name="Dee", phone="d")
    with pytest.raises(Refused):
        guessing.do(C, "undo")  # Cy's vote brought the verdict, and Cy has seen it
    guessing.do(KIOSK, "undo")
    assert (guessing.game.phase, guessing.stones, len(guessing.round.koans)) == ("vote", {}, 2)
    while guessing.history.step:
        guessing.do(KIOSK, "undo")
    assert (guessing.game.phase, [seat.name for seat in guessing.game.seats]) == ("lobby", ["Ana", "Ben", "Cy", "Dee"])
