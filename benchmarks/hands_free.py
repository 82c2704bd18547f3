"""Hands-free play on rendered pictures of one rig, with the real reader.

python benchmarks/hands_free.py render FOLDER    the pictures that the other two use
python benchmarks/hands_free.py sort FOLDER      how often a turn is told from a change
python benchmarks/hands_free.py time FOLDER      the cost of watching, and the wait for a reading
"""

import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import click
import cv2
import httpx
import numpy as np
import psutil
from PIL import Image

from calibration.arrays import Picture
from hardware.camera import Camera
from kiosk.rig.lookout import Lookout
from kiosk.web.server import Server, listen
from kiosk.web.venue import Venue
from kiosk.workers.looking import Look, Looker, reader_pool
from kiosk.workers.solving import solver_pool
from referee.box import load_box
from referee.game.ledger import Ledger
from referee.koan import Piece

FRAME_PX = 2304, 1296  # Camera Module 3's; the pictures are rendered at half that
TARGET_SECONDS = 0.5
RULE = "no piece is blue"
SEQUELS = ("turned", "shortened", "shortened-and-turned", "recoloured")
COLOURS = load_box().colours


@click.group(help=__doc__)
def main() -> None:
    pass


def photograph(pieces: Sequence[Piece], heading: float, seed: int) -> Picture:
    """On the mat, from 30 cm and 40 degrees. The seed picks the light and the plastic."""
    from vision.training.sensor import photographed
    from vision.training.staging import Stage, looking_at, on_mat
    from vision.training.tracer import render

    rng, size = np.random.default_rng(seed), np.array(FRAME_PX) // 2
    stage = Stage(rng)
    scene = on_mat(rng, stage.scene(bare_table=True), stud_mm=8)
    if pieces:
        stage.add_cluster(pieces, heading=heading)
    camera = looking_at(np.zeros(3), 300 / 8, 0, 40, 0, 0.77 * size[0], size / 2)
    light = render(rng, scene._replace(solids=stage.solids, groups=stage.groups), camera, *size.tolist())
    return np.asarray(np.rint(255 * photographed(np.random.default_rng(seed), light, 0.3)), np.uint8)


@main.command("render")
@click.argument("folder", type=Path)
@click.option("--koans", default=60, show_default=True)
@click.option("--first-seed", default=100, show_default=True, help="Nothing was tuned on those from 100.")
def render_pictures(folder: Path, koans: int, first_seed: int) -> None:
    from vision.training.koans import random_cluster

    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first_seed, first_seed + koans):
        rng = np.random.default_rng(seed)
        *rest, top = sorted(random_cluster(rng, int(rng.integers(2, 7)), "tower", COLOURS), key=lambda p: p.z + p.dz)
        other = top._replace(colour=COLOURS[COLOURS.index(top.colour) - 1])
        heading, turn = rng.uniform(0, 360), rng.normal(180, 25)
        stages = [([], 0), ([*rest, top], 0), ([*rest, top], turn), (rest, 0), (rest, turn), ([*rest, other], 10)]
        for name, (pieces, turned) in zip(("empty", "first", *SEQUELS), stages, strict=True):
            Image.fromarray(photograph(pieces, heading + turned, seed)).save(folder / f"{seed}-{name}.jpg", quality=92)


def seeds_in(folder: Path) -> list[int]:
    return sorted(int(path.name.partition("-")[0]) for path in folder.glob(f"*-{SEQUELS[-1]}.jpg"))


@main.command("sort")
@click.argument("folder", type=Path)
@click.option("--koans", default=60, show_default=True)
def sort_sequels(folder: Path, koans: int) -> None:
    from vision.reader import Reader

    look, joined, seeds = Looker(Reader()), Counter[str](), seeds_in(folder)[:koans]
    for place, seed in enumerate(seeds):
        sequels = {name: f"{seed}-{name}.jpg" for name in SEQUELS} | {"swapped": f"{seeds[place - 1]}-first.jpg"}
        for name, file in sequels.items():
            # Anew each time, or the looker would forget its study and read the small copy instead.
            first = look(Look({}, ((folder / f"{seed}-first.jpg").read_bytes(),), COLOURS))
            job = Look({"first": first.jpegs[0]}, ((folder / file).read_bytes(),), COLOURS, may_differ=True)
            joined[name] += bool(look(job).sighting.photos)
    for name in joined:
        click.echo(f"{name}: {joined[name]} of {len(seeds)} were taken for another side of the same koan")


class Puppet:
    """A camera that shows whichever of some frames a file names."""

    def __init__(self, folder: Path) -> None:
        self._frames, self._cue = np.load(folder / "frames.npy", mmap_mode="r"), folder / "cue"

    def read(self) -> Picture:
        return np.array(self._frames[self._cue.read_bytes()[0]])

    def close(self) -> None:
        pass


def frames_of(folder: Path, seed: int) -> Iterator[Picture]:
    """The stage empty, with a koan, and with it turned; each bare, and then with an arm across it."""
    for name in ("empty", "first", "turned"):
        frame = cv2.resize(np.asarray(Image.open(folder / f"{seed}-{name}.jpg")), FRAME_PX)
        yield frame
        yield cv2.line(frame.copy(), (FRAME_PX[0] // 2, FRAME_PX[1] // 2), (FRAME_PX[0], 300), (196, 150, 125), 330)


def cpu_seconds() -> float:
    ours = psutil.Process()
    return float(sum(sum(process.cpu_times()[:2]) for process in (ours, *ours.children(recursive=True))))


class Kiosk:
    def __init__(self, http: httpx.Client, cue: Path) -> None:
        self._http, self._cue, self._keys = http, cue, count()

    def act(self, **action: object) -> None:
        self._http.post("actions", json={"key": str(next(self._keys)), "action": action}).raise_for_status()

    def show(self, frame: int, seconds: float = 0) -> None:
        with self._cue.open("r+b") as cue:
            cue.write(bytes([frame]))
        time.sleep(seconds)

    def idle_share(self, with_picture: bool, seconds: float = 10) -> float:
        started, used = time.monotonic(), cpu_seconds()
        while time.monotonic() - started < seconds:
            time.sleep(0.2)
            if with_picture:
                self._http.get("camera.jpg").raise_for_status()
        return (cpu_seconds() - used) / (time.monotonic() - started)

    def wait_after_hand(self, frame: int) -> list[float]:
        """From the arm's going until the screens hear that the reading has begun, and that it is over."""
        self.show(frame + 1, 0.5 + 0.2 * np.random.default_rng(frame).random())
        with self._http.stream("GET", "events") as stream:
            views: Iterator[Any] = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: {"))
            next(views)
            started = time.monotonic()
            self.show(frame)
            return [
                next(time.monotonic() - started for view in views if view["table"]["reading"] == is_reading)
                for is_reading in (True, False)
            ]

    def measure(self, koans: int) -> None:
        self.act(type="start", mode="judge")
        (reading,) = self._http.post("understand", json={"text": RULE}).json()["readings"]
        self.act(type="set_rule", text=RULE, reading=reading)
        while self._http.get("view").json()["table"]["phase"] != "build":
            time.sleep(0.2)
        self._http.post("samples/no-koan.jpg?key=warm").raise_for_status()
        self.act(type="discard")
        time.sleep(1)
        for with_picture in (False, True):
            share = self.idle_share(with_picture)
            click.echo(f"idle, {'with' if with_picture else 'without'} the live picture: {share:.1%} of a core")
        put_down, turned = [], []
        for empty in range(0, 6 * koans, 6):
            self.show(empty, 2.5)  # each koan has a light of its own, which must settle
            put_down.append(self.wait_after_hand(empty + 2))
            turned.append(self.wait_after_hand(empty + 4))
            self.show(empty + 1, 0.5)
            self.show(empty, 0.5)
        for name, waits in (("put down", put_down), ("turned", turned)):
            for moment, seconds in zip(("reading begins", "on screen"), zip(*waits, strict=True), strict=True):
                late = f"{sum(wait > TARGET_SECONDS for wait in seconds)} of {koans} over {TARGET_SECONDS} s"
                click.echo(f"{name}, {moment}: median {median(seconds):.2f} s, longest {max(seconds):.2f} s, {late}")
        click.echo(f"{len(self._http.get('view').json()['table']['round']['koans'])} koans marked, of {koans}")


@main.command("time")
@click.argument("folder", type=Path)
@click.option("--koans", default=24, show_default=True)
def time_server(folder: Path, koans: int) -> None:
    seeds = seeds_in(folder)[:koans]
    with tempfile.TemporaryDirectory() as name, listen("127.0.0.1", 0) as listener:
        scratch = Path(name)
        np.save(scratch / "frames.npy", [frame for seed in seeds for frame in frames_of(folder, seed)])
        (scratch / "cue").write_bytes(b"\0")
        with closing(Ledger(scratch / "koan.sqlite3")) as ledger, Camera(partial(Puppet, scratch)) as camera:
            venue = Venue(ledger, reader_pool(), solver_pool(), camera)
            venue.duties.append(Lookout(venue, camera).run)
            server = Server(venue)
            serving = threading.Thread(target=server.run, args=([listener],))
            serving.start()
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/api/kiosk/1/"
            try:
                with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                    Kiosk(http, scratch / "cue").measure(len(seeds))
            finally:
                server.should_exit = True
                serving.join()


if __name__ == "__main__":
    main()
