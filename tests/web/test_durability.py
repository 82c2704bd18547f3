"""Nothing is lost, nothing is done twice, and no table waits for another."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil

from referee.game.ledger import LedgerError

from ..game.tabletop import wall
from .cafe import Cafe, jpeg, serving, wait_for

FOUR_LONG = "the koan is exactly 4 studs long"
SERVE = [sys.executable, "-m", "kiosk.cli", "serve", "--host", "127.0.0.1"]


@contextmanager
def killed_at_the_end(folder, port=0):
    with subprocess.Popen([*SERVE, "--port", str(port), "--data", folder], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline()).group(), psutil.Process(server.pid)
        finally:
            server.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_koan_serve_resumes_after_kill_9_and_leaves_no_worker_behind(tmp_path):
    with ExitStack() as stack:
        with killed_at_the_end(tmp_path) as (url, server):
            ana, ben, cy = Cafe(url, stack).seated()
            port = url.rpartition(":")[2]
            taken = subprocess.run([*SERVE, "--port", port, "--data", tmp_path], capture_output=True, text=True)
            assert (taken.returncode, "Try another --port" in taken.stderr) == (1, True)
            ana.do("start", mode="round").do("set_rule", text="a duck", reading=None)
            ana.enter(4).do("present", stone="white").enter(3).do("present", stone="black")
            ben.enter(6).do("call_mondo")
            ana.do("choose_stone", stone="white")
            workers, libraries = server.children(), " ".join(part.path for part in server.memory_maps())
            before = ben.do("vote", stone="white", key="last").view()
        assert workers
        assert not re.search("cv2|numba|llvmlite|pycryptosat", libraries)
        wait_for(lambda: all(map(is_gone, workers)))
        with killed_at_the_end(tmp_path, port):
            assert ben.view() == before
            ben.do("vote", stone="black", key="last")  # a retry from before the crash
            assert cy.do("vote", stone="black").stones == {"Ben": 1}


def test_a_proof_that_a_restart_cut_short_is_taken_up_again(tmp_path):
    with serving(tmp_path) as cafe:
        kiosk = cafe.kiosk.do("start", mode="house").until("opening").do("accept").do("accept")
        cafe.venue.tables[1]._beat = 1000
        assert kiosk.say("guess", "no brick is shorter than four").table["phase"] == "answer"
    with serving(tmp_path) as cafe:
        assert cafe.kiosk.until("over").round["ending"][0] == "Player 1 wins!"


def test_a_double_tap_or_a_retry_acts_once(cafe):
    ana, ben, _ = cafe.opened()
    with ThreadPoolExecutor() as pool:
        retries = list(pool.map(lambda _: ana.attempt("end_turn", key="once").status_code, range(5)))
        assert (retries, ben.round["turn"]) == ([200] * 5, 3)
        seen = ana.table["moment"]
        taps = pool.map(lambda screen: screen.attempt("undo", seen=seen).status_code, [ana, ana, cafe.kiosk])
        assert (sorted(taps), ben.round["turn"], len(ben.round["koans"])) == ([200, 409, 409], 2, 2)


def test_a_join_that_is_retried_takes_one_seat(cafe):
    phone, code = cafe.stranger(), cafe.kiosk.table["code"]
    cookies = dict(phone.http.get("/join").cookies)
    for _ in range(2):
        phone.http.cookies = cookies  # as if the answer, with its cookies, had been lost
        phone.http.post("/api/join", json={"code": code, "name": "Ana"}).raise_for_status()
    assert len(phone.table["players"]) == 1


def test_an_action_that_cannot_be_saved_has_not_happened(cafe, monkeypatch):
    ana, _, _ = cafe.opened()

    def full(*arguments):
        raise LedgerError("database or disk is full")

    with monkeypatch.context() as disk:
        disk.setattr(cafe.venue.ledger, "append", full)
        assert (ana.attempt("end_turn", key="k").status_code, ana.round["turn"]) == (507, 2)
    assert ana.do("end_turn", key="k").round["turn"] == 3


def test_a_stream_starts_with_the_whole_view_and_follows_it(cafe):
    ana, ben, _ = cafe.opened()
    with ben.stream() as views:
        assert len(next(views)["table"]["round"]["koans"]) == 2
        ana.do("end_turn")
        assert next(views) == ben.view()


def test_a_stuck_reading_and_a_stuck_proof_hold_up_no_other_table(cafe):
    _, ben, _ = cafe.opened()
    _, other_ben, _ = cafe.opened(code=cafe.kiosk.post("tables").json()["code"])
    solo = cafe.join("Dee", cafe.kiosk.post("tables").json()["code"])
    solo.do("start", mode="house").until("opening").do("accept").do("accept")
    cafe.reader.will_see(wall(4))
    cafe.reader.gate.clear()
    cafe.solver.gate.clear()
    solo.say("guess", FOUR_LONG)
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(ben.upload, jpeg())
        wait_for(lambda: cafe.kiosk.table["reading"])
        assert len(other_ben.enter(3).do("call_master").round["koans"]) == 3
        assert (stuck.done(), solo.round["plan"]) == (False, None)
        cafe.reader.gate.set()
        assert stuck.result().json()["table"]["round"]["draft"]["code"]
