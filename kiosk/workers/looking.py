"""The reader's job: photos in; the small copies to keep, and what was seen, out. Its imports stay in the worker."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from cachetools import LRUCache

from kiosk.workers.pool import Pool
from referee.game.values import Doubt, Outline, Refused, Sighting
from vision import reading as read
from vision.threads import side_by_side

if TYPE_CHECKING:
    from calibration.arrays import Picture
    from calibration.profile import Profile

KEPT_SIDE = 1600  # a kept photo may be read again when the koan's other side is added
KEPT_QUALITY = 88
DEADLINE_SECONDS = 60
_REMEMBERED = 4  # photos whose study is at hand, so that another side costs only its own

Study = TypeVar("Study")


class Reads(Protocol[Study]):
    """As `vision.reader.Reader`."""

    def study(self, photo: "Picture", profile: "Profile | None") -> Study: ...

    def conclude(
        self, studies: Sequence[Study], colours: Collection[str], profile: "Profile | None"
    ) -> read.Reading: ...


class Look(NamedTuple):
    """Views of one koan: those `kept` from before, by name, and the `fresh` files or frames as they came.

    With `may_differ`, the kept views count only if the fresh one turns out to show the same koan.
    `profile` is that of the camera that took them all, if one did.
    """

    kept: dict[str, bytes]
    fresh: "tuple[bytes | Picture, ...]"
    colours: tuple[str, ...]
    may_differ: bool = False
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

    return Looker(Reader())


class Looker(Generic[Study]):
    def __init__(self, reader: Reads[Study]) -> None:
        self._reader, self._lock = reader, Lock()
        self._studies = LRUCache[bytes, Study](_REMEMBERED)

    def __call__(self, job: Look) -> Seen:
        from kiosk.jpeg import to_jpeg

        photos, profile = _loaded(job.fresh), None
        if job.profile and all(map(job.profile.fits, photos)):
            photos, profile = list(map(job.profile.straightened, photos)), job.profile
        kept = [self._recalled(jpeg, profile) for jpeg in job.kept.values()]
        fresh = side_by_side(partial(self._reader.study, profile=profile), photos)
        with ThreadPoolExecutor(1) as aside:  # only now, as the studies' network keeps every core busy
            shrinking = aside.map(partial(to_jpeg, long_side=KEPT_SIDE, quality=KEPT_QUALITY), photos)
            together = self._reader.conclude([*kept, *fresh], job.colours, profile)
            jpegs = tuple(shrinking)
        with self._lock:
            self._studies.update(zip(jpegs, fresh, strict=True))
        if kept and job.may_differ and any(doubt.kind == "views disagree" for doubt in together.doubts):
            return Seen(jpegs, _sighting(self._reader.conclude(fresh, job.colours, profile), ()))
        return Seen(jpegs, _sighting(together, job.kept))

    def _recalled(self, jpeg: bytes, profile: "Profile | None") -> Study:
        with self._lock:
            study = self._studies.get(jpeg)
        return self._reader.study(_loaded([jpeg])[0], profile) if study is None else study


def _loaded(files: "Collection[bytes | Picture]") -> list["Picture"]:
    from vision.photo import PhotoError, load_photo

    try:
        return [load_photo(file) if isinstance(file, bytes) else file for file in files]
    except PhotoError as error:
        raise Refused(f"That photo cannot be used: {error}.") from None


def _sighting(reading: read.Reading, photos: Collection[str]) -> Sighting:
    outlines = (
        Outline(view=o.view, piece=o.piece, points=tuple((round(x, 3), round(y, 3)) for x, y in o.points))
        for o in reading.outlines
    )
    doubts = (Doubt(**asdict(doubt)) for doubt in reading.doubts)
    return Sighting(photos=tuple(photos), koan=reading.koan, doubts=tuple(doubts), outlines=tuple(outlines))
