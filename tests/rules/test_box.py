import pytest

from referee.box import Box, BoxError, load_box
from referee.catalogue import Shape

BRICK, PLATE = Shape(2, 4, 3), Shape(1, 2, 1)
FILE = 'colours = ["red", "grey"]\nbricks = ["2x4"]\nplates = ["1x2"]\n\n[stock]\n"red 2x4 brick" = 2\n'
CLEAN = Box(("red", "grey"), (BRICK, PLATE), stock=((("red", BRICK), 2),), name="cafe")


@pytest.fixture
def load(tmp_path):
    def loading(content):
        path = tmp_path / "cafe.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_box(path)

    return loading


@pytest.mark.parametrize(
    "content",
    [
        FILE,
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n"),
        FILE.replace("\n", "\r"),
        FILE.replace("colours", "Colors").replace("grey", " Gray"),
        FILE.replace("2x4", "4 \u00d7 2"),
        FILE.replace('"grey"', '"grey", "Red",').replace(" brick", ""),
        "# Caf\u00e9\n" + FILE.strip(),
        ("# Caf\u00e9\n" + FILE).encode("cp1252"),
        FILE.encode("utf-16"),
        FILE.replace('"red",', "\u201cred\u201d,\xa0"),
    ],
    ids=["plain", "BOM", "CRLF", "CR", "spelling", "sizes", "repeats", "comment", "ANSI", "UTF-16", "curly"],
)
def test_a_box_file_reads_the_same_however_it_was_saved(load, content):
    assert load(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("", "colours"),
        ("{\\rtf1 " + FILE, "save it as plain text"),
        (FILE.replace('"red",', "red,"), "not valid TOML"),
        (bytes(range(256)), "not valid TOML"),
        (FILE.replace("grey", "gery"), "unknown colour 'gery'"),
        (FILE.replace("plates", "tiles"), "unknown key 'tiles'"),
        (FILE.replace("1x2", "big"), "not a size"),
        (FILE.replace("1x2", "0x2"), "each side"),
        (FILE.replace('["2x4"]', '"2x4"'), "must be a list"),
        ("most_pieces = 17\n" + FILE, "most_pieces must be 1 to 16"),
        (FILE.replace("= 2\n", "= -2\n"), "whole number"),
        (FILE.replace("red 2x4", "blue 2x4"), "not a piece of this box"),
        (FILE.replace('"red 2x4 brick" = 2', "each = 0"), "no piece"),
        (FILE + "most_pieces = 4\n", "above \\[stock\\]"),
        ('colors = ["blue"]\n' + FILE, "twice"),
        ("#" * 200_000, "100 kB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_box_file_is_one_clear_line(load, content, fault):
    with pytest.raises(BoxError, match=f"cafe.toml: .*{fault}"):
        load(content)


def test_a_missing_box_names_the_shipped_ones():
    with pytest.raises(BoxError, match="default, starter, duplo"):
        load_box("nowhere")


def test_the_default_box(box):
    assert (len(box.colours), len(box.shapes), box.most_pieces, box.stock) == (6, 13, 8, ())


def test_a_koan_beyond_the_box_widens_it(build):
    koan = build("pink 1x1 at 0 0 0", *(f"red 4x2 at 0 0 {z}" for z in range(3, 27, 3)))
    wider = CLEAN.widened(koan)
    assert (CLEAN.allows(koan), wider.allows(koan)) == (False, True)
    assert (wider.colours, wider.most_pieces, wider.count(("red", BRICK))) == (("red", "grey", "pink"), 9, 8)
    assert wider.widened(koan) == wider


def test_standing_koans_and_missing_pieces_come_off_the_stock(build):
    free = CLEAN.without([build("red 4x2 at 0 0 0", "grey 4x2 at 0 0 3")]).lacking(("grey", PLATE))
    assert [free.count(kind) for kind in (("red", BRICK), ("grey", BRICK), ("grey", PLATE))] == [1, None, 0]
    assert ("grey", PLATE) not in free.kinds()
