"""A screen's view, once or as server-sent events."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Response
from pydantic_core import to_json

from kiosk.web.access import Screen
from kiosk.web.private_view import own_view

HEARTBEAT_SECONDS = 10


def view_response(screen: Screen) -> Response:
    return Response(_view_of(screen), media_type="application/json")


async def view_stream(screen: Screen) -> AsyncIterator[bytes]:
    """The whole view at once, and again whenever it differs. A secret step changes nothing, so it sends nothing."""
    loop = asyncio.get_running_loop()
    sent, heartbeat_due = b"", loop.time() + HEARTBEAT_SECONDS
    with screen.table.followed_by(screen.actor) as has_place:
        while screen.is_current and has_place():
            changed = screen.table.changed
            if (view := _view_of(screen)) != sent:
                sent = view
                yield b"data: %b\n\n" % view
            try:
                async with asyncio.timeout_at(heartbeat_due):
                    await changed.wait()
            except TimeoutError:
                heartbeat_due = loop.time() + HEARTBEAT_SECONDS
                yield b"event: heartbeat\ndata: 1\n\n"


def _view_of(screen: Screen) -> bytes:
    return b'{"table":%b,"you":%b}' % (screen.table.public, to_json(own_view(screen)))
