"""A bound on the connections that the server holds."""

import asyncio
import time
from collections import Counter
from typing import cast

from uvicorn.protocols.http.h11_impl import H11Protocol

# A browser keeps up to six, and a full café has 216 screens.
MAX_CONNECTIONS = 1500


class Connection(H11Protocol):
    """Past the limit, the address with the most connections loses its oldest, so that a hog keeps nobody out.

    uvicorn's own limit refuses the newcomer, and it never closes a connection that has not finished a request.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.made_at, self.address = time.monotonic(), self.client[0] if self.client else ""
        if len(self.connections) > MAX_CONNECTIONS:
            connections = cast("set[Connection]", self.connections)
            ((hog, _),) = Counter(each.address for each in connections).most_common(1)
            oldest = min((each for each in connections if each.address == hog), key=lambda each: each.made_at)
            connections.discard(oldest)
            oldest.transport.abort()
