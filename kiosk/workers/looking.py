"""The reader's job: photos in; the small copies to keep, and what was seen, out. Its imports stay in the worker."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from kiosk.workers.pool import Pool
from referee.game.values import Doubt, Outline, Refused, Sighting

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from vision.reading import Reading

KEPT_SIDE = 1600  # a kept photo is read again when the koan's other side is added
KEPT_QUALITY = 88
DEADLINE_SECONDS = 60


class Reads(Protocol):
    def read(self, photos: Sequence["NDArray[np.uint8]"], colours: Collection[str]) -> "Reading": ...


class Look(NamedTuple):
    """Views of one koan: those `kept` from before, and the `fresh` files as they came."""

    kept: tuple[bytes, ...]
    fresh: tuple[bytes, ...]
    colours: tuple[str, ...]


class Seen(NamedTuple):
    """`jpegs` are the fresh photos, small and with no metadata. The sighting has no photo names yet."""

    jpegs: tuple[bytes, ...]
    sighting: Sighting


def reader_pool() -> Pool[Look, Seen]:
    """One process, as the reader is large; two lanes, so that one slow photo does not hold up the next table's."""
    return Pool(_make_tool, deadline=DEADLINE_SECONDS, lanes=2)


def _make_tool() -> Callable[[Look], Seen]:
    from vision.reader import Reader

    return partial(look, Reader())


def look(reader: Reads, job: Look) -> Seen:
    from kiosk.jpeg import to_jpeg
    from vision.photo import PhotoError, load_photo

    try:
        photos = [load_photo(file) for file in (*job.kept, *job.fresh)]
    except PhotoError as error:
        raise Refused(f"That photo cannot be used: {error}.") from None
    reading = reader.read(photos, job.colours)
    outlines = (
        Outline(view=o.view, piece=o.piece, points=tuple((round(x, 3), round(y, 3)) for x, y in o.points))
        for o in reading.outlines
    )
    doubts = (Doubt(**asdict(doubt)) for doubt in reading.doubts)
    return Seen(
        tuple(to_jpeg(photo, KEPT_SIDE, KEPT_QUALITY) for photo in photos[len(job.kept) :]),
        Sighting(koan=reading.koan, doubts=tuple(doubts), outlines=tuple(outlines)),
    )
