import pytest

from referee.box import load_box
from referee.koan import Koan, Piece


@pytest.fixture(scope="session")
def box():
    return load_box()


@pytest.fixture(scope="session")
def build():
    """A koan from lines such as "red 4x2 at 0 0 0", where the size is dx by dy and "plate" may follow it."""

    def piece(line):
        colour, size, *rest = line.split()
        dx, dy = map(int, size.split("x"))
        return Piece(colour, *map(int, rest[-3:]), dx, dy, 1 if "plate" in rest else 3)

    return lambda *lines: Koan(tuple(map(piece, lines)))


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Play gives up on niceties after a moment. A busy test machine must not change what is found."""
    for limit in (
        "counter_examples._SECONDS_FOR_EASE",
        "counter_examples._SECONDS_FOR_NEAREST",
        "deck._SECONDS_TO_TELL_APART",
    ):
        monkeypatch.setattr(f"referee.solver.{limit}", 60)
