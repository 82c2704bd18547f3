"""A photo's way to the bench: through the reader, into the ledger, and to the table as a sighting."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import cache

from fastapi import HTTPException

from kiosk.samples import SAMPLES
from kiosk.web.access import Screen
from kiosk.workers.looking import Look
from kiosk.workers.pool import WorkerError
from referee.catalogue import COLOURS
from referee.game.actions import Show
from referee.game.permissions import check
from referee.game.values import Sighting, Source

MAX_PHOTO_BYTES = 30_000_000
MAX_VIEWS = 3


@cache
def samples() -> dict[str, list[str]]:
    """The photos of each sample koan, by the name of its first."""
    labels = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    return {label["photos"][0]: label["photos"] for label in labels}


async def show(
    screen: Screen, key: str, source: Source, files: Callable[[], Awaitable[tuple[bytes, ...]]], other_side: bool
) -> None:
    """A table has one photo in hand at a time, and `files` is not called before then, which bounds the memory."""
    table, venue = screen.table, screen.venue
    try:
        async with table.reading:
            if table.has_done(screen.actor, key):
                return
            check(table.game, screen.actor, Show(sighting=Sighting()))
            table.announce()
            moment, draft = table.history.moment, table.game.round.draft
            earlier = draft.sighting.photos[1 - MAX_VIEWS :] if draft and other_side else ()
            kept = await asyncio.to_thread(lambda: {name: venue.ledger.photo(table.row.id, name) for name in earlier})
            views = {name: jpeg for name, jpeg in kept.items() if jpeg}
            colours = COLOURS if source == "sample" else table.game.box.colours
            seen = await venue.reader.run(Look(tuple(views.values()), await files(), colours))
            names = [
                await asyncio.to_thread(venue.ledger.keep_photo, table.row.id, jpeg, venue.settings.photo_budget)
                for jpeg in seen.jpegs
            ]
            sighting = seen.sighting.model_copy(update={"source": source, "photos": (*views, *names)})
            await table.act(screen.actor, key, Show(sighting=sighting), moment)
    except WorkerError as error:
        raise HTTPException(503, f"The reader gave up: {error}. Try again, or enter the koan by hand.") from None
    finally:
        table.announce()
