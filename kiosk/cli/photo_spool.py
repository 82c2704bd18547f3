"""Keeps a batch's memory down: a photo that is costly to decode is decoded before the reader is loaded beside it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from vision.photo import PhotoError, decoding_megabytes, load_photo

_SPARE_MEGABYTES = 60  # what a loaded reader leaves of 300; a phone's usual 12 megapixels fit in any format but WebP


class PhotoSpool:
    """Those of `files` that are costly wait on disk, already shrunk."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._kept: dict[Path, Path] = {}
        self._folder: TemporaryDirectory[str] | None = None
        for number, file in enumerate(files):
            with suppress(PhotoError, OSError):  # a bad photo is reported in its turn; a full disk costs only memory
                if file not in self._kept and decoding_megabytes(file) > _SPARE_MEGABYTES:
                    self._folder = self._folder or TemporaryDirectory(prefix="koan-")
                    np.save(kept := Path(self._folder.name, f"{number}.npy"), load_photo(file))
                    self._kept[file] = kept

    def load(self, file: Path) -> NDArray[np.uint8]:
        return np.load(self._kept[file]) if file in self._kept else load_photo(file)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
