"""A pinhole camera. Lengths are in studs; camera axes are OpenCV's (x right, y down, z ahead)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats, Ints, compiled, inlined

STUD_MM = 8.0
PLATE_STUDS = 0.4
STUD_MARK_STUDS = 0.2  # how far above a piece's top the network marks a stud
LATTICE_STUDS = np.array([1.0, 1.0, PLATE_STUDS])


def middle_of(boxes: Ints) -> Floats:
    """In studs, of boxes that are given in lattice steps."""
    return np.asarray(boxes.reshape(-1, 3).mean(axis=0) * LATTICE_STUDS)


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

    def on_table(self, pixels: Floats, level: float = 0) -> Floats:
        """Where the rays meet the table at that height. One above the horizon ends far off."""
        rays, position = self.rays(pixels) @ self.rotation, self.position
        return np.asarray(position + rays * (position[2] - level) / np.maximum(-rays[..., 2:], 1e-3))

    @cached_property
    def packed(self) -> Floats:
        """For compiled loops: three rows of the rotation, the shift, and (focal length, centre)."""
        packed = np.empty((5, 3))
        packed[:3], packed[3], packed[4, 0], packed[4, 1:] = self.rotation, self.shift, self.focal_px, self.centre_px
        return packed

    @classmethod
    def unpacked(cls, packed: Floats) -> "Camera":
        return cls(packed[:3], packed[3], float(packed[4, 0]), packed[4, 1:])

    def lens(self) -> Floats:
        return lens_of(self.packed)

    def moved(self, turn: Floats, origin: Floats) -> "Camera":
        """The same camera in another frame, whose point `q` is this frame's `turn @ q + origin`."""
        return Camera(self.rotation @ turn, self.rotation @ origin + self.shift, self.focal_px, self.centre_px)

    def scaled(self, factor: float) -> "Camera":
        return Camera(self.rotation, self.shift, self.focal_px * factor, self.centre_px * factor)


@compiled
def lens_of(packed: Floats) -> Floats:
    """A camera in lattice units (studs, studs, plates).

    Rows 0-2 project a point to (column * depth, row * depth, depth). Rows 3-5 take (column, row, 1) to the ray of
    depth 1, and their last column is the camera's position.
    """
    lens, focal, column, row = np.empty((6, 4)), packed[4, 0], packed[4, 1], packed[4, 2]
    for j in range(4):
        x, y, z = (packed[0, j], packed[1, j], packed[2, j]) if j < 3 else (packed[3, 0], packed[3, 1], packed[3, 2])
        unit = PLATE_STUDS if j == 2 else 1.0
        lens[0, j], lens[1, j], lens[2, j] = (focal * x + column * z) * unit, (focal * y + row * z) * unit, z * unit
        if j < 3:
            lens[3 + j, 0], lens[3 + j, 1] = x / focal / unit, y / focal / unit
            lens[3 + j, 2] = (z - (x * column + y * row) / focal) / unit
            lens[3 + j, 3] = -(x * packed[3, 0] + y * packed[3, 1] + z * packed[3, 2]) / unit
    return lens


@inlined
def face(x: float, y: float, z: float, turn: Floats) -> None:
    """Sets `turn` to the least rotation that takes a ray to the z axis."""
    length = np.sqrt(x * x + y * y + z * z)
    x, y, z = x / length, y / length, z / length
    k = 1 / (1 + z)
    turn[0, 0], turn[0, 1], turn[0, 2] = 1 - k * x * x, -k * x * y, -x
    turn[1, 0], turn[1, 1], turn[1, 2] = -k * x * y, 1 - k * y * y, -y
    turn[2, 0], turn[2, 1], turn[2, 2] = x, y, z


@compiled
def _face_all(rays: Floats, turns: Floats) -> None:
    for i in range(len(rays)):
        face(rays[i, 0], rays[i, 1], rays[i, 2], turns[i])


def facing(rays: Floats) -> Floats:
    """For each ray, the rotation to the frame in which that spot looks straight ahead."""
    turns = np.empty((*rays.shape, 3))
    _face_all(np.ascontiguousarray(rays, float).reshape(-1, 3), turns.reshape(-1, 3, 3))
    return turns


def turn_about(axis: int, radians: float) -> Floats:
    turn = np.eye(3)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    turn[a, a] = turn[b, b] = np.cos(radians)
    turn[b, a], turn[a, b] = np.sin(radians), -np.sin(radians)
    return turn
