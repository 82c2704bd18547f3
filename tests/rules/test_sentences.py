from pathlib import Path
from random import Random

import pytest

from referee.box import Box, load_box
from referee.catalogue import Shape
from referee.rules import MAX_CHARACTERS, RuleError, complete, parse, read_back, rule_from
from referee.rules.english.composing import is_absurd
from referee.rules.parsing import MAX_NESTING
from referee.rules.sampling import random_rule
from referee.solver.bank import sample_of
from referee.solver.compare import compare

LINES = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
CASES = [tuple(line.rsplit(" => ", 1)) for line in LINES if line and not line.startswith("#")]


def agree(rule, other, box):
    sample = sample_of(box)
    return rule == other or (sample.whites(rule) == sample.whites(other) and compare(rule, other, box).same)


@pytest.mark.parametrize(("typed", "meaning"), CASES)
def test_a_sentence_means_what_its_writer_meant(typed, meaning, box):
    parsed = parse(typed)
    if meaning in ("outside", "unknown"):
        assert parsed.status == meaning
        assert parsed.marked
    elif meaning == "?":
        assert parsed.status in ("ambiguous", "unknown")
    else:
        assert parsed.status == ("ambiguous" if meaning.startswith("?") else "ok")
        assert any(agree(reading.rule, rule_from(meaning.lstrip("? ")), box) for reading in parsed.readings)
    for reading in (*parsed.readings, *parsed.suggestions):
        assert rule_from(reading.text) == reading.rule


def test_any_tree_reads_back_as_a_sentence_that_parses_to_it():
    rng = Random(1)
    rules = [rule for rule in (random_rule(rng) for _ in range(500)) if not is_absurd(rule)]
    assert len(set(rules)) > 400
    for rule in rules:
        assert rule_from(read_back(rule)) == rule, read_back(rule)


def test_jumbled_words_are_refused_or_survive_a_round_trip():
    rng, understood = Random(2), 0
    for _ in range(600):
        first, second = (rng.choice(CASES)[0].split() for _ in range(2))
        parsed = parse(" ".join(first[: rng.randint(0, len(first))] + second[rng.randint(0, len(second)) :]))
        understood += bool(parsed.readings)
        for reading in parsed.readings:
            assert rule_from(reading.text) == reading.rule, reading.text
    assert understood > 100


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("all reds are on the table", "every red piece is on the table (also true if there is no red piece)"),
        ("the biggest is blue", "every biggest piece is blue (tied pieces all count; size goes by studs)"),
        ("even number of reds", "there is an even number of red pieces (zero counts)"),
        ("taller than 2 bricks", "the koan is at least seven plates high (a brick is 3 plates high)"),
    ],
)
def test_the_read_back_spells_out_conventions(typed, said):
    assert read_back(rule_from(typed)) == said


def test_a_remark_in_brackets_is_not_taken_for_a_convention():
    assert parse("every red piece is on the table (also false if there is no red piece)").status == "unknown"


def test_an_unknown_word_is_marked_and_the_rest_is_suggested():
    text = "a shiny red brick on a blue"
    parsed = parse(text)
    assert [text[start:end] for start, end in parsed.marked] == ["shiny"]
    assert parsed.suggestions[0].rule == rule_from("red on blue")
    with pytest.raises(RuleError, match=r"shiny.*Try: there is"):
        rule_from(text)


@pytest.mark.parametrize("word", ["wall", "round", "slope", "glue", "unsmall"])
def test_a_real_word_is_not_corrected_into_another(word):
    assert parse(f"there is a {word} piece").status == "unknown"


def test_a_refusal_gives_its_reason():
    assert "other koans" in parse("taller than the last koan").message


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("red " * MAX_CHARACTERS, "too long"),
        ("(" * (MAX_NESTING + 1) + "red" + ")" * (MAX_NESTING + 1), "nested"),
        ("red " * 200, "tangled"),
        (" and ".join(["two reds or one blue"] * 18), "tangled"),
        ("a red on " * 9 + "a blue", "tangled"),
        ("second biggest " * 30 + "piece is red", "tangled"),
        (" \n", "Type a rule"),
        ("9" * 1000 + " reds", "follow"),
    ],
    ids=["long", "nested", "many words", "many readings", "many links", "doubling", "blank", "huge number"],
)
def test_text_past_a_limit_is_refused(text, reason):
    parsed = parse(text)
    assert (parsed.status, reason in parsed.message) == ("unknown", True)


@pytest.mark.parametrize(
    "text",
    [
        "it's all reds first than anything else without green",
        "touching pieces have different colours and stacked",
        "there is a yellow between two blues on each brick is smaller than the one below it",
        "the total width of the " + "top " * 30 + "pieces is even",
    ],
)
def test_nothing_is_offered_that_cannot_be_typed_back(text):
    parsed = parse(text)
    offered = (*parsed.readings, *parsed.suggestions)
    assert [rule_from(reading.text) for reading in offered] == [reading.rule for reading in offered]
    assert offered or parsed.message


def test_all_the_colours_are_those_of_the_box():
    assert parse("has every colour").status == "unknown"
    assert rule_from("has every colour", load_box("starter")) == rule_from("has red, blue, yellow and green")


def test_a_box_may_name_shades_apart():
    shades = Box(("dark grey", "light grey"), (Shape(2, 4, 3),))
    assert parse("a dark grey piece").status == "unknown"
    assert read_back(rule_from("a dark gray piece", shades)) == "there is at least one dark grey piece"
    assert compare(rule_from("has grey", shades), rule_from("dark grey or light grey", shades), shades).same


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("", "there is a red piece"),
        ("There is a bl", "There is a blue piece"),
        ("more red", "more red pieces than blue pieces"),
    ],
)
def test_completions_carry_on_from_the_text(typed, offered, box):
    found = complete(typed, box)
    assert offered in found
    assert all(whole.startswith(typed) and parse(whole, box).readings for whole in found)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("every brick is at le", ["every brick is at least two studs long"]),
        ("a plate on a ye", ["a plate on a yellow"]),
        ("two reds ", []),
    ],
)
def test_completions_do_not_splice_unrelated_rules(typed, offered, box):
    assert complete(typed, box) == offered


def test_a_rule_that_says_nothing_is_not_suggested():
    assert parse("every piece is a shiny piece").suggestions == ()
