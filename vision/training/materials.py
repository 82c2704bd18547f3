"""Plastic colours, and procedural textures for tables. All results are linear RGB."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator

from calibration.arrays import linear
from calibration.mat import sheet
from vision.arrays import Floats
from vision.palette import SHADES, from_hex

SIDE = 512
TEXTURE_COUNT = 360
MAT_PRINTS = 32
MAT_TEXELS_PER_MM = 4

_TABLES = "E8E8E4 D8D8D8 E4DCCB D2C0A0 C89C64 A87040 6B4028 3A2A22 909090 505258 1E1E20 2F6B48 3C4C80"
_PHOTOS = ("brick", "grass", "gravel", "coffee", "astronaut", "rocket", "chelsea", "page", "camera", "coins")


def plastic(rng: Generator, colour: str) -> Floats:
    shades = SHADES[colour]
    first, second = (shades[int(len(shades) * rng.random() ** 1.6)] for _ in range(2))
    mix = rng.uniform(0, 0.4)
    tint = np.exp(rng.normal(0, 0.02 if colour in ("white", "grey") else 0.08, 3))
    return np.asarray(np.clip(((1 - mix) * first + mix * second) * tint, 0.004, 0.92))


def table_colour(rng: Generator) -> Floats:
    if rng.random() < 0.17:
        return np.asarray(rng.uniform(0.1, 0.9, 3) ** 2.2)
    codes = _TABLES.split()
    colour = from_hex(codes[int(len(codes) * rng.random() ** 1.5)])
    return np.asarray(np.clip(colour * np.exp(rng.normal(0, 0.05, 3) + rng.normal(-0.08, 0.15)), 0, 0.88))


def _noise(rng: Generator, rows: int, columns: int) -> Floats:
    return cv2.resize(rng.normal(size=(rows, columns)).astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _clouds(rng: Generator) -> Floats:
    slope = rng.uniform(-0.6, 0.3)
    layers = np.sum([_noise(rng, n, n) * n**slope for n in (4, 10, 24, 60, 150, 400)], axis=0)
    return np.asarray(layers / layers.std())


def _scratches(rng: Generator, count: int) -> Floats:
    marks = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(count):
        start = rng.integers(0, SIDE, 2)
        end = start + rng.normal(0, rng.choice([1, 8, 40]), 2).astype(int)
        cv2.line(marks, start.tolist(), end.tolist(), int(rng.integers(40, 255)), 1, cv2.LINE_AA)
    return marks / 255


def _plain(rng: Generator) -> Floats:
    return np.asarray(np.exp(_clouds(rng) * rng.uniform(0, 0.05) - _scratches(rng, int(rng.integers(12))) * 0.5))


def _speckled(rng: Generator) -> Floats:
    return np.asarray(np.exp(_clouds(rng) * rng.uniform(0.05, 0.3)))


def _wood(rng: Generator) -> Floats:
    rows = np.arange(SIDE)[:, None]
    rings = np.sin(rows * rng.uniform(0.1, 0.9) + _noise(rng, 10, 4) * rng.uniform(0.5, 6)) * rng.random()
    fibres = _noise(rng, 300, int(rng.integers(4, 50))) * rng.random() + _noise(rng, 50, 4) * rng.random()
    joints = (rows % rng.integers(60, 400) < 2) * rng.uniform(-0.3, 1.2)
    grain = (rings + fibres) * rng.uniform(0.03, 0.28) - joints + _scratches(rng, int(rng.choice([0, 0, 200, 500])))
    return np.asarray(np.exp(grain[..., None] * np.array([0.85, 1, 1.2])))


def _cloth(rng: Generator) -> Floats:
    wave = np.sin(np.arange(SIDE) * rng.uniform(0.8, 2.5))
    threads = np.outer(wave, wave) * rng.random() + _noise(rng, 400, 60) + _noise(rng, 60, 400)
    return np.asarray(np.exp(threads * rng.uniform(0.02, 0.15) + _noise(rng, 6, 14) * rng.uniform(0, 0.15)))


def _printed(rng: Generator) -> Floats:
    """Dots, ruled lines, grids and checks."""
    phase = np.abs(np.arange(SIDE) / rng.choice([8, 8, 12, 16, 16, 16, 32, 64]) % 1 - 0.5) * 2
    x, y = np.meshgrid(phase, phase)
    patterns = [
        *[np.hypot(x, y)] * 8,
        np.maximum(x, y),
        np.maximum(x, y),
        4 * x,
        4 * np.minimum(x, y),
        (x > 0.5) ^ (y > 0.5),
    ]
    ink = np.clip((rng.uniform(0.4, 0.8) - patterns[rng.integers(len(patterns))]) * 6 + 0.5, 0, 1)
    shade = rng.uniform(0.02, 0.12) if rng.random() < 0.75 else rng.uniform(0.2, 1, 3)
    return np.asarray(1 + ink[..., None] * (shade - 1))


def _collage(rng: Generator) -> Floats:
    paper = np.full((SIDE, SIDE, 3), 200, np.uint8)
    for _ in range(rng.integers(4, 50)):
        ink = (rng.integers(0, 255, rng.choice([1, 3])) * np.ones(3)).tolist()
        spot, size, kind = rng.integers(0, SIDE, 2), int(rng.integers(5, 90)), rng.integers(5)
        if kind == 0:
            cv2.circle(paper, spot.tolist(), size // 2, ink, int(rng.choice([-1, 2])), cv2.LINE_AA)
        elif kind == 1:
            cv2.fillPoly(paper, [(spot + rng.normal(0, size, (3, 2))).astype(np.int32)], ink, cv2.LINE_AA)
        elif kind == 2:
            cv2.line(paper, spot.tolist(), rng.integers(0, SIDE, 2).tolist(), ink, size // 8 + 1, cv2.LINE_AA)
        elif kind == 3:
            cv2.rectangle(
                paper, spot.tolist(), (spot + rng.integers(4, 120, 2)).tolist(), ink, int(rng.choice([-1, 6]))
            )
        else:
            text = bytes(rng.integers(48, 122, 9).tolist()).decode()
            cv2.putText(paper, text, spot.tolist(), cv2.FONT_HERSHEY_SIMPLEX, size / 60, ink, 2, cv2.LINE_AA)
    return np.asarray((paper / 200) ** 2.2)


def _board(rng: Generator) -> Floats:
    """A printed play mat: a pattern, with borders and strips of colour that look much like a row of bricks."""
    paper = np.broadcast_to(_printed(rng), (SIDE, SIDE, 3)).copy()
    for _ in range(rng.integers(2, 9)):
        left, top, thick = int(rng.integers(SIDE)), int(rng.integers(SIDE)), int(rng.integers(5, 30))
        if rng.random() < 0.7:
            paper[max(0, top - thick) : top + 2 * thick] = 1
            paper[top + thick : top + thick + int(rng.integers(3, 30))] = rng.uniform(0.02, 0.1)
        step = int(thick * rng.uniform(0.7, 2.2))
        for patch in range(rng.integers(2, 12)):
            start = left // 2 + patch * step
            paper[top : top + thick, start : start + step] = 1.2 * plastic(rng, str(rng.choice(list(SHADES)[:8])))
        paper = np.rot90(paper) if rng.random() < 0.5 else paper
    return paper


def _photo(rng: Generator) -> Floats:
    picture = getattr(skimage.data, str(rng.choice(_PHOTOS)))()
    top, left, side = *rng.integers(0, 100, 2), rng.integers(90, 500)
    picture = picture[top : top + side, left : left + side]
    return np.asarray((cv2.resize(picture, (SIDE, SIDE)) / 170 + 0.05) ** rng.uniform(0.7, 2.2))


_MAKERS: tuple[Callable[[Generator], Floats], ...] = (
    *(_plain, _plain, _plain, _plain, _wood, _wood, _wood, _cloth, _cloth, _speckled),
    *(_plain, _plain, _printed, _board, _collage, _collage, _photo, _photo),
)
HOMELY_TEXTURES = 10  # the first of the makers: those that look like a bare table


def printed_number(rng: Generator) -> int:
    """The number of a texture that is a printed mat."""
    numbers = [n for n in range(TEXTURE_COUNT) if _MAKERS[n % len(_MAKERS)] in (_printed, _board)]
    return int(rng.choice(numbers))


@cache
def texture(number: int) -> Floats:
    """A pattern near 1 that multiplies a table's colour."""
    pattern = _MAKERS[number % len(_MAKERS)](np.random.default_rng(number)).reshape(SIDE, SIDE, -1)
    return np.ascontiguousarray(np.broadcast_to(pattern, (SIDE, SIDE, 3)), np.float32)


@cache
def mat() -> Floats:
    """The printed mat in the middle of a square, with y along the rows."""
    ink = linear(sheet(MAT_TEXELS_PER_MM)[::-1].astype(np.float32))
    margin = (ink.shape[1] - len(ink)) // 2
    return np.ascontiguousarray(np.pad(0.05 + 0.95 * ink, ((margin, margin), (0, 0)), "edge")[..., None].repeat(3, -1))


@cache
def mat_print(number: int) -> Floats:
    """The mat from one of many printers."""
    rng, texels = np.random.default_rng([3, number]), mat()
    mottle = cv2.resize(_clouds(rng), texels.shape[:2])[..., None] * rng.choice([0, 0.01, 0.025])
    density = np.exp(rng.normal(0.04, 0.13) + rng.normal(0, 0.015, 3) + mottle)
    return np.asarray(texels**density, np.float32)


@cache
def wear() -> Floats:
    """Scuffs, and the two slopes of the ripples that moulding leaves in a flat face."""
    rng = np.random.default_rng(0)
    scuffs = _scratches(rng, 500) + 0.06 * _clouds(rng)
    return np.stack([scuffs, _noise(rng, 30, 30), _noise(rng, 30, 30)], axis=-1).astype(np.float32)
