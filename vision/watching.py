"""Watches the stage for the moment at which hands have left and something on it has changed.

It compares thumbnails, so it costs little a frame, and it knows nothing of skin: a hand is whatever new
thing joins the stage to the edge of the picture, which a koan does not.
"""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import LINEAR, Floats, Picture

STILL_SECONDS = 0.06  # for which nothing may move, once the hands have left
RESTING_SECONDS = 8.0  # after this, what reaches in without moving is taken for furniture
UPSET_SECONDS = 1.0  # the same for a change of the whole picture: a knock to the camera, or the lights

_WIDTH, _FINE_WIDTH = 240, 640  # for each frame; and once all is still, so that one more plate shows
_MIDDLE = np.array([(0.15, 0.1), (0.85, 0.1), (0.85, 0.9), (0.15, 0.9)])
_STEP, _HUE, _DEEPER_THAN_SHADOW = 0.24, 0.2, 1.2  # in the log of light
_GRAINS, _SHAKE = 2.6, 0.35
_FEWEST_PIXELS = 12
_UPSET_SHARE = 0.6  # of the picture: an arm changes less, and a mat that has slid mostly more


class Settled(NamedTuple):
    """`rgb` is the frame to read. `upset` says that the whole picture changed, so the koan may not have."""

    rgb: Picture
    upset: bool


class _Thumbnail(NamedTuple):
    """Linear light, and how strong an edge is near each pixel."""

    light: Floats
    edges: Floats


def _steps(levels: Floats) -> Floats:
    return np.asarray(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)))


def _thumbnail(rgb: Picture, width: int) -> _Thumbnail:
    height = max(8, round(width * rgb.shape[0] / rgb.shape[1]))
    # Sampling first reads a small part of a large frame, and averaging after still quietens the noise.
    small = cv2.resize(cv2.resize(rgb, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)
    light = cv2.GaussianBlur(cv2.LUT(small, LINEAR), (3, 3), 0)
    return _Thumbnail(light, _steps(np.log(cv2.cvtColor(light, cv2.COLOR_RGB2GRAY) + _dark(light))))


def _dark(light: Floats) -> float:
    """Added before taking a log, so that the noise of the darkest pixels stays small."""
    return 0.004 + 0.05 * float(light[::6, ::6].mean())


def _gains(now: _Thumbnail, before: _Thumbnail) -> Floats:
    """What exposure and white balance have done to the whole picture."""
    return np.asarray(np.median((now.light[::6, ::6] + 1e-3) / (before.light[::6, ::6] + 1e-3), axis=(0, 1)))


def _changes(now: _Thumbnail, before: _Thumbnail) -> Picture:
    """A soft shadow is no change: it keeps the hue, and has no sudden step."""
    dark = _dark(now.light)
    expected = cv2.transform(before.light, np.diag(_gains(now, before)))
    red, green, blue = cv2.split(np.log((np.minimum(now.light, 1) + dark) / (np.minimum(expected, 1) + dark)))
    level = (red + green + blue) / 3
    steps, hues = _steps(level), cv2.blur(np.maximum(np.abs(red - green), np.abs(blue - green)), (3, 3))
    # A shake of under a pixel shows at every edge, in proportion to its contrast.
    shake = _SHAKE * np.minimum(now.edges, before.edges)
    changed = np.abs(level) > _DEEPER_THAN_SHADOW
    for difference, least in ((steps, _STEP), (hues, _HUE)):
        grain = float(np.median(difference[::6, ::6]))
        changed |= difference > max(least, _GRAINS * grain) + shake
    return np.asarray(changed, np.uint8)


class Watcher:
    """Give it each frame in turn. The first still picture counts as a change."""

    def __init__(self) -> None:
        self.stirring = True
        """Whether something is going on, so that frames are wanted quickly."""
        self.just_left: Picture | None = None
        """The first frame without the hands, until it has moved or settled. It is likely to be the one to read."""
        self._has_hands = False
        self._corners = _MIDDLE
        self._shape: tuple[int, ...] = ()
        self._still: _Thumbnail | None = None
        self._still_since = 0.0
        self._reported: _Thumbnail | None = None
        # More than one, so that taking away what was taken for furniture does not look like another hand.
        self._scenes: deque[_Thumbnail] = deque(maxlen=3)

    def watch(self, points: Floats | None) -> None:
        """Heeds what lies among these points, in fractions of the picture's width and height; or else its middle."""
        self._corners = _MIDDLE if points is None else points

    def see(self, rgb: Picture, seconds: float) -> Settled | None:
        """`seconds` is when the frame was taken. Answers once for each change."""
        now = _thumbnail(rgb, _WIDTH)
        if self._shape != rgb.shape:  # another camera
            self._shape, self._still, self._reported = rgb.shape, None, None
            self._scenes.clear()
        if self._still is None or self._on_stage(_changes(now, self._still)):
            self._still, self._still_since, self.stirring = now, seconds, True
            had_hands, self._has_hands = self._has_hands, self._patience(now) > 0
            self.just_left = rgb if had_hands and not self._has_hands else None
            return None
        if not self.stirring or seconds - self._still_since < STILL_SECONDS:
            return None
        patience = self._patience(now)
        if seconds - self._still_since < patience:
            return None
        rgb = rgb if self.just_left is None else self.just_left
        self.stirring, self._has_hands, self.just_left = False, False, None
        fine = _thumbnail(rgb, int(np.clip(rgb.shape[1] // 2, _WIDTH, _FINE_WIDTH)))
        if self._reported and not self._on_stage(_changes(fine, self._reported)):
            self._scenes[-1] = now
            return None
        self._scenes.append(now)
        self._reported = fine
        return Settled(rgb, patience == UPSET_SECONDS)

    def _patience(self, now: _Thumbnail) -> float:
        """For how long this picture must stay, to count."""
        changes = [_changes(now, scene) for scene in self._scenes]
        if changes and self._is_upset(now, changes[-1]):
            return UPSET_SECONDS
        return RESTING_SECONDS if changes and all(map(self._reaches_in, changes)) else 0

    def _on_stage(self, changes: Picture) -> bool:
        hull = cv2.convexHull((self._corners.clip(-9, 9) * changes.shape[::-1]).astype(np.int32))
        return cv2.countNonZero(changes & cv2.fillConvexPoly(np.zeros_like(changes), hull, (1,))) >= _FEWEST_PIXELS

    def _is_upset(self, now: _Thumbnail, changes: Picture) -> bool:
        if abs(np.log(_gains(now, self._scenes[-1]).mean())) > _DEEPER_THAN_SHADOW:
            return True
        cells = cv2.resize(changes.astype(np.float32), (8, 6), interpolation=cv2.INTER_AREA)
        return bool((cells > 0.01).mean() > _UPSET_SHARE)

    def _reaches_in(self, changes: Picture) -> bool:
        # A sleeve may match the table in places, so gaps are bridged.
        _, blobs = cv2.connectedComponents(cv2.dilate(changes, np.ones((9, 9), np.uint8)))
        at_the_edge = np.setdiff1d(np.concatenate([blobs[0], blobs[-1], blobs[:, 0], blobs[:, -1]]), 0)
        return self._on_stage(np.isin(blobs, at_the_edge) & changes)
