"""Turns away other web sites and floods before any route sees them, and sets the headers that keep our pages ours."""

from aiolimiter import AsyncLimiter
from cachetools import LRUCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kiosk.web.network import is_loopback, is_own_name
from kiosk.web.origins import address_of, host_named_by, is_local
from kiosk.web.venue import Venue

# A page that opens on the longest round asks for 500 pictures at once.
MAX_REQUESTS, RATE_SECONDS = 2000, 20

_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guards:
    def __init__(self, app: ASGIApp, venue: Venue) -> None:
        self._app, self._venue = app, venue
        self._rates: LRUCache[str, AsyncLimiter] = LRUCache(4096)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-store" if scope["path"].startswith("/api/") else "no-cache")
            await send(message)

        request = HTTPConnection(scope)
        if not is_loopback(address_of(request)):
            self._venue.reached_from_outside = True
        refusal = self._if_foreign(request) or await self._if_too_fast(request)
        return await (refusal or self._app)(scope, receive, send_with_headers)

    def _if_foreign(self, request: HTTPConnection) -> JSONResponse | None:
        scope, headers, name = request.scope, request.headers, host_named_by(request)
        # A foreign name that points here is how a web page would get round the browser's same-origin rule.
        if not (is_own_name(name) or name in (scope["server"][0], self._venue.host.lower())):
            return JSONResponse({"detail": "Reach this server by its own address."}, 421)
        same_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        same_origin = headers.get("origin") in (None, f"{scope['scheme']}://{headers.get('host')}")
        if scope["path"].startswith("/api/") and not (same_site and same_origin):
            return JSONResponse({"detail": "Requests from other sites are refused."}, 403)
        return None

    async def _if_too_fast(self, request: HTTPConnection) -> JSONResponse | None:
        if is_local(request):
            return None
        if (rate := self._rates.get(address := address_of(request))) is None:
            rate = self._rates[address] = AsyncLimiter(MAX_REQUESTS, RATE_SECONDS)
        if not rate.has_capacity():
            return JSONResponse({"detail": "Too many requests. Wait a moment."}, 429, {"retry-after": "1"})
        await rate.acquire()
        return None
