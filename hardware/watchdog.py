"""Tells systemd that the server is up, and keeps telling it, so that a frozen one is restarted."""

import asyncio
import os
import socket
from contextlib import suppress


async def keep_alive() -> None:
    """Runs on the server's event loop, since that is what must not freeze. Outside systemd it returns at once."""
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    address = "\0" + address[1:] if address.startswith("@") else address
    seconds = int(os.environ.get("WATCHDOG_USEC", 30_000_000)) / 1e6
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.setblocking(False)
        while True:
            with suppress(OSError):  # as while systemd is being upgraded
                systemd.sendto(b"READY=1\nWATCHDOG=1", address)
            await asyncio.sleep(seconds / 4)
