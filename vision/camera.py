"""A pinhole camera. Lengths are in studs; camera axes are OpenCV's (x right, y down, z ahead)."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats

STUD_MM = 8.0
PLATE_STUDS = 0.4
STUD_MARK_STUDS = 0.2  # how far above a piece's top the network marks a stud
LATTICE_STUDS = np.array([1.0, 1.0, PLATE_STUDS])


@dataclass(frozen=True)
class Camera:
    """Maps a point `p` to `rotation @ p + shift`, then to pixels. Pixel (0, 0) has its centre at (0.5, 0.5)."""

    rotation: Floats
    shift: Floats
    focal_px: float
    centre_px: Floats

    @property
    def position(self) -> Floats:
        return -self.rotation.T @ self.shift

    def depth(self, points: Floats) -> Floats:
        return np.asarray(points @ self.rotation[2] + self.shift[2])

    def project(self, points: Floats) -> Floats:
        seen = points @ self.rotation.T + self.shift
        return np.asarray(seen[..., :2] / seen[..., 2:] * self.focal_px + self.centre_px)

    def rays(self, pixels: Floats) -> Floats:
        """Directions in camera axes, each of depth 1."""
        flat = (pixels - self.centre_px) / self.focal_px
        return np.concatenate([flat, np.ones_like(flat[..., :1])], axis=-1)

    def lens(self) -> Floats:
        """The camera for compiled loops, in lattice units (studs, studs, plates).

        Rows 0-2 project a point to (column * depth, row * depth, depth). Rows 3-5 take (column, row, 1) to the ray of
        depth 1, and their last column is the camera's position.
        """
        (cx, cy), f = self.centre_px, self.focal_px
        inner = np.array([[f, 0, cx], [0, f, cy], [0, 0, 1]])
        forward = inner @ self.rotation * LATTICE_STUDS
        position = self.position / LATTICE_STUDS
        return np.column_stack([np.vstack([forward, np.linalg.inv(forward)]), [*inner @ self.shift, *position]])

    def moved(self, turn: Floats, origin: Floats) -> "Camera":
        """The same camera in another frame, whose point `q` is this frame's `turn @ q + origin`."""
        return Camera(self.rotation @ turn, self.rotation @ origin + self.shift, self.focal_px, self.centre_px)

    def scaled(self, factor: float) -> "Camera":
        return Camera(self.rotation, self.shift, self.focal_px * factor, self.centre_px * factor)


def facing(rays: Floats) -> Floats:
    """The least rotations that take each ray to the z axis: the frame in which that spot looks straight ahead."""
    x, y, z = np.moveaxis(rays / np.linalg.norm(rays, axis=-1, keepdims=True), -1, 0)
    k = 1 / (1 + z)
    rows = [1 - k * x * x, -k * x * y, -x, -k * x * y, 1 - k * y * y, -y, x, y, z]
    return np.stack(rows, axis=-1).reshape(*rays.shape[:-1], 3, 3)


def turn_about(axis: int, radians: float) -> Floats:
    turn = np.eye(3)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    turn[a, a] = turn[b, b] = np.cos(radians)
    turn[b, a], turn[a, b] = np.sin(radians), -np.sin(radians)
    return turn
