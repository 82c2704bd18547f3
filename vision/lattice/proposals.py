"""Ranks every catalogue placement at once, roughly, with summed-volume tables of what unit faces and edges gain."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.arrays import Floats, Ints, Mask, compiled, inlined
from vision.camera import PLATE_STUDS
from vision.lattice.misfit import drawn_edges
from vision.lattice.prior import SHAPE_COSTS
from vision.lattice.raster import painted, project, within, worths
from vision.view import Sight

_SIZES = np.argwhere(np.isfinite(SHAPE_COSTS))
_EDGE_SLACK_STUDS = 0.3
# Channels of the table: for each view, three of unit faces and three of unit edges follow these two.
_BLOCKED, _CONTACT, _FIRST_VIEW = range(3)


@compiled
def _keep_roomy(lens: Floats, room: Mask, low: Ints, free: Mask) -> None:
    for x in range(free.shape[0]):
        for y in range(free.shape[1]):
            for z in range(free.shape[2]):
                if free[x, y, z]:
                    column, row, _ = project(lens, low[0] + x + 0.5, low[1] + y + 0.5, low[2] + z + 0.5)
                    free[x, y, z] = within(room, column, row) and room[int(row), int(column)]


@compiled
def _tabulate(lens: Floats, face: Floats, line: Floats, depths: Floats, low: Ints, free: Mask, table: Floats) -> None:
    """At each lattice point next to a free cell: the gain of the three faces and the three edges that start there."""
    for i in range(free.shape[0] + 1):
        for j in range(free.shape[1] + 1):
            for k in range(free.shape[2] + 1):
                used = False
                for n in range(7):
                    a, b, c = i - n % 2, j - n // 2 % 2, k - n // 4
                    used |= (
                        0 <= a < free.shape[0] and 0 <= b < free.shape[1] and 0 <= c < free.shape[2] and free[a, b, c]
                    )
                if not used:
                    continue
                x, y, z = float(low[0] + i), float(low[1] + j), float(low[2] + k)
                origin = project(lens, x, y, z)
                ends = project(lens, x + 1, y, z), project(lens, x, y + 1, z), project(lens, x, y, z + 1)
                for axis in range(3):
                    p, q = ends[(axis + 1) % 3], ends[(axis + 2) % 3]
                    pu, pv, pd = p[0] - origin[0], p[1] - origin[1], p[2] - origin[2]
                    qu, qv, qd = q[0] - origin[0], q[1] - origin[1], q[2] - origin[2]
                    kind, total = 2 * axis + (lens[3 + axis, 3] > (x, y, z)[axis]), 0.0
                    along_p, along_q = 1 if axis == 1 else 3, 1 if axis == 0 else 3
                    for m in range(along_p):
                        for n in range(along_q):
                            s, t = (m + 0.5) / along_p, (n + 0.5) / along_q
                            u, v = origin[0] + s * pu + t * qu, origin[1] + s * pv + t * qv
                            if within(depths, u, v) and origin[2] + s * pd + t * qd < depths[int(v), int(u)]:
                                total += face[kind, int(v), int(u)]
                    table[i + 1, j + 1, k + 1, axis] = total * abs(pu * qv - pv * qu) / (along_p * along_q)
                    eu, ev, ed = ends[axis][0] - origin[0], ends[axis][1] - origin[1], ends[axis][2] - origin[2]
                    total, steps = 0.0, 1 if axis == 2 else 3
                    for m in range(steps):
                        s = (m + 0.5) / steps
                        u, v = origin[0] + s * eu, origin[1] + s * ev
                        if within(depths, u, v) and origin[2] + s * ed < depths[int(v), int(u)] + _EDGE_SLACK_STUDS:
                            total += line[int(v), int(u)]
                    table[i + 1, j + 1, k + 1, 3 + axis] = total * np.sqrt(eu * eu + ev * ev) / steps


@compiled
def _accumulate(table: Floats) -> None:
    flat = table.reshape(-1)
    for axis in range(3):
        step = table.strides[axis] // table.itemsize
        span = step * table.shape[axis]
        for start in range(0, len(flat), span):
            for i in range(start + step, start + span):
                flat[i] += flat[i - step]


@inlined
def _sum(t: Floats, c: int, x0: int, y0: int, z0: int, x1: int, y1: int, z1: int) -> float:
    upper = t[x1, y1, z1, c] - t[x0, y1, z1, c] - t[x1, y0, z1, c] + t[x0, y0, z1, c]
    return float(upper - (t[x1, y1, z0, c] - t[x0, y1, z0, c] - t[x1, y0, z0, c] + t[x0, y0, z0, c]))


@inlined
def _gain(t: Floats, c: int, eye: Floats, x0: int, y0: int, z0: int, x1: int, y1: int, z1: int) -> float:
    """The faces that look at the camera, and the three edges along each axis that are not round the back."""
    x, y, z = x1 if eye[0] > x1 else x0, y1 if eye[1] > y1 else y0, z1 if eye[2] > z1 else z0
    on_x, on_y, on_z = not x0 <= eye[0] <= x1, not y0 <= eye[1] <= y1, not z0 <= eye[2] <= z1
    gain = on_x * _sum(t, c, x, y0, z0, x + 1, y1, z1) + on_y * _sum(t, c + 1, x0, y, z0, x1, y + 1, z1)
    gain += on_z * _sum(t, c + 2, x0, y0, z, x1, y1, z + 1)
    for first in range(2):
        for second in range(2):
            a, b = (y0, y1)[first], (z0, z1)[second]
            if (on_y and a == y) or (on_z and b == z):
                gain += _sum(t, c + 3, x0, a, b, x1, a + 1, b + 1)
            a = (x0, x1)[first]
            if (on_x and a == x) or (on_z and b == z):
                gain += _sum(t, c + 4, a, y0, b, a + 1, y1, b + 1)
            b = (y0, y1)[second]
            if (on_x and a == x) or (on_y and b == y):
                gain += _sum(t, c + 5, a, b, z0, a + 1, b + 1, z1)
    return gain


@compiled
def _best(table: Floats, free: Mask, eyes: Floats, sizes: Ints, costs: Floats, found: Ints, gains: Floats) -> None:
    """Fills `found` and `gains`, best first."""
    for x in range(free.shape[0]):
        for y in range(free.shape[1]):
            for z in range(free.shape[2]):
                for s in range(len(sizes) if free[x, y, z] else 0):
                    x1, y1, z1 = x + sizes[s, 0], y + sizes[s, 1], z + sizes[s, 2]
                    if (
                        x1 > free.shape[0]
                        or y1 > free.shape[1]
                        or z1 > free.shape[2]
                        or not free[x1 - 1, y1 - 1, z1 - 1]
                    ):
                        continue
                    if (
                        _sum(table, _CONTACT, x, y, z, x1, y1, z1) < 0.5
                        or _sum(table, _BLOCKED, x, y, z, x1, y1, z1) > 0.5
                    ):
                        continue
                    gain = -costs[sizes[s, 0], sizes[s, 1], sizes[s, 2]]
                    for view in range(len(eyes)):
                        gain += _gain(table, _FIRST_VIEW + 6 * view, eyes[view], x, y, z, x1, y1, z1)
                    place = len(gains)
                    while place > 0 and gains[place - 1] < gain:
                        place -= 1
                        if place + 1 < len(gains):
                            gains[place + 1] = gains[place]
                            for c in range(6):
                                found[place + 1, c] = found[place, c]
                    if place < len(gains):
                        gains[place] = gain
                        for c, value in enumerate((x, y, z, x1, y1, z1)):
                            found[place, c] = value


def _cells(boxes: Ints, low: Ints) -> list[tuple[slice, ...]]:
    rows = np.maximum(boxes - np.concatenate([low, low]), 0).tolist()
    return [(slice(x0, x1), slice(y0, y1), slice(z0, z1)) for x0, y0, z0, x1, y1, z1 in rows]


def around(boxes: Ints, studs: int, height_studs: float) -> Ints:
    """The box that holds all these, and a margin."""
    margin = np.array([studs, studs, round(height_studs / PLATE_STUDS)])
    return np.concatenate([boxes[:, :3].min(axis=0) - margin, boxes[:, 3:].max(axis=0) + margin])


def halos(boxes: Ints) -> Ints:
    """Boxes that hold every cell that touches one of these."""
    return np.asarray((boxes[:, None] + np.hstack([-np.eye(3, dtype=int), np.eye(3, dtype=int)])).reshape(-1, 6))


def propose(sights: Sequence[Sight], boxes: Ints, region: Ints, contacts: Ints, count: int) -> Ints:
    """The most promising boxes to add: inside `region`, clear of `boxes`, and sharing a cell with one of `contacts`."""
    low = region[:3]
    free = np.ones(region[3:] - low, bool)
    for cells in _cells(boxes, low):
        free[cells] = False
    for sight in sights:
        _keep_roomy(sight.lens, sight.gains.room, low, free)
    table = np.zeros((*np.add(free.shape, 2), _FIRST_VIEW + 6 * len(sights)), np.float32)
    table[1:-1, 1:-1, 1:-1, _BLOCKED] = ~free
    touched = table[1:, 1:, 1:, _CONTACT]
    for cells in _cells(contacts, low):
        touched[cells] = 1
    for number, sight in enumerate(sights):
        depths, labels = painted(sight.lens, boxes, *sight.view.own.shape)
        held = cv2.blur(np.add(*worths(sight.lens, sight.gains, boxes, labels)), (3, 3))
        line = (
            sight.gains.line
            * np.where(drawn_edges(labels), np.float32(0.5), np.float32(1))
            / np.float32(sight.view.pitch)
        )
        _tabulate(sight.lens, sight.gains.face - held, line, depths, low, free, table[..., _FIRST_VIEW + 6 * number :])
    _accumulate(table)
    found, gains = np.zeros((count, 6), np.int64), np.full(count, -np.inf)
    _best(table, free, np.array([sight.lens[3:, 3] - low for sight in sights]), _SIZES, SHAPE_COSTS, found, gains)
    return np.asarray(found[np.isfinite(gains)] + np.concatenate([low, low]))
