"""Mends what a camera burnt out. Balanced by paper that is brighter still, a white brick would turn grey or azure."""

from functools import reduce

import cv2
import numpy as np

from vision.arrays import Picture

_BURNT = np.rint(np.interp(np.arange(256), (240, 252), (0, 255))).astype(np.uint8)  # JPEG blurs the camera's limit


def _raised(levels: Picture, to: Picture, shares: Picture) -> Picture:
    """`shares` of the way are in 255ths."""
    return np.asarray(cv2.add(levels, cv2.multiply(cv2.subtract(to, levels), shares, scale=1 / 255)))


def mended(balanced: Picture, photo: Picture, paper_level: int) -> Picture:
    """A channel that is burnt out in the photo is raised to the pixel's brightest; if all are, to the paper."""
    levels, burnt = cv2.split(balanced), cv2.split(cv2.LUT(photo, _BURNT))
    brightest = _raised(reduce(cv2.max, levels), np.full_like(levels[0], paper_level), reduce(cv2.min, burnt))
    return np.asarray(cv2.merge([_raised(one, brightest, share) for one, share in zip(levels, burnt, strict=True)]))
