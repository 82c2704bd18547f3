"""Short straight bits of edge. Each runs along a lattice axis, so they hold a camera before any box is placed."""

import cv2
import numpy as np

from vision.arrays import Floats, Mask

_MOST = 260
_LEAST_STRAIGHTNESS = 0.88
_PIXELS_EACH = 9  # the errors of this many edge pixels count as one


def edge_tensor(edges: Floats) -> tuple[Floats, Floats]:
    """The edges' direction as a complex number of twice the angle, and their energy in all directions."""
    dx, dy = (cv2.Scharr(edges, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (cv2.GaussianBlur(product, (9, 9), 1.7) for product in (dx * dx, dy * dy, dx * dy))
    return yy - xx - 2j * xy, xx + yy


def edgels(edges: Floats, where: Mask) -> Floats:
    """Rows of (column, row, the normal's two parts, weight)."""
    doubled, energy = edge_tensor(edges)
    straightness = np.abs(doubled) / (energy + 1e-3)
    rows, columns = np.nonzero(where & (edges > 0.45) & (straightness > _LEAST_STRAIGHTNESS))
    kept = np.random.default_rng(0).permutation(len(rows))[:_MOST]
    share = len(rows) / max(len(kept), 1) / _PIXELS_EACH
    rows, columns = rows[kept], columns[kept]
    angles = np.angle(doubled[rows, columns]) / 2
    weights = share * (straightness[rows, columns] - _LEAST_STRAIGHTNESS) / (1 - _LEAST_STRAIGHTNESS)
    return np.column_stack([columns + 0.5, rows + 0.5, -np.sin(angles), np.cos(angles), weights])
