"""Renders a scene: soft shadows, one bounce and one reflection for each sample, smoothed along surfaces."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import Camera
from vision.training.rays import FAR, Vector, along, dot, first_hit, turned, turned_back, unit, vector
from vision.training.scene import Scene
from vision.training.surfaces import dressed, table_albedo

SUPERSAMPLING = 2
_TILE = 5  # each tile of samples spreads its rays evenly over the hemisphere
_CHOICES = 32
_POINT, _NORMAL, _SHADING_NORMAL, _ALBEDO, _GLOSS, _CHAMFERED, _FACET = 0, 3, 6, 9, 12, 13, 14


def world_rays(camera: Camera, width: int, height: int) -> Floats:
    """For each pixel, a direction of depth 1."""
    first = camera.rays(np.full(2, 0.5)) @ camera.rotation
    across, down = camera.rotation[:2] / camera.focal_px
    return np.asarray((first + np.outer(np.arange(width), across)) + np.outer(np.arange(height), down)[:, None])


@inlined
def _put(row: Floats, at: int, value: Vector) -> None:
    row[at], row[at + 1], row[at + 2] = value


@inlined
def _get(row: Floats, at: int) -> Vector:
    return float(row[at]), float(row[at + 1]), float(row[at + 2])


@compiled
def _surfaces(scene: Scene, eye: Vector, rays: Floats, focal_px: float) -> tuple[Floats, Ints]:
    """What each ray sees, and a number that is the same all over one flat face (negative beyond the table)."""
    solids, groups, table, finish = scene.solids, scene.groups, scene.table, scene.finish
    seen, faces = np.zeros((len(rays), _FACET + 3), np.float32), np.zeros(len(rays), np.int32)
    for i in range(len(rays)):
        way, row = vector(rays[i]), seen[i]
        t, s, normal = first_hit(solids, groups, eye, way, True)
        to_table = -eye[2] / way[2] if way[2] < 0 else FAR
        p = along(eye, way, min(t, to_table))
        if s < 0 or to_table < t:
            albedo, on_table = table_albedo(table, p, unit(way))
            normal = bent = (0.0, 0.0, 1.0)
            faces[i], row[_GLOSS] = 0 if on_table else -1, table.gloss
        else:
            group = groups[solids[s]["group"]]
            own = turned_back(group["turn"], along(p, vector(group["origin"]), -1.0))
            shade, bent, row[_CHAMFERED], chamfer = dressed(solids, groups, s, finish, own, normal, 1.3 * t / focal_px)
            _put(row, _FACET, turned(group["turn"], chamfer))
            albedo = along((0.0, 0.0, 0.0), vector(solids[s]["albedo"]), shade)
            raised = own[2] > solids[s]["high"][2] + 1e-3
            facet = round(normal[0]) + 3 * round(normal[1]) + 9 * round(normal[2])
            faces[i], row[_GLOSS] = 64 * s + 32 * raised + 14 + facet, finish.gloss * min(shade, 1.0)
            normal, bent = turned(group["turn"], normal), turned(group["turn"], bent)
        _put(row, _POINT, along(p, normal, 2e-3))
        _put(row, _NORMAL, normal)
        _put(row, _SHADING_NORMAL, bent)
        _put(row, _ALBEDO, albedo)
    return seen, faces


@inlined
def _incoming(
    solids: Floats, groups: Floats, sky: Vector, slope: Vector, table: Vector, bath: Vector, p: Vector, way: Vector
) -> Vector:
    """The light that arrives along one ray. What it meets is taken as evenly lit by `bath`."""
    t, s, _ = first_hit(solids, groups, p, way, True)
    if s >= 0 and p[2] + t * way[2] > 0:
        albedo, share = vector(solids[s]["albedo"]), 0.55 * min(1.0, 0.5 + t)
    elif way[2] < 0:
        albedo, share = table, min(1.0, 0.5 - 0.2 * p[2] / way[2])
    else:
        return along((0.0, 0.0, 0.0), sky, max(0.05, 1 + dot(slope, way)))
    return albedo[0] * bath[0] * share, albedo[1] * bath[1] * share, albedo[2] * bath[2] * share


@compiled
def _light(
    scene: Scene, rays: Floats, seen: Floats, faces: Ints, width: int, scatter: Floats, bath: Vector
) -> tuple[Floats, Floats]:
    """For each sample: whether each lamp reaches it; the bounced light and the reflection."""
    solids, groups, lamps = scene.solids, scene.groups, scene.lamps
    sky, slope, roughness = vector(scene.sky), vector(scene.sky_slope), 0.0
    table = along((0.0, 0.0, 0.0), vector(scene.table.colour), scene.table.shade)
    lit, gathered = np.ones((len(lamps), len(rays)), np.float32), np.zeros((6, len(rays)), np.float32)
    for i in range(len(rays)):
        if faces[i] < 0:
            continue
        p, normal = _get(seen[i], _POINT), _get(seen[i], _NORMAL)
        jitter = vector(scatter[i // width % _TILE * _TILE + i % width % _TILE, (i * i * 2654435761 >> 20) % _CHOICES])
        for k in range(len(lamps)):
            way = along(unit(along(vector(lamps[k]["position"]), p, -1.0)), jitter, lamps[k]["spread"])
            if dot(way, normal) > 0 and first_hit(solids, groups, p, way, True)[1] >= 0:
                lit[k, i] = 0
        _put(
            gathered[:, i], 0, _incoming(solids, groups, sky, slope, table, bath, p, unit(along(normal, jitter, 0.999)))
        )
        if seen[i, _GLOSS] > 0:
            view = unit(vector(rays[i]))
            roughness = scene.table.roughness if faces[i] == 0 else 0.06
            way = along(along(view, normal, -2 * dot(view, normal)), jitter, roughness)
            _put(gathered[:, i], 3, _incoming(solids, groups, sky, slope, table, bath, p, unit(way)))
    return lit, gathered


@compiled
def _add_product(total: Floats, a: Floats, b: Floats) -> None:
    for i in range(len(total)):
        total[i] += a[i] * b[i]


@compiled
def _smoothed(values: Floats, faces: Ints, step: int, radius: int) -> Floats:
    """A running mean over the samples `step` apart that lie on the same face."""
    total, count = values.copy(), np.ones(len(faces), np.float32)
    for gap in range(step, (radius + 1) * step, step):
        same = (faces[gap:] == faces[:-gap]).astype(np.float32)
        _add_product(count[gap:], same, same)
        _add_product(count[:-gap], same, same)
        for c in range(len(values)):
            _add_product(total[c, gap:], values[c, :-gap], same)
            _add_product(total[c, :-gap], values[c, gap:], same)
    for c in range(len(values)):
        for i in range(len(count)):
            total[c, i] /= count[i]
    return total


@compiled
def _shaded(
    scene: Scene, rays: Floats, seen: Floats, faces: Ints, lit: Floats, gathered: Floats, bath: Vector
) -> Floats:
    picture, lamps, finish = np.zeros((len(rays), 3), np.float32), scene.lamps, scene.finish
    for part in range(2 * len(rays)):
        i, is_chamfer = divmod(part, 2)
        share = seen[i, _CHAMFERED] if is_chamfer else 1 - seen[i, _CHAMFERED]
        if share == 0:
            continue
        p, view = _get(seen[i], _POINT), unit(vector(rays[i]))
        normal = _get(seen[i], _FACET if is_chamfer else _SHADING_NORMAL)
        skyward = 1 + 0.6 * is_chamfer * (normal[2] - seen[i, _NORMAL + 2])
        diffuse = along((0.0, 0.0, 0.0), _get(gathered[:, i], 0), skyward)
        diffuse = along(diffuse, bath, finish.glow if faces[i] > 0 else 0.7 if faces[i] < 0 else 0.0)
        fresnel = 0.04 + 0.5 * (1 - min(1.0, abs(dot(view, normal)))) ** 5
        specular = along((0.0, 0.0, 0.0), _get(gathered[:, i], 3), fresnel)
        shininess = finish.shininess if faces[i] > 0 else 1 / scene.table.roughness**2
        for k in range(len(lamps) if faces[i] >= 0 else 0):
            place, power = vector(lamps[k]["position"]), vector(lamps[k]["power"])
            offset = along(place, p, -1.0)
            way, strength = unit(offset), lit[k, i] * dot(place, place) / dot(offset, offset)
            cosine = dot(way, normal)
            if cosine > 0:
                diffuse = along(diffuse, power, strength * cosine)
                tight = 1 / (1 / shininess + lamps[k]["spread"] ** 2 / 8)
                glint = math.exp(tight * (dot(unit(along(way, view, -1.0)), normal) - 1))
                specular = along(specular, power, strength * cosine * fresnel * glint * (tight + 8) / 10)
        for c in range(3):
            picture[i, c] += share * (min(seen[i, _ALBEDO + c], 0.95) * diffuse[c] + seen[i, _GLOSS] * specular[c])
    return picture


def _scatter(rng: Generator) -> Floats:
    """Points on the unit sphere: a few for each place in a tile, all from that place's own patch of the sphere."""
    patch = np.arange(_TILE**2)[:, None]
    z = 2 * (patch // _TILE + rng.random((_TILE**2, _CHOICES))) / _TILE - 1
    angle = 2 * np.pi * (patch % _TILE + rng.random(z.shape)) / _TILE
    return np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], axis=-1)


def render(rng: Generator, scene: Scene, camera: Camera, width: int, height: int) -> Floats:
    """Linear RGB of shape (height, width, 3), in which a white card on the table is about 1."""
    fine, across, down = camera.scaled(SUPERSAMPLING), width * SUPERSAMPLING, height * SUPERSAMPLING
    rays = world_rays(fine, across, down).reshape(-1, 3)
    places = scene.lamps["position"]
    bath = vector(scene.sky + (places[:, 2] / np.linalg.norm(places, axis=1)) @ scene.lamps["power"])
    seen, faces = _surfaces(scene, vector(camera.position), rays, fine.focal_px)
    lit, gathered = _light(scene, rays, seen, faces, across, _scatter(rng), bath)
    softness = 1 if scene.lamps["spread"].max() < 0.05 else 2
    for step in (1, across):
        lit, gathered = _smoothed(lit, faces, step, softness), _smoothed(gathered, faces, step, 4)
    picture = _shaded(scene, rays, seen, faces, lit, gathered, bath) / np.float32(np.mean(bath))
    return cv2.resize(np.minimum(picture, 6).reshape(down, across, 3), (width, height), interpolation=cv2.INTER_AREA)
