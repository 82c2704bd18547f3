"""`koan serve` in a process of its own, with stand-ins for the reader and the solver. Linux only."""

import multiprocessing
import os
import re
import resource
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any, Self
from unittest.mock import patch

import httpx
import psutil

from bots.stand_ins import InThread, see_a_wall, solve_with_walls
from kiosk.cli import serve
from kiosk.web.venue import Venue

PATIENCE_SECONDS = 120
# Each start is forked from a process that has done the imports, which would be most of the time of 200 starts.
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([serve.__name__, "kiosk.rig.lookout", "httpx", "psutil"])


class KoanServe:
    """`output` is all that it has printed, over all its starts."""

    def __init__(self, data: Path, *options: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url, self.output = f"http://127.0.0.1:{self.port}", list[str]()
        self._arguments = ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(data), *options]
        self._seconds_behind = _context.RawValue("d", 0)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def start(self) -> None:
        """Returns once it answers."""
        printed = len(self.output)
        ours, theirs = _context.Pipe(duplex=False)
        self._child = _context.Process(target=_serve, args=(self._arguments, theirs, self._seconds_behind))
        self._child.start()
        theirs.close()
        self.process = psutil.Process(self._child.pid)
        threading.Thread(target=self._keep_output, args=(ours,), daemon=True).start()
        self.wait_for_line("Data", since=printed)
        self.get("/api/about").raise_for_status()

    def wait_for_line(self, text: str, since: int = 0) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not any(text in line for line in self.output[since:]):
            assert self._child.is_alive() and time.monotonic() < deadline, "".join(self.output[since:])
            time.sleep(0.01)

    def get(self, path: str, **headers: str) -> httpx.Response:
        return httpx.get(self.url + path, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False, verify=False)

    def kill(self) -> None:
        self._child.kill()
        self._child.join()

    def set_clock_back(self, seconds: float) -> None:
        self._seconds_behind.value += seconds

    @contextmanager
    def disk_full(self) -> Iterator[None]:
        """The kernel refuses each of its writes to a file."""
        limits = self.process.rlimit(resource.RLIMIT_FSIZE)
        self.process.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        self.process.rlimit(resource.RLIMIT_FSIZE, limits)

    @property
    def pin(self) -> str:
        return str(re.findall(r"PIN (\d+)", "".join(self.output))[-1])

    @property
    def tracebacks(self) -> int:
        return "".join(self.output).count("Traceback")

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    @property
    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6

    @property
    def cpu_seconds(self) -> float:
        """To the nanosecond, where /proc has hundredths. The number is that of the process's own clock."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def _keep_output(self, pipe: Connection) -> None:
        with pipe, open(pipe.fileno(), errors="replace", closefd=False) as lines:
            for line in lines:
                self.output.append(line)


def _serve(arguments: list[str], output: Connection, seconds_behind: Any) -> None:
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    sys.modules["__main__"] = ModuleType("__main__")  # or the camera's process would import the whole benchmark
    now = time.time
    with (
        patch("time.time", lambda: now() - seconds_behind.value),
        patch.multiple(
            serve,
            reader_pool=partial(InThread, see_a_wall),
            solver_pool=partial(InThread, solve_with_walls),
            Venue=partial(Venue, solver_beat=0.005),
        ),
    ):
        serve.command(arguments)
