"""Each limit on the server's load refuses whoever passes it, and nobody else."""

import socket
from contextlib import ExitStack

from kiosk.web import connections, guards, table, uploads

from .cafe import jpeg


def test_a_flood_is_refused_but_not_other_phones_nor_the_kiosk(cafe, monkeypatch):
    monkeypatch.setattr(guards, "MAX_REQUESTS", 5)
    monkeypatch.setattr(guards, "RATE_SECONDS", 10_000)
    flood = cafe.stranger().http
    answers = [flood.get("/api/about") for _ in range(7)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429] * 2
    assert answers[-1].headers["retry-after"] == "1"
    assert cafe.stranger().http.get("/api/about").is_success
    assert all(cafe.kiosk.get("view").is_success for _ in range(7))


def test_a_screens_oldest_stream_makes_way(cafe, monkeypatch):
    monkeypatch.setattr(table, "MAX_STREAMS", 2)
    ana = cafe.join("Ana")
    with ExitStack() as stack:
        streams = []
        for screen in (cafe.kiosk, ana, ana, ana):
            streams.append(stack.enter_context(screen.stream()))
            next(streams[-1])
        assert list(streams.pop(1)) == []
        cafe.join("Ben")
        assert [len(next(views)["table"]["players"]) for views in streams] == [2, 2, 2]


def test_idle_connections_keep_nobody_out(cafe, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 3)
    with ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", cafe.port), 60)) for _ in range(3)]
        assert cafe.kiosk.get("view").is_success
        assert idle[0].recv(1) == b""


def test_photos_in_hand_share_one_allowance_which_comes_back(cafe, monkeypatch):
    _, ben, _ = cafe.opened()
    photo = jpeg()
    monkeypatch.setattr(uploads, "MAX_BYTES_IN_HAND", len(photo))
    assert [ben.upload(content).status_code for content in (photo, photo + b"!", photo)] == [200, 503, 200]


def test_a_game_that_is_too_long_can_be_ended_and_replaced(cafe, monkeypatch):
    ana, ben, _ = cafe.opened()
    monkeypatch.setattr(table, "MAX_ACTIONS", 10)
    assert "Start a new game" in ben.attempt("end_turn").json()["detail"]
    assert ana.do("reveal").attempt("start", mode="round").status_code == 409
    cafe.kiosk.post("games", json={"replacing": ana.table["code"]}).raise_for_status()
    assert cafe.kiosk.do("start", mode="judge").table["phase"] == "rule"
