"""How a cluster's lattice may be turned, judged before any box is placed."""

from functools import cache

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats
from vision.camera import facing, turn_about
from vision.edgels import edge_tensor
from vision.view import View

_BINS = 180
_NORMAL_SAMPLES = 24
_DISTINCT = np.cos(np.radians(28))
_MOST = 4


@cache
def _all_turns(ups: int = 500, headings: int = 10) -> Floats:
    """Rotations about nine degrees apart, of which no two differ by a quarter turn about the lattice's z."""
    z, angle = 2 * (np.arange(ups) + 0.5) / ups - 1, np.arange(ups) * np.pi * (3 - 5**0.5)
    up = np.column_stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z])
    across = np.column_stack([-np.sin(angle), np.cos(angle), 0 * z])
    spins = np.array([turn_about(2, np.pi / 2 * step / headings) for step in range(headings)])
    frames = np.stack([across, np.cross(up, across), up], axis=-1)
    return np.asarray((frames[:, None] @ spins).reshape(-1, 3, 3), np.float32)


@cache
def _nudges(count: int = 250) -> Floats:
    turns = np.random.default_rng(0).normal(0, 0.075, (count, 3))
    return np.array([cv2.Rodrigues(turn)[0] for turn in turns], np.float32)


def _edge_directions(view: View, weights: Floats) -> Floats:
    """For each degree, about the share of the edges that run that way."""
    doubled, _ = edge_tensor(view.edges)
    degrees = np.rint(np.degrees(np.angle(doubled)) / 2).astype(int) % _BINS
    counts = np.bincount(degrees.ravel(), (np.abs(doubled) * view.edges * weights).ravel(), _BINS)
    bell = np.exp(-0.5 * (np.arange(-15, 16) / 5) ** 2)
    return np.convolve(np.pad(counts / (counts.sum() + 1e-9), 15, "wrap"), bell, "valid")


class _Clues:
    def __init__(self, view: View, weights: Floats) -> None:
        maps, inner = view.evidence.maps[:, view.own], weights[view.own]
        self.directions = _edge_directions(view, weights)
        self.up = np.average(maps[channels.UP], axis=1, weights=inner)
        self.heading = np.array([1, 1j]) @ np.average(maps[channels.HEADING], axis=1, weights=inner)
        evenly = np.searchsorted(inner.cumsum(), (np.arange(_NORMAL_SAMPLES) + 0.5) / _NORMAL_SAMPLES * inner.sum())
        normals = maps[channels.NORMAL][:, evenly]
        self.side_normals = normals * maps[channels.SIDE, evenly]
        self.level_normal = (normals * (maps[channels.TOP, evenly] - maps[channels.UNDERSIDE, evenly])).mean(axis=1)
        # Studs stand out on the upper side of the piece that bears them.
        solid = cv2.GaussianBlur(view.evidence.solid, (0, 0), 0.25 * view.pitch)
        studs = view.studs**2 * weights
        outwards = -np.array([(slope * studs).sum() for slope in np.gradient(solid)[::-1]]) * view.pitch
        self.studs_up = np.array([*outwards / (studs.sum() + 0.3), 0])
        self.mat_up = np.zeros(3)
        if view.mat:
            self.mat_up = (
                facing(np.array([*(view.middle - view.centre_px) / view.focal_px, 1])) @ view.mat.rotation[:, 2]
            )
        if view.rhythm:
            self.studs_up = np.array([*4 * view.rhythm.up, 0])

    def merits(self, turns: Floats) -> Floats:
        axes = turns[:, 0] + 1j * turns[:, 1]
        angles = np.angle(axes)
        shares = self.directions[np.rint(np.degrees(angles)).astype(int) % _BINS] * np.minimum(1, 4 * np.abs(axes))
        alike = np.exp(-(np.sin(angles - np.roll(angles, 1, axis=1)) ** 2) / 0.04)
        edges = (shares - alike * np.minimum(shares, np.roll(shares, 1, axis=1))).sum(axis=1)
        sides = np.maximum(np.abs(turns[:, :, 0] @ self.side_normals), np.abs(turns[:, :, 1] @ self.side_normals))
        faces = sides.mean(axis=1) + turns[:, :, 2] @ self.level_normal
        heading = np.abs(np.square(np.square(axes[:, :2])).sum(axis=1) - self.heading) ** 2
        up = turns[:, :, 2] @ (1.5 * self.up * np.linalg.norm(self.up) + 0.6 * self.studs_up)
        return np.asarray(edges + 5 * faces + up - 0.06 * heading + np.exp(30 * (turns[:, :, 2] @ self.mat_up - 1)))


def orientations(view: View, weights: Floats) -> list[tuple[Floats, float]]:
    """A few distinct rotations from the lattice to the frame of `camera.facing`, each with its merit, best first."""
    clues, turns, found = _Clues(view, weights), _all_turns(), []
    merits = clues.merits(turns)
    for _ in range(_MOST):
        near = _nudges() @ turns[merits.argmax()]
        near_merits = clues.merits(near)
        best = near[near_merits.argmax()]
        found.append((best.astype(float), float(near_merits.max())))
        same_heading = np.abs(turns[:, :, :2].swapaxes(1, 2) @ best[:, 0]).max(axis=1) > _DISTINCT
        merits[(turns[:, :, 2] @ best[:, 2] > _DISTINCT) & same_heading] = -np.inf
    return sorted(found, key=lambda pair: -pair[1])
