"""The reader's job: photos in; the small copies to keep, and what was seen, out. Its imports stay in the worker."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from kiosk.workers.pool import Pool
from referee.game.values import Doubt, Outline, Refused, Sighting
from vision import reading as read

if TYPE_CHECKING:
    from calibration.arrays import Picture
    from calibration.profile import Profile

KEPT_SIDE = 1600  # a kept photo is read again when the koan's other side is added
KEPT_QUALITY = 88
DEADLINE_SECONDS = 60


class Reads(Protocol):
    def read(
        self, photos: Sequence["Picture"], colours: Collection[str], profile: "Profile | None"
    ) -> read.Reading: ...


class Look(NamedTuple):
    """Views of one koan: those `kept` from before, by name, and the `fresh` files or frames as they came.

    With `earlier`, which was seen in the kept views, those count only if the fresh one turns out to show that koan.
    `profile` is that of the camera that took them all, if one did.
    """

    kept: dict[str, bytes]
    fresh: "tuple[bytes | Picture, ...]"
    colours: tuple[str, ...]
    earlier: Sighting | None = None
    profile: "Profile | None" = None


class Seen(NamedTuple):
    """`jpegs` are the fresh photos, small and with no metadata. The sighting names only the kept ones that it used."""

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

    fresh, profile = _loaded(job.fresh), None
    if job.profile and all(map(job.profile.fits, fresh)):
        fresh, profile = list(map(job.profile.straightened, fresh)), job.profile
    read_photos = partial(reader.read, colours=job.colours, profile=profile)
    if job.earlier is None:
        sighting = _sighting(read_photos([*_loaded(job.kept.values()), *fresh]), job.kept)
    else:
        sighting = _turned_or_new(read_photos, job.earlier, job.kept, fresh)
    return Seen(tuple(to_jpeg(photo, KEPT_SIDE, KEPT_QUALITY) for photo in fresh), sighting)


def _loaded(files: "Collection[bytes | Picture]") -> list["Picture"]:
    from vision.photo import PhotoError, load_photo

    try:
        return [load_photo(file) if isinstance(file, bytes) else file for file in files]
    except PhotoError as error:
        raise Refused(f"That photo cannot be used: {error}.") from None


def _turned_or_new(
    read_photos: Callable[[list["Picture"]], read.Reading],
    earlier: Sighting,
    kept: dict[str, bytes],
    fresh: list["Picture"],
) -> Sighting:
    from vision.watching_turns import could_be_one_koan, is_one_koan

    before, alone = _reading(earlier), read_photos(fresh)
    if kept and could_be_one_koan(before, alone):
        together = read_photos([*_loaded(kept.values()), *fresh])
        apart = {view: (before, earlier.photos.index(name)) for view, name in enumerate(kept)}
        if is_one_koan(together, {**apart, len(kept): (alone, 0)}):
            return _sighting(together, kept)
    return _sighting(alone, ())


def _sighting(reading: read.Reading, photos: Collection[str]) -> Sighting:
    outlines = (
        Outline(view=o.view, piece=o.piece, points=tuple((round(x, 3), round(y, 3)) for x, y in o.points))
        for o in reading.outlines
    )
    doubts = (Doubt(**asdict(doubt)) for doubt in reading.doubts)
    return Sighting(photos=tuple(photos), koan=reading.koan, doubts=tuple(doubts), outlines=tuple(outlines))


def _reading(sighting: Sighting) -> read.Reading:
    return read.Reading(
        "none" if sighting.koan is None else "unsure" if sighting.doubts else "sure",
        sighting.koan,
        tuple(read.Doubt(**dict(doubt)) for doubt in sighting.doubts),
        tuple(read.Outline(**dict(outline)) for outline in sighting.outlines),
    )
