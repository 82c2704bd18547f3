"""Fits a camera to given boxes, by drawing their edges and studs onto the nearest marks in the evidence."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import LATTICE_STUDS, PLATE_STUDS, Camera, face, facing, lens_of
from vision.lattice.marks import match_marks
from vision.view import Sight

_NOISE_PX = 0.8
_SLANT_NOISE = 0.04  # radians
# A step changes: the turn (3), the pivot's pixel (2), log pitch, log focal length and the photo's centre (2).
_PROBES = np.array([1e-3, 1e-3, 1e-3, 0.05, 0.05, 1e-3, 1e-3, 0.5, 0.5])
_STEP_SPREAD = np.array([0.08, 0.08, 0.08, 5, 5, 0.08, 0.3, 60, 60])
_UNKNOWNS = len(_PROBES)
_UP_SPREAD, _MAT_UP_SPREAD = 0.12, 0.006
_BRICKS_UP_SPREAD = 0.03  # of a rig calibrated from bricks, with no mat
_LENS_SPREADS = (0.35, 0.1), (0.03, 0.005)  # of the focal length and the centre: with no mat, and with one
_HOLDS = 6  # what is expected of a camera: its up (3), log focal length and centre (2)


@compiled
def _placed(turn: Floats, pivot: Floats, settings: Floats) -> Floats:
    """The packed camera whose settings are as in a step, with the step's turn made after `turn`."""
    camera, to_front, focal = np.zeros((5, 3)), np.empty((3, 3)), np.exp(settings[6])
    ray = ((settings[3] - settings[7]) / focal, (settings[4] - settings[8]) / focal, 1.0)
    face(ray[0], ray[1], ray[2], to_front)
    a, b, c = settings[0] / 2, settings[1] / 2, settings[2] / 2
    for j in range(3):
        # Cayley's rotation, which for a small turn is as good as the exact one.
        x, y, z = turn[0, j], turn[1, j], turn[2, j]
        p, q, r, k = b * z - c * y, c * x - a * z, a * y - b * x, 2 / (1 + a * a + b * b + c * c)
        x, y, z = x + k * (p + b * r - c * q), y + k * (q + c * p - a * r), z + k * (r + a * q - b * p)
        for i in range(3):
            camera[i, j] = to_front[0, i] * x + to_front[1, i] * y + to_front[2, i] * z
            camera[3, i] -= camera[i, j] * pivot[j]
        camera[3, j] += ray[j] * focal / np.exp(settings[5])
    camera[4, 0], camera[4, 1], camera[4, 2] = focal, settings[7], settings[8]
    return camera


def camera_at(turn: Floats, pivot: Floats, pixel: Floats, pitch: float, focal_px: float, centre_px: Floats) -> Camera:
    """It shows `pivot` at `pixel`, with the lattice turned by `turn` in the frame that faces that pixel."""
    settings = np.array([0, 0, 0, *pixel, np.log(pitch), np.log(focal_px), *centre_px])
    return Camera.unpacked(_placed(np.ascontiguousarray(turn, float), pivot, settings))


def turn_at(camera: Camera, pixel: Floats) -> Floats:
    """The lattice's rotation in the frame that looks straight at a pixel."""
    return np.asarray(facing(camera.rays(pixel)) @ camera.rotation)


@inlined
def _seen(camera: Floats, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Column, row and depth of a point in studs."""
    depth = camera[2, 0] * x + camera[2, 1] * y + camera[2, 2] * z + camera[3, 2]
    across = (camera[0, 0] * x + camera[0, 1] * y + camera[0, 2] * z + camera[3, 0]) / depth
    down = (camera[1, 0] * x + camera[1, 1] * y + camera[1, 2] * z + camera[3, 1]) / depth
    return across * camera[4, 0] + camera[4, 1], down * camera[4, 0] + camera[4, 2], depth


@inlined
def _slant(camera: Floats, edgels: Floats, e: int, axis: int) -> tuple[float, float]:
    """The angle between an edgel and an axis, and how long that axis looks there."""
    du = camera[0, axis] * camera[4, 0] - camera[2, axis] * (edgels[e, 0] - camera[4, 1])
    dv = camera[1, axis] * camera[4, 0] - camera[2, axis] * (edgels[e, 1] - camera[4, 2])
    length = np.sqrt(du * du + dv * dv) + 1e-9
    return (du * edgels[e, 2] + dv * edgels[e, 3]) / length, length / camera[4, 0]


@compiled
def _nearest_axes(camera: Floats, edgels: Floats) -> tuple[Ints, Floats]:
    """The axis along which each edgel runs, and its angle to it."""
    axes, slants = np.zeros(len(edgels), np.int64), np.zeros(len(edgels))
    for e in range(len(edgels)):
        least = np.inf
        for axis in range(3):
            slant, length = _slant(camera, edgels, e, axis)
            if abs(slant) + 0.02 / length < least:  # an axis that points at the camera shows little edge
                axes[e], slants[e], least = axis, slant, abs(slant) + 0.02 / length
    return axes, slants


@compiled
def _errors(camera: Floats, matches: Floats, edgels: Floats, axes: Ints, holds: Floats, errors: Floats) -> None:
    """For each match, edgel and hold, in units of its noise."""
    for m in range(len(matches)):
        u, v, _ = _seen(camera, matches[m, 0], matches[m, 1], matches[m, 2] * PLATE_STUDS)
        errors[m] = (u * matches[m, 3] + v * matches[m, 4] - matches[m, 5]) / _NOISE_PX
    for e in range(len(edgels)):
        errors[len(matches) + e] = _slant(camera, edgels, e, axes[e])[0] / _SLANT_NOISE
    values = camera[0, 2], camera[1, 2], camera[2, 2], np.log(camera[4, 0]), camera[4, 1], camera[4, 2]
    for h in range(_HOLDS):
        errors[len(errors) - _HOLDS + h] = (values[h] - holds[0, h]) / holds[1, h]


@compiled
def _least_squares(errors: Floats, weights: Floats) -> Floats:
    """The damped step. `errors` has a row of slopes for each unknown, and then the errors themselves."""
    system, step = np.empty((_UNKNOWNS, _UNKNOWNS + 1)), np.zeros(_UNKNOWNS)
    for i in range(_UNKNOWNS):
        for j in range(i, _UNKNOWNS + 1):
            total = _STEP_SPREAD[i] ** -2 * (i == j)
            for n in range(len(weights)):
                total += weights[n] * errors[i, n] * errors[j, n]
            system[i, j] = total
    # Numba's own solver would need SciPy.
    for i in range(_UNKNOWNS):
        for below in range(i + 1, _UNKNOWNS):
            for j in range(below, _UNKNOWNS + 1):
                system[below, j] -= system[i, below] / system[i, i] * system[i, j]
    for i in range(_UNKNOWNS - 1, -1, -1):
        total = system[i, _UNKNOWNS]
        for j in range(i + 1, _UNKNOWNS):
            total += system[i, j] * step[j]
        step[i] = -total / system[i, i]
    return step


@compiled
def _stepped(
    camera: Floats, matches: Floats, edgels: Floats, holds: Floats, reach: float, slant_reach: float
) -> Floats:
    pivot, to_front, turn, settings = np.zeros(3), np.empty((3, 3)), np.zeros((3, 3)), np.zeros(_UNKNOWNS)
    for m in range(len(matches)):
        for i in range(3):
            pivot[i] += matches[m, i] * LATTICE_STUDS[i] / len(matches)
    settings[3], settings[4], depth = _seen(camera, pivot[0], pivot[1], pivot[2])
    settings[5], settings[6] = np.log(camera[4, 0] / depth), np.log(camera[4, 0])
    settings[7], settings[8] = camera[4, 1], camera[4, 2]
    face(settings[3] - settings[7], settings[4] - settings[8], camera[4, 0], to_front)
    for n in range(27):
        turn[n // 9, n // 3 % 3] += to_front[n // 9, n % 3] * camera[n % 3, n // 3 % 3]
    axes, count = _nearest_axes(camera, edgels)[0], len(matches) + len(edgels)
    errors, weights, step = np.empty((_UNKNOWNS + 1, count + _HOLDS)), np.ones(count + _HOLDS), np.zeros(_UNKNOWNS)
    _errors(camera, matches, edgels, axes, holds, errors[_UNKNOWNS])
    for i in range(_UNKNOWNS):
        settings[i] += _PROBES[i]
        _errors(_placed(turn, pivot, settings), matches, edgels, axes, holds, errors[i])
        settings[i] -= _PROBES[i]
        for n in range(errors.shape[1]):
            errors[i, n] = (errors[i, n] - errors[_UNKNOWNS, n]) / _PROBES[i]
    for strictness in (1.0, 3.0):
        for n in range(count):
            miss = errors[_UNKNOWNS, n]
            for i in range(_UNKNOWNS):
                miss += step[i] * errors[i, n]
            if n < len(matches):
                weights[n] = matches[n, 6] / (1 + (strictness * miss * _NOISE_PX / reach) ** 2)
            else:
                weights[n] = edgels[n - len(matches), 4] / (1 + (strictness * miss * _SLANT_NOISE / slant_reach) ** 2)
        step = _least_squares(errors, weights)
    for i in range(_UNKNOWNS):
        settings[i] += max(-2 * _STEP_SPREAD[i], min(step[i], 2 * _STEP_SPREAD[i]))
    return _placed(turn, pivot, settings)


def _holds(sight: Sight) -> Floats:
    """What is expected of the camera, and how far it may stray from that."""
    view = sight.view
    up, up_spread = sight.expected_up @ facing(sight.camera.rays(view.middle)), _UP_SPREAD
    if view.mat and sight.stands_on_mat:
        up, up_spread = view.mat.rotation[:, 2], _MAT_UP_SPREAD if view.mat.is_printed else _BRICKS_UP_SPREAD
    focal, centre = _LENS_SPREADS[view.mat is not None]
    spreads = [up_spread] * 3 + [focal] + [centre * view.focal_px] * 2
    return np.array([[*up.tolist(), np.log(view.focal_px), *view.centre_px.tolist()], spreads])


def squared_up(sight: Sight, pivot: Floats) -> tuple[Sight, float]:
    """Turned about a point until the lattice's axes run along the picture's edges; and the share of them that do."""
    pins = np.column_stack([[pivot / LATTICE_STUDS] * 2, np.eye(2), sight.camera.project(pivot), np.ones(2)])
    camera, edgels, holds = sight.camera.packed, sight.view.edgels, _holds(sight)
    for slant_reach in (0.3, 0.2, 0.15, 0.1, 0.08):
        camera = _stepped(camera, pins, edgels, holds, 1.0, slant_reach)
    along = edgels[:, 4] @ np.exp(-0.5 * (_nearest_axes(camera, edgels)[1] / _SLANT_NOISE) ** 2)
    return replace(sight, camera=Camera.unpacked(camera)), float(along / (edgels[:, 4].sum() + 4))


def refitted(sight: Sight, boxes: Ints, reaches_studs: tuple[float, ...] = (0.3, 0.2)) -> Sight:
    """One round for each reach, which is how far to look for a mark."""
    view, found, camera, holds = sight.view, np.empty((2000, 7)), sight.camera.packed, _holds(sight)
    for reach in reaches_studs:
        count = match_marks(lens_of(camera), boxes, view.edges, view.studs, reach * view.pitch, found)
        if count > 5:
            camera = _stepped(camera, found[:count], view.edgels, holds, reach * view.pitch, 0.08)
    return Sight(view, Camera.unpacked(camera), sight.expected_up)
