"""Finds the mat's markers in a photo.

ArUco decodes only markers that are sharp and not too slanted, and its corners shrink with blur. So it supplies just a
seed. From there each marker is looked for where it should be, and aligned with its known pattern.
"""

from functools import cache

import cv2
import numpy as np

from calibration.arrays import Floats, Picture
from calibration.mat import CELL_MM, CORNERS_MM, MARKER_MM, MARKERS_MM, dictionary, marker_cells

Sightings = dict[int, Floats]
"""By marker number, its four corners in the photo. As in OpenCV, pixel (0, 0) has its centre at (0, 0)."""

_GLANCE_PX = 640
_SIDE = round(MARKER_MM + 1.5 * CELL_MM)  # of a marker's rectified patch, at a pixel a millimetre
_SLACK = 7  # how far from its expected place a marker is looked for
_SOFTNESS_MM = 1.1
_LIKENESS = 0.9
_FEWEST = 3


def find_markers(rgb: Picture) -> Sightings:
    """Empty unless at least three markers lie as they do on the mat."""
    if min(rgb.shape[:2]) < 64:
        return {}
    seeds, suspects = _decoded(rgb, _GLANCE_PX)
    for size_px in (2 * _GLANCE_PX, 4 * _GLANCE_PX, None):
        if seeds:
            grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
            for start in _starts(seeds):
                if len(found := _grown(grey, start)) >= _FEWEST:
                    return found
        # A closer look is slow, so it needs a reason.
        if size_px is None or size_px >= 4 * max(rgb.shape) or not (seeds or suspects >= _FEWEST):
            break
        seeds, suspects = _decoded(rgb, size_px)
    return {}


def homography(found: Sightings) -> Floats | None:
    """From mat millimetres to pixels."""
    matrix, _ = cv2.findHomography(CORNERS_MM[list(found)].reshape(-1, 2), np.concatenate(list(found.values())))
    return None if matrix is None else np.asarray(matrix)


def mapped(matrix: Floats, points: Floats) -> Floats:
    seen = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(seen[..., :2] / seen[..., 2:])


def _decoded(rgb: Picture, size_px: int) -> tuple[Sightings, int]:
    """What ArUco decodes at this size, and how many other shapes look like markers."""
    height, width = rgb.shape[:2]
    size = np.maximum(np.rint(np.array([width, height]) * size_px / max(width, height)), 16).astype(int)
    small = cv2.cvtColor(cv2.resize(rgb, size.tolist()), cv2.COLOR_RGB2GRAY)
    small = cv2.convertScaleAbs(small, alpha=float(np.clip(200 / (np.percentile(small[::8, ::8], 95) + 1), 1, 5)))
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = size_px // 60 * 2 + 1
    settings.adaptiveThreshConstant = 24
    settings.minMarkerPerimeterRate = 0.045
    settings.maxMarkerPerimeterRate = 1.6
    settings.polygonalApproxAccuracyRate = 0.05
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    settings.errorCorrectionRate = 1.0
    corners, numbers, rejected = cv2.aruco.ArucoDetector(dictionary(), settings).detectMarkers(small)
    seeds = {
        int(number): (quad.reshape(4, 2) + 0.5) * (width, height) / size - 0.5
        for quad, number in zip(corners, () if numbers is None else np.ravel(numbers), strict=True)
    }
    return seeds, sum(_is_dark_on_light(small, quad.reshape(4, 2)) for quad in rejected)


def _is_dark_on_light(grey: Picture, quad: Floats) -> bool:
    rim = np.concatenate([quad, (quad + np.roll(quad, 1, axis=0)) / 2]) - quad.mean(axis=0)
    points = np.rint(quad.mean(axis=0) + np.stack([0.8 * rim, 1.35 * rim])).astype(int)
    points = points.clip(0, np.array(grey.shape[::-1]) - 1)
    inside, outside = grey[points[..., 1], points[..., 0]]
    return bool(np.median(inside) < 0.7 * np.sort(outside)[1])


def _starts(seeds: Sightings) -> list[Sightings]:
    """The seeds that agree on one plane, or failing that the largest few, each alone."""
    starts = [{n: seeds[n]} for n in sorted(seeds, key=lambda n: -cv2.contourArea(seeds[n].astype(np.float32)))[:3]]
    if len(seeds) > 1:
        seen = np.concatenate(list(seeds.values()))
        tolerance = 0.1 * np.ptp(seen.reshape(-1, 4, 2), axis=1).max(axis=1).mean()
        _, fits = cv2.findHomography(CORNERS_MM[list(seeds)].reshape(-1, 2), seen, cv2.RANSAC, tolerance, maxIters=200)
        agreed = {n: seeds[n] for n, corners in zip(seeds, fits.reshape(-1, 4), strict=True) if corners.sum() >= 3}
        if len(agreed) > 1:
            starts.insert(0, agreed)
    return starts


def _grown(grey: Picture, seeds: Sightings) -> Sightings:
    """Works outwards from the seeds, since each marker found says better where the next must be."""
    found: Sightings = {}
    while (plane := homography(found or seeds)) is not None:
        before = len(found)
        for number in range(len(MARKERS_MM)) if found else seeds:
            if number not in found and (corners := _aligned(grey, plane, number)) is not None:
                found[number] = corners
        if len(found) == before:
            break
    return found


@cache
def _pattern(number: int) -> tuple[Floats, Floats, Floats]:
    """A marker's soft picture, the ways in which a photo of it may differ, and their pseudo-inverse."""
    cells = np.kron(marker_cells(number) / 255, np.ones((round(CELL_MM),) * 2))
    soft = cv2.GaussianBlur(np.pad(cells, (_SIDE - len(cells)) // 2, constant_values=1), (0, 0), 1.2 * _SOFTNESS_MM)
    y, x = np.indices(soft.shape) - (_SIDE - 1) / 2
    dy, dx = np.gradient(soft)
    blurs = [*np.gradient(dx), np.gradient(dy)[0]]
    ways = np.stack([soft, dx * x, dx * y, dx, dy * x, dy * y, dy, *blurs, x, y, x * 0 + 1]).reshape(-1, soft.size).T
    return soft.astype(np.float32), ways, np.linalg.pinv(ways)


def _rectified(grey: Picture, to_photo: Floats, side: int) -> Floats:
    """`to_photo` maps millimetres right of and below the patch's middle. Sampled finely, so as not to alias."""
    edge = 0.25 - side / 2
    matrix = to_photo @ np.array([[0.5, 0, edge], [0, 0.5, edge], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpPerspective(grey, matrix, (2 * side, 2 * side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    patch = cv2.resize(fine.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(patch, (0, 0), _SOFTNESS_MM)


def _aligned(grey: Picture, plane: Floats, number: int) -> Floats | None:
    x, y = MARKERS_MM[number]
    to_photo = plane @ np.array([[1, 0, x], [0, -1, y], [0, 0, 1]])
    square = (CORNERS_MM[number] - (x, y)) * (1, -1)
    if not _is_in_view(grey, mapped(to_photo, square)):
        return None
    soft, ways, inverse = _pattern(number)
    matches = cv2.matchTemplate(_rectified(grey, to_photo, _SIDE + 2 * _SLACK), soft, cv2.TM_CCOEFF_NORMED)
    _, best, _, (right, down) = cv2.minMaxLoc(matches)
    if best < 0.5:
        return None
    to_photo = to_photo @ np.array([[1, 0, right - _SLACK], [0, 1, down - _SLACK], [0, 0, 1]])
    for _ in range(5):
        patch = _rectified(grey, to_photo, _SIDE).ravel()
        amounts = inverse @ patch
        if amounts[0] < 8:  # black to white, in grey levels
            return None
        step = amounts[1:7].reshape(2, 3) / amounts[0]
        to_photo = to_photo @ (np.eye(3) - np.vstack([step, np.zeros(3)]))
        if np.abs(square @ step[:, :2].T + step[:, 2]).max() < 0.25:
            corners = mapped(to_photo, square)
            is_like = np.var(patch - ways @ amounts) < (1 - _LIKENESS) * np.var(patch)
            return corners if is_like and _is_in_view(grey, corners) else None
    return None


def _is_in_view(grey: Picture, corners: Floats) -> bool:
    inside = corners.min() >= 0 and (corners.max(axis=0) < grey.shape[::-1]).all()
    return bool(inside and cv2.contourArea(corners.astype(np.float32), oriented=True) > 40)
