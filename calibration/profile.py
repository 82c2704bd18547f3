"""What calibration found out about one camera, and the file that keeps it."""

import shutil
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
import numpy as np
from msgspec import Meta

from calibration.arrays import Picture
from calibration.glimpse import SIZE_PX, gains_since
from calibration.lens import straightened
from calibration.mat_finding import MatView, find_mat
from calibration.white import even_white
from referee.catalogue import COLOURS
from referee.files import json_text, read_at_most, write_whole

FORMAT = 1
MAX_FILE_BYTES = 1_000_000

_GLIMPSE_BYTES = 3 * SIZE_PX[0] * SIZE_PX[1]
Positive = Annotated[float, Meta(gt=0, lt=1e5)]
Side = Annotated[int, Meta(gt=0, lt=100_000)]
Colour = tuple[Positive, Positive, Positive]


class ProfileError(Exception):
    """The file cannot be read or written. What it held is untouched."""


class Profile(msgspec.Struct, frozen=True, kw_only=True):
    """Colours are linear RGB. The pose is as in `MatView`, with its rotation as a Rodrigues vector."""

    format: int = FORMAT
    opencv: str
    size_px: tuple[Side, Side]
    focal_px: Positive
    bend: Annotated[float, Meta(gt=-1, lt=1)]
    has_mat: bool
    turn: tuple[float, float, float]
    shift_mm: tuple[float, float, float]
    stage_mm: tuple[Positive, Positive]
    white: Colour  # of paper in the middle of the stage
    colours: dict[str, Colour]  # of this box's bricks, with paper as 1
    glimpse: Annotated[bytes, Meta(min_length=_GLIMPSE_BYTES, max_length=_GLIMPSE_BYTES)]

    def __post_init__(self) -> None:
        if unknown := self.colours.keys() - set(COLOURS):
            raise ValueError(f"there is no colour {min(unknown)!r}")

    def fits(self, rgb: Picture) -> bool:
        """A frame may have been shrunk, but one of another shape is from another camera."""
        return bool(abs(rgb.shape[1] / rgb.shape[0] * self.size_px[1] / self.size_px[0] - 1) < 0.005)

    def straightened(self, rgb: Picture) -> Picture:
        return straightened(rgb, self._focal_in(rgb), self.bend)

    def mat_in(self, rgb: Picture) -> MatView | None:
        """Like `find_mat`, for a straightened frame. A rig calibrated from bricks has its fixed view in its place."""
        if self.has_mat:
            return find_mat(rgb, self._focal_in(rgb))
        return find_mat(rgb) or self.fixed_view(rgb)

    def fixed_view(self, rgb: Picture) -> MatView:
        """The camera where it was calibrated, in the light that the table now shows."""
        rotation = cv2.Rodrigues(np.array(self.turn, float))[0]
        white = even_white(gains_since(self.glimpse, rgb) * self.white)
        size_px = rgb.shape[1], rgb.shape[0]
        return MatView(rotation, np.array(self.shift_mm), self._focal_in(rgb), size_px, {}, 0.0, white, self.stage_mm)

    def _focal_in(self, rgb: Picture) -> float:
        return float(self.focal_px * rgb.shape[1] / self.size_px[0])


class _Header(msgspec.Struct):
    format: int


def load_profile(path: Path) -> Profile | None:
    """None if the rig has never been calibrated."""
    try:
        text = json_text(read_at_most(path, MAX_FILE_BYTES))
        if (version := msgspec.json.decode(text, type=_Header).format) > FORMAT:
            raise ProfileError(f"{path} has format {version}, and this release reads up to {FORMAT}. Upgrade it.")
        return msgspec.json.decode(text, type=Profile)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise ProfileError(f"{path} cannot be used ({error}). Calibrate again.") from None


def save_profile(profile: Profile | None, path: Path) -> None:
    """None forgets it. A power cut leaves the old one or the new; and the old one is kept beside it, as `.old`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            shutil.copyfile(path, path.with_suffix(".old"))
        if profile is None:
            return path.unlink(missing_ok=True)
        write_whole(path, msgspec.json.format(msgspec.json.encode(profile)))
    except OSError as error:
        raise ProfileError(f"cannot write {path}: {error.strerror}") from None
