from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def fakes(monkeypatch):
    """Puts the fakes on the import path, which a spawned camera process inherits."""
    monkeypatch.syspath_prepend(Path(__file__).parent / "fakes")
