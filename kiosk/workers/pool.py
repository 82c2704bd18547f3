"""Spawned processes that do slow jobs, with a bounded queue, a deadline, and a fresh start after a crash or a hang."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import Any, Generic, Protocol, TypeVar

from referee.game.values import Refused

Job = TypeVar("Job", contravariant=True)
Result = TypeVar("Result", covariant=True)
MakeTool = Callable[[], Callable[[Job], Result]]

MAX_WAITING = 64
_START_SECONDS = 300  # the first start on a Pi compiles the reader
_log = logging.getLogger(__name__)


class WorkerError(Exception):
    """The job crashed, ran out of time, or found the queue full."""


class Runner(Protocol[Job, Result]):
    def start(self) -> None: ...

    async def run(self, job: Job) -> Result: ...

    def close(self) -> None: ...


class Pool(Generic[Job, Result]):
    """`processes` times `lanes` jobs run at once. Each lane is a thread with its own tool, made by `make_tool`.

    Only the first lane of the first process starts ahead of need, so that a quiet café pays for no more.
    """

    def __init__(self, make_tool: MakeTool[Job, Result], *, deadline: float, processes: int = 1, lanes: int = 1):
        self._deadline = deadline
        self._workers = [_Worker(make_tool, lanes) for _ in range(processes)]
        self._free: LifoQueue[tuple[_Worker, int]] = LifoQueue()
        for worker in reversed(self._workers):
            for lane in reversed(range(lanes)):
                self._free.put((worker, lane))
        self._threads = ThreadPoolExecutor(processes * lanes)
        self._waiting = 0

    def start(self) -> None:
        self._workers[0].running()

    async def run(self, job: Job) -> Result:
        """Raises `WorkerError`, or the `Refused` that the tool raised."""
        if self._waiting >= MAX_WAITING:
            raise WorkerError("too many jobs are waiting")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._run, job))
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _run(self, job: Job) -> Result:
        worker, lane = self._free.get()
        try:
            result: Result = worker.run(lane, job, self._deadline)
            return result
        finally:
            self._free.put((worker, lane))


class _Worker:
    def __init__(self, make_tool: MakeTool[Any, Any], lanes: int) -> None:
        self._make_tool, self._lanes = make_tool, lanes
        self._lock = threading.Lock()
        self._child: tuple[BaseProcess, tuple[Connection, ...]] | None = None
        self._closed = False

    def running(self) -> tuple[BaseProcess, tuple[Connection, ...]]:
        with self._lock:
            if self._closed:
                raise WorkerError("the server is stopping")
            if self._child is None or not self._child[0].is_alive():
                context = multiprocessing.get_context("spawn")
                ours, theirs = zip(*(context.Pipe() for _ in range(self._lanes)), strict=True)
                process = context.Process(target=_serve, args=(self._make_tool, theirs), daemon=True)
                process.start()
                for pipe in theirs:
                    pipe.close()
                self._child = process, ours
            return self._child

    def run(self, lane: int, job: object, deadline: float) -> Any:
        process, pipes = self.running()
        try:
            # The lane answers once its tool is made, so that the deadline times the job alone.
            _exchange(pipes[lane], None, _START_SECONDS)
            reply = _exchange(pipes[lane], job, deadline)
        except (EOFError, OSError) as error:
            self._stop(process)
            raise WorkerError("it took too long" if isinstance(error, TimeoutError) else "its process died") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._child:
            self._stop(self._child[0])

    def _stop(self, process: BaseProcess) -> None:
        with self._lock:
            process.kill()
            process.join()


def _exchange(pipe: Connection, message: object, seconds: float) -> object:
    pipe.send(message)
    if not pipe.poll(seconds):
        raise TimeoutError
    return pipe.recv()


def _serve(make_tool: MakeTool[Any, Any], pipes: tuple[Connection, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops its workers.
    if hasattr(os, "nice"):
        os.nice(5)  # A tap at one table comes before a proof at another.
    making = threading.Lock()
    for lane, pipe in enumerate(pipes):
        threading.Thread(target=_serve_lane, args=(make_tool, pipe, making, lane == 0), daemon=True).start()
    if parent := multiprocessing.parent_process():
        parent.join()  # Even a server that is killed outright leaves no worker behind.
    os._exit(0)


def _serve_lane(make_tool: MakeTool[Any, Any], pipe: Connection, making: threading.Lock, eager: bool) -> None:
    try:
        if not eager:
            pipe.poll(None)
        with making:
            tool = make_tool()
        while True:
            pipe.send(pipe.recv())
            pipe.send(_outcome(tool, pipe.recv()))
    except (EOFError, ConnectionError):
        os._exit(0)
    except Exception:
        _log.exception("a worker could not go on")
        os._exit(1)


def _outcome(tool: Callable[[object], object], job: object) -> object:
    try:
        return tool(job)
    except Refused as refusal:
        return refusal
    except Exception:
        _log.exception("a job failed")
        return WorkerError("it met a fault, which is in the server's log")
