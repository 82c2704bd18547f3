"""What each request costs the server early in a round, and once the round has 200 koans with their photos.

Times are the median CPU time of the server's process, with five screens following the table. Linux only.
"""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

import click
from bots.group import Group
from bots.screen import Record, Screen
from bots.server import KoanServe

PHOTO_BYTES = 300_000
REFUTED = "there is no red piece"
_BROWSER_CONNECTIONS = 6


async def cost(server: KoanServe, work: Callable[[], Awaitable[object]], times: int = 9) -> float:
    spent = []
    for _ in range(times):
        before = server.cpu_seconds
        await work()
        await asyncio.sleep(0.05)  # for the streams, which are sent after the answer
        spent.append(1000 * (server.cpu_seconds - before))
    return median(spent)


async def fetch(screen: Screen, path: str, **params: str | int) -> None:
    (await screen.request("GET", f"{screen.base}/{path}", params=params)).raise_for_status()


async def load_drawings(screen: Screen, codes: list[str], turns: int) -> None:
    async def load(share: list[str]) -> None:
        for code in share:
            await fetch(screen, "drawing.svg", koan=code, turns=turns)

    await asyncio.gather(*(load(codes[first::_BROWSER_CONNECTIONS]) for first in range(_BROWSER_CONNECTIONS)))


async def wait_while_drawing(server: KoanServe, group: Group, codes: list[str]) -> float:
    """All that the server does before it answers an action, while three screens each ask for every drawing afresh."""
    loading = asyncio.gather(*(load_drawings(group.phones[turns], codes, turns) for turns in (1, 2, 3)))
    waits = list[float]()
    while not (waits and loading.done()):
        started = server.cpu_seconds
        (await group.kiosk.act("set_house_rule", standing_only=False)).raise_for_status()
        waits.append(1000 * (server.cpu_seconds - started))
    await loading
    return median(waits)


async def costs(server: KoanServe, group: Group) -> dict[str, float]:
    kiosk, master = group.kiosk, group.phones[1]
    codes = [koan["code"] for koan in group.table["round"]["koans"]]
    found = {
        "the view": await cost(server, lambda: fetch(kiosk, "view")),
        "the Master's secrets": await cost(server, lambda: fetch(master, "secrets")),
        "every drawing, the first time": await cost(server, lambda: load_drawings(kiosk, codes, 0), 1),
        "every drawing, again": await cost(server, lambda: load_drawings(kiosk, codes, 0), 3),
        "the round's export": await cost(server, lambda: fetch(kiosk, "rounds/1.json"), 3),
        "an action, to every screen": await cost(server, lambda: kiosk.act("set_house_rule", standing_only=False)),
        "an action amid drawings": await wait_while_drawing(server, group, codes),
        "a turn with a Mondo": await cost(server, group.turn),
    }
    await group.earn_a_guess()
    found["a guess that a koan refutes"] = await cost(server, lambda: group.guess(REFUTED))
    await group.end_turn()
    return {**found, "peak memory, MB": server.peak_megabytes}


async def play(server: KoanServe, koans: int) -> tuple[dict[str, float], dict[str, float]]:
    async with Group(server.url, 1, Record(), photo_bytes=PHOTO_BYTES) as group:
        group.is_clumsy = False
        await group.open_round("round")
        early = await costs(server, group)
        while len(group.table["round"]["koans"]) < koans:
            await group.turn()
        return early, await costs(server, group)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--koans", default=200)
def main(koans: int) -> None:
    with tempfile.TemporaryDirectory() as data, KoanServe(Path(data)) as server:
        early, late = asyncio.run(play(server, koans))
    print(f"{'ms':32}{'early':>8}{f'{koans} koans':>12}")
    for what in early:
        print(f"{what:32}{early[what]:8.1f}{late[what]:12.1f}")


if __name__ == "__main__":
    main()
