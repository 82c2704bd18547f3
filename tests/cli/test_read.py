import shutil
import sys
import tempfile
from pathlib import Path
from threading import Event

import pytest
from PIL import Image

from kiosk.cli import inputs, output, photo_spool, reader_loading
from referee.catalogue import COLOURS
from referee.koan_file import koan_from_dict, parse_koan


def test_a_json_line_holds_the_reading_and_is_a_koan_file(koan, reader):
    result = koan("read", "a.png", "bare.png", "--json")
    found, nothing = result.lines
    assert result.exit_code == 0
    assert (found["input"], found["status"]) == ("a.png", "unsure")
    assert koan_from_dict(found) == parse_koan(Path("one.json").read_text())
    assert found["doubts"] == [{"kind": "size", "piece": 1, "question": "Is it longer?", "advice": "Turn it."}]
    assert found["graph"]["contacts"] == [{"kind": "on", "a": 1, "b": 0, "studs": 4}]
    assert (nothing["status"], nothing["bricks"], nothing["doubts"]) == ("none", [], [])
    assert reader.built == 1


def test_text_lists_pieces_and_doubts(koan):
    lines = koan("read", "a.png").stdout.splitlines()
    assert lines[0] == "a.png: 2 pieces, unsure"
    assert lines[2] == " 2. red 2x2 brick   layer 2, on 1 (4 studs)"
    assert lines[-1] == "Doubt about piece 2: Is it longer? Turn it."


def test_ms_is_the_reading_without_the_start_up(koan, reader, monkeypatch):
    monkeypatch.setattr(inputs, "perf_counter", lambda: 5 * reader.built + 0.083 * len(reader.calls))
    assert [line["ms"] for line in koan("read", "a.png", "b.jpg", "--json").lines] == [83, 83]


def test_a_folder_or_the_views_flag_makes_one_koan(koan, reader):
    assert len(koan("read", "views", "a.png", "--json").lines) == 2
    assert len(koan("read", "--views", "b.jpg", "a.png", "--json").lines) == 1
    assert [widths for widths, _ in reader.calls] == [[42, 43], [40], [41, 40]]


def test_the_box_limits_the_colours(koan, reader):
    koan("read", "a.png")
    koan("read", "a.png", "--box", "starter")
    assert reader.calls[0][1] == COLOURS
    assert set(reader.calls[1][1]) == {"red", "blue", "yellow", "green"}
    assert "no such box" in koan("read", "a.png", "--box", "mine", "--json").lines[0]["error"]


def test_each_bad_input_gets_its_line_and_the_rest_go_on(koan):
    Path("empty").mkdir()
    shutil.copy("junk.jpg", "views")
    result = koan("read", "junk.jpg", "gone.jpg", "empty", "views", "gone.json", "three.jsonl", "a.png", "--json")
    assert result.exit_code == 1
    assert [line.get("error") or line["status"] for line in result.lines] == [
        "junk.jpg: not a JPEG, PNG, WebP or HEIC picture",
        "gone.jpg: No such file or directory",
        "empty: the folder holds no photos",
        "views: junk.jpg: not a JPEG, PNG, WebP or HEIC picture",
        "gone.json: No such file or directory",
        "sure",
        "three.jsonl:2: piece 1 floats: no studs hold it to a piece on the table",
        "sure",
        "unsure",
    ]


def test_a_fault_in_the_reader_is_reported_and_the_rest_go_on(koan):
    Image.new("RGB", (9, 1)).save("thin.png")
    result = koan("read", "thin.png", "a.png", "--json")
    assert "ZeroDivisionError('too thin')" in result.lines[0]["error"]
    assert (result.lines[1]["status"], result.exit_code) == ("unsure", 1)


def test_without_json_errors_go_to_standard_error(koan):
    result = koan("read", "junk.jpg", "bare.png")
    assert result.stderr == "Error: junk.jpg: not a JPEG, PNG, WebP or HEIC picture\n"
    assert (result.stdout, result.exit_code) == ("bare.png: no koan found\n", 1)


def test_too_many_views_are_refused_unread(koan, reader):
    assert "at most 6 views" in koan("read", "--views", *["junk.jpg"] * 7).stderr
    assert reader.built == 0


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_output(koan, monkeypatch):
    assert koan("read", "a.png", "b.jpg", "--json").stderr == ""
    monkeypatch.setattr(output, "on_a_terminal", lambda: True)
    result = koan("read", "a.png", "b.jpg", "--json")
    assert "0/2" in result.stderr
    assert len(result.lines) == 2


def test_a_terminal_is_told_why_the_reader_is_slow_to_load(monkeypatch, reader):
    told = Event()
    monkeypatch.setattr(output, "on_a_terminal", lambda: True)
    monkeypatch.setattr(reader_loading, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(reader_loading.click, "echo", lambda words, err: "compiled" in words and err and told.set())
    monkeypatch.setattr(sys.modules["vision.reader"], "Reader", lambda: told.wait(60))
    assert reader_loading.loaded_reader() is True


@pytest.mark.parametrize("disk", ["spool", "no such folder"])
def test_a_costly_photo_late_in_a_batch_is_decoded_before_the_reader_is_loaded(koan, reader, monkeypatch, disk):
    def load_photo(file, load=photo_spool.load_photo):
        readers_beside[file.name] = reader.built
        return load(file)

    readers_beside = {}
    Path("spool").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", disk)
    monkeypatch.setattr(photo_spool, "load_photo", load_photo)
    Image.new("RGB", (2400, 1600), "tan").save("large.webp", method=0)
    result = koan("read", "a.png", "junk.jpg", "b.jpg", "large.webp", "--json")
    assert [line.get("status") for line in result.lines] == ["unsure", None, "unsure", "unsure"]
    assert [widths for widths, _ in reader.calls] == [[40], [41], [2048]]
    assert (readers_beside["b.jpg"], readers_beside["large.webp"]) == (1, disk != "spool")
    assert list(Path("spool").iterdir()) == []


def test_show_writes_a_sheet_for_each_input_and_may_replace_its_own(koan):
    for _ in range(2):
        assert koan("read", "a.png", "bare.png", "one.json", "--show", "out.png").exit_code == 0
    with Image.open("out-1.png") as both, Image.open("out-2.png") as photo, Image.open("out-3.png") as drawings:
        assert both.width > drawings.width > photo.width


@pytest.mark.parametrize(
    ("out", "fault"), [("a.png", "may be a photo"), ("b.jpg", "must end in .png"), ("gone/out.png", "cannot write")]
)
def test_show_never_replaces_a_photo(koan, out, fault):
    before = Path("a.png").read_bytes(), Path("b.jpg").read_bytes()
    result = koan("read", "--show", out, "bare.png")
    assert fault in result.stderr
    assert result.exit_code != 0
    assert (Path("a.png").read_bytes(), Path("b.jpg").read_bytes()) == before
