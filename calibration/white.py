"""Measures the light on the mat from its bare paper."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.arrays import LINEAR, Floats, Picture
from calibration.contrast import NO_CONTRAST, contrast_of
from calibration.mat import CELL_MM, MARKER_MM, MARKERS_MM, PATCHES_MM, STAGE_GREY, STAGE_MM

_SPOTS_MM = np.stack(np.meshgrid(*[np.linspace(-3, 3, 5)] * 2), axis=-1).reshape(-1, 2)
_BORDER_MM = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]) * (MARKER_MM - CELL_MM) / 2
_CLIPPED = 0.97


@dataclass(frozen=True)
class White:
    """Linear RGB of bare paper at some places, and a slope of light across the sheet that fits them."""

    places_mm: Floats
    colours: Floats
    slope: Floats  # (1, x, y) to log RGB
    clipped: float  # the share of the places that were too bright for the camera
    ink: float = 0.0  # the markers' black, as a share of the paper
    contrast: Floats = field(default_factory=NO_CONTRAST.copy)

    def at(self, points_mm: Floats) -> Floats:
        """Points are (..., 2) or (..., 3); their height is ignored."""
        points = np.asarray(points_mm, float)[..., :2].clip(PATCHES_MM.min(axis=0), PATCHES_MM.max(axis=0))
        nearness = (((points[..., None, :] - self.places_mm) ** 2).sum(axis=-1) + 20**2) ** -1.5
        rest = np.log(self.colours) - _terms(self.places_mm) @ self.slope
        return np.asarray(np.exp(_terms(points) @ self.slope + nearness @ rest / nearness.sum(axis=-1, keepdims=True)))


def even_white(colour: Floats) -> White:
    return White(np.zeros((1, 2)), colour[None], np.zeros((3, 3)), 0.0)


def _terms(points_mm: Floats) -> Floats:
    return np.concatenate([np.ones_like(points_mm[..., :1]), points_mm / 100], axis=-1)


def unclipped(paper: Floats, by_stage: Floats) -> Floats:
    """Linear RGB of paper, with its burnt-out channels raised to what the stage's grey implies."""
    return np.where(paper > _CLIPPED, np.maximum(paper, by_stage), paper)


def measure_white(rgb: Picture, to_photo: Callable[[Floats], Floats], markers: Collection[int]) -> White:
    """`to_photo` takes mat millimetres to pixels. Only paper beside a marker that was seen is known to be bare."""

    def light(places_mm: Floats, spots_mm: Floats = _SPOTS_MM) -> Floats:
        pixels = np.nan_to_num(to_photo(places_mm[:, None] + spots_mm)).clip(0, np.array(rgb.shape[1::-1]) - 1)
        columns, rows = np.moveaxis(pixels.astype(int), -1, 0)
        return np.asarray(np.median(LINEAR[rgb[rows, columns]], axis=1) + 1e-3)

    seen = np.isin(np.arange(len(PATCHES_MM)), list(markers))
    flanked = seen & np.roll(seen, -1)
    places = PATCHES_MM[flanked if flanked.sum() >= 3 else seen | np.roll(seen, -1)]
    reach = np.array(STAGE_MM) - 6
    colours, greys = light(places), light(places.clip(-reach, reach))
    clipped = colours.max(axis=1) > _CLIPPED
    if clipped.any():
        # The stage beside a burnt-out patch still shows the light, as a grey card does.
        ratios = colours[~clipped] / greys[~clipped]
        ratio = np.median(ratios, axis=0) if len(ratios) >= 3 else 1 / LINEAR[STAGE_GREY]
        colours = unclipped(colours, greys * ratio)

    terms, logs, weights = _terms(places), np.log(colours), np.ones(len(places))
    for _ in range(4):
        weighted = terms.T * weights
        slope = np.linalg.solve(weighted @ terms + np.diag([0, 0.05, 0.05]), weighted @ logs)
        misses = logs - terms @ slope
        # A fingertip or a brick is of another hue; a shadow is only darker.
        weights = 1 / (1 + (np.ptp(misses, axis=1) / 0.15) ** 2 + (misses.mean(axis=1) / 0.4) ** 2) ** 2
    bare = weights >= min(0.15, np.median(weights))
    white = White(places[bare], colours[bare], slope, float(clipped.mean()))
    inks = light(MARKERS_MM[seen], _BORDER_MM).sum(axis=1) / white.at(MARKERS_MM[seen]).sum(axis=1)
    ink = float(np.percentile(inks, 25))  # some markers may mirror a lamp
    return replace(white, ink=ink, contrast=contrast_of(greys / colours, ink))
