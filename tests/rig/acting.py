"""Hands that come and go over the mat, and a reader that knows towers of plain blocks by their colours."""

from functools import cache

import cv2
import numpy as np
from tabletop_photos import Shot, develop

from referee.koan import Koan, Piece
from vision.reading import Doubt, Outline, Reading

FPS = 10
SHOT = Shot(size=(480, 360), distance=340, focal=0.9)
ALBEDOS = {
    "red": (0.6, 0.02, 0.02),
    "blue": (0.02, 0.1, 0.55),
    "green": (0.02, 0.35, 0.06),
    "yellow": (0.8, 0.6, 0.02),
    "white": (0.85, 0.85, 0.85),
    "grey": (0.35, 0.36, 0.38),
    "black": (0.02, 0.02, 0.02),
}
_HUES = {"red": 0, "yellow": 26, "green": 66, "blue": 110}


def tower(*colours):
    """From the bottom up."""
    return Koan(tuple(Piece(colour, 0, 0, 3 * level, 4, 2, 3) for level, colour in enumerate(colours)))


@cache
def _table(mat):
    return SHOT.table(mat)


def picture(colours=(), turn=20, at=(0, 0), hand=None, mat=True, skin=(0.5, 0.33, 0.26), **camera):
    canvas = _table(mat).copy()
    SHOT.blocks(canvas, [(ALBEDOS[c], -2, -1, 3 * level, 4, 2, 3) for level, c in enumerate(colours)], turn, at)
    return develop(canvas if hand is None else SHOT.hand(canvas, hand, skin), **camera)


class Scene:
    """A script's frames, each drawn with fresh noise."""

    def __init__(self, **looks):
        self.frames, self._looks, self._stage = [], looks, {}

    def _shoot(self, **now):
        self.frames.append(picture(**{**self._looks, **self._stage, **now}, seed=len(self.frames)))

    def wait(self, seconds=0.4, **now):
        for _ in range(3):
            self._shoot(**now)
        self.frames += self.frames[-3:] * (round(seconds * FPS) // 3)
        return self

    def reach(self, linger=0.0, **stage):
        """A hand comes in, changes the stage to `stage`, stays still for a while, and leaves."""
        self._shoot(hand=(90, 0))
        self._shoot(hand=(10, 0))
        self._stage |= stage
        self.wait(linger, hand=(20, 0))
        self._shoot(hand=(80, 0))
        return self.wait()


class TowerReader:
    """Like the real one, it says when its views show different koans. One view is never sure."""

    def __init__(self):
        self.calls = []

    def read(self, photos):
        return self.conclude([self.study(photo) for photo in photos])

    def conclude(self, views, colours=(), profile=None):
        self.calls.append(len(views))
        names = sorted(views[0], key=lambda colour: -views[0][colour][:, 1].max())
        if not names:
            return Reading("none")
        outlines = [
            Outline(view, piece, tuple(map(tuple, shapes.get(colour, views[0][colour]).tolist())))
            for view, shapes in enumerate(views)
            for piece, colour in enumerate(names)
        ]
        doubts = (Doubt("size", 0, "Is it longer?", "Turn it."),) * (len(views) == 1)
        doubts += (Doubt("views disagree", None, "", ""),) * any(view.keys() != views[0].keys() for view in views)
        return Reading("unsure" if doubts else "sure", tower(*names), doubts, tuple(outlines))

    def study(self, photo, profile=None):
        hue, saturation, value = cv2.split(cv2.cvtColor(photo, cv2.COLOR_RGB2HSV))
        shapes = {}
        for colour, usual in _HUES.items():
            mask = (np.abs((hue.astype(int) - usual + 90) % 180 - 90) < 8) & (saturation > 150) & (value > 60)
            points = cv2.findNonZero(cv2.erode(mask.astype(np.uint8), None))
            if points is not None and len(points) > 40:
                shapes[colour] = cv2.convexHull(points).reshape(-1, 2) / photo.shape[1::-1]
        return shapes
