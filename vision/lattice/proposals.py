"""Ranks every catalogue placement at once, roughly, with running sums of what unit faces and edges gain."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.catalogue import BRICK, PLATE
from vision.arrays import Floats, Ints, Mask, compiled, inlined
from vision.camera import PLATE_STUDS
from vision.lattice.prior import SHAPE_COSTS
from vision.lattice.raster import project, within
from vision.lattice.scoring import Canvas, Gains
from vision.view import Sight

_EDGE_SLACK_STUDS = 0.3
_MOST_PLACEMENTS = 1 << 17
_CHANNELS = 6  # of a view's table: unit faces across each axis, then unit edges along each
_HALO = np.hstack([-np.eye(3, dtype=int), np.eye(3, dtype=int)])


@compiled
def _fill(cells: Mask, boxes: Ints, low: Ints, value: bool) -> None:
    for b in range(len(boxes)):
        for x in range(max(boxes[b, 0] - low[0], 0), min(boxes[b, 3] - low[0], cells.shape[0])):
            for y in range(max(boxes[b, 1] - low[1], 0), min(boxes[b, 4] - low[1], cells.shape[1])):
                for z in range(max(boxes[b, 2] - low[2], 0), min(boxes[b, 5] - low[2], cells.shape[2])):
                    cells[x, y, z] = value


@compiled
def _keep_roomy(lens: Floats, room: Mask, low: Ints, free: Mask) -> None:
    for x in range(free.shape[0]):
        for y in range(free.shape[1]):
            for z in range(free.shape[2]):
                if free[x, y, z]:
                    column, row, _ = project(lens, low[0] + x + 0.5, low[1] + y + 0.5, low[2] + z + 0.5)
                    free[x, y, z] = within(room, column, row) and room[int(row), int(column)]


@compiled
def _placements(free: Mask, touched: Mask, costs: Floats) -> tuple[Ints, Floats, Mask]:
    """Every catalogue box on free cells that holds a touched one; minus its cost; and the points that they reach."""
    found, gains, count = np.empty((_MOST_PLACEMENTS, 6), np.int64), np.empty(_MOST_PLACEMENTS), 0
    points = np.zeros((free.shape[0] + 1, free.shape[1] + 1, free.shape[2] + 1), np.bool_)
    runs, gaps = np.zeros((free.shape[0] + 1, free.shape[1] + 1), np.int64), np.empty(points.shape[:2], np.int64)
    reached = np.zeros(runs.shape, np.int64)
    for height in (PLATE, BRICK):
        for z in range(free.shape[2] + 1 - height):
            for x in range(free.shape[0] - 1, -1, -1):
                gaps[x, -1] = 1 << 20
                for y in range(free.shape[1] - 1, -1, -1):
                    # Along y: how many columns are free from here on, and how far it is to a touched one.
                    clear = free[x, y, z] and free[x, y, z + height // 2] and free[x, y, z + height - 1]
                    near = touched[x, y, z] or touched[x, y, z + height // 2] or touched[x, y, z + height - 1]
                    runs[x, y], gaps[x, y] = (runs[x, y + 1] + 1) * clear, 0 if near else gaps[x, y + 1] + 1
                    run, gap, dx, reached[x, y] = runs[x, y], gaps[x, y], 1, 0
                    while run and dx < len(costs):
                        for dy in range(gap + 1, min(run + 1, len(costs))):
                            if costs[dx, dy, height] < np.inf and count < len(found):
                                for c, value in enumerate((x, y, z, x + dx, y + dy, z + height)):
                                    found[count, c] = value
                                gains[count], count = -costs[dx, dy, height], count + 1
                                for i in range(dx):
                                    reached[x + i, y] = max(reached[x + i, y], dy)
                        run, gap, dx = min(run, runs[x + dx, y]), min(gap, gaps[x + dx, y]), dx + 1
            for x in range(free.shape[0]):
                left = 0
                for y in range(free.shape[1]):
                    left = max(left - 1, reached[x, y])
                    for k in range(z, z + height + 1 if left else z):
                        points[x, y, k] = points[x + 1, y, k] = points[x, y + 1, k] = points[x + 1, y + 1, k] = True
    return found[:count], gains[:count], points


@inlined
def _on_edge(labels: Ints, row: int, column: int) -> bool:
    r0, r1 = max(row - 1, 0), min(row + 1, len(labels) - 1)
    c0, c1 = max(column - 1, 0), min(column + 1, labels.shape[1] - 1)
    return bool(labels[r0, c0] != labels[r1, c1] or labels[r0, c1] != labels[r1, c0])


@compiled
def _tabulated(lens: Floats, gains: Gains, base: Canvas, held: Floats, low: Ints, points: Mask) -> Floats:
    """At each lattice point, the gain of the three faces and the three edges that start there, summed so far.

    A face's sum runs over its own plane, and an edge's along its own line; neither includes the point itself.
    """
    face, line, depths, labels = gains.face, gains.line, base.depths, base.labels
    table = np.zeros((points.shape[0] + 1, points.shape[1] + 1, points.shape[2] + 1, _CHANNELS), np.float32)
    for i in range(points.shape[0]):
        for j in range(points.shape[1]):
            for k in range(points.shape[2]):
                if not points[i, j, k]:
                    continue
                x, y, z = float(low[0] + i), float(low[1] + j), float(low[2] + k)
                u0, v0, d0 = project(lens, x, y, z)
                scale = 1 / d0
                us = (lens[0, 0] - u0 * lens[2, 0], lens[0, 1] - u0 * lens[2, 1], lens[0, 2] - u0 * lens[2, 2])
                vs = (lens[1, 0] - v0 * lens[2, 0], lens[1, 1] - v0 * lens[2, 1], lens[1, 2] - v0 * lens[2, 2])
                for axis in range(3):
                    p, q = (axis + 1) % 3, (axis + 2) % 3
                    pu, pv, pd = us[p] * scale, vs[p] * scale, lens[2, p]
                    qu, qv, qd = us[q] * scale, vs[q] * scale, lens[2, q]
                    kind, total = 2 * axis + (lens[3 + axis, 3] > (x, y, z)[axis]), 0.0
                    along_p, along_q = 1 if axis == 1 else 2, 1 if axis == 0 else 2
                    for m in range(along_p):
                        for n in range(along_q):
                            s, t = (m + 0.5) / along_p, (n + 0.5) / along_q
                            u, v = u0 + s * pu + t * qu, v0 + s * pv + t * qv
                            if within(depths, u, v) and d0 + s * pd + t * qd < depths[int(v), int(u)]:
                                total += face[kind, int(v), int(u)] - held[int(v), int(u)]
                    area = abs(pu * qv - pv * qu) / (along_p * along_q)
                    table[i + (axis != 0), j + (axis != 1), k + (axis != 2), axis] = total * area
                    eu, ev, total, steps = us[axis] * scale, vs[axis] * scale, 0.0, 1 if axis == 2 else 2
                    for m in range(steps):
                        s = (m + 0.5) / steps
                        u, v = u0 + s * eu, v0 + s * ev
                        if within(depths, u, v) and d0 + s * lens[2, axis] < depths[int(v), int(u)] + _EDGE_SLACK_STUDS:
                            total += line[int(v), int(u)] * (0.5 if _on_edge(labels, int(v), int(u)) else 1.0)
                    length = np.sqrt(eu * eu + ev * ev) / steps
                    table[i + (axis == 0), j + (axis == 1), k + (axis == 2), 3 + axis] = total * length
    flat = table.reshape(-1)
    for axis in range(3):
        step, p, q = table.strides[axis] // table.itemsize, (axis + 1) % 3, (axis + 2) % 3
        span = step * table.shape[axis]
        for start in range(0, len(flat), span):
            for n in range(start + step, start + span, _CHANNELS):
                flat[n + p] += flat[n + p - step]
                flat[n + q] += flat[n + q - step]
                flat[n + 3 + axis] += flat[n + 3 + axis - step]
    return table


@compiled
def _add_gains(t: Floats, eye: Floats, boxes: Ints, gains: Floats) -> None:
    """The faces that look at the camera, and the three edges along each axis that are not round the back."""
    for n in range(len(boxes)):
        x0, y0, z0, x1, y1, z1 = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3], boxes[n, 4], boxes[n, 5]
        x, y, z = x1 if eye[0] > x1 else x0, y1 if eye[1] > y1 else y0, z1 if eye[2] > z1 else z0
        on_x, on_y, on_z = not x0 <= eye[0] <= x1, not y0 <= eye[1] <= y1, not z0 <= eye[2] <= z1
        gain = on_x * (t[x, y1, z1, 0] - t[x, y0, z1, 0] - t[x, y1, z0, 0] + t[x, y0, z0, 0])
        gain += on_y * (t[x1, y, z1, 1] - t[x0, y, z1, 1] - t[x1, y, z0, 1] + t[x0, y, z0, 1])
        gain += on_z * (t[x1, y1, z, 2] - t[x0, y1, z, 2] - t[x1, y0, z, 2] + t[x0, y0, z, 2])
        far_x, far_y, far_z = x0 + x1 - x, y0 + y1 - y, z0 + z1 - z
        for a, b, shown in ((y, z, on_y or on_z), (y, far_z, on_y), (far_y, z, on_z)):
            gain += shown * (t[x1, a, b, 3] - t[x0, a, b, 3])
        for a, b, shown in ((x, z, on_x or on_z), (x, far_z, on_x), (far_x, z, on_z)):
            gain += shown * (t[a, y1, b, 4] - t[a, y0, b, 4])
        for a, b, shown in ((x, y, on_x or on_y), (x, far_y, on_x), (far_x, y, on_y)):
            gain += shown * (t[a, b, z1, 5] - t[a, b, z0, 5])
        gains[n] += gain


def around(boxes: Ints, studs: int, height_studs: float) -> Ints:
    """The box that holds all these, and a margin."""
    x0, y0, z0, x1, y1, z1 = zip(*boxes.tolist(), strict=True)
    plates = round(height_studs / PLATE_STUDS)
    return np.array(
        [min(x0) - studs, min(y0) - studs, min(z0) - plates, max(x1) + studs, max(y1) + studs, max(z1) + plates]
    )


def halos(boxes: Ints) -> Ints:
    """Boxes that hold every cell that touches one of these."""
    return np.asarray((boxes[:, None] + _HALO).reshape(-1, 6))


def propose(sights: Sequence[Sight], boxes: Ints, region: Ints, contacts: Ints, count: int) -> tuple[Ints, Floats]:
    """The most promising boxes to add, with their rough gains.

    They lie inside `region`, clear of `boxes`, and share a cell with one of `contacts`.
    """
    low = region[:3]
    free = np.ones(region[3:] - low, bool)
    touched = ~free
    _fill(free, boxes, low, False)
    _fill(touched, contacts, low, True)
    for sight in sights:
        _keep_roomy(sight.lens, sight.gains.room, low, free)
    found, gains, points = _placements(free, touched, SHAPE_COSTS)
    for sight in sights:
        base = sight.canvas(boxes)
        table = _tabulated(sight.lens, sight.gains, base, cv2.blur(base.faces + base.edges, (3, 3)), low, points)
        _add_gains(table, sight.lens[3:, 3] - low, found, gains)
    best = gains.argpartition(-count)[-count:] if len(gains) > count else slice(None)
    return found[best] + np.concatenate([low, low]), gains[best]
