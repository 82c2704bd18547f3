"""The small things that make a surface look real: grain, bevels, seams, scuffs and hollow undersides."""

import math

from vision.arrays import Floats, inlined
from vision.training.rays import Vector, along, unit, vector
from vision.training.scene import BOX, NO_STUDS, Finish, Table

_FLOOR_DROP = 25.0


@inlined
def _texel(texture: Floats, u: float, v: float) -> Vector:
    """Bilinear, and mirrored at the borders."""
    last = len(texture) - 1.001
    u, v = abs(u - 2 * last * math.floor(u / (2 * last) + 0.5)), abs(v - 2 * last * math.floor(v / (2 * last) + 0.5))
    column, row = int(u), int(v)
    mixed = (0.0, 0.0, 0.0)
    for i in range(2):
        for j in range(2):
            texel = (texture[row + i, column + j, 0], texture[row + i, column + j, 1], texture[row + i, column + j, 2])
            mixed = along(mixed, texel, abs(1 - i - (v - row)) * abs(1 - j - (u - column)))
    return mixed


@inlined
def table_albedo(table: Table, p: Vector, way: Vector) -> tuple[Vector, bool]:
    """The colour where a ray crosses z = 0, and whether that is on the table or beyond its edge."""
    cos, sin = math.cos(table.heading), math.sin(table.heading)
    u, v = cos * p[0] + sin * p[1], cos * p[1] - sin * p[0]
    on_table = table.edges[0] < u < table.edges[1] and table.edges[2] < v < table.edges[3] and way[2] < 0
    if on_table:
        middle = len(table.texture) / 2 - 0.5
        r, g, b = _texel(table.texture, u * table.texels_per_stud + middle, v * table.texels_per_stud + middle)
        return (r * table.colour[0], g * table.colour[1], b * table.colour[2]), True
    r, g, b = _texel(table.floor_texture, math.atan2(way[1], way[0]) * 20 * _FLOOR_DROP, way[2] * 20 * _FLOOR_DROP)
    return (r * table.floor_colour[0], g * table.floor_colour[1], b * table.floor_colour[2]), False


@inlined
def _filled(solids: Floats, first: int, stop: int, p: Vector) -> bool:
    for s in range(first, stop):
        low, high = solids[s]["low"], solids[s]["high"]
        if low[0] < p[0] < high[0] and low[1] < p[1] < high[1] and low[2] < p[2] < high[2]:
            return True
    return False


@inlined
def _cover(distance: float, width: float, footprint: float) -> float:
    """The share of a sample that lies within `width` of an edge."""
    return max(0.0, min(width, distance + footprint / 2) - max(distance - footprint / 2, -width)) / footprint


@inlined
def _underside(p: Vector, low: Vector, high: Vector) -> float:
    x, y = p[0] - low[0], p[1] - low[1]
    if min(x, y, high[0] - p[0], high[1] - p[1]) < 0.18:
        return 1.0
    narrow_x, narrow_y = high[0] - low[0] < 1.5, high[1] - low[1] < 1.5
    tube_x = 0.5 if narrow_x else min(max(math.floor(x + 0.5), 1.0), high[0] - low[0] - 1)
    tube_y = 0.5 if narrow_y else min(max(math.floor(y + 0.5), 1.0), high[1] - low[1] - 1)
    radius = math.hypot(x - tube_x, y - tube_y)
    on_tube = radius < 0.2 and narrow_x != narrow_y if narrow_x or narrow_y else 0.29 < radius < 0.41
    return 1.0 if on_tube else 0.15 + 0.25 * radius


@inlined
def dressed(
    solids: Floats, groups: Floats, s: int, finish: Finish, p: Vector, normal: Vector, footprint: float
) -> tuple[float, Vector, float, Vector]:
    """How much darker solid `s` is at `p`, its shading normal, and a chamfer's share and normal, in its own axes."""
    solid = solids[s]
    low, high = vector(solid["low"]), vector(solid["high"])
    scuff, ripple_a, ripple_b = _texel(finish.wear, (p[0] + p[1] * 0.6 + s * 3.1) * 26, (p[2] + p[1] * 0.8 + s) * 26)
    shade = max(0.1, 1 - finish.scuffs * scuff)
    bent = along(along(normal, vector(solid["lean"]), 1.0), (ripple_a, ripple_b, ripple_a - ripple_b), finish.ripple)
    if p[2] > high[2] + 1e-3 and solid["studs"] != NO_STUDS:
        x, y = p[0] - math.floor(p[0]) - 0.5, p[1] - math.floor(p[1]) - 0.5
        if normal[2] > 0.5:
            bent = along(bent, (x, y, 0.0), 3.3 * _cover(0.3 - math.hypot(x, y), finish.bevel, footprint))
            if abs(x) < 0.22 and abs(y) < 0.1:
                bent = along(bent, (math.sin(x * 55), math.sin(y * 40 + x * 30), 0.0), finish.lettering)
        return shade, unit(bent), 0.0, normal
    if solid["form"] != BOX:
        return shade, unit(bent), 0.0, normal
    if normal[2] < -0.5 and solid["studs"] != NO_STUDS:
        shade *= _underside(p, low, high)
    if solid["pierced"] and abs(normal[1]) > 0.5:
        hole = math.hypot(p[0] - math.floor(p[0] + 0.5), p[2] - high[2] + 0.5)
        shade *= 0.12 if hole < 0.32 and low[0] + 0.5 < p[0] < high[0] - 0.5 else 1.0
    group, chamfered, facet = groups[solid["group"]], 0.0, normal
    for axis in range(3):
        below, above = p[axis] - low[axis], high[axis] - p[axis]
        distance, sign = min(below, above), 1.0 if above < below else -1.0
        gap, depth = (finish.level_gap, finish.level_depth) if axis == 2 else (finish.side_gap, finish.side_depth)
        if abs(normal[axis]) > 0.5 or distance > finish.bevel + gap + 2 * finish.chamfer + footprint:
            continue
        outwards = (sign * (axis == 0), sign * (axis == 1), sign * (axis == 2))
        # From above, the facet that looks up hides most of the one that looks down.
        share = _cover(distance, finish.chamfer * (1 + 0.6 * outwards[2]), footprint)
        if share > chamfered:
            chamfered, facet = share, unit(along(normal, outwards, finish.chamfer_tilt))
        beyond = along(along(p, outwards, distance + 0.05), normal, -0.05)
        joined = _filled(solids, group["first"], group["stop"], beyond)
        strength = depth * solid["seam"]
        bent = along(bent, outwards, _cover(distance, finish.bevel, footprint) * (0.6 * strength if joined else 0.8))
        if joined:
            shade *= 1 - min(0.95, strength * _cover(distance, gap, footprint))
    return shade, unit(bent), chamfered, facet
