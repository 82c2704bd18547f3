"""A real server on loopback, stand-ins for its workers, and the screens that talk to it."""

import asyncio
import json
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from io import BytesIO
from itertools import count

import httpx
from PIL import Image

from kiosk.samples import SAMPLES
from kiosk.web.server import Server, listen
from kiosk.web.venue import Venue
from kiosk.workers.looking import Looker
from kiosk.workers.solving import Deal, Solved
from referee.game import events as ev
from referee.game import questions
from referee.game.judging import agreed, explained, rule_in
from referee.game.ledger import Ledger
from referee.game.values import Offer
from referee.rules import judge
from vision.reading import Outline, Reading

from ..game.tabletop import LONG_BRICKS, wall

PATIENCE = 120
_keys = count()
_hosts = count(1)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def jpeg(size=(64, 48), **saving):
    file = BytesIO()
    Image.new("RGB", size, (next(_keys) * 37 % 256, 90, 90)).save(file, "JPEG", **saving)
    return file.getvalue()


def worked_photos(name):
    return [SAMPLES / f"worked-{name}-{side}.jpg" for side in "ab"]


class InThread:
    """Runs a worker's tool in this process."""

    def __init__(self, tool):
        self.tool = tool

    def start(self):
        pass

    async def run(self, job):
        return await asyncio.to_thread(self.tool, job)

    def close(self):
        pass


class FakeReader:
    """Sees whatever it has been told to. It waits for as long as `gate` is shut."""

    def __init__(self):
        self.reading, self.views, self.gate = Reading("none"), [], threading.Event()
        self.gate.set()

    def will_see(self, koan, doubts=(), spots=None):
        spots = spots or [(0.5, 0.5)] * len(koan.pieces)
        square = [(-0.08, -0.08), (0.08, -0.08), (0.08, 0.08), (-0.08, 0.08)]
        outlines = [Outline(0, i, tuple((x + dx, y + dy) for dx, dy in square)) for i, (x, y) in enumerate(spots)]
        self.reading = Reading("unsure" if doubts else "sure", koan, tuple(doubts), tuple(outlines))

    def read(self, photos):
        return self.conclude(photos)

    def study(self, photo, profile=None):
        return photo

    def conclude(self, photos, colours=(), profile=None):
        self.views.append(len(photos))
        assert self.gate.wait(PATIENCE)
        return self.reading


class FakeSolver:
    """Knows a few walls, and takes a guess that fits them all as proved. It waits for as long as `gate` is shut."""

    WALLS = (wall(4, 4), wall(3, 6, 3), wall(4, 6), wall(2, 4), wall(6), wall(3))

    def __init__(self):
        self.house_rule, self.undecided, self.gate = LONG_BRICKS, False, threading.Event()
        self.gate.set()

    def __call__(self, job):
        assert self.gate.wait(PATIENCE)
        if isinstance(job, Deal):
            return Solved(cards=(agreed(self.house_rule, self.house_rule, job.box),))
        return Solved(events=() if self.undecided else tuple(self._answer(job)))

    def _answer(self, job):
        match job:
            case questions.DrawRule() | questions.CheckRule():
                rule = getattr(job, "rule", None) or agreed(self.house_rule, self.house_rule, job.box)
                pair = [
                    self._walls(rule.tree, lambda white, koan, want=want: white == want)[:1] for want in (True, False)
                ]
                if not all(pair):
                    return [ev.RuleRefused(why="it is always true, or never")]
                return [ev.RuleSet(rule=rule, rating="easy"), ev.Offered(offers=pair[0] + pair[1])]
            case questions.AnswerGuess():
                found = self._walls(job.tree, lambda white, koan: white != judge(rule_in(job.guess_tree), koan))
                return [ev.Offered(offers=found[len(job.lacking) :][:2]) if found else ev.GuessProved(bound=12)]
            case questions.AdviseTakingApart():
                return [ev.Advised(koans=(job.standing[-1][0],))]
        return []

    def _walls(self, tree, wanted):
        fitting = [koan for koan in self.WALLS if wanted(judge(rule_in(tree), koan), koan)]
        return [Offer(koan=koan, verdict=explained(tree, koan)) for koan in fitting]


def from_elsewhere():
    """Headers by which uvicorn takes a request on loopback to come from another machine, as behind a proxy."""
    return {"x-forwarded-for": f"198.51.100.{next(_hosts) % 250 + 1}"}


class Screen:
    def __init__(self, http, base):
        self.http, self.base = http, base

    def get(self, path, **params):
        return self.http.get(f"{self.base}/{path}", params=params)

    def post(self, path, **options):
        return self.http.post(f"{self.base}/{path}", **options)

    def view(self):
        return self.get("view").raise_for_status().json()

    @property
    def table(self):
        return self.view()["table"]

    @property
    def round(self):
        return self.table["round"]

    @property
    def stones(self):
        return {player["name"]: player["stones"] for player in self.table["players"] if player["stones"]}

    def attempt(self, type, key=None, seen=None, **fields):
        return self.post(
            "actions", json={"key": key or str(next(_keys)), "seen": seen, "action": {"type": type, **fields}}
        )

    def do(self, type, **fields):
        response = self.attempt(type, **fields)
        assert response.status_code == 200, response.text
        return self

    def upload(self, content, key=None, **params):
        return self.post("photos", params={"key": key or next(_keys), **params}, content=content)

    def enter(self, *lengths):
        """Enters a red wall by hand, as `wall` builds it."""
        for level, length in enumerate(reversed(lengths)):
            self.do(
                "mend",
                mend={"kind": "add", "colour": "red", "shape": [2, length, 3], "piece": level - 1 if level else None},
            )
        return self

    def read_backs(self, text):
        return self.post("understand", json={"text": text}).raise_for_status().json()["readings"]

    def say(self, type, text):
        (reading,) = self.read_backs(text)
        return self.do(type, text=text, reading=reading)

    def until(self, phase):
        wait_for(lambda: self.table["phase"] == phase)
        return self

    @contextmanager
    def stream(self):
        """The views that are pushed to this screen, as they come."""
        with self.http.stream("GET", f"{self.base}/events") as response:
            response.raise_for_status()
            yield (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: {"))


class Cafe:
    def __init__(self, url, stack):
        self.url, self._stack = url, stack
        self.port = int(url.rpartition(":")[2])
        self.kiosk = self.kiosk_of(1)

    def browser(self, **headers):
        client = httpx.Client(
            base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False, verify=False
        )  # no TLS, so no certificates to load
        return self._stack.enter_context(client)

    def kiosk_of(self, table):
        return Screen(self.browser(), f"/api/kiosk/{table}")

    def stranger(self):
        return Screen(self.browser(**from_elsewhere()), "/api/phone")

    def join(self, name, code=None):
        phone = self.stranger()
        phone.http.post("/api/join", json={"code": code or self.kiosk.table["code"], "name": name}).raise_for_status()
        return phone

    def seated(self, code=None):
        return [self.join(name, code) for name in ("Ana", "Ben", "Cy")]

    def opened(self, rule=LONG_BRICKS, code=None):
        """Ana is Master, koan 1 is 4/4 and koan 2 is 3/6/3, and it is Ben's turn."""
        ana, ben, cy = self.seated(code)
        ana.do("start", mode="round").say("set_rule", rule).until("opening")
        ana.enter(4, 4).do("present").enter(3, 6, 3).do("present")
        return ana, ben, cy


@contextmanager
def serving(folder, reader=None, solver=None, equip=lambda venue: None, **options):
    """With stand-ins for whichever workers are not given. `equip` gets the venue before it starts."""
    fake_reader, fake_solver = FakeReader(), FakeSolver()
    with ExitStack() as stack:
        listener = stack.enter_context(listen("127.0.0.1", 0))
        ledger = stack.enter_context(closing(Ledger(folder / "koan.sqlite3")))
        workers = reader or InThread(Looker(fake_reader)), solver or InThread(fake_solver)
        venue = Venue(ledger, *workers, **{"solver_beat": 0.01, **options})
        equip(venue)
        server = Server(venue)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_for(lambda: server.started or not thread.is_alive())
            cafe = Cafe(f"http://127.0.0.1:{listener.getsockname()[1]}", stack)
            cafe.venue, cafe.reader, cafe.solver = venue, fake_reader, fake_solver
            yield cafe
        finally:
            fake_reader.gate.set()
            fake_solver.gate.set()
            server.should_exit = True
            thread.join()
