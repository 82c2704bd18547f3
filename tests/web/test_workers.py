"""The pool of spawned processes. A job here is a call to make, so that a child needs nothing from the tests."""

import asyncio
import operator
import os
import time
from functools import partial

import pytest

from kiosk.workers import pool as pools
from kiosk.workers.pool import Pool, WorkerError

MAKE_CALLER = partial(partial, operator.call)


def on_a_pool(test, **options):
    pool = Pool(MAKE_CALLER, **options)
    try:
        asyncio.run(test(pool))
    finally:
        pool.close()


def test_a_fault_a_crash_and_a_hang_each_cost_one_job():
    async def test(pool):
        first = await pool.run(os.getpid)
        with pytest.raises(WorkerError, match="fault"):
            await pool.run(partial(int, "x"))
        assert await pool.run(os.getpid) == first != os.getpid()
        with pytest.raises(WorkerError, match="died"):
            await pool.run(partial(os._exit, 1))
        second = await pool.run(os.getpid)
        with pytest.raises(WorkerError, match="too long"):
            await pool.run(partial(time.sleep, 1000))
        assert len({first, second, await pool.run(os.getpid)}) == 3

    on_a_pool(test, deadline=2)


@pytest.mark.parametrize("width", [{"lanes": 2}, {"processes": 2}])
def test_a_slow_job_does_not_hold_up_the_next(width):
    async def test(pool):
        slow = asyncio.create_task(pool.run(partial(time.sleep, 1000)))
        await asyncio.sleep(0)
        assert await pool.run(partial(abs, -3)) == 3
        assert not slow.done()
        slow.cancel()

    on_a_pool(test, deadline=1000, **width)


def test_a_full_queue_refuses(monkeypatch):
    monkeypatch.setattr(pools, "MAX_WAITING", 2)

    async def test(pool):
        results = await asyncio.gather(*(pool.run(partial(abs, -n)) for n in range(3)), return_exceptions=True)
        assert results[:2] == [0, 1]
        assert isinstance(results[2], WorkerError)

    on_a_pool(test, deadline=60)
