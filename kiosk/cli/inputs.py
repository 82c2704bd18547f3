"""Turns the INPUT arguments into koans. Picture libraries are imported only once a photo is met."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from click import format_filename, get_current_context

from kiosk.cli.reader_loading import loaded_reader
from referee.catalogue import COLOURS
from referee.koan import ImpossibleKoanError
from referee.koan_file import KoanFileError, is_koan_file, koan_texts, parse_koan
from vision.reading import Reading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kiosk.cli.photo_spool import PhotoSpool
    from vision.reader import Reader

MAX_VIEWS = 6

# What phones, file managers and people leave in a folder of photos. A photo itself may have any name.
_NOT_VIEWS = (".aae", ".db", ".ini", ".json", ".jsonl", ".md", ".mov", ".mp4", ".svg", ".toml", ".txt", ".xmp")


class InputError(ValueError):
    """One input cannot be used. The others still can."""


class Found(NamedTuple):
    """A koan file's koan counts as a sure reading of no photos. `seconds` leaves out decoding and start-up."""

    reading: Reading
    photos: "Sequence[NDArray[np.uint8]]" = ()
    seconds: float = 0.0


class Input(NamedTuple):
    name: str
    find: Callable[[], Found]
    """Raises `InputError`."""


class Finder:
    def __init__(self, colours: Collection[str]) -> None:
        self._colours = colours
        self._file_colours = dict.fromkeys([*COLOURS, *colours])
        self._photo_paths: list[Path] = []

    def inputs(self, paths: Sequence[Path], as_views: bool) -> list[Input]:
        """One input for each koan: a `.jsonl` gives several, and several views give one."""
        if as_views:
            return [Input(" + ".join(map(format_filename, paths)), partial(self._in_photos, paths))]
        inputs: list[Input] = []
        for path in paths:
            if is_koan_file(path):
                inputs += self._in_koan_file(path)
            else:
                self._photo_paths.append(path)
                inputs.append(Input(format_filename(path), partial(self._in_photos, [path])))
        return inputs

    def _in_koan_file(self, path: Path) -> Iterator[Input]:
        name = format_filename(path)
        try:
            texts = koan_texts(path)
        except KoanFileError as error:
            yield Input(name, partial(_refuse, str(error)))
            return
        for line, text in texts:
            yield Input(f"{name}:{line}" if line else name, partial(self._in_text, text))

    def _in_text(self, text: str) -> Found:
        try:
            return Found(Reading("sure", parse_koan(text, self._file_colours)))
        except (KoanFileError, ImpossibleKoanError) as error:
            raise InputError(error) from None

    def _in_photos(self, paths: Sequence[Path]) -> Found:
        from vision.photo import PhotoError

        photos = []
        for file in _views_in(paths):
            try:
                photos.append(self._spool.load(file))
            except PhotoError as error:
                raise InputError(error if [file] == paths else f"{format_filename(file.name)}: {error}") from None
        # The reader is built after the first decoding, so that a huge photo has the memory to itself.
        reader = self._reader
        started = perf_counter()
        try:
            reading = reader.read(photos, self._colours)
        except Exception as error:  # a fault that one odd picture brings out must not cost the rest of a batch
            raise InputError(f"the reader failed on this picture, which is a bug: {error!r}") from error
        return Found(reading, photos, perf_counter() - started)

    @cached_property
    def _reader(self) -> "Reader":
        return loaded_reader()

    @cached_property
    def _spool(self) -> "PhotoSpool":
        from kiosk.cli.photo_spool import PhotoSpool

        later: list[Path] = []
        for path in self._photo_paths[1:]:
            with suppress(InputError):
                later += _views_in([path])
        return get_current_context().with_resource(closing(PhotoSpool(later)))


def _views_in(paths: Sequence[Path]) -> list[Path]:
    files = [file for path in paths for file in _photos_at(path)]
    if len(files) > MAX_VIEWS:
        raise InputError(
            f"{len(files)} photos, but one koan may have at most {MAX_VIEWS} views;"
            " to read them as separate koans, name each photo"
        )
    return files


def _photos_at(path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            return [path]
        files = [file for file in sorted(path.iterdir()) if file.is_file() and not file.name.startswith(".")]
    except OSError as error:
        raise InputError(error.strerror) from None
    if views := [file for file in files if file.suffix.lower() not in _NOT_VIEWS]:
        return views
    raise InputError("the folder holds no photos")


def _refuse(message: str) -> Found:
    raise InputError(message)
