"""Finds the mat in a photo, and from it the camera and the light."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from calibration.arrays import Floats, Picture
from calibration.markers import Sightings, find_markers
from calibration.mat import CORNERS_MM, MARKER_MM, STAGE_MM
from calibration.pose import fit_pose
from calibration.white import White, measure_white


@dataclass(frozen=True, eq=False)
class MatView:
    """A point `p` in mat millimetres, with z up from the table, is at `rotation @ p + shift_mm` in OpenCV's axes.

    Millimetres are the print's own: on a mat printed at 94%, a stud measures 8 / 0.94 of them.
    """

    rotation: Floats
    shift_mm: Floats
    focal_px: float
    size_px: tuple[int, int]  # the photo's width and height; the principal point is its middle
    markers: Sightings
    error_px: float  # the median miss of the markers' corners
    white: White
    stage_mm: tuple[float, float] = STAGE_MM

    @property
    def is_printed(self) -> bool:
        """Otherwise it is the bare table of a rig that was calibrated from bricks."""
        return bool(self.markers)

    @property
    def position_mm(self) -> Floats:
        return -self.rotation.T @ self.shift_mm

    @property
    def elevation_degrees(self) -> float:
        x, y, z = self.position_mm
        return float(np.degrees(np.arctan2(z, np.hypot(x, y))))

    def project(self, points_mm: Floats) -> Floats:
        """From (..., 3), or (..., 2) on the table, to pixels. Pixel (0, 0) has its centre at (0.5, 0.5)."""
        return _project(self.rotation, self.shift_mm, self.focal_px, self.size_px, points_mm)

    def stage_outline(self, height_mm: float = 40) -> Floats:
        """The corners of the stage and of the space above it, in fractions of the photo's width and height."""
        x, y = self.stage_mm
        return self.project(np.array(list(product((-x, x), (-y, y), (0, height_mm))))) / self.size_px

    def white_at(self, points_mm: Floats) -> Floats:
        """The linear RGB that bare paper would have there. It passes 1 where the paper is burnt out."""
        return self.white.at(points_mm)


def _project(rotation: Floats, shift: Floats, focal_px: float, size_px: tuple[int, int], points_mm: Floats) -> Floats:
    points = np.asarray(points_mm, float)
    seen = points @ rotation.T[: points.shape[-1]] + shift
    return np.asarray(seen[..., :2] / np.maximum(seen[..., 2:], 1) * focal_px + np.array(size_px) / 2)


def find_mat(rgb: Picture, focal_px: float | None = None) -> MatView | None:
    """`rgb` is 8-bit sRGB. The focal length is estimated from the markers unless it is given."""
    markers = find_markers(rgb)
    size_px = rgb.shape[1], rgb.shape[0]
    if not markers:
        return None
    seen = np.concatenate(list(markers.values()))
    pose = fit_pose(CORNERS_MM[list(markers)].reshape(-1, 2), seen, size_px, focal_px)
    if pose is None:
        return None
    rotation, shift, focal_px, misses = pose
    error_px = float(np.median(misses))
    is_above = rotation[:, 2] @ shift < 0
    if not is_above or error_px * np.linalg.norm(shift) / focal_px > MARKER_MM / 8:
        return None
    white = measure_white(rgb, partial(_project, rotation, shift, focal_px, size_px), markers)
    return MatView(rotation, shift, focal_px, size_px, markers, error_px, white)
