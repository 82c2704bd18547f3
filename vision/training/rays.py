"""Where a ray first meets a scene's solids."""

import math

from vision.arrays import Floats, inlined
from vision.training.scene import BALL, CYLINDER, HOLLOW_STUDS, NO_STUDS, SLOPE

Vector = tuple[float, float, float]
FAR = 1e9
NEAR = 1e-4
TALLEST_STUD = 0.28
_UP = (0.0, 0.0, 1.0)


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def along(start: Vector, step: Vector, t: float) -> Vector:
    return start[0] + t * step[0], start[1] + t * step[1], start[2] + t * step[2]


@inlined
def unit(a: Vector) -> Vector:
    return along((0.0, 0.0, 0.0), a, 1 / math.sqrt(dot(a, a) + 1e-18))


@inlined
def vector(a: Floats) -> Vector:
    return a[0], a[1], a[2]


@inlined
def turned(turn: Floats, a: Vector) -> Vector:
    return (
        turn[0, 0] * a[0] + turn[0, 1] * a[1] + turn[0, 2] * a[2],
        turn[1, 0] * a[0] + turn[1, 1] * a[1] + turn[1, 2] * a[2],
        turn[2, 0] * a[0] + turn[2, 1] * a[1] + turn[2, 2] * a[2],
    )


@inlined
def turned_back(turn: Floats, a: Vector) -> Vector:
    return (
        turn[0, 0] * a[0] + turn[1, 0] * a[1] + turn[2, 0] * a[2],
        turn[0, 1] * a[0] + turn[1, 1] * a[1] + turn[2, 1] * a[2],
        turn[0, 2] * a[0] + turn[1, 2] * a[1] + turn[2, 2] * a[2],
    )


@inlined
def _span(o: Vector, inverse: Vector, low: Vector, high: Vector) -> tuple[float, float, int]:
    """When a ray enters and leaves a box, and across which axis it enters."""
    x0, x1 = (low[0] - o[0]) * inverse[0], (high[0] - o[0]) * inverse[0]
    y0, y1 = (low[1] - o[1]) * inverse[1], (high[1] - o[1]) * inverse[1]
    z0, z1 = (low[2] - o[2]) * inverse[2], (high[2] - o[2]) * inverse[2]
    x, y, z = min(x0, x1), min(y0, y1), min(z0, z1)
    enter = max(x, y, z)
    return enter, min(max(x0, x1), max(y0, y1), max(z0, z1)), 0 if enter == x else 1 if enter == y else 2


@inlined
def _roots(o: Vector, d: Vector) -> tuple[float, float]:
    """When a ray enters and leaves the unit ball."""
    a, b = dot(d, d) + 1e-18, dot(o, d)
    square = b * b - a * (dot(o, o) - 1)
    if square < 0:
        return FAR, -FAR
    return (-b - math.sqrt(square)) / a, (-b + math.sqrt(square)) / a


@inlined
def _peg(o: Vector, d: Vector, foot: Vector, radius: float, height: float, bore: float) -> tuple[float, Vector]:
    """An upright cylinder, hollow if `bore` is a share of its radius."""
    flat, step = ((o[0] - foot[0]) / radius, (o[1] - foot[1]) / radius, 0.0), (d[0] / radius, d[1] / radius, 0.0)
    enter, leave = _roots(flat, step)
    base, cap = (foot[2] - o[2]) / d[2], (foot[2] + height - o[2]) / d[2]
    t = max(enter, min(base, cap))
    if t < NEAR or t > min(leave, max(base, cap)):
        return FAR, _UP
    spot = along(flat, step, t)
    if t == enter:
        return t, spot
    if d[2] < 0 and dot(spot, spot) < bore * bore:
        wall = _roots(along((0.0, 0.0, 0.0), flat, 1 / bore), along((0.0, 0.0, 0.0), step, 1 / bore))[1]
        return (wall, unit(along((0.0, 0.0, 0.0), along(flat, step, wall), -1.0))) if wall < base else (FAR, _UP)
    return t, (0.0, 0.0, -math.copysign(1.0, d[2]))


@inlined
def _studs(o: Vector, d: Vector, inverse: Vector, low: Vector, high: Vector, hollow: bool) -> tuple[float, Vector]:
    height = TALLEST_STUD if hollow else 0.22
    enter, leave, _ = _span(o, inverse, (low[0], low[1], high[2]), (high[0], high[1], high[2] + height))
    enter = max(enter, 0.0)
    if enter < leave:
        steps = int((leave - enter) * (abs(d[0]) + abs(d[1])) * 2.5) + 1
        for step in range(steps):
            p = along(o, d, enter + (leave - enter) * (step + 0.5) / steps)
            foot = (math.floor(p[0]) + 0.5, math.floor(p[1]) + 0.5, high[2])
            t, normal = _peg(o, d, foot, 0.3, height, 0.7 if hollow else 0.0)
            if t < FAR:
                return t, normal
    return FAR, _UP


@inlined
def _body(o: Vector, d: Vector, inverse: Vector, low: Vector, high: Vector, form: int) -> tuple[float, Vector]:
    if form == BALL:
        rx, ry, rz = 2 / (high[0] - low[0]), 2 / (high[1] - low[1]), 2 / (high[2] - low[2])
        start = ((o[0] - low[0]) * rx - 1, (o[1] - low[1]) * ry - 1, (o[2] - low[2]) * rz - 1)
        step = (d[0] * rx, d[1] * ry, d[2] * rz)
        t = _roots(start, step)[0]
        spot = along(start, step, t)
        return t if t > NEAR else FAR, unit((spot[0] * rx, spot[1] * ry, spot[2] * rz))
    if form == CYLINDER:
        foot = ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2])
        return _peg(o, d, foot, (high[0] - low[0]) / 2, high[2] - low[2], 0.0)
    enter, leave, axis = _span(o, inverse, low, high)
    sign = -math.copysign(1.0, d[axis])
    normal = (sign * (axis == 0), sign * (axis == 1), sign * (axis == 2))
    if form == SLOPE:
        ramp = unit((high[2] - low[2] - 0.2, 0.0, high[0] - low[0] - 1))
        t = dot(along((low[0] + 1, low[1], high[2]), o, -1.0), ramp) / dot(d, ramp)
        if dot(d, ramp) > 0:
            leave = min(leave, t)
        elif t > enter:
            enter, normal = t, ramp
    return enter if NEAR < enter < leave else FAR, normal


@inlined
def first_hit(solids: Floats, groups: Floats, start: Vector, way: Vector, studs: bool) -> tuple[float, int, Vector]:
    """The distance, the solid (-1 for none) and the normal in that solid's own axes."""
    nearest, found, normal = FAR, -1, _UP
    for g in range(len(groups)):
        group = groups[g]
        o = turned_back(group["turn"], along(start, vector(group["origin"]), -1.0))
        d = turned_back(group["turn"], way)
        d = (d[0] + 1e-11, d[1] + 1e-11, d[2] + 1e-11)
        inverse = (1 / d[0], 1 / d[1], 1 / d[2])
        enter, leave, _ = _span(o, inverse, vector(group["low"]), vector(group["high"]))
        if enter > min(leave, nearest) or leave < 0:
            continue
        for s in range(group["first"], group["stop"]):
            solid = solids[s]
            low, high = vector(solid["low"]), vector(solid["high"])
            enter, leave, _ = _span(o, inverse, low, (high[0], high[1], high[2] + TALLEST_STUD))
            if enter > min(leave, nearest) or leave < 0:
                continue
            t, facing = _body(o, d, inverse, low, high, solid["form"])
            if t < nearest:
                nearest, found, normal = t, s, facing
            if studs and solid["studs"] != NO_STUDS:
                studded = (low[0] + 1, high[1], high[2]) if solid["form"] == SLOPE else high
                t, facing = _studs(o, d, inverse, low, studded, solid["studs"] == HOLLOW_STUDS)
                if t < nearest:
                    nearest, found, normal = t, s, facing
    return nearest, found, normal
