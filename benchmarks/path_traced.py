"""Renders labelled koans on the mat with Mitsuba, a path tracer that the networks never learnt from.

Bricks are meshes at their real sizes, so seams are gaps and shadows, not drawn lines.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click
import cv2
import mitsuba
import numpy as np
from numpy.random import Generator
from PIL import Image
from tqdm import tqdm

from calibration.arrays import LINEAR, Floats, Picture
from calibration.mat import PAPERS_MM, sheet
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece
from vision.camera import LATTICE_STUDS, STUD_MM, Camera, turn_about
from vision.palette import SHADES
from vision.training.koans import STYLES, standing_cluster
from vision.training.staging import looking_at
from vision.training.visibility import boxes_of, shows_whole

mitsuba.set_variant("llvm_ad_rgb")

SIZE_PX = np.array([1280, 720])
PLAY_MM, STUD_RADIUS_MM, STUD_HEIGHT_MM = 0.1, 2.4, 1.7  # a brick is that much short of its cell on each side
# The colour of the light, the lamp's share of it, the lamp's height in degrees, the exposure, and the noise.
LIGHTS = {
    "daylight": ((0.97, 1, 1.05), 0.5, 55, 0.85, 0.004),
    "warm": ((1.2, 0.95, 0.6), 0.65, 65, 0.75, 0.006),
    "dim": ((1.1, 1, 0.8), 0.5, 55, 0.22, 0.008),
    "one-sided": ((1, 1, 1), 0.8, 28, 0.7, 0.005),
}


def triangles_of(piece: Piece, bevel_mm: float) -> Iterator[Floats]:
    """A box with its edges cut off, and its studs, as arrays of (triangle, corner, xyz)."""
    low, high = boxes_of([piece]).reshape(2, 3) * LATTICE_STUDS * STUD_MM
    half = (high - low)[:2] / 2 - PLAY_MM
    octagon = np.array([(1, 1, 0, 1), (1, 1, 1, 0), (-1, 1, 1, 0), (-1, 1, 0, 1)])
    octagon = np.vstack([octagon, octagon * (-1, -1, 1, 1)])
    outer, inner = octagon[:, :2] * (half - bevel_mm * octagon[:, 2:]), octagon[:, :2] * (half - bevel_mm)
    levels = [low[2] + 0.01, low[2] + bevel_mm, high[2] - bevel_mm, high[2] - 0.01]
    yield lofted([ring + (low + high)[:2] / 2 for ring in (inner, outer, outer, inner)], levels)
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    circle, top = np.column_stack([np.cos(angles), np.sin(angles)]), high[2] + STUD_HEIGHT_MM
    for cell in product(range(piece.x, piece.x + piece.dx), range(piece.y, piece.y + piece.dy)):
        rings = [np.add(cell, 0.5) * STUD_MM + circle * (STUD_RADIUS_MM - cut) for cut in (0, 0, bevel_mm)]
        yield lofted(rings, [high[2] - 0.1, top - bevel_mm, top])


def lofted(rings: Sequence[Floats], levels: Sequence[float]) -> Floats:
    """The closed surface through anticlockwise rings, from the lowest up."""
    below, above = (np.broadcast_to(ring.mean(axis=0), ring.shape) for ring in (rings[0], rings[-1]))
    heights = np.pad(levels, 1, "edge")[:, None].repeat(len(below), axis=1)
    here = np.dstack([np.array([below, *rings, above]), heights])
    beside = np.roll(here, -1, axis=1)
    halves = [(here[:-1], beside[:-1], beside[1:]), (here[:-1], beside[1:], here[1:])]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in halves])


def plastic(triangles: Floats, albedo: Floats, roughness: float) -> Any:
    finish = mitsuba.Properties()
    finish["bsdf"] = mitsuba.load_dict({"type": "principled", "base_color": rgb(albedo), "roughness": roughness})
    mesh = mitsuba.Mesh("bricks", 3 * len(triangles), len(triangles), props=finish)
    buffers = mitsuba.traverse(mesh)
    buffers["vertex_positions"] = triangles.astype(np.float32).ravel()
    buffers["faces"] = np.arange(3 * len(triangles), dtype=np.uint32)
    buffers.update()
    return mesh


def rgb(colour: Floats) -> dict[str, Any]:
    return {"type": "rgb", "value": np.asarray(colour).tolist()}


def room(rng: Generator, light: str) -> dict[str, Any]:
    """The mat, printed at 94% or more, on a table under a lamp and a sky."""
    colour, share, height, *_ = LIGHTS[light]
    way = turn_about(2, rng.uniform(0, 2 * np.pi)) @ turn_about(1, -np.radians(height + rng.normal(0, 6)))[:, 0]
    distance, radius, place = rng.uniform(600, 1500), rng.uniform(0.04, 0.3), mitsuba.ScalarTransform4f
    ink = 0.03 + 0.8 * LINEAR[sheet(5)[::-1]] ** rng.uniform(0.9, 1.2)
    print_ = {"type": "bitmap", "bitmap": mitsuba.Bitmap(ink.astype(np.float32)), "raw": True}
    return {
        "sky": {"type": "constant", "radiance": rgb(np.multiply(colour, 1 - share))},
        "lamp": {
            "type": "sphere",
            "to_world": place().translate((way * distance).tolist()).scale(radius * distance),
            "emitter": {"type": "area", "radiance": rgb(np.multiply(colour, share / radius**2 / way[2]))},
        },
        "mat": {
            "type": "rectangle",
            "to_world": place().scale([*(np.array(PAPERS_MM["a4"]) / 2 * rng.uniform(0.94, 1)), 1]),
            "bsdf": {"type": "diffuse", "reflectance": print_},
        },
        "table": {
            "type": "rectangle",
            "to_world": place().translate([0, 0, -0.1]).scale(450),
            "bsdf": {"type": "diffuse", "reflectance": rgb(np.array([0.6, 0.42, 0.25]) ** rng.uniform(0.3, 2.5))},
        },
    }


def traced(scene: Any, camera: Camera, size: Floats, window: Floats, samples: int) -> Floats:
    (left, top), (width, height) = window[0].tolist(), (window[1] - window[0]).tolist()
    film = {"width": int(size[0]), "height": int(size[1]), "rfilter": {"type": "box"}}
    film |= {"crop_offset_x": left, "crop_offset_y": top, "crop_width": width, "crop_height": height}
    eye = camera.position * STUD_MM
    sensor = {
        "type": "perspective",
        "fov": float(np.degrees(2 * np.arctan(SIZE_PX[0] / 2 / camera.focal_px))),
        "to_world": mitsuba.ScalarTransform4f().look_at(eye, eye + camera.rotation[2], -camera.rotation[1]),
        "film": {"type": "hdrfilm", **film},
        "sampler": {"type": "multijitter"},
    }
    return np.array(mitsuba.render(scene, sensor=mitsuba.load_dict(sensor), spp=samples))


def photograph(rng: Generator, scene: Any, camera: Camera, corners: Floats, light: str) -> Picture:
    """Most of the rays go to the koan; the rest of the frame is traced at half the size."""
    half = SIZE_PX // 2
    picture = cv2.resize(traced(scene, camera, half, np.array([(0, 0), half]), 9), SIZE_PX.tolist())
    spots = camera.project(corners)
    (left, top), (right, bottom) = window = np.clip([spots.min(0) - 30, spots.max(0) + 30], 0, SIZE_PX).astype(int)
    picture[top:bottom, left:right] = traced(scene, camera, SIZE_PX, window, 36)
    *_, exposure, noise = LIGHTS[light]
    picture = cv2.GaussianBlur(picture * exposure, (0, 0), rng.uniform(0.5, 1)).clip(0, 1) ** (1 / 2.2)
    levels = np.rint(255 * (picture + rng.normal(0, noise, picture.shape))).clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.bilateralFilter(levels, 5, 10, 1.5))  # as a camera quietens its noise


def sitting(rng: Generator, folder: Path, name: str) -> dict[str, Any]:
    colours = rng.choice(COLOURS, rng.integers(2, 7), replace=False).tolist()
    style = str(rng.choice(STYLES, p=[0.5, 0.22, 0.18, 0.05, 0.05]))
    pieces, light = standing_cluster(rng, int(rng.integers(1, 11)), style, colours), str(rng.choice(list(LIGHTS)))
    size = boxes_of(pieces)[:, 3:].max(axis=0) * LATTICE_STUDS
    corners, bevel, roughness = (
        np.array(list(np.ndindex(2, 2, 2))) * size,
        rng.uniform(0.08, 0.2),
        rng.uniform(0.15, 0.4),
    )
    turn = turn_about(2, rng.uniform(0, 2 * np.pi) if size[:2].max() < 12 else np.pi / 2 * (size[1] > size[0]))
    origin = (rng.normal(0, 1.2, 3) - turn @ size / 2) * (1, 1, 0)
    things = room(rng, light)
    for colour in sorted({piece.colour for piece in pieces}):
        parts = [part for piece in pieces if piece.colour == colour for part in triangles_of(piece, bevel)]
        shade = SHADES[colour][rng.integers(2) if colour != "grey" else rng.integers(4)]
        things[colour] = plastic(np.concatenate(parts) @ turn.T + origin * STUD_MM, shade, roughness)
    scene = mitsuba.load_dict({"type": "scene", "integrator": {"type": "path", "max_depth": 4}, **things})
    focal_px, bearing, elevation = SIZE_PX[0] * rng.uniform(0.75, 1.1), rng.uniform(0, 360), rng.uniform(24, 46)
    distance = focal_px / SIZE_PX[0] * max(rng.uniform(36, 46), 3 * size[2])
    names, cameras = [f"{name}-{side}.jpg" for side in "ab"], []
    for file, side in zip(names, (bearing, bearing + rng.normal(180, 15)), strict=True):
        target = np.array([0, 0, size[2] / 3]) + rng.normal(0, 0.8, 3)
        camera = looking_at(
            target, distance, side, elevation + rng.normal(0, 1), rng.normal(0, 2), focal_px, SIZE_PX / 2
        )
        cameras.append(camera.moved(turn, origin))
        Image.fromarray(photograph(rng, scene, camera, corners @ turn.T + origin, light)).save(
            folder / file, quality=90
        )
    return {
        "photos": names,
        "bricks": [piece._asdict() for piece in Koan.of_clusters([pieces]).pieces],
        "first_photo_suffices": shows_whole(pieces, cameras[:1]),
        "both_suffice": shows_whole(pieces, cameras),
        "tags": {"light": light, "style": style},
    }


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--count", default=100, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(folder: Path, count: int, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.jsonl").open("w", buffering=1) as labels:
        for number in tqdm(range(count), disable=None):
            print(json.dumps(sitting(np.random.default_rng([seed, number]), folder, f"{number:04}")), file=labels)


if __name__ == "__main__":
    main()
