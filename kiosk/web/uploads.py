"""Takes in a photo, within limits on its time and on the memory that all tables' photos hold between them."""

import asyncio
from io import BytesIO
from typing import Self

from fastapi import HTTPException, Request

from kiosk.web.venue import Venue

MAX_PHOTO_BYTES = 30_000_000
MAX_BYTES_IN_HAND = 120_000_000
UPLOAD_SECONDS = 60


class Upload:
    """Its bytes count against the limit until the `with` ends, since they are held until the reader is done."""

    def __init__(self, request: Request, venue: Venue) -> None:
        self._request, self._venue = request, venue
        self._held = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._venue.photo_bytes_in_hand -= self._held

    async def received(self) -> tuple[bytes]:
        photo = BytesIO()
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                async for chunk in self._request.stream():
                    if self._venue.photo_bytes_in_hand + len(chunk) > MAX_BYTES_IN_HAND:
                        raise HTTPException(503, "Many photos are waiting. Try again in a moment.")
                    self._venue.photo_bytes_in_hand += len(chunk)
                    self._held += photo.write(chunk)
        except TimeoutError:
            raise HTTPException(408, "The photo took too long to arrive.") from None
        return (photo.getvalue(),)
