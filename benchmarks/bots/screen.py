"""A phone or a kiosk, which retries and reconnects as the pages do, and keeps a record of each answer."""

import asyncio
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import httpx

from bots.server import PATIENCE_SECONDS

_RETRY_SECONDS = 0.05
_keys = count()


@dataclass
class Record:
    """The keys of the actions that the server acknowledged and refused, and a tally of all that happened."""

    acknowledged: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)
    tally: Counter[str] = field(default_factory=Counter)


class Screen:
    def __init__(self, url: str, base: str, record: Record) -> None:
        self.base, self._record = base, record
        self.http = httpx.AsyncClient(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False)
        self._following: asyncio.Task[None] | None = None
        self._pushed = b"null"

    async def close(self) -> None:
        await self._hang_up()
        await self.http.aclose()

    async def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Tries until the server is there, and has room on its disk."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                try:
                    response = await self.http.request(method, path, **options)
                    assert response.status_code != 500, (path, options)
                    if response.status_code != 507:
                        return response
                    self._record.tally["answers of a full disk"] += 1
                except httpx.ConnectError:
                    pass
                except httpx.TransportError:
                    self._record.tally["requests cut off"] += 1
                await asyncio.sleep(_RETRY_SECONDS)

    async def get(self, path: str, **params: Any) -> Any:
        return (await self.request("GET", f"{self.base}/{path}", params=params)).raise_for_status().json()

    async def act(self, type: str, seen: int | None = None, key: str | None = None, **fields: Any) -> httpx.Response:
        key = key or new_key()
        move = {"key": key, "seen": seen, "action": {"type": type, **fields}}
        return self._recorded(key, await self.request("POST", f"{self.base}/actions", json=move))

    async def show(self, route: str, photo: bytes = b"") -> httpx.Response:
        key = new_key()
        return self._recorded(key, await self.request("POST", f"{self.base}/{route}?key={key}", content=photo))

    async def reconnect(self) -> None:
        await self._hang_up()
        self._following = asyncio.create_task(self._follow())

    async def catch_up(self) -> None:
        """Waits until the stream has brought what the server would now answer."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while await self.get("view") != json.loads(self._pushed):
                await asyncio.sleep(_RETRY_SECONDS)

    def _recorded(self, key: str, response: httpx.Response) -> httpx.Response:
        (self._record.acknowledged if response.is_success else self._record.refused).add(key)
        return response

    async def _hang_up(self) -> None:
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])

    async def _follow(self) -> None:
        while True:
            with suppress(httpx.TransportError):
                async with self.http.stream("GET", f"{self.base}/events") as stream:
                    rest = b""
                    async for chunk in stream.aiter_raw():
                        *events, rest = (rest + chunk).split(b"\n\n")
                        self._pushed = next((e[6:] for e in reversed(events) if e[:6] == b"data: "), self._pushed)
            await asyncio.sleep(5 * _RETRY_SECONDS)


def new_key() -> str:
    return f"bot-{next(_keys)}"
