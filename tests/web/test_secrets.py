"""Nothing that a student or the public screen can get depends on the rule or on a vote, but what the game gives."""

import threading
import time

from kiosk.web import table
from vision.reading import Doubt

from ..game.tabletop import LONG_BRICKS, wall
from .cafe import serving, wait_for, worked_photos

# On the koans below this gives the same stones, for other reasons and with other counter-examples.
TWIN = "there is no 2x3 brick and no blue piece"
FOUR_LONG = "the koan is exactly 4 studs long"
_READS = [
    "view", "secrets", "deck?difficulty=easy", "koans/1", "koans/99", "rounds/1.json", "cases.zip",
    "drawing.svg?koan=red.0.0.0.4.2.3",
]  # fmt: skip
_TRIES = [
    ("present", {}), ("accept", {}), ("accept", {"offer": 1}), ("rejudge", {}), ("concede", {}), ("reveal", {}),
    ("hint", {}), ("lack", {"piece": {"colour": "red", "shape": [2, 6, 3]}}), ("choose_stone", {"stone": "white"}),
]  # fmt: skip


class Eavesdropper:
    """Keeps all that some screens can get, by asking, by trying the Master's actions, and from their streams."""

    def __init__(self, cafe, screens, tries=_TRIES):
        self.cafe, self.screens, self.tries = cafe, screens, tries
        self.got, self.pushed = [], [[] for _ in screens]
        for screen, views in zip(screens, self.pushed, strict=True):
            threading.Thread(target=self._listen, args=(screen, views), daemon=True).start()

    @staticmethod
    def _listen(screen, views):
        with screen.stream() as stream:
            views.extend(stream)

    def take_all(self):
        port, code = self.cafe.url.rpartition(":")[2], self.cafe.kiosk.table["code"]
        for screen, views in zip(self.screens, self.pushed, strict=True):
            wait_for(lambda screen=screen, views=views: views and views[-1] == screen.view())
            responses = [screen.http.get(f"{screen.base}/{path}") for path in _READS]
            responses += [screen.attempt(action, **fields) for action, fields in self.tries]
            responses.append(screen.post("understand", json={"text": "every brick is at le"}))
            for response in responses:
                text = response.content.decode("latin-1").replace(code, "CODE").replace(port, "PORT")
                self.got.append((response.url.path, response.status_code, "" if text.startswith("PK") else text))

    def transcript(self):
        pushed = [[{**view, "table": {**view["table"], "code": ""}} for view in views] for views in self.pushed]
        # Whether a screen caught the moment of reading is a matter of the photo's timing.
        return self.got, [[view for view in views if not view["table"]["reading"]] for views in pushed]


def human_round(folder, rule, first_vote, undecided=False):
    with serving(folder) as cafe:
        ana, ben, cy = cafe.seated()
        spy = Eavesdropper(cafe, [cafe.kiosk, ben, cy])

        def step(screen, action, **fields):
            screen.do(action, **fields)
            spy.take_all()

        def show(screen, koan, doubts=()):
            cafe.reader.will_see(koan, doubts)
            screen.upload(worked_photos("4")[0].read_bytes()).raise_for_status()
            spy.take_all()

        def solver_answers():
            cafe.solver.gate.set()
            wait_for(lambda: not ana.get("secrets").json()["thinking"])
            cafe.solver.gate.clear()
            spy.take_all()

        cafe.solver.gate.clear()
        spy.take_all()
        step(ana, "start", mode="round")
        step(ana, "set_rule", text=rule, reading=rule)
        solver_answers()
        for koan in (wall(4, 4), wall(3, 6, 3)):
            show(ana, koan)
            step(ana, "present")
        # A doubt that could change the stone under one of the rules only.
        show(ben, wall(4), [Doubt("colour", 0, "Red or blue?", "turn it half round")])
        matters = ana.get("secrets").json()["draft"]["doubts_matter"]
        if undecided:
            ana.do("choose_stone", stone="white")
        step(ben, "call_mondo")
        step(ben, "vote", stone=first_vote)
        step(ben, "vote", stone="white")
        step(cy, "vote", stone="black")
        step(ben, "guess", text="two high", reading="it is two bricks high")
        cafe.solver.undecided = undecided
        step(ben, "guess", text="four long", reading=FOUR_LONG)
        solver_answers()
        step(cy, "ask_pieces", pieces=[{"colour": "red", "shape": [2, 4, 3]}])
        solver_answers()
        show(ana, wall(4, 6))
        step(ana, "present")
        step(cy, "reopen", koan=3)
        step(cy, "mend", mend={"kind": "size", "piece": 0, "shape": [2, 3, 3]})
        step(ana, "rejudge")
        step(cafe.kiosk, "undo")
        return spy.transcript(), matters


def test_two_rules_that_give_the_same_answers_cannot_be_told_apart(tmp_path):
    one, matters = human_round(tmp_path / "one", LONG_BRICKS, "white")
    other, matters_too = human_round(tmp_path / "other", TWIN, "black", undecided=True)
    assert (matters, matters_too) == ([False], [True])
    assert one == other
    assert "at least 4 long" not in repr([got for got in one[0] if "understand" not in got[0]])


def house_round(folder, rule):
    with serving(folder) as cafe:
        cafe.solver.house_rule = rule
        ana = cafe.join("Ana").do("start", mode="house").until("opening")
        spy = Eavesdropper(cafe, [cafe.kiosk, ana], tries=[("present", {}), ("accept", {"offer": 1})])
        for move in (lambda: ana.do("accept"), lambda: ana.do("accept"), lambda: ana.enter(6).do("call_master")):
            spy.take_all()
            move()
        spy.take_all()
        return spy.got


def test_the_house_gives_away_no_more_than_a_human_master(tmp_path):
    assert house_round(tmp_path / "one", LONG_BRICKS) == house_round(tmp_path / "other", TWIN)


def test_the_rule_and_the_reasons_come_out_when_the_round_ends(cafe):
    ana, ben, _ = cafe.opened()
    assert (ben.round["rule"], ben.get("rounds/1.json").json()["rule"]) == (None, None)
    ana.do("reveal")
    assert ben.round["rule"]["text"] == ben.get("rounds/1.json").json()["rule"]["text"] == LONG_BRICKS
    assert all(koan["reason"] for koan in ben.round["koans"])


def test_the_kiosk_peeks_only_for_a_master_with_no_phone(cafe):
    ana, _, _ = cafe.opened()
    assert cafe.kiosk.get("secrets").status_code == 403
    assert cafe.kiosk.attempt("drop_phone", seat=1).status_code == 409
    ana.do("drop_phone", seat=1)
    assert cafe.kiosk.get("secrets").json()["rule"]["text"] == LONG_BRICKS
    assert "at least 4" not in cafe.kiosk.get("view").text


def test_a_stone_and_the_houses_answer_wait_for_their_beat(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "VERDICT_BEAT_SECONDS", 0.3)
    with serving(tmp_path, solver_beat=0.4) as cafe:
        ana = cafe.join("Ana")
        started = time.monotonic()
        ana.do("start", mode="house").until("opening")
        assert time.monotonic() - started >= 0.39
        started = time.monotonic()
        ana.do("accept")
        assert time.monotonic() - started >= 0.29
