"""Fits a pinhole camera to points on the table."""

import cv2
import numpy as np

from calibration.arrays import Floats

USUAL_FOCAL = 0.95  # of the photo's long side


def camera_matrix(focal_px: float, size_px: tuple[int, int]) -> Floats:
    """In OpenCV's pixel coordinates, with the principal point mid-image."""
    return np.array([[focal_px, 0, (size_px[0] - 1) / 2], [0, focal_px, (size_px[1] - 1) / 2], [0, 0, 1]])


def _focal_of(plane: Floats, size_px: tuple[int, int]) -> float:
    """The focal length at which the table's axes come out square and of one length."""
    axes = (np.linalg.inv(camera_matrix(1, size_px)) @ plane)[:, :2]
    focals = max(size_px) * np.geomspace(0.25, 6, 40)
    spans = np.linalg.svd(axes * np.stack([1 / focals, 1 / focals, focals**0], axis=1)[..., None], compute_uv=False)
    oddness = np.log(spans[:, 0] / spans[:, 1]) + 0.01 * np.abs(np.log(focals / max(size_px) / USUAL_FOCAL))
    return float(focals[oddness.argmin()])


def fit_pose(
    table_mm: Floats, seen_px: Floats, size_px: tuple[int, int], focal_px: float | None
) -> tuple[Floats, Floats, float, Floats] | None:
    """Rotation, shift, focal length and each point's miss in pixels. `table_mm` is (point, xy)."""
    plane, _ = cv2.findHomography(table_mm, seen_px)
    if plane is None:
        return None
    focal = focal_px or _focal_of(plane, size_px)
    points = np.column_stack([table_mm, np.zeros(len(table_mm))])
    solved, turn, shift = cv2.solvePnP(points, seen_px, camera_matrix(focal, size_px), None, flags=cv2.SOLVEPNP_IPPE)
    if not solved:
        return None
    unknowns = np.array([*turn.ravel(), *shift.ravel(), np.log(focal)])
    usual = np.log(focal_px or USUAL_FOCAL * max(size_px))
    for _ in range(8):
        focal = float(np.exp(unknowns[6]))
        drawn, slopes = cv2.projectPoints(points, unknowns[:3], unknowns[3:6], camera_matrix(focal, size_px), None)
        misses = seen_px - drawn.reshape(-1, 2)
        lengths = np.linalg.norm(misses, axis=1)
        noise = np.median(lengths) + 0.05
        # A curled corner of the sheet should not tilt the rest.
        weights = np.repeat((1 + (lengths / (2 * noise)) ** 2) ** -0.5, 2) / noise
        rows = np.column_stack([slopes[:, :6], focal * slopes[:, 6:8].sum(axis=1)]) * weights[:, None]
        # From straight above, a plane says nothing of the focal length, so it stays near the usual.
        hold = 1e6 if focal_px else 6.0
        rows = np.vstack([rows, hold * np.eye(7)[6]])
        step = np.linalg.lstsq(rows, [*misses.ravel() * weights, hold * (usual - unknowns[6])], rcond=None)[0]
        unknowns += step / max(1, 4 * abs(step[6]))
    if not np.isfinite(unknowns).all():
        return None
    return cv2.Rodrigues(unknowns[:3])[0], unknowns[3:6], focal_px or float(np.exp(unknowns[6])), lengths
