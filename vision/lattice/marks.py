"""Finds, for each bit of edge and each stud that boxes show, the nearest such mark in the evidence."""

import numpy as np

from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import LATTICE_STUDS
from vision.lattice.raster import STUD_MARK, painted, project, sample, stud_seen, within

_SPACING_STUDS = 0.4


@inlined
def _ridge(picture: Floats, u: float, v: float, du: float, dv: float, reach: float) -> tuple[float, float]:
    """The offset along (du, dv) of the best peak, nearer ones preferred, and its height."""
    best, offset, height = 0.0, 0.0, 0.0
    steps = int(reach + 0.5)
    before = sample(picture, u - (steps + 1) * du, v - (steps + 1) * dv)
    here = sample(picture, u - steps * du, v - steps * dv)
    for step in range(-steps, steps + 1):
        after = sample(picture, u + (step + 1) * du, v + (step + 1) * dv)
        merit = here / (1 + (step / reach) ** 2)
        if here >= before and here > after and merit > best:
            best, offset, height = merit, step + 0.5 * (after - before) / (2 * here - before - after), here
        before, here = here, after
    return offset, height


@inlined
def _record(row: Floats, x: float, y: float, z: float, du: float, dv: float, target: float, weight: float) -> None:
    row[0], row[1], row[2], row[3], row[4], row[5], row[6] = x, y, z, du, dv, target, weight


@compiled
def match_marks(lens: Floats, boxes: Ints, edges: Floats, studs: Floats, reach: float, found: Floats) -> int:
    """Fills rows of (lattice point, direction in the picture, where along it the point should be, weight)."""
    depths, labels = painted(lens, boxes, edges.shape[0], edges.shape[1])
    count = 0
    for b in range(len(boxes)):
        for edge in range(12):
            axis = edge // 4
            p, q = (axis + 1) % 3, (axis + 2) % 3
            at_p, at_q, length = (
                boxes[b, p + edge % 2 * 3],
                boxes[b, q + edge // 2 % 2 * 3],
                boxes[b, axis + 3] - boxes[b, axis],
            )
            steps = max(1, round(length * LATTICE_STUDS[axis] / _SPACING_STUDS))
            for step in range(steps):
                t = boxes[b, axis] + (step + 0.5) / steps * length
                trio = (t, float(at_p), float(at_q))
                x, y, z = trio[(3 - axis) % 3], trio[(4 - axis) % 3], trio[(5 - axis) % 3]
                u, v, depth = project(lens, x, y, z)
                u1, v1, _ = project(lens, x + 0.1 * (axis == 0), y + 0.1 * (axis == 1), z + 0.25 * (axis == 2))
                run = np.sqrt((u1 - u) ** 2 + (v1 - v) ** 2) + 1e-9
                du, dv = (v1 - v) / run, (u - u1) / run
                if not (within(edges, u + du, v + dv) and within(edges, u - du, v - dv)) or count == len(found):
                    continue
                one, other = (int(v + dv), int(u + du)), (int(v - dv), int(u - du))
                mine = int(labels[one] >> 3 == b) + int(labels[other] >> 3 == b)
                if mine and labels[one] != labels[other] and depth < max(depths[one], depths[other]) + 0.3:
                    offset, height = _ridge(edges, u, v, du, dv, reach)
                    _record(found[count], x, y, z, du, dv, u * du + v * dv + offset, min(run, 1.0) * height**2)
                    count += 1
        for x0 in range(boxes[b, 0], boxes[b, 3]):
            for y0 in range(boxes[b, 1], boxes[b, 4]):
                seen, u, v, _ = stud_seen(lens, depths, x0, y0, boxes[b, 5])
                if seen and count + 2 <= len(found):
                    height = 0.0
                    for _ in range(2):
                        u += _ridge(studs, u, v, 1.0, 0.0, reach)[0]
                        offset, height = _ridge(studs, u, v, 0.0, 1.0, reach)
                        v += offset
                    for du, dv in ((1.0, 0.0), (0.0, 1.0)):
                        z = boxes[b, 5] + STUD_MARK
                        _record(found[count], x0 + 0.5, y0 + 0.5, z, du, dv, u * du + v * dv, 3 * height**2)
                        count += 1
    return count
