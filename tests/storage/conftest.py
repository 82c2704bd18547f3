from contextlib import closing

import pytest
from click.testing import CliRunner

from kiosk.cli import main
from kiosk.storage.folder import DATABASE
from referee.game.ledger import Ledger

from ..game.tabletop import Tabletop


@pytest.fixture(scope="session")
def steps():
    return Tabletop.opened("Ana", "Bén", "Cy").steps


@pytest.fixture
def data(tmp_path, steps):
    """A data folder whose open game has all of `steps` but the last, and one photo."""
    with closing(Ledger(tmp_path / "data" / DATABASE)) as ledger:
        game = ledger.new_game(1, "CODE").id
        for step in steps[:-1]:
            ledger.append(game, step)
        ledger.keep_photo(game, b"photo" * 4000, budget=10**6)
    return tmp_path / "data"


@pytest.fixture
def koan(data):
    return lambda *arguments: CliRunner().invoke(main, [*map(str, arguments), "--data", str(data)])
