from functools import partial

import pytest

from kiosk.workers.looking import reader_pool
from kiosk.workers.pool import Pool
from kiosk.workers.solving import make_solver

from .browsing import Tabs, chromium
from .cafe import PATIENCE, serving


@pytest.fixture
def cafe(tmp_path):
    with serving(tmp_path) as cafe:
        yield cafe


class _Borrowed:
    """A pool that outlives the servers that use it."""

    def __init__(self, pool):
        self.start, self.run = pool.start, pool.run

    def close(self):
        pass


@pytest.fixture(scope="session")
def real_workers():
    pools = reader_pool(), Pool(partial(make_solver, 1), deadline=PATIENCE)
    yield [_Borrowed(pool) for pool in pools]
    for pool in pools:
        pool.close()


@pytest.fixture
def real_cafe(tmp_path, real_workers):
    """With the real reader and the real solver, each in its own process."""
    with serving(tmp_path, *real_workers) as cafe:
        yield cafe


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other event loop can start in this thread."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def tabs(browser):
    tabs = Tabs(browser)
    yield tabs
    tabs.close()
    assert [fault for tab in tabs.opened for fault in tab.faults] == []
