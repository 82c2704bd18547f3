"""Runs the network on a part of a photo."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import onnxruntime

from vision import channels, threads
from vision.arrays import Floats, Ints, Mask, Picture

WEIGHTS = Path(__file__).with_name("evidence.onnx")
MAT_WEIGHTS = WEIGHTS.with_name("mat_evidence.onnx")  # for photos that `on_mat.balanced` has prepared
_SAMPLES = 4  # each way, for one pixel of a much smaller picture: averaging them all is slow

Window = tuple[int, int, int, int]  # left, top, right, bottom
# The network errs differently on a mirrored or turned picture, so the mean of several is cleaner.
Attitudes = tuple[tuple[bool, int], ...]  # whether mirrored, and then how many quarter turns
AS_IT_IS: Attitudes = ((False, 0),)
UPRIGHT: Attitudes = ((False, 0), (True, 0))
EVERY_WAY: Attitudes = ((False, 0), (True, 1), (True, 2), (False, 3))


def peaks(heat: Floats) -> Mask:
    return np.asarray(heat == cv2.dilate(heat, np.ones((5, 5), np.uint8)))


@dataclass(frozen=True)
class Evidence:
    """The network's maps as (channel, row, column). Their point `p` is at `corner + p / scale` in the photo."""

    maps: Floats
    corner: Floats
    scale: Floats
    photo: Picture

    @property
    def photo_size(self) -> Floats:
        return np.array(self.photo.shape[1::-1])

    @cached_property
    def solid(self) -> Floats:
        """How likely each pixel is to show a part, plain or odd."""
        return np.asarray(1 - self.maps[channels.BACKGROUND])

    def to_photo(self, points: Floats) -> Floats:
        return np.asarray(self.corner + points / self.scale)

    def from_photo(self, points: Floats) -> Floats:
        return np.asarray((points - self.corner) * self.scale)

    def photo_points(self, mask: Mask) -> Floats:
        return self.to_photo(np.argwhere(mask)[:, ::-1] + 0.5)

    def spots_at(self, photo_points: Floats) -> tuple[Ints, Ints]:
        """The rows and the columns of those that fall on the maps."""
        spots = np.floor(self.from_photo(photo_points)).astype(int)
        columns, rows = spots[((spots >= 0) & (spots < self.maps.shape[:0:-1])).all(axis=1)].T
        return rows, columns

    def share_in(self, mask: Mask, photo_points: Floats) -> float:
        return float(mask[self.spots_at(photo_points)].sum()) / len(photo_points)

    def pitch(self, where: Floats) -> float:
        """Map pixels to a stud, on average over the weights `where`."""
        log_pitch = np.average(self.maps[channels.LOG_PITCH], weights=where * self.solid**2 + 1e-9)
        return float(np.exp(log_pitch)) * channels.PITCH_PX / channels.STRIDE

    def pixels(self, zoom: float = 1) -> Picture:
        """The photo under the maps, with `zoom` pixels to each of theirs."""
        size = np.array(self.maps.shape[:0:-1])
        (left, top), (right, bottom) = np.rint([self.corner, self.to_photo(size)]).astype(int)
        part, size, share = self.photo[top:bottom, left:right], np.rint(size * zoom).astype(int), zoom * self.scale[0]
        if share < 1 / _SAMPLES:
            part = cv2.resize(part, (_SAMPLES * size).tolist())
        return cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA if share < 1 else cv2.INTER_LINEAR)

    def at_frame(self, mask: Mask) -> bool:
        """Whether the mask reaches the photo's border."""
        spots, (right, bottom) = np.argwhere(mask)[:, ::-1] + 0.5, self.from_photo(self.photo_size)
        return bool((spots < self.from_photo(np.zeros(2)) + 1.6).any() or (spots > (right - 1.6, bottom - 1.6)).any())

    def cropped(self, window: Window) -> "Evidence":
        left, top, right, bottom = window
        maps = np.ascontiguousarray(self.maps[:, top:bottom, left:right])
        return Evidence(maps, self.to_photo(np.array([left, top])), self.scale, self.photo)


class Eye(Protocol):
    def look(self, photo: Picture, window: Window, zoom: float, attitudes: Attitudes = AS_IT_IS) -> Evidence: ...


def session(weights: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads.CORES
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads starve the search
    return onnxruntime.InferenceSession(weights.read_bytes(), options, ["CPUExecutionProvider"])


kept_session = cache(session)  # for the small networks, which all readers share


class Network:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights

    @cached_property
    def _net(self) -> onnxruntime.InferenceSession:
        """Loaded at the first look, as most users need only one of the networks."""
        return session(self._weights)

    def look(self, photo: Picture, window: Window, zoom: float, attitudes: Attitudes = AS_IT_IS) -> Evidence:
        """The evidence in a window of an RGB photo, enlarged by about `zoom`."""
        left, top, right, bottom = window
        size = np.array([right - left, bottom - top])
        width, height = (np.maximum(1, np.rint(size * zoom / channels.STRIDE)).astype(int) * channels.STRIDE).tolist()
        part = photo[top:bottom, left:right]
        # Exact halving is many times faster than other ratios. It may drop a last row or column.
        halvings = max(0, int(np.log2(0.8 / zoom)))
        if halvings and (size >> halvings).all():
            size = size >> halvings << halvings
            part = part[: size[1], : size[0]]
            for _ in range(halvings):
                part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        resampling = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        rgb: Floats = cv2.resize(part.astype(np.float32), (width, height), interpolation=resampling) / 255
        rgb = cv2.copyMakeBorder(
            rgb, 0, -height % channels.SIZE_STEP, 0, -width % channels.SIZE_STEP, cv2.BORDER_REPLICATE
        )
        picture = channels.network_input(rgb)
        columns, rows = width // channels.STRIDE, height // channels.STRIDE
        maps, *others = (self._maps(picture, *attitude)[:, :rows, :columns] for attitude in attitudes)
        maps = np.ascontiguousarray(maps)
        for other in others:
            maps += other
        if others:
            maps /= len(attitudes)
        return Evidence(maps, np.array([left, top]), (columns, rows) / size, photo)

    def _maps(self, picture: Floats, mirror: bool, quarters: int) -> Floats:
        shown = np.ascontiguousarray(np.rot90(picture[:, ::-1] if mirror else picture, quarters))
        maps = channels.turned(self._net.run(None, {"picture": shown[None]})[0][0], -quarters)
        return channels.mirrored(maps) if mirror else maps
