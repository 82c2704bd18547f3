"""Quick photos of a table, with a known camera: the mat, plain blocks with studs, and a hand."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.arrays import LINEAR
from calibration.mat import sheet

PAPER = 0.8  # its albedo


@cache
def _texture():
    return cv2.GaussianBlur(LINEAR[sheet(3)] * (PAPER - 0.04) + 0.04, (0, 0), 0.6)


def _turn(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


@dataclass
class Shot:
    up: float = 40
    round: float = 0
    distance: float = 330
    size: tuple = (800, 600)
    focal: float = 0.85  # of the width
    aim: tuple = (0, 0, 0)

    @property
    def focal_px(self):
        return self.focal * self.size[0]

    @property
    def rotation(self):
        c, s = np.cos(np.radians(self.up)), np.sin(np.radians(self.up))
        return np.array([[1, 0, 0], [0, -s, -c], [0, c, -s]]) @ _turn(-self.round)

    @property
    def shift(self):
        return np.array([0, 0, self.distance]) - self.rotation @ self.aim

    @property
    def matrix(self):
        (width, height), f = self.size, self.focal_px
        inner = np.array([[f, 0, (width - 1) / 2], [0, f, (height - 1) / 2], [0, 0, 1]])
        return inner @ np.column_stack([self.rotation, self.shift])

    def pixels(self, points):
        seen = np.asarray(points) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return seen[..., :2] / seen[..., 2:]

    def table(self, mat=True, scale=1.0, table=(0.3, 0.2, 0.12)):
        """Albedo, to draw on and then `develop`."""
        canvas = np.full((*self.size[::-1], 3), table, np.float32)
        if mat:
            height, width = _texture().shape
            step = scale / 3
            to_mm = np.array([[step, 0, -step * (width - 1) / 2], [0, -step, step * (height - 1) / 2], [0, 0, 1]])
            warp = self.matrix[:, [0, 1, 3]] @ to_mm
            cover = cv2.warpPerspective(np.ones_like(_texture()), warp, self.size)[..., None]
            canvas = canvas * (1 - cover) + cv2.warpPerspective(_texture(), warp, self.size)[..., None]
        return canvas

    def fill(self, canvas, points, colour):
        corners = np.rint(self.pixels(points) * 16).astype(np.int32)
        cv2.fillPoly(canvas, [corners], [float(channel) for channel in colour], shift=4)

    def blocks(self, canvas, blocks, turn=0, at=(0, 0)):
        """Each is (albedo, x, y, z, dx, dy, dz) in studs and plates; list them from the bottom up."""
        spin, eye = _turn(turn), -self.rotation.T @ self.shift
        ring = np.array([(np.cos(a), np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 12, endpoint=False)])
        for colour, x, y, z, dx, dy, dz in blocks:
            base = np.array([(x, y, z), (x + dx, y, z), (x + dx, y + dy, z), (x, y + dy, z)]) * (8, 8, 3.2)
            base = base @ spin.T + (*at, 0)
            top = np.add(base, (0, 0, 3.2 * dz))
            for a, b in ((0, 1), (1, 2), (2, 3), (3, 0)):
                normal = np.cross(base[b] - base[a], (0, 0, 1))
                if normal @ (eye - base[a]) > 0:
                    shade = 0.55 + 0.15 * normal[0] / np.linalg.norm(normal)
                    self.fill(canvas, [base[a], base[b], top[b], top[a]], np.multiply(colour, shade))
            self.fill(canvas, top, colour)
            for i, j in np.ndindex(dx, dy):
                stud = spin @ (8 * (x + i + 0.5), 8 * (y + j + 0.5), 3.2 * (z + dz)) + (*at, 0) + 2.4 * ring
                self.fill(canvas, stud, np.multiply(colour, 0.6))
                self.fill(canvas, np.add(stud, (0, 0, 1.7)), colour)
        return canvas

    def hand(self, canvas, tip, skin=(0.55, 0.33, 0.24)):
        """An arm that reaches in from the right, with its fingers at `tip`."""
        outline = [(0, -12), (45, -38), (110, -28), (420, -40), (420, 40), (110, 28), (45, 40), (0, 12)]
        self.fill(canvas, [(tip[0] + x, tip[1] + y, 30 + x / 8) for x, y in outline], skin)
        return canvas


def develop(canvas, light=(1, 1, 1), slope=0.0, blur=0.6, noise=1.5, seed=0):
    """`slope` is the log of how much brighter the picture's right edge is than its middle."""
    lit = canvas * (np.exp(slope * np.linspace(-1, 1, canvas.shape[1]))[:, None] * light).astype(np.float32)
    lit = cv2.GaussianBlur(lit, (0, 0), blur).clip(0, 1)
    coded = np.searchsorted(LINEAR, np.arange(4096) / 4095).astype(np.float32)[(lit * 4095).astype(np.uint16)]
    cv2.setRNGSeed(seed)
    grain = cv2.randn(np.empty((len(coded), coded[0].size), np.float32), 0, noise).reshape(coded.shape)
    return np.rint(coded + grain).clip(0, 255).astype(np.uint8)
