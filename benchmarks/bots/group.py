"""Four bots and a kiosk at one table. After every action they count the stones for themselves."""

import asyncio
from collections import Counter
from random import Random
from typing import Any, Self

import httpx

from bots.screen import Record, Screen, new_key
from bots.server import PATIENCE_SECONDS
from bots.walls import RULES, stone_by

NAMES = ("Ana", "Bén", "Cy", "Dee")
_SHARE_DOUBLED = _SHARE_RECONNECTING = 0.08
_SHARE_UNDONE = 0.05


class Group:
    """`table` is the latest public view."""

    def __init__(self, url: str, number: int, record: Record, seed: int = 0, photo_bytes: int = 20_000) -> None:
        self.kiosk = Screen(url, f"/api/kiosk/{number}", record)
        self.phones = {seat: Screen(url, "/api/phone", record) for seat in range(1, len(NAMES) + 1)}
        self.screens = [self.kiosk, *self.phones.values()]
        self.table: Any = None
        self.is_clumsy, self.has_camera = True, False
        self._rng, self._tally, self._photo_bytes = Random(seed), record.tally, photo_bytes
        self._rule = ""
        self._votes: dict[int, dict[str, str]] = {}

    async def __aenter__(self) -> Self:
        await self.new_game()
        return self

    async def __aexit__(self, *exception: object) -> None:
        for screen in self.screens:
            await screen.close()

    async def new_game(self) -> None:
        code = None
        for _ in range(2):  # The first request learns the code of the game that the second replaces.
            opened = await self.kiosk.request("POST", f"{self.kiosk.base}/games", json={"replacing": code})
            code = opened.raise_for_status().json()["table"]["code"]
        for name, phone in zip(NAMES, self.phones.values(), strict=True):
            await phone.request("GET", "/join")
            (await phone.request("POST", "/api/join", json={"code": code, "name": name})).raise_for_status()
        for screen in self.screens:
            await screen.reconnect()
        await self._look()

    async def play_round(self) -> None:
        await self.open_round(self._rng.choice(["round", "round", "house"]))
        while self.table["phase"] != "over":
            await self.move()
        for screen in self.screens:
            await screen.catch_up()
        self._tally["rounds"] += 1

    async def open_round(self, mode: str) -> None:
        self._votes = {}
        # The stand-in for the house takes the rules in turn.
        self._rule = list(RULES)[(self.table["round"] or {"number": 0})["number"] % len(RULES)]
        await self._do(self.kiosk, "start", mode=mode)
        if mode == "round":
            await self._do(self._master, "set_rule", text=self._rule, reading=self._rule)
        while self.table["phase"] in ("rule", "opening"):
            await self._answer()

    async def turn(self) -> None:
        """A whole turn with a Mondo and no guess."""
        await self._mondo()
        if self.table["phase"] == "guess":
            await self.end_turn()

    async def earn_a_guess(self) -> None:
        while self.table["phase"] != "guess":
            await self._mondo()

    async def guess(self, text: str) -> None:
        await self._do(self._student, "guess", text=text, reading=text)

    async def end_turn(self) -> None:
        await self._do(self._student, "end_turn")

    async def move(self) -> None:
        now, rng = self.table["round"], self._rng
        if self.is_clumsy and rng.random() < _SHARE_RECONNECTING:
            await rng.choice(self.screens).reconnect()
            self._tally["reconnects"] += 1
        if self.is_clumsy and len(now["koans"]) > 2 and rng.random() < _SHARE_UNDONE:
            self._tally["undos"] += 1
            await self._do(self.kiosk, "undo")
            return
        match self.table["phase"]:
            case "build" if not now["draft"]:
                await self._build()
            case "build":
                await self._do(self._student, rng.choice(["call_master", "call_mondo", "call_mondo", "call_mondo"]))
            case "vote":
                await self._vote()
            case "guess" if rng.random() < 0.2:
                await self.end_turn()
            case "guess":
                await self.guess(rng.choice([self._rule, *RULES]))
            case _:
                await self._answer()

    @property
    def _student(self) -> Screen:
        return self.phones[self.table["round"]["turn"]]

    @property
    def _master(self) -> Screen:
        """With the house as Master, the kiosk does what a Master's hands would."""
        return self.phones.get(self.table["round"]["master"], self.kiosk)

    async def _build(self) -> None:
        if self.has_camera and self._rng.random() < 0.3:
            taken = await self.kiosk.show("camera")
            self._tally["koans from the camera" if taken.is_success else "answers of a lost camera"] += 1
            if taken.status_code != 503:
                self._see(taken)
                return
        self._see(await self._student.show("photos", self._rng.randbytes(self._photo_bytes)))

    async def _mondo(self) -> None:
        await self._build()
        await self._do(self._student, "call_mondo")
        await self._vote()

    async def _vote(self) -> None:
        now = self.table["round"]
        votes = {seat: self._rng.choice(["white", "black"]) for seat in now["awaited"]}
        for cast in await asyncio.gather(*(self.phones[seat].act("vote", stone=votes[seat]) for seat in votes)):
            cast.raise_for_status()
        # Undo takes back only the vote that closed a Mondo.
        self._votes.setdefault(len(now["koans"]) + 1, {}).update({str(seat): stone for seat, stone in votes.items()})
        self._tally["votes at once"] += len(votes)
        await self._look()

    async def _answer(self) -> None:
        """Waits for the solver, and does as it says."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while self.table["phase"] in ("rule", "opening", "answer"):
                now = self.table["round"]
                has_offer = now["plan"] or (now["master"] and (await self._master.get("secrets"))["offers"])
                if now["bound"] or (has_offer and self.table["phase"] != "rule"):
                    await self._do(self._master, "concede" if now["bound"] else "accept")
                    return
                await asyncio.sleep(0.01)
                await self._look()

    async def _do(self, screen: Screen, type: str, **fields: Any) -> None:
        """A double tap sends one key twice, or two keys for one moment. The audit finds any that counted twice."""
        keys, moment = [new_key()], self.table["moment"]
        if self.is_clumsy and self._rng.random() < _SHARE_DOUBLED:
            keys.append(self._rng.choice([keys[0], new_key()]))
            self._tally["double taps"] += 1
        answers = await asyncio.gather(*(screen.act(type, moment, key, **fields) for key in keys))
        done = {key: answer for key, answer in zip(keys, answers, strict=True) if answer.is_success}
        assert len(done) == 1, (type, [answer.text for answer in answers])
        self._see(*done.values())

    async def _look(self) -> None:
        self._see(await self.kiosk.request("GET", f"{self.kiosk.base}/view"))

    def _see(self, view: httpx.Response) -> None:
        self.table = view.raise_for_status().json()["table"]
        assert tuple(player["name"] for player in self.table["players"]) == NAMES
        if now := self.table["round"]:
            due = Counter[int]()
            for koan in now["koans"]:
                assert koan["stone"] == stone_by(self._rule, koan["code"]), koan
                assert koan["picks"] == (self._votes[koan["number"]] if koan["role"] == "mondo" else {}), koan
                due.update(int(seat) for seat, pick in koan["picks"].items() if pick == koan["stone"])
            due.subtract(guess["seat"] for guess in now["guesses"] if guess["outcome"] in ("open", "countered", "won"))
            assert all(player["stones"] == due[player["seat"]] >= 0 for player in self.table["players"]), self.table
