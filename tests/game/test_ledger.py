"""The SQLite file."""

import sqlite3
from contextlib import closing
from functools import reduce
from pathlib import Path
from typing import get_args

import pytest

from referee.game import events as ev
from referee.game.history import History, Step
from referee.game.judging import stone_by
from referee.game.ledger import FORMAT, Ledger, LedgerError

from .tabletop import Tabletop, wall


def test_steps_come_back_as_they_went_in(tmp_path):
    top = Tabletop.opened("Ana", "Bén", "Cy'); DROP TABLE")
    with closing(Ledger(tmp_path / "db")) as ledger:
        game = ledger.new_game(1, "CODE").id
        for step in top.steps:
            ledger.append(game, step)
        newer = ledger.new_game(1, "NEXT")
    with closing(Ledger(tmp_path / "db")) as ledger:
        assert [step for step, _ in ledger.replay(game)] == top.steps
        assert ledger.open_games() == [newer]


def test_a_game_stored_in_format_1_still_replays():
    """Never rewrite that file to make this pass: owners have games like it."""
    lines = Path(__file__).with_name("format-1.jsonl").read_text(encoding="utf-8").splitlines()
    steps = [Step.model_validate_json(line) for line in lines]
    assert {type(event) for step in steps for event in step.events} == set(get_args(get_args(ev.Event)[0]))
    first, _, unfinished = reduce(History.then, steps, History()).game.rounds
    assert [stone_by(unfinished.secrets.rule, koan) for koan in (wall(4), wall(3))] == ["white", "black"]
    assert [koan.verdict.stone for koan in first.koans] == ["white", "black", "black", "white", "white", "white"]
    assert (first.ending, first.bound, dict(first.stones)) == ("won", 12, {2: 0, 3: 0})


def test_the_oldest_photos_go_when_the_budget_is_passed(tmp_path):
    with closing(Ledger(tmp_path / "db")) as ledger:
        game = ledger.new_game(1, "CODE").id
        names = [ledger.keep_photo(game, bytes([n]) * 100_000, budget=250_000) for n in range(20)]
        assert [name for name in names if ledger.photo(game, name)] == names[-2:]
        assert ledger.photo_bytes() == 200_000
        assert ledger.photo(game + 1, names[-1]) is None
    assert (tmp_path / "db").stat().st_size < 300_000


def _newer(path):
    Ledger(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")


def _foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (_newer, "Upgrade"),
        (_foreign, "other program"),
        (lambda path: path.write_bytes(b"junk" * 100), "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_refused_and_left_alone(tmp_path, make, reason):
    make(tmp_path / "db")
    before = (tmp_path / "db").read_bytes()
    with pytest.raises(LedgerError, match=reason):
        Ledger(tmp_path / "db")
    assert (tmp_path / "db").read_bytes() == before
