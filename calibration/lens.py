"""A lens's focal length and bend, fitted to pictures of the mat, and the straightening of its pictures."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Picture
from calibration.mat import CORNERS_MM
from calibration.mat_finding import MatView
from calibration.pose import camera_matrix

_LEAST_BEND = 0.03  # below this, resampling would blur the seams for less than it mends


def fit_lens(views: Sequence[MatView]) -> tuple[float, float]:
    """The focal length in pixels, and the bend, which is OpenCV's k1."""
    on_mat = [np.pad(CORNERS_MM[list(view.markers)].reshape(-1, 2), ((0, 0), (0, 1))) for view in views]
    seen = [np.concatenate(list(view.markers.values())) for view in views]
    # A few pictures of one sheet cannot settle more than those two.
    flags = cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_FIX_PRINCIPAL_POINT | cv2.CALIB_FIX_ASPECT_RATIO
    flags |= cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K2 | cv2.CALIB_FIX_K3
    _, matrix, bends, _, _ = cv2.calibrateCamera(
        [points.astype(np.float32) for points in on_mat],
        [points.astype(np.float32) for points in seen],
        views[0].size_px,
        camera_matrix(views[0].focal_px, views[0].size_px),
        np.zeros(5),
        flags=flags,
    )
    return float(matrix[0, 0]), float(bends.flat[0])


@lru_cache(maxsize=1)
def _maps(focal_px: float, bend: float, size_px: tuple[int, int]) -> tuple[Picture, Picture]:
    matrix = camera_matrix(focal_px, size_px)
    return cv2.initUndistortRectifyMap(matrix, np.array([bend, 0, 0, 0]), np.eye(3), matrix, size_px, cv2.CV_16SC2)


def straightened(rgb: Picture, focal_px: float, bend: float) -> Picture:
    """As a pinhole of that focal length would have seen it."""
    if abs(bend) < _LEAST_BEND:
        return rgb
    maps = _maps(focal_px, bend, (rgb.shape[1], rgb.shape[0]))
    return cv2.remap(rgb, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
