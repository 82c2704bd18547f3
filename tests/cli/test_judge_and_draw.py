from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

RULE = "a red brick on a blue one"


def test_photos_and_koan_files_get_verdicts_in_order(koan):
    result = koan("judge", "--rule", RULE, "a.png", "bare.png", "three.jsonl", "--json")
    assert [line.get("verdict", "error") for line in result.lines] == ["white", None, "white", "error", "black"]
    assert {"status", "bricks", "doubts", "ms"} <= result.lines[0].keys()
    assert result.exit_code == 1


def test_text_gives_the_read_back_the_verdict_and_any_doubt(koan):
    result = koan("judge", "--rule", "no red", "a.png", "bare.png", "--show", "out.png")
    lines = result.stdout.splitlines()
    assert lines[0].startswith("Rule: ")
    assert lines[1].startswith("a.png: black")
    assert lines[-2:] == ["Doubt about piece 2: Is it longer? Turn it.", "bare.png: no koan found"]
    assert result.exit_code == 0
    assert Path("out-1.png").exists()


@pytest.mark.parametrize("rule", ["two reds", "zxqv wug", ""])
def test_a_rule_that_cannot_be_used_is_one_error_and_no_photo_is_read(koan, reader, rule):
    result = koan("judge", "--rule", rule, "a.png", "b.jpg", "--json")
    assert [list(line) for line in result.lines] == [["error"]]
    assert (result.exit_code, reader.built) == (1, 0)


def test_draw_prints_the_list_and_the_side_view(koan):
    text = koan("draw", "one.json").stdout
    assert " 1. blue 2x4 brick  layer 1, on the table\n" in text
    assert "|    1 blue    |" in text


@pytest.mark.parametrize(
    ("options", "texts"), [((), []), (("--numbers",), ["1", "2"]), (("--graph",), ["1. blue", "2. red", "2x2 brick"])]
)
def test_draw_writes_svg(koan, options, texts):
    koan("draw", "one.json", "-o", "out.svg", *options)
    assert sorted(text.text for text in ElementTree.parse("out.svg").findall(".//{*}text"))[:3] == texts


def test_draw_writes_png_of_the_size_and_side_asked(koan):
    koan("draw", "one.json", "-o", "near.PNG", "--size", "100")
    koan("draw", "one.json", "-o", "far.png", "--size", "100", "--turns", "2")
    with Image.open("near.PNG") as near, Image.open("far.png") as far:
        assert max(near.size) == 100
        assert near.tobytes() != far.tobytes()


def test_draw_says_when_a_photo_has_nothing_to_draw(koan):
    assert koan("draw", "bare.png").stderr == "Error: bare.png: no koan found\n"
