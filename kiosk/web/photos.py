"""A photo's way to the bench: through the reader, into the ledger, and to the table as a sighting."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from fastapi import HTTPException

from kiosk.samples import SAMPLES
from kiosk.web.access import Screen
from kiosk.web.table import Table
from kiosk.web.venue import Venue
from kiosk.workers.looking import Look, Seen
from kiosk.workers.pool import WorkerError
from referee.catalogue import COLOURS
from referee.game.actions import Show
from referee.game.ledger import photo_name
from referee.game.permissions import check
from referee.game.values import Sighting, Source

if TYPE_CHECKING:
    from calibration.arrays import Picture

MAX_VIEWS = 3


@cache
def samples() -> dict[str, list[str]]:
    """The photos of each sample koan, by the name of its first."""
    labels = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    return {label["photos"][0]: label["photos"] for label in labels}


async def read(
    venue: Venue,
    table: Table,
    source: Source,
    kept: Sequence[str],
    fresh: "tuple[bytes | Picture, ...]",
    may_differ: bool = False,
) -> Seen:
    """`kept` names stored photos of the same koan; those that have been pruned are left out. See `Look`."""
    stored = await asyncio.to_thread(lambda: {name: venue.ledger.photo(table.row.id, name) for name in kept})
    colours = COLOURS if source == "sample" else table.game.box.colours
    views = {name: jpeg for name, jpeg in stored.items() if jpeg}
    profile = venue.rig.profile if source == "camera" else None
    seen = await venue.reader.run(Look(views, fresh, colours, may_differ, profile))
    names = (*seen.sighting.photos, *map(photo_name, seen.jpegs))
    return Seen(seen.jpegs, seen.sighting.model_copy(update={"source": source, "photos": names}))


async def keep(venue: Venue, table: Table, seen: Seen) -> None:
    for jpeg in seen.jpegs:
        await asyncio.to_thread(venue.ledger.keep_photo, table.row.id, jpeg, venue.settings.photo_budget)


async def show(
    screen: Screen,
    key: str,
    source: Source,
    files: Callable[[], Awaitable["tuple[bytes | Picture, ...]"]],
    other_side: bool,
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
            kept = draft.sighting.photos[1 - MAX_VIEWS :] if draft and other_side else ()
            if draft and kept and draft.sighting.source != source:
                source = "photo"  # the camera's profile does not hold for a phone's side of it
            seen = await read(venue, table, source, kept, await files())
            await keep(venue, table, seen)
            await table.act(screen.actor, key, Show(sighting=seen.sighting), moment)
    except WorkerError as error:
        raise HTTPException(503, f"The reader gave up: {error}. Try again, or enter the koan by hand.") from None
    finally:
        table.announce()
