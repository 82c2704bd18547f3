"""Who is asking: a player's phone, a table's kiosk, or the owner."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated

from cachetools import TTLCache
from fastapi import Depends, Header, HTTPException, Path, Request, Response

from kiosk.web.origins import address_of, is_local
from kiosk.web.table import Table
from kiosk.web.venue import MAX_TABLES, Venue
from referee.game.values import KIOSK, Actor, player

PHONE_COOKIE = "koan_phone"
GAME_COOKIE = "koan_game"
KIOSK_COOKIE = "koan_kiosk"
_COOKIE_SECONDS = 365 * 24 * 3600
LOCKOUT_SECONDS = 60

TableNumber = Annotated[int, Path(ge=1, le=MAX_TABLES)]


class Attempts:
    """Counts wrong tries, by address and in all. A count is forgotten a minute after its last wrong try."""

    def __init__(self, what: str, each: int, in_all: int) -> None:
        self._what, self._each, self._in_all = what, each, in_all
        self._wrong: TTLCache[str, int] = TTLCache(4096, LOCKOUT_SECONDS)

    def check(self, request: Request) -> None:
        # Strangers on the Wi-Fi cannot lock out the server's own screen.
        crowded = self._wrong.get("all", 0) >= self._in_all and not is_local(request)
        if crowded or self._wrong.get(address_of(request), 0) >= self._each:
            wait = {"retry-after": str(LOCKOUT_SECONDS)}
            raise HTTPException(429, f"Too many wrong {self._what}s. Wait a minute.", wait)

    def failed(self, request: Request, message: str) -> HTTPException:
        for counter in (address_of(request), "all"):
            self._wrong[counter] = self._wrong.get(counter, 0) + 1
        return HTTPException(403, message)


@dataclass(frozen=True, slots=True)
class Screen:
    """A phone or a kiosk at its table. `phone` is the digest that the phone's seat holds."""

    venue: Venue
    table: Table
    actor: Actor
    phone: str | None = None

    @property
    def is_current(self) -> bool:
        seat = self.actor.seat
        return not self.table.closed and (seat is None or self.table.game.seat(seat).phone == self.phone)


async def _venue(request: Request) -> Venue:
    venue: Venue = request.app.state.venue
    return venue


TheVenue = Annotated[Venue, Depends(_venue)]


def set_cookie(response: Response, name: str, value: str) -> None:
    # Lax, as a phone's camera app opens the join link from outside the site.
    response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")


def own_phone(request: Request, response: Response) -> str:
    """The phone's digest. The page gives it its secret before it joins, so a join that is retried finds its seat."""
    secret = request.cookies.get(PHONE_COOKIE) or secrets.token_urlsafe()
    set_cookie(response, PHONE_COOKIE, secret)
    return _digest(secret)


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


async def phone_screen(request: Request, venue: TheVenue) -> Screen:
    phone, game = _digest(request.cookies.get(PHONE_COOKIE, "")), request.cookies.get(GAME_COOKIE)
    for table in venue.tables.values():
        if str(table.row.id) == game and (seat := next((s for s in table.game.seats if s.phone == phone), None)):
            table.hear_from(seat.number)
            return Screen(venue, table, player(seat.number), phone)
    raise HTTPException(401, "Scan the code on the kiosk to join.")


async def kiosk_table(request: Request, venue: TheVenue, table: TableNumber) -> int:
    """The server's own screen is a kiosk. Any other needs a pass from the owner."""
    shown = request.cookies.get(KIOSK_COOKIE, "").encode()
    if is_local(request) or secrets.compare_digest(shown, venue.settings.kiosk_pass(table).encode()):
        return table
    raise HTTPException(401, "This screen needs the owner's PIN to become a kiosk.")


async def kiosk_screen(venue: TheVenue, number: Annotated[int, Depends(kiosk_table)]) -> Screen:
    if number not in venue.tables:
        raise HTTPException(404, f"Table {number} is not open.")
    return Screen(venue, venue.tables[number], KIOSK)


async def owner(request: Request, venue: TheVenue, x_owner_pin: Annotated[str, Header()] = "") -> None:
    attempts: Attempts = request.app.state.pin_attempts
    if not x_owner_pin:
        raise HTTPException(401, "This needs the owner's PIN.")
    attempts.check(request)
    if not venue.settings.is_pin(x_owner_pin):
        raise attempts.failed(request, "That is not the owner's PIN.")
