import json
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from PIL import Image

from kiosk.cli import main
from referee.koan import Koan, Piece
from vision.reading import Doubt, Outline, Reading

RED_ON_BLUE = Koan((Piece("blue", 0, 0, 0, 4, 2, 3), Piece("red", 0, 0, 3, 2, 2, 3)))


@pytest.fixture
def reader(monkeypatch):
    """In place of the reader: a black photo holds no koan, and any other a red brick on a blue one."""
    log = SimpleNamespace(built=0, calls=[])

    class Reader:
        def __init__(self):
            log.built += 1

        def read(self, photos, colours):
            log.calls.append(([photo.shape[1] for photo in photos], tuple(colours)))
            if photos[0].shape[0] == 1:
                raise ZeroDivisionError("too thin")
            if not photos[0].any():
                return Reading("none")
            outlines = (Outline(0, 1, ((0.2, 0.2), (0.8, 0.2), (0.5, 0.8))),)
            if len(photos) > 1:
                return Reading("sure", RED_ON_BLUE, (), outlines)
            return Reading("unsure", RED_ON_BLUE, (Doubt("size", 1, "Is it longer?", "Turn it."),), outlines)

    monkeypatch.setitem(sys.modules, "vision.reader", SimpleNamespace(Reader=Reader))
    return log


@pytest.fixture
def koan(tmp_path, monkeypatch, reader):
    """Runs the command in a folder of photos, told apart by their widths, and koan files."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "views").mkdir()
    for name, width in {"a.png": 40, "b.jpg": 41, "views/2.JPG": 43, "views/1": 42}.items():
        Image.new("RGB", (width, 30), "tan").save(tmp_path / name, "PNG")
    Image.new("RGB", (44, 30)).save(tmp_path / "bare.png")
    for name in ("views/.DS_Store", "views/Thumbs.db", "views/notes.txt", "junk.jpg"):
        (tmp_path / name).write_text("not a photo")
    blue, red = (piece._asdict() for piece in RED_ON_BLUE.pieces)
    lines = [json.dumps({"bricks": bricks}) for bricks in ([blue, red], [red], [blue])]
    (tmp_path / "one.json").write_text(lines[0])
    (tmp_path / "three.jsonl").write_text("\n".join(lines))

    def run(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        result.lines = [json.loads(line) for line in result.stdout.splitlines()] if "--json" in arguments else None
        return result

    return run
