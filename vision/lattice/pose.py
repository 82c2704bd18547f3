"""Fits a camera to given boxes, by drawing their edges and studs onto the nearest marks in the evidence."""

from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Floats, Ints, compiled, inlined
from vision.camera import LATTICE_STUDS, Camera, facing
from vision.lattice.raster import STUD_MARK, painted, project, sample, stud_seen, within
from vision.view import Sight

_SPACING_STUDS = 0.4
_NOISE_PX = 0.8
_SLANT_NOISE = 0.04  # radians
# A step changes: the turn (3), the pivot's pixel (2), log pitch, log focal length and the photo's centre (2).
_PROBES = np.array([1e-3, 1e-3, 1e-3, 0.05, 0.05, 1e-3, 1e-3, 0.5, 0.5])
_STEP_SPREAD = np.array([0.08, 0.08, 0.08, 5, 5, 0.08, 0.3, 60, 60])
_UP_SPREAD, _MAT_UP_SPREAD = 0.12, 0.006
_BRICKS_UP_SPREAD = 0.03  # of a rig calibrated from bricks, with no mat
_LENS_SPREADS = (0.35, 0.1), (0.03, 0.005)  # of the focal length and the centre: with no mat, and with one
_PROBE_TURNS = np.array([cv2.Rodrigues(turn)[0] for turn in np.vstack([np.zeros(3), np.diag(_PROBES)[:, :3]])])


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
def _matches(lens: Floats, boxes: Ints, edges: Floats, studs: Floats, reach: float, found: Floats) -> int:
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
                seen, u, v = stud_seen(lens, depths, x0, y0, boxes[b, 5])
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


def _cameras(turns: Floats, settings: Floats) -> tuple[Floats, Floats, Floats]:
    """Rotations, the pivot's place before each camera, and focal lengths, for settings as in a step less the turn."""
    focal = np.exp(settings[..., 3:4])
    rays = np.concatenate([(settings[..., :2] - settings[..., 4:]) / focal, np.ones_like(focal)], axis=-1)
    return facing(rays).swapaxes(-1, -2) @ turns, rays * focal / np.exp(settings[..., 2:3]), focal


def camera_at(turn: Floats, pivot: Floats, settings: Floats) -> Camera:
    rotation, place, focal = _cameras(turn, settings)
    return Camera(rotation, place - rotation @ pivot, float(focal[0]), settings[4:])


def turn_at(camera: Camera, pixel: Floats) -> Floats:
    """The lattice's rotation in the frame that looks straight at a pixel."""
    return np.asarray(facing(camera.rays(pixel)) @ camera.rotation)


@compiled
def _slants(edgels: Floats, rotations: Floats, focals: Floats, centres: Floats) -> Floats:
    """For each camera, the angle between each edgel and the axis that is nearest to it for the first camera."""
    slants = np.empty((len(rotations), len(edgels)))
    for e in range(len(edgels)):
        nearest, least = 0, np.inf
        for trial in range(-3, len(rotations)):
            c, axis = (0, trial + 3) if trial < 0 else (trial, nearest)
            du = rotations[c, 0, axis] - rotations[c, 2, axis] * (edgels[e, 0] - centres[c, 0]) / focals[c]
            dv = rotations[c, 1, axis] - rotations[c, 2, axis] * (edgels[e, 1] - centres[c, 1]) / focals[c]
            length = np.sqrt(du * du + dv * dv) + 1e-9
            slant = (du * edgels[e, 2] + dv * edgels[e, 3]) / length
            if trial >= 0:
                slants[c, e] = slant
            elif abs(slant) + 0.02 / length < least:  # an axis that points at the camera shows little edge
                nearest, least = axis, abs(slant) + 0.02 / length
    return slants


def _stepped(sight: Sight, matches: Floats, reach: float, slant_reach: float = 0.08) -> Camera:
    camera, view = sight.camera, sight.view
    points, weights = matches[:, :3] * LATTICE_STUDS, np.concatenate([matches[:, 6], view.edgels[:, 4]])
    tolerances = np.repeat([reach / _NOISE_PX, slant_reach / _SLANT_NOISE], [len(matches), len(view.edgels)])
    pivot = points.mean(axis=0)
    pixel = camera.project(pivot)
    turn = turn_at(camera, pixel)
    settings = np.array(
        [*pixel, np.log(camera.focal_px / camera.depth(pivot)), np.log(camera.focal_px), *camera.centre_px]
    )
    probed = settings + np.vstack([np.zeros(6), np.diag(_PROBES)[:, 3:]])
    turns = _PROBE_TURNS @ turn
    rotations, places, focals = _cameras(turns, probed)
    seen = (points - pivot) @ rotations.swapaxes(1, 2) + places[:, None]
    pixels = seen[..., :2] / seen[..., 2:] * focals[:, None] + probed[:, None, 4:]
    tilts, lens_spreads = (turns[:, :, 2] - sight.expected_up) / _UP_SPREAD, _LENS_SPREADS[view.mat is not None]
    if view.mat and sight.stands_on_mat:
        tilts = (rotations[:, :, 2] - view.mat.rotation[:, 2]) / (
            _MAT_UP_SPREAD if view.mat.markers else _BRICKS_UP_SPREAD
        )
    errors = np.column_stack(
        [
            ((pixels * matches[:, 3:5]).sum(axis=-1) - matches[:, 5]) / _NOISE_PX,
            _slants(view.edgels, rotations, focals[:, 0].copy(), probed[:, 4:].copy()) / _SLANT_NOISE,
            tilts,
            (probed[:, 3] - np.log(view.focal_px)) / lens_spreads[0],
            (probed[:, 4:] - view.centre_px) / (lens_spreads[1] * view.focal_px),
        ]
    )
    slopes = (errors[1:] - errors[0]) / _PROBES[:, None]
    step, all_weights = np.zeros(len(_PROBES)), np.ones(errors.shape[1])
    for tolerance in (tolerances, tolerances / 3):
        misses = (errors[0] + step @ slopes)[: len(weights)]
        all_weights[: len(weights)] = weights / (1 + (misses / tolerance) ** 2)
        weighted = slopes * all_weights
        step = -np.linalg.solve(weighted @ slopes.T + np.diag(_STEP_SPREAD**-2), weighted @ errors[0])
    step = np.clip(step, -2 * _STEP_SPREAD, 2 * _STEP_SPREAD)
    return camera_at(cv2.Rodrigues(step[:3])[0] @ turn, pivot, settings + step[3:])


def squared_up(sight: Sight, pivot: Floats) -> tuple[Sight, float]:
    """Turned about a point until the lattice's axes run along the picture's edges; and the share of them that do."""
    pins = np.column_stack([[pivot / LATTICE_STUDS] * 2, np.eye(2), sight.camera.project(pivot), np.ones(2)])
    for slant_reach in (0.3, 0.2, 0.15, 0.1, 0.08):
        sight = replace(sight, camera=_stepped(sight, pins, 1.0, slant_reach))
    camera, edgels = sight.camera, sight.view.edgels
    (slants,) = _slants(
        edgels, camera.rotation[None].copy(), np.array([camera.focal_px]), camera.centre_px[None].copy()
    )
    along = edgels[:, 4] @ np.exp(-0.5 * (slants / _SLANT_NOISE) ** 2)
    return sight, float(along / (edgels[:, 4].sum() + 4))


def refitted(sight: Sight, boxes: Ints, reaches_studs: tuple[float, ...] = (0.3, 0.2)) -> Sight:
    """One round for each reach, which is how far to look for a mark."""
    view, found = sight.view, np.empty((2000, 7))
    for reach in reaches_studs:
        count = _matches(sight.lens, boxes, view.edges, view.studs, reach * view.pitch, found)
        if count > 5:
            sight = replace(sight, camera=_stepped(sight, found[:count], reach * view.pitch))
    return sight
