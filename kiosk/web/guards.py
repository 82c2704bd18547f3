"""Keeps other web sites out: a foreign Host header, a cross-site request, or a page that would frame or embed ours."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kiosk.web.network import is_loopback, is_own_name
from kiosk.web.venue import Venue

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

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-store" if scope["path"].startswith("/api/") else "no-cache")
            await send(message)

        if scope["client"] and not is_loopback(scope["client"][0]):
            self._venue.reached_from_outside = True
        return await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # A foreign name that points here is how a web page would get round the browser's same-origin rule.
        if "@" in host or not (is_own_name(name) or name in (scope["server"][0], self._venue.host.lower())):
            return JSONResponse({"detail": "Reach this server by its own address."}, 421)
        same_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        same_origin = headers.get("origin") in (None, f"{scope['scheme']}://{host}")
        if scope["path"].startswith("/api/") and not (same_site and same_origin):
            return JSONResponse({"detail": "Requests from other sites are refused."}, 403)
        return None
