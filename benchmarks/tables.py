"""How soon an action reaches every screen, and how much memory `koan serve` takes, with many tables playing.

python benchmarks/tables.py [--tables 10] [--phones 6] [--seconds 60]

It exits with 1 if a target is missed. Linux only, for the memory figures.
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from itertools import count
from statistics import median, quantiles
from typing import Any

import click
import httpx
import psutil

from kiosk.samples import SAMPLES

TARGET_MS = 50
TARGET_MB = 600
RULE = "every brick is at least 4 long"
PAUSE_SECONDS = 0.5  # between one table's actions, on average: far quicker than people
PHOTOS = [photo.read_bytes() for photo in sorted(SAMPLES.glob("worked-*-a.jpg"))]
_keys = count()


class Screen:
    """Does what a page does: follows the stream, and fetches each new drawing and, for the Master, the secrets."""

    def __init__(self, http: httpx.AsyncClient, base: str) -> None:
        self.http, self.base = http, base
        self.arrivals: dict[bytes, float] = {}
        self._drawn: set[str] = set()

    async def follow(self, tasks: asyncio.TaskGroup) -> None:
        async with self.http.stream("GET", f"{self.base}/events") as stream:
            async for line in stream.aiter_lines():
                if line.startswith("data: {"):
                    self.arrivals.setdefault(public_part(line[6:].encode()), time.perf_counter())
                    tasks.create_task(self._fetch_for(line[6:]))

    async def _fetch_for(self, text: str) -> None:
        await asyncio.sleep(0.05)  # All the screens share this process, so their own work must not delay the others'.
        view = json.loads(text)
        now = view["table"]["round"] or {"koans": [], "draft": None}
        codes = {koan["code"] for koan in (*now["koans"], now["draft"]) if koan and koan["code"]} - self._drawn
        self._drawn |= codes
        for code in codes:
            (await self.http.get(f"{self.base}/drawing.svg", params={"koan": code})).raise_for_status()
        if view["you"]["secrets"]:
            await self.http.get(f"{self.base}/secrets")

    async def get(self, path: str) -> Any:
        return (await self.http.get(f"{self.base}/{path}")).raise_for_status().json()


def public_part(view: bytes) -> bytes:
    return view.rpartition(b',"you":')[0]


class Table:
    def __init__(self, kiosk: Screen, phones: list[Screen], times: dict[str, list[float]], seed: int) -> None:
        self.kiosk, self.phones, self.times, self.rng = kiosk, phones, times, random.Random(seed)
        self.master = phones[0]
        self.view: Any = None

    async def post(self, screen: Screen, kind: str, path: str, **request: Any) -> None:
        """Times from just before the request until the last of the table's screens has the view that it led to."""
        await asyncio.sleep(self.rng.uniform(0, 2 * PAUSE_SECONDS))
        screens = [self.kiosk, *self.phones]
        for other in screens:
            other.arrivals.clear()
        started = time.perf_counter()
        response = (await screen.http.post(f"{screen.base}/{path}", **request)).raise_for_status()
        shown = public_part(response.content)
        async with asyncio.timeout(30):
            while not all(shown in other.arrivals for other in screens):
                await asyncio.sleep(0.005)
        self.times[kind].append(1000 * (max(other.arrivals[shown] for other in screens) - started))
        self.view = response.json()["table"]

    async def act(self, screen: Screen, action: str, **fields: Any) -> None:
        await self.post(screen, action, "actions", json={"key": str(next(_keys)), "action": {"type": action, **fields}})

    async def say(self, screen: Screen, action: str, text: str) -> None:
        heard = (await screen.http.post(f"{screen.base}/understand", json={"text": text})).json()
        await self.act(screen, action, text=text, reading=heard["readings"][0])

    async def solver_offers(self) -> bool:
        while (secrets := await self.master.get("secrets"))["thinking"]:
            await asyncio.sleep(0.5)
        return bool(secrets["offers"])

    async def turn(self) -> None:
        student = self.phones[self.view["round"]["turn"] - 1]
        await self.post(student, "photo", f"photos?key={next(_keys)}", content=self.rng.choice(PHOTOS))
        colour, length = self.rng.choice(["red", "blue", "yellow", "green"]), self.rng.choice([2, 4, 6])
        on = 0 if self.view["round"]["draft"]["code"] else None
        await self.act(student, "mend", mend={"kind": "add", "colour": colour, "shape": [2, length, 3], "piece": on})
        await self.act(student, "call_mondo")
        for voter in self.phones[1:]:
            await self.act(voter, "vote", stone=self.rng.choice(["white", "black"]))
        if self.view["phase"] == "guess":
            await self.say(student, "guess", f"{RULE} and there are at most {self.rng.randint(4, 7)} pieces")
        if self.view["phase"] == "answer":
            await self.act(self.master, "accept" if await self.solver_offers() else "return_guess")
        if self.view["phase"] == "guess":
            await self.act(student, "end_turn")

    async def play(self, until: float) -> None:
        await self.act(self.master, "start", mode="round")
        await self.say(self.master, "set_rule", RULE)
        await self.solver_offers()
        await self.act(self.master, "accept")
        await self.act(self.master, "accept")
        while time.monotonic() < until:
            await self.turn()


async def watch_memory(server: psutil.Process, peaks: dict[str, float]) -> None:
    def measure() -> None:
        with suppress(psutil.NoSuchProcess):
            total = sum(process.memory_info().rss for process in (server, *server.children(recursive=True)))
            peaks["all"] = max(peaks["all"], total / 1e6)
            peaks["web"] = max(peaks["web"], server.memory_info().rss / 1e6)

    while True:
        await asyncio.to_thread(measure)
        await asyncio.sleep(0.25)


async def wait_for_reader(kiosk: Screen) -> None:
    """Has one photo read at a spare table, so that the server's own start is not timed."""
    await kiosk.http.post(f"{kiosk.base}/games", json={})
    for action in ({"type": "start", "mode": "judge"}, {"type": "set_rule", "text": "any", "reading": None}):
        await kiosk.http.post(f"{kiosk.base}/actions", json={"key": action["type"], "action": action})
    (await kiosk.http.post(f"{kiosk.base}/photos?key=first", content=PHOTOS[0])).raise_for_status()


async def evening(url: str, server: psutil.Process, tables: int, phones: int, seconds: float) -> bool:
    times: dict[str, list[float]] = defaultdict(list)
    peaks: dict[str, float] = defaultdict(float)
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:

        async def screen(base: str) -> Screen:
            http = httpx.AsyncClient(base_url=url, timeout=300, trust_env=False, verify=False)
            return Screen(await stack.enter_async_context(http), base)

        playing, endless = [], [tasks.create_task(watch_memory(server, peaks))]
        for number in range(1, tables + 1):
            kiosk, seated = await screen(f"/api/kiosk/{number}"), [await screen("/api/phone") for _ in range(phones)]
            code = (await kiosk.http.post(f"{kiosk.base}/games", json={})).json()["table"]["code"]
            for seat, phone in enumerate(seated, 1):
                (await phone.http.post("/api/join", json={"code": code, "name": f"Player {seat}"})).raise_for_status()
            endless += [tasks.create_task(each.follow(tasks)) for each in (kiosk, *seated)]
            playing.append(Table(kiosk, seated, times, seed=number))
        await wait_for_reader(await screen(f"/api/kiosk/{tables + 1}"))
        until = time.monotonic() + seconds
        await asyncio.gather(*(table.play(until) for table in playing))
        for task in endless:
            task.cancel()
    return report(times, peaks)


def report(times: dict[str, list[float]], peaks: dict[str, float]) -> bool:
    photos = times.pop("photo")
    actions = [ms for kind in times.values() for ms in kind]
    print(f"{'to every screen, ms':22}{'count':>6}{'median':>8}{'95th':>8}{'worst':>8}")
    for kind, some in {**times, "ALL ACTIONS": actions, "photo, with reading": photos}.items():
        print(f"{kind:22}{len(some):6}{median(some):8.1f}{percentile_95(some):8.1f}{max(some):8.1f}")
    print(f"peak resident memory: {peaks['all']:.0f} MB with the workers, {peaks['web']:.0f} MB in the web process")
    return percentile_95(actions) < TARGET_MS and peaks["all"] < TARGET_MB


def percentile_95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1] if len(values) > 1 else values[0]


@click.command(help=__doc__)
@click.option("--tables", default=10)
@click.option("--phones", default=6, type=click.IntRange(3, 8))
@click.option("--seconds", default=60.0)
def main(tables: int, phones: int, seconds: float) -> None:
    serve = [sys.executable, "-m", "kiosk.cli", "serve", "--host", "127.0.0.1", "--port", "0", "--data"]
    with tempfile.TemporaryDirectory() as data, subprocess.Popen([*serve, data], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            url = re.findall(r"http://[\d.:]+", server.stdout.readline().decode())[0]
            met = asyncio.run(evening(url, psutil.Process(server.pid), tables, phones, seconds))
        finally:
            server.terminate()
    sys.exit(not met)


if __name__ == "__main__":
    main()
