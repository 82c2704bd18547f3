import pytest
from fuzz_files import READERS, fuzz

from referee.koan_file import KoanFileError, parse_koan


@pytest.mark.parametrize(
    ("name", "files"), {"koan": 300, "box": 300, "profile": 100, "settings": 20, "database": 12}.items()
)
def test_a_mangled_file_is_read_or_refused(tmp_path, name, files):
    tally, _ = fuzz(READERS[name], tmp_path, files, seed=1)
    assert tally["read"]
    assert tally["read"] < files or name == "settings"


def test_half_a_character_is_refused():
    with pytest.raises(KoanFileError, match="not a koan"):
        parse_koan('{"bricks": [{"\\ud800": 0}]}')
