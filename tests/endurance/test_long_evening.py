"""Small runs of what `benchmarks/` does at full size."""

import sys
from contextlib import closing

import pytest

if sys.platform != "linux":
    pytest.skip("the bots' server is starved and measured by Linux's own means", allow_module_level=True)

from bots.audit import audit
from bots.screen import Record
from bots.server import KoanServe
from evening import evening
from fuzz_api import fuzz

from kiosk.storage.folder import DATABASE
from referee.game.ledger import Ledger

from ..game.tabletop import Tabletop
from ..storage.stored import set_aside, spoil


def test_nothing_is_lost_to_kills_a_full_disk_a_clock_set_back_or_a_lost_camera(tmp_path):
    record, faults, _ = evening(tmp_path, rounds=8, tables=2, kills=2, others=1, seed=1)
    assert not any(faults.values()), faults
    assert all(record.tally[what] for what in ("double taps", "reconnects", "undos", "answers of a full disk"))
    misled = Record(acknowledged={"bot-unheard"}, refused={min(record.acknowledged)})
    assert audit(tmp_path / "data", misled).items() >= {("acknowledged actions lost", 1), ("refused actions done", 1)}


def test_schemathesis_meets_no_server_error(tmp_path):
    statuses = fuzz(tmp_path, examples=12, seed=1, routes="POST /api/(phone/actions|join)|phone/drawing")
    assert statuses.keys() >= {409, 422}


def test_damage_that_play_meets_is_repaired_and_reported_and_the_game_goes_on(tmp_path):
    with closing(Ledger(tmp_path / DATABASE)) as ledger:
        ledger.new_game(1, "CODE", Tabletop("Ana").steps[0])
        photo = ledger.keep_photo(1, b"photo", budget=100)
    spoil(tmp_path, "photos")
    with KoanServe(tmp_path) as server:
        assert server.get(f"/api/kiosk/1/photos/{photo}.jpg").status_code == 507
        server.wait_for_line("The damaged file is kept in")
        view = server.get("/api/kiosk/1/view").json()
        assert (view["table"]["players"][0]["name"], "damaged" in view["you"]["warning"]) == ("Ana", True)
        (warning,) = server.get("/api/owner/settings", **{"x-owner-pin": server.pin}).json()["warnings"]
        assert ("set-aside" in warning, server.get("/api/kiosk/1/view").json()["you"]["warning"]) == (True, "")
    assert (len(set_aside(tmp_path)), server.tracebacks) == (1, 0)
