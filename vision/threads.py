"""Runs independent parts of a reading side by side. The network and the compiled loops release Python's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

CORES = min(4, os.cpu_count() or 1)


def side_by_side(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    if len(jobs) < 2:
        return list(map(work, jobs))
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, jobs))
