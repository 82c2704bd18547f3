import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee import koan_file
from referee.koan import ImpossibleKoanError, Koan, Piece
from referee.koan_file import KoanFileError, koan_from_dict, koan_texts, koan_to_dict, parse_koan

BRICK = {"colour": "grey", "x": 0, "y": 0, "z": 0, "dx": 4, "dy": 2, "dz": 3}
KOAN = Koan((Piece(**BRICK),))
TEXT = json.dumps({"bricks": [BRICK]})


def test_koans_survive_a_round_trip(tangled_koans):
    for koan in tangled_koans:
        assert parse_koan(json.dumps(koan_to_dict(koan))) == koan


@pytest.mark.parametrize("change", [{"colour": " Gray "}, {"dx": "4"}, {"dx": 4.0}, {"note": "mine"}])
def test_pieces_as_people_write_them(change):
    assert koan_from_dict({"name": "one", "bricks": [BRICK | change]}) == KOAN


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("{", "not valid JSON.*line 1"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("[]", "Expected `object`"),
        ("{}", "missing required field `bricks`"),
        (TEXT.replace('"dx": 4', '"dx": 1.5'), r"bricks\[0\].dx"),
        (TEXT.replace('"dx": 4', '"dx": true'), r"bricks\[0\].dx"),
        (TEXT.replace('"dx": 4', '"dx": 0'), ">= 1"),
        (TEXT.replace('"dx": 4', '"dx": 49'), "<= 48"),
        (TEXT.replace('"x": 0', '"x": 1001'), "<= 1000"),
        pytest.param(json.dumps({"bricks": [BRICK] * 65}), "length <= 64", id="pieces"),
        pytest.param(json.dumps({"bricks": [BRICK | {"dx": 48, "dy": 48}] * 3}), "5000 studs", id="studs"),
        pytest.param(TEXT + " " * 1_000_000, "1,000,000 characters", id="long"),
    ],
)
def test_a_wrong_form_is_named(text, fault):
    with pytest.raises(KoanFileError, match=fault):
        parse_koan(text)


def test_a_colour_is_unknown_unless_the_box_names_it():
    data = {"bricks": [BRICK | {"colour": "Dark Gray"}]}
    with pytest.raises(ImpossibleKoanError, match="piece 1 has the unknown colour 'Dark Gray'"):
        koan_from_dict(data)
    assert koan_from_dict(data, ["dark grey"]).pieces[0].colour == "dark grey"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_lines_keep_their_numbers_however_the_file_was_saved(tmp_path, encoding, ending):
    path, noted = tmp_path / "KOANS.JSONL", TEXT.replace("{", '{"note": "Caf\u00e9", ', 1)
    path.write_bytes(f"{noted}{ending}{ending}{TEXT}".encode(encoding))
    assert [(line, parse_koan(text)) for line, text in koan_texts(path)] == [(1, KOAN), (3, KOAN)]


@pytest.mark.parametrize(("content", "fault"), [(b" \n", "empty"), (b"x" * 1001, "at most")])
def test_an_unreadable_file_is_named(tmp_path, monkeypatch, content, fault):
    monkeypatch.setattr(koan_file, "MAX_FILE_BYTES", 1000)
    (tmp_path / "koan.json").write_bytes(content)
    with pytest.raises(KoanFileError, match=fault):
        koan_texts(tmp_path / "koan.json")


VALUES = (
    st.integers(-2, 4)
    | st.integers()
    | st.floats()
    | st.text("2.x \n\u2028\u00e9")
    | st.none()
    | st.lists(st.integers())
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.dictionaries(st.sampled_from(list(BRICK)), VALUES, max_size=2), max_size=3))
def test_any_values_are_refused_in_one_line_or_survive_a_round_trip(changes):
    try:
        koan = parse_koan(json.dumps({"bricks": [BRICK | change for change in changes]}))
    except (KoanFileError, ImpossibleKoanError) as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert koan_from_dict(koan_to_dict(koan)) == koan
