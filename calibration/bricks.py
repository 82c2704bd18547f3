"""What plain 2x4 bricks on the table tell: where a camera with no mat is, and their own colour."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import LINEAR, Floats, Picture
from calibration.mat_finding import MatView
from calibration.white import even_white

BRICK_MM = np.array([31.8, 15.8, 9.6])

_CORNERS_MM = (np.array(list(np.ndindex(2, 2, 2))) - (0.5, 0.5, 0)) * BRICK_MM
_WAYS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 24, endpoint=False)]).T
_USUAL_FOCAL = 0.8  # of the picture's long side
_MARGIN_MM = 25


class Brick(NamedTuple):
    """The reader's name for its colour, and its outline without the studs, in pixels."""

    colour: str
    outline_px: Floats


def _rotation(pitch: float, roll: float) -> Floats:
    """Of a camera that looks along y and down by `pitch`."""
    return np.asarray(
        cv2.Rodrigues(np.array([0.0, 0, roll]))[0] @ cv2.Rodrigues(np.array([np.pi / 2 + pitch, 0, 0]))[0]
    )


def _reaches(camera: Floats, places: Floats) -> Floats:
    """How far each brick's outline reaches in each direction from mid-picture. A place is x, y and a heading."""
    pitch, roll, log_height, log_focal = camera
    flat = (_CORNERS_MM[:, 0] + 1j * _CORNERS_MM[:, 1]) * np.exp(1j * places[:, 2:]) + places[:, :2] @ [[1], [1j]]
    points = np.stack([flat.real, flat.imag, 0 * flat.real + _CORNERS_MM[:, 2] - np.exp(log_height)], axis=-1)
    seen = points @ _rotation(pitch, roll).T
    return np.asarray((np.exp(log_focal) * seen[..., :2] / np.maximum(seen[..., 2:], 1) @ _WAYS).max(axis=1))


def _first_guess(outlines: Sequence[Floats], reaches: Floats, pitch: float, focal_px: float) -> Floats:
    rays = np.array([(*(o.min(axis=0) + o.max(axis=0)) / 2 / focal_px, 1) for o in outlines]) @ _rotation(pitch, 0)
    drops = np.maximum(-rays[:, 2], 0.05)
    height = np.median([30 * focal_px / np.ptp(o, axis=0).max() for o in outlines] * drops)
    camera, headings = np.array([pitch, 0, np.log(height), np.log(focal_px)]), np.linspace(0, np.pi, 18)
    places = []
    for ray, drop, reach in zip(rays, drops, reaches, strict=True):
        trials = np.column_stack([np.tile(ray[:2] * (height - 5) / drop, (len(headings), 1)), headings])
        widths = (_reaches(camera, trials) - reach).reshape(len(trials), 2, -1).sum(axis=1)
        places.append(trials[widths.var(axis=1).argmin()])
    return np.concatenate([camera, *places])


def view_from_bricks(outlines_px: Sequence[Floats], size_px: tuple[int, int]) -> MatView:
    """The bricks stand at the corners of the stage. `error_px` says how well they fit, and white is left at 1."""
    outlines = [outline - np.array(size_px) / 2 for outline in outlines_px]
    reaches, usual = np.array([(outline @ _WAYS).max(axis=0) for outline in outlines]), _USUAL_FOCAL * max(size_px)
    noise = 0.02 * np.mean([np.ptp(outline, axis=0).max() for outline in outlines])

    def misses(unknowns: Floats) -> Floats:
        drawn = _reaches(unknowns[:4], unknowns[4:].reshape(-1, 3))
        return np.append((drawn - reaches) / noise, (unknowns[3] - np.log(usual)) / 0.2)

    def refined(unknowns: Floats) -> Floats:
        for _ in range(15):
            now = misses(unknowns)
            slopes = np.array([misses(unknowns + step) - now for step in 1e-4 * np.eye(len(unknowns))]).T / 1e-4
            step = np.linalg.lstsq(slopes, -now, rcond=None)[0]
            unknowns = unknowns + step / max(1, 5 * np.abs(step[:4]).max())
        return unknowns

    fits = [refined(_first_guess(outlines, reaches, np.radians(pitch), usual)) for pitch in (25, 40, 60)]
    best = min(fits, key=lambda unknowns: np.square(misses(unknowns)).sum())
    (pitch, roll, log_height, log_focal), spots = best[:4], best[4:].reshape(-1, 3)[:, :2]
    rotation, middle = _rotation(pitch, roll), (spots.min(axis=0) + spots.max(axis=0)) / 2
    shift = rotation @ (*middle, -np.exp(log_height))
    half_width, half_height = (np.ptp(spots, axis=0) / 2 + _MARGIN_MM).tolist()
    error_px = float(noise * np.sqrt(np.square(misses(best)[:-1]).mean()))
    white = even_white(np.ones(3))
    return MatView(rotation, shift, float(np.exp(log_focal)), size_px, {}, error_px, white, (half_width, half_height))


def top_colour(rgb: Picture, view: MatView, outline_px: Floats) -> tuple[Floats, Floats]:
    """The linear RGB of a brick's top, and where on the table the brick is."""
    ray = np.append((outline_px.mean(axis=0) - np.array(view.size_px) / 2) / view.focal_px, 1) @ view.rotation
    place = (view.position_mm + ray * (view.position_mm[2] - BRICK_MM[2] / 2) / max(-ray[2], 1e-3))[:2]
    rise = np.diff(view.project(np.array([(*place, 0), (*place, BRICK_MM[2])])), axis=0)
    # The outline is the top swept down to the table, so the top is what is left where it overlaps itself raised.
    low, high = (
        cv2.fillPoly(np.zeros(rgb.shape[:2], np.uint8), [np.rint(polygon).astype(np.int32)], (1,))
        for polygon in (outline_px, outline_px + rise)
    )
    pixels = LINEAR[rgb[np.logical_and(low, high)]]
    if len(pixels) == 0:
        pixels = LINEAR[rgb[low > 0]]
    # Studs add shadows and highlights, and more of the first.
    brightness = pixels.sum(axis=1)
    least, most = np.percentile(brightness, (45, 85))
    return np.maximum(np.median(pixels[(brightness >= least) & (brightness <= most)], axis=0), 1e-3), place
