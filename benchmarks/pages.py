"""Taps and time on a phone's page, early in a round and after 200 koans. Linux only: `python benchmarks/pages.py`.

The server's reader and solver are stand-ins that answer at once, so add their time to these figures.
"""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from uuid import uuid4

import click
import httpx
import psutil
from bots.server import KoanServe
from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from kiosk.samples import SAMPLES

PHOTO_SIZES = {"VGA": (640, 480), "48 MP": (8064, 6048)}
COLOURS = ("red", "blue", "yellow", "green")
LONG_ROUND = 200
_AT_REST = """() => !document.querySelector(".sending, .waiting, inline-drawing:empty")
    && [...document.images].every((image) => image.complete || image.getBoundingClientRect().top > innerHeight)"""


class Table:
    """Sets the scene through the API, as the kiosk."""

    def __init__(self, http: httpx.Client) -> None:
        self._http, self._rng = http, Random(0)

    def view(self) -> Any:
        return self._http.get("view").raise_for_status().json()["table"]

    def act(self, action: str, **fields: object) -> None:
        self._http.post("actions", json={"key": uuid4().hex, "action": {"type": action, **fields}}).raise_for_status()

    def enter(self, pieces: int) -> None:
        for index in range(pieces):
            colour, shape = self._rng.choice(COLOURS), (2, self._rng.choice((2, 3, 4)), 3)
            self.act(
                "mend", mend={"kind": "add", "colour": colour, "shape": shape, "piece": index - 1 if index else None}
            )

    def fill(self, koans: int) -> None:
        for _ in range(koans - len(self.view()["round"]["koans"])):
            self.enter(self._rng.randint(2, 6))
            self.act("call_master")


class Phone:
    """Counts its taps. The camera app's own two, the shutter and "Use photo", come on top of each photo's."""

    def __init__(self, page: Page) -> None:
        self.page, self.taps = page, 0
        self.front = page.locator("dialog[open], body:not(:has(dialog)) .page")

    def rest(self) -> None:
        self.page.wait_for_function(_AT_REST, polling=20)

    def press(self, target: Locator) -> None:
        self.taps += 1
        self.page.wait_for_function("() => !document.querySelector('.settling')", polling=20)
        target.first.click()
        self.rest()

    def tap(self, *labels: str) -> None:
        for label in labels:
            self.press(self.front.locator("button:not(.tile, .bar *)", has_text=re.compile(f"^{re.escape(label)}")))

    def photograph(self, label: str, photo: Path) -> None:
        with self.page.expect_response(re.compile(r"/photos\?")):
            with self.page.expect_file_chooser() as chooser:
                self.tap(label)
            chooser.value.set_files(photo)
        self.rest()

    def open(self) -> None:
        self.page.context.new_cdp_session(self.page).send("Network.clearBrowserCache")
        self.page.reload()
        self.page.wait_for_selector(".tile")
        self.rest()

    def call(self, *photos: Path) -> None:
        for label, photo in zip(("Photograph it", "Other side"), photos, strict=False):
            self.photograph(label, photo)
        self.tap("Master")

    def call_mended(self, photo: Path) -> None:
        self.photograph("Photograph it", photo)
        self.press(self.page.locator(".panel [data-piece]").last)
        self.tap("white", "Master")

    def correct(self) -> None:
        self.tap("Misread?", "black", "Judge it again")

    def word_a_guess(self) -> None:
        self.tap("Guess the rule")
        self.front.locator("input").fill("every red touches a blue that is on the table")
        self.page.wait_for_selector(".answers:not([inert]) .choice")


def cpu_seconds(server: KoanServe) -> tuple[float, float]:
    """The browser's and the server's."""
    browser = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            browser += sum(child.cpu_times()[:2]) if "chrom" in child.name() else 0
    return browser, server.cpu_seconds


def measure(server: KoanServe, table: Table, phone: Phone, photos: dict[str, Path], repeats: int) -> None:
    def timed(name: str, flow: Callable[[], object], before: Callable[[], object] = phone.rest) -> None:
        costs = []
        for _ in range(repeats):
            before()
            phone.rest()
            phone.taps, started = 0, (perf_counter(), *cpu_seconds(server))
            flow()
            costs.append(
                [now - then for now, then in zip((perf_counter(), *cpu_seconds(server)), started, strict=True)]
            )
            phone.page.keyboard.press("Escape")
        click.echo(f"  {name:44}{phone.taps:4}" + "".join(f"{median(cost):9.2f}" for cost in zip(*costs, strict=True)))

    def mend(pieces: int) -> None:
        table.enter(pieces)
        phone.page.wait_for_selector(".panel [data-piece]")

    small, large = photos.values()
    timed("open the page, nothing cached", phone.open)
    timed("to its stone, VGA photo", partial(phone.call, small))
    timed("to its stone, 48 MP photo", partial(phone.call, large))
    timed("with a second view", partial(phone.call, small, small))
    timed("with a colour mended", partial(phone.call_mended, small))
    timed("a colour corrected after the stone", phone.correct, before=partial(phone.call, small))
    for pieces in (1, 16):
        timed(f"mend and call a koan of {pieces}", partial(phone.tap, "Mend", "white", "Master"), partial(mend, pieces))
    timed("read a guess back", phone.word_a_guess)
    table.act("reveal")
    timed("the recap", partial(phone.tap, "Recap"))
    table.act("undo")


def write_photos(folder: Path) -> dict[str, Path]:
    with Image.open(SAMPLES / "red-on-blue.jpg") as sample:
        for name, size in PHOTO_SIZES.items():
            sample.resize(size, Image.Resampling.BILINEAR).save(folder / f"{name}.jpg", quality=90)
    return {name: folder / f"{name}.jpg" for name in PHOTO_SIZES}


@click.command(help=__doc__)
@click.option("--repeats", default=3, show_default=True, help="Each figure is the median of this many.")
def main(repeats: int) -> None:
    with (
        TemporaryDirectory() as scratch,
        KoanServe(Path(scratch, "data")) as server,
        httpx.Client(base_url=f"{server.url}/api/kiosk/1/", timeout=60, trust_env=False) as http,
        sync_playwright() as playwright,
    ):
        photos, table = write_photos(Path(scratch)), Table(http)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        phone = Phone(browser.new_page(viewport={"width": 375, "height": 667}, reduced_motion="reduce"))
        phone.page.goto(f"{server.url}/join#{table.view()['code']}")
        phone.front.locator("input").fill("Ana")
        phone.tap("Join", "Play the house", "Easy", "It is built", "It is built")
        for koans in (2, LONG_ROUND):
            phone.page.goto("about:blank")
            table.fill(koans)
            phone.page.goto(f"{server.url}/join")
            click.echo(f"{f'After {koans} koans; seconds':46}taps  elapsed  browser   server")
            measure(server, table, phone, photos, repeats)


if __name__ == "__main__":
    main()
