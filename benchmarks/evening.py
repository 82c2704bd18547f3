"""A long evening: bots play while the server is killed, its disk fills, its clock goes back and its camera drops out.

The mishaps fall in the first half of the rounds. The second half is played by one process, whose memory is followed.
It exits with 1 if anything was lost, a stone is wrong or the memory grew. Linux only.
"""

import asyncio
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import psutil
from bots.audit import audit
from bots.group import Group
from bots.screen import Record
from bots.server import PATIENCE_SECONDS, KoanServe
from PIL import Image

ROUNDS_A_GAME = 5
MOST_GROWTH_MB = 5


class Outcome(NamedTuple):
    record: Record
    faults: dict[str, int]
    megabytes: list[float]


class Evening:
    def __init__(self, server: KoanServe, picture: Path, rounds: int, seed: int) -> None:
        self.record, self.megabytes = Record(), list[float]()
        self._server, self._picture, self._rng = server, picture, Random(seed)
        self._rounds, self._begun, self._allowed = rounds, 0, 0

    async def run(self, tables: int, kills: int, others: int) -> None:
        mishaps = [self._kill] * kills + [self._fill_disk, self._set_clock_back, self._drop_camera] * others
        self._rng.shuffle(mishaps)
        async with asyncio.TaskGroup() as tasks:
            for number in range(1, tables + 1):
                tasks.create_task(self._play_at(number, self._rng.getrandbits(32)))
            for number, mishap in enumerate(mishaps, 1):
                # Play is held back for the mishaps, so that each meets a busy server however fast the machine is.
                due = number * self._rounds // (2 * len(mishaps))
                self._allowed = due + tables
                await self._until_played(due)
                await asyncio.sleep(self._rng.uniform(0, 0.2))
                await mishap()
            self._allowed = self._rounds
            for tenth in range(6, 11):
                await self._until_played(self._rounds * tenth // 10)
                self.megabytes.append(self._server.megabytes)

    async def _play_at(self, number: int, seed: int) -> None:
        async with Group(self._server.url, number, self.record, seed) as group:
            group.has_camera = number == 1
            while self._begun < self._rounds:
                if self._begun >= self._allowed:
                    await asyncio.sleep(0.01)
                    continue
                self._begun += 1
                await group.play_round()
                if group.table["round"]["number"] == ROUNDS_A_GAME:
                    await group.new_game()

    async def _until_played(self, rounds: int) -> None:
        while self.record.tally["rounds"] < rounds:
            await asyncio.sleep(0.01)

    async def _kill(self) -> None:
        self._server.kill()
        self.record.tally["kills"] += 1
        await asyncio.to_thread(self._server.start)

    async def _fill_disk(self) -> None:
        """It stays full until it has turned some actions away."""
        tally, refused = self.record.tally, self.record.tally["answers of a full disk"]
        with self._server.disk_full():
            self._allowed = self._begun + 1
            async with asyncio.timeout(PATIENCE_SECONDS):
                while tally["answers of a full disk"] < refused + 5:
                    await asyncio.sleep(0.01)
        self.record.tally["full disks"] += 1

    async def _set_clock_back(self) -> None:
        self._server.set_clock_back(self._rng.choice([3600, 400 * 86400]))
        self.record.tally["clocks set back"] += 1

    async def _drop_camera(self) -> None:
        """Its process dies with nothing there to open again. Then it is plugged in, and must come back unasked."""
        await self._until_camera_answers(200)
        hidden = self._picture.rename(self._picture.with_suffix(".unplugged"))
        for child in self._server.process.children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
        await self._until_camera_answers(503)
        hidden.rename(self._picture)
        await self._until_camera_answers(200)
        self.record.tally["cameras dropped"] += 1

    async def _until_camera_answers(self, status: int) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (await asyncio.to_thread(self._server.get, "/api/kiosk/1/camera.jpg")).status_code != status:
                await asyncio.sleep(0.05)


def evening(folder: Path, *, rounds: int, tables: int, kills: int, others: int, seed: int) -> Outcome:
    data, picture = folder / "data", folder / "stage.png"
    Image.new("RGB", (160, 120), "tan").save(picture)
    with KoanServe(data, "--camera", str(picture), "--no-hands-free") as server:
        played = Evening(server, picture, rounds, seed)
        asyncio.run(played.run(tables, kills, others))
    faults = {**audit(data, played.record), "tracebacks": server.tracebacks}
    if server.tracebacks:
        print(*server.output, sep="", file=sys.stderr)
    return Outcome(played.record, faults, played.megabytes)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--rounds", default=1000)
@click.option("--tables", default=4)
@click.option("--kills", default=200)
@click.option("--others", default=10, help="How many times each of the other mishaps happens.")
@click.option("--seed", default=0)
def main(**size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        record, faults, megabytes = evening(Path(folder), **size)
    for what, count in {**record.tally, "actions acknowledged": len(record.acknowledged), **faults}.items():
        print(f"{what:28}{count:8,}")
    print("MB resident at each tenth of the rounds from the sixth:", *(f"{each:.1f}" for each in megabytes))
    sys.exit(any(faults.values()) or megabytes[-1] - megabytes[0] > MOST_GROWTH_MB)


if __name__ == "__main__":
    main()
