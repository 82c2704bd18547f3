"""What is wrong with a camera's picture of the stage, and what to do about it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import cv2
import numpy as np

from calibration.arrays import LINEAR, Floats, Picture
from calibration.mat import CELL_MM, CORNERS_MM, MARKER_MM, MARKERS_MM
from calibration.mat_finding import MatView

Fault = Literal[
    "too dark", "too bright", "uneven", "glare", "no mat", "too far", "cut off", "too steep", "too low", "blurred"
]
LIGHT_FAULTS = ("too dark", "too bright", "uneven", "glare", "light changed")

_DIMMEST_PAPER = 0.1
_FEWEST_PX_A_STUD = 18
_LOWEST_DEGREES, _STEEPEST_DEGREES = 22, 56
_KOAN_MM = np.array([(x, y, z) for x in (-60, 60) for y in (-45, 45) for z in (0, 60)])


class Advice(NamedTuple):
    fault: Fault | Literal["moved", "light changed", "other camera"]
    words: str


NO_MAT = Advice("no mat", "The mat is not in view. Lay it flat under the camera, with its markers clear.")
_TOO_DARK = Advice("too dark", "It is too dark. Add a lamp above the stage.")
_TOO_BRIGHT = Advice("too bright", "The picture is burnt out. Move the stage out of the sun, or dim the lamp.")


def advice_on(rgb: Picture, view: MatView | None) -> list[Advice]:
    """With no view of the mat, only the brightness can be judged."""
    if view is None:
        light = LINEAR[rgb[::8, ::8]].mean(axis=-1)
        return [_TOO_DARK] * bool(np.percentile(light, 98) < 0.04) + [_TOO_BRIGHT] * bool(np.median(light) > 0.97)
    return [*_on_light(rgb, view), *_on_aim(rgb, view)]


def _sampled(rgb: Picture, view: MatView, points_mm: Floats) -> Floats:
    """Linear grey at points of shape (row, column, xy)."""
    pixels = (view.project(points_mm) - 0.5).astype(np.float32)
    return np.asarray(cv2.LUT(cv2.remap(rgb, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR), LINEAR).mean(axis=-1))


def _on_light(rgb: Picture, view: MatView) -> Iterator[Advice]:
    whites = view.white.colours.mean(axis=1)
    if np.median(whites) < _DIMMEST_PAPER:
        yield _TOO_DARK
    elif view.white.clipped > 0.6:
        yield _TOO_BRIGHT
    elif np.percentile(whites, 90) > 4 * np.percentile(whites, 10):
        yield Advice("uneven", "One side of the mat is in deep shade. Light it from above, or from both sides.")
    x, y = view.stage_mm
    stage = np.stack(np.meshgrid(np.linspace(5 - x, x - 5, 24), np.linspace(5 - y, y - 5, 16)), axis=-1)
    middles = MARKERS_MM[list(view.markers)][:, None]
    borders = middles + (CORNERS_MM[0] - MARKERS_MM[0]) * (1 - 1.3 * CELL_MM / MARKER_MM)
    ink, grey = (_sampled(rgb, view, points) / view.white_at(points).mean(axis=-1) for points in (borders, stage))
    if (np.median(ink, axis=1) > 0.45).sum() > 1 or (grey > 0.75).mean() > 0.2:
        yield Advice("glare", "A lamp glares off the mat. Move it to the camera's side, and use matt paper.")


def _on_aim(rgb: Picture, view: MatView) -> Iterator[Advice]:
    px_per_mm = view.focal_px / float(np.linalg.norm(view.shift_mm))
    koan = view.project(_KOAN_MM) / view.size_px
    if koan.min() < 0 or koan.max() > 1:
        yield Advice("cut off", "A koan would be cut off. Aim at the middle of the stage, or move the camera back.")
    elif 8 * px_per_mm < _FEWEST_PX_A_STUD:
        yield Advice("too far", "The camera is too far away. Bring it closer, until the mat fills the picture.")
    if view.elevation_degrees > _STEEPEST_DEGREES:
        yield Advice("too steep", "The camera looks down too steeply to see the sides of bricks. Lower it.")
    elif view.elevation_degrees < _LOWEST_DEGREES:
        yield Advice("too low", "The camera is too low to see the studs. Raise it.")
    if _edge_width_mm(rgb, view) > max(1.0, 3.5 / px_per_mm):
        yield Advice("blurred", "The picture is blurred. Wipe the lens, and focus on the stage.")


def _edge_width_mm(rgb: Picture, view: MatView) -> float:
    """How far it is from ink to paper, across each marker's sharpest side: the one that is not foreshortened."""
    across = np.linspace(-2.5, 2.5, 26)
    outwards = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])[:, None] * (MARKER_MM / 2 + across)[:, None]
    lines = MARKERS_MM[list(view.markers)][:, None, None] + outwards
    levels = _sampled(rgb, view, lines.reshape(-1, len(across), 2)).reshape(-1, 4, len(across))
    steepest = (levels[..., 2:] - levels[..., :-2]).max(axis=-1) / (across[2] - across[0])
    return float(np.median((np.ptp(levels, axis=-1) / np.maximum(steepest, 1e-4)).min(axis=1)))
