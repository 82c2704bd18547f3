"""Strangers, other players, other sites, and bad input."""

import socket

import pytest

from kiosk.web import network, table
from kiosk.web.uploads import MAX_PHOTO_BYTES

from .cafe import Screen, jpeg


def test_every_route_but_the_door_turns_a_stranger_away(cafe):
    cafe.opened()
    stranger = cafe.stranger().http
    stranger.cookies.set("koan_game", "1")
    routes = stranger.get("/openapi.json").json()["paths"]
    guarded = [(method, path) for path in routes.keys() - {"/api/join", "/api/about"} for method in routes[path]]
    assert len(guarded) > 40
    for method, path in guarded:
        url = path.format(table=1, number=1, game=1, name="x")
        assert stranger.request(method, url, json={}).status_code == 401, path
    assert cafe.kiosk.table["code"] not in stranger.get("/join").text + stranger.get("/api/about").text


def test_guessing_at_the_join_code_or_the_pin_locks_the_guesser_out(cafe):
    stranger, code = cafe.stranger().http, cafe.kiosk.table["code"]
    knocks = [stranger.post("/api/join", json={"code": c, "name": "Eve"}) for c in ["ÄAAAAA"] * 10 + [code]]
    assert [knock.status_code for knock in knocks] == [403] * 10 + [429]
    assert cafe.join("Ana", code.lower()).table["players"][0]["name"] == "Ana"
    pins = [
        stranger.get("/api/owner/settings", headers={"x-owner-pin": p}) for p in ["1"] * 5 + [cafe.venue.settings.pin]
    ]
    assert [pin.status_code for pin in pins] == [403] * 5 + [429]


def test_settings_need_the_pin_even_at_the_kiosk(cafe):
    http, pin = cafe.kiosk.http, {"x-owner-pin": cafe.venue.settings.pin}
    assert http.patch("/api/owner/settings", json={"photo_megabytes": 10}).status_code == 401
    changed = http.patch("/api/owner/settings", json={"photo_megabytes": 10, "pin": "24681357"}, headers=pin)
    assert changed.json().items() >= {"photo_megabytes": 10, "photo_bytes_used": 0, "camera": None}.items()
    assert http.get("/api/owner/games", headers=pin).status_code == 403


def test_the_pin_makes_a_tablet_the_kiosk_of_one_table_until_it_changes(cafe):
    tablet = cafe.stranger().http
    tablet.post("/api/owner/tables/2/kiosk", headers={"x-owner-pin": cafe.venue.settings.pin}).raise_for_status()
    assert Screen(tablet, "/api/kiosk/2").table["number"] == 2
    assert tablet.get("/api/kiosk/1/view").status_code == 401
    cafe.venue.settings.set_pin("13572468")
    assert tablet.get("/api/kiosk/2/view").status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "rebound.example"}, 421),
        ({"host": "127.0.0.1.example"}, 421),
        ({"host": "198.51.100.9:8000"}, 421),
        ({"host": "[oops"}, 421),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_foreign_hosts_and_other_sites_are_refused(cafe, headers, status):
    elsewhere = Screen(cafe.browser(**headers), "/api/kiosk/1")
    assert elsewhere.get("view").status_code == elsewhere.attempt("add_player", name="Eve").status_code == status
    assert cafe.kiosk.table["players"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"x-forwarded-for": "127.0.0.1"},
        {"x-forwarded-host": "cafe.example"},
        {"x-real-ip": "198.51.100.9"},
        {"forwarded": "for=198.51.100.9"},
        {"via": "1.1 proxy"},
        {"host": socket.gethostname()},
    ],
    ids=lambda headers: next(iter(headers)),
)
def test_what_a_proxy_passes_on_is_not_the_servers_own_screen(cafe, headers):
    relayed = cafe.browser(**headers)
    assert (relayed.get("/api/kiosk/1/view").status_code, relayed.get("/").headers["location"]) == (401, "/join")


def test_nor_is_what_a_bare_nginx_passes_on(cafe):
    with socket.create_connection(("127.0.0.1", cafe.port)) as proxy:
        proxy.sendall(b"GET /api/kiosk/1/view HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert proxy.recv(12) == b"HTTP/1.1 401"


def test_one_player_cannot_act_as_another(cafe):
    ana, ben, cy = cafe.opened()
    ben.enter(4).do("call_mondo")
    assert cy.attempt("vote", stone="white", seat=2).status_code == 422
    assert cy.attempt("take_seat", seat=1, phone="x").status_code == 422
    assert cy.post("tickets", json={"seat": 1}).status_code == 409
    assert ana.post("tickets", json={"seat": 2}).status_code == 409  # Ben's phone is awake
    same_name = cafe.stranger().http.post("/api/join", json={"code": ben.table["code"], "name": "ana"})
    assert same_name.status_code == 409
    ben.do("vote", stone="white", key="shared")
    cy.do("vote", stone="white", key="shared")
    assert cy.attempt("guess", text="x", reading=None, seat=2).status_code == 409
    assert cy.stones == {"Ben": 1, "Cy": 1}


def test_a_player_with_a_dead_phone_gets_their_seat_back(cafe, monkeypatch):
    ana, _, _ = cafe.opened()
    monkeypatch.setattr(table, "PHONE_SILENT_SECONDS", 0)
    ticket = cafe.kiosk.post("tickets", json={"seat": 1}).json()["code"]
    borrowed = cafe.join(None, ticket)
    assert borrowed.get("secrets").json()["rule"]
    assert ana.get("view").status_code == 401
    assert cafe.stranger().http.post("/api/join", json={"code": ticket}).status_code == 403


def test_a_new_game_archives_the_old_one_and_changes_the_code(cafe):
    cafe.kiosk.do("set_box", colours=["pink"], shapes=[[2, 4, 3]])
    ana, _, _ = cafe.opened()
    old = ana.table["code"]
    with ana.stream() as views:
        next(views)
        first, second = (cafe.kiosk.post("games", json={"replacing": old}).json()["table"] for _ in range(2))
        assert list(views) == []
    assert old != first["code"] == second["code"]
    assert (first["players"], first["box"]["colours"]) == ([], ["pink", "red"])
    assert ana.get("view").status_code == 401
    assert ana.http.post("/api/join", json={"code": old, "name": "Ana"}).status_code == 403
    owner = cafe.browser(**{"x-owner-pin": cafe.venue.settings.pin})
    assert [game["rounds"] for game in owner.get("/api/owner/games").json()] == [0, 1]
    unfinished = owner.get("/api/owner/games/1/rounds/1.json").json()
    assert (len(unfinished["koans"]), unfinished["rule"]) == (2, None)


def test_tables_see_nothing_of_each_other(cafe):
    _, ben, _ = cafe.opened()
    (photo,) = ben.upload(jpeg()).json()["table"]["round"]["draft"]["photos"]
    dee = cafe.join("Dee", cafe.kiosk.post("tables").json()["code"])
    assert (dee.table["number"], dee.round) == (2, None)
    assert [screen.get(f"photos/{photo}.jpg").status_code for screen in (ben, dee)] == [200, 404]


@pytest.mark.parametrize("name", ["", "   ", "x" * 21, "a\x00b", "\u202eAna", "\u200b", 7])
def test_a_name_that_cannot_be_shown_is_refused_in_one_line(cafe, name):
    refusal = cafe.kiosk.attempt("add_player", name=name)
    assert refusal.status_code == 422
    assert refusal.json()["detail"].startswith("name: ")


def test_bad_input_gets_a_clear_error_and_changes_nothing(cafe):
    _, ben, _ = cafe.opened()
    before = ben.enter(4).view()
    surrogate = b'{"key": "k", "action": {"type": "\\ud800"}}'
    refusals = [
        (409, ben.upload(b"not a picture")),
        (409, ben.upload(b"")),
        (413, ben.upload(bytes(MAX_PHOTO_BYTES + 1))),
        (413, ben.post("actions", json={"key": "x" * 30_000})),
        (422, ben.post("actions", content=surrogate, headers={"content-type": "application/json"})),
        (422, ben.post("understand", json={"text": "red " * 1000})),
        (422, ben.attempt("mend", mend={"kind": "colour", "piece": 0, "colour": "mauve"})),
        (409, ben.attempt("mend", mend={"kind": "remove", "piece": 10**30})),
        (409, ben.attempt("pick_cluster", cluster=0, wanted=True)),
        (409, ben.attempt("reopen", koan=9)),
        (409, ben.get("drawing.svg", koan="<script>.0.0.0.1.1.1")),
        (409, ben.get("drawing.svg", koan="red.0.0")),
        (404, ben.post("samples/..%2Flabels.jsonl?key=k")),
        (404, ben.get("rounds/0.json")),
    ]
    assert [response.status_code for _, response in refusals] == [status for status, _ in refusals]
    assert ben.view() == before


def test_the_qr_code_has_the_address_of_a_real_interface(cafe, monkeypatch):
    def adapter(name, *addresses):
        return network.ifaddr.Adapter(name, name, [network.ifaddr.IP(address, 24, name) for address in addresses])

    adapters = [adapter("lo", "127.0.0.1"), adapter("docker0", "172.17.0.1"), adapter("wlan0", "192.168.4.7")]
    assert cafe.kiosk.get("invitation").json()["on_a_network"] is False
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(network, "_interface_addresses", network._interface_addresses.__wrapped__)
    cafe.venue.host = "0.0.0.0"
    invitation = cafe.kiosk.get("invitation").json()
    port = cafe.url.rpartition(":")[2]
    assert [link["url"] for link in invitation["links"]] == [
        f"http://{address}:{port}/join#{invitation['code']}" for address in ("192.168.4.7", "172.17.0.1")
    ]
    assert invitation["reached"] is False
    assert cafe.join("Ana").get("invitation").json()["reached"] is True
