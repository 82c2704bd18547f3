"""Runs the app under uvicorn."""

import socket
import sys

import uvicorn

from kiosk.web.app import create_app
from kiosk.web.connections import Connection
from kiosk.web.venue import Venue
from referee.game.ledger import DamageError

_BACKLOG = 512
_OPEN_FILES = 4096
_UNREAD_SECONDS = 60


class Server(uvicorn.Server):
    """It stops as soon as the database turns out to be damaged, and `damage` then says how."""

    def __init__(self, venue: Venue) -> None:
        config = uvicorn.Config(
            create_app(venue),
            http=Connection,
            ws="none",
            backlog=_BACKLOG,
            forwarded_allow_ips=["127.0.0.1", "::1"],  # whatever the environment says
            log_level="warning",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self.damage: str | None = None
        self._venue = venue
        venue.ledger.on_damage = self._stop_for

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # An event stream ends only with its table, and uvicorn waits for every response to end.
        await self._venue.close_tables()
        await super().shutdown(sockets)

    def _stop_for(self, damage: DamageError) -> None:
        self.damage, self.should_exit = str(damage), True


def listen(host: str, port: int) -> socket.socket:
    _allow_open_files()
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # asyncio does not set this on a socket made here, and without it each response waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Otherwise the stream of a phone that has left the building lasts a quarter of an hour.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * _UNREAD_SECONDS)
    return listener


def _allow_open_files() -> None:
    """Most systems start a process with 256 or 1,024, and one that runs out cannot even open its database."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, _OPEN_FILES) if hard > 0 else _OPEN_FILES, hard))
