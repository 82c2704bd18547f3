"""Runs the app under uvicorn."""

import socket

import uvicorn

from kiosk.web.app import create_app
from kiosk.web.venue import Venue


class Server(uvicorn.Server):
    def __init__(self, venue: Venue) -> None:
        config = uvicorn.Config(
            create_app(venue), log_level="warning", ws="none", timeout_keep_alive=60, timeout_graceful_shutdown=5
        )
        super().__init__(config)
        self._venue = venue

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # An event stream ends only with its table, and uvicorn waits for every response to end.
        await self._venue.close_tables()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # asyncio does not set this on a socket made here, and without it each response waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
