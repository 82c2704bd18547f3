"""Renders the training crops into shards on disk. A shard's number is its seed, so a run can be resumed."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

from vision.arrays import Floats
from vision.camera import Camera, facing
from vision.training import scene as kinds
from vision.training.koans import STYLES, random_cluster, random_colours
from vision.training.scene import Scene
from vision.training.staging import Stage, log_uniform, looking_at, on_mat
from vision.training.tracer import render
from vision.training.truth import COLOUR_INDEX, truth

SIDE_PX = 128
SHARD_CROPS = 250
LABEL_STEPS = 60  # labels are stored as bytes, this many steps to 1
CROP = np.dtype(
    [
        ("light", "f2", (SIDE_PX, SIDE_PX, 3)),
        ("labels", "i1", (SIDE_PX // 2, SIDE_PX // 2, COLOUR_INDEX + 1)),
        ("paper", "f2", 3),  # the light from the mat's bare paper, or zero if the reader would not know it
    ]
)
Crop = tuple[Floats, Floats, Floats]


def _arranged(rng: Generator) -> tuple[Stage, float, float]:
    """A stage, with the camera's bearing and elevation."""
    stage, colours = Stage(rng, duplo=rng.random() < 0.16), random_colours(rng)
    layout = rng.choice(["standing", "lying", "loose", "odd", "empty"], p=[0.42, 0.28, 0.2, 0.05, 0.05])
    bearing = rng.uniform(0, 360)
    elevation = rng.uniform(15, 52) if rng.random() < 0.75 else rng.uniform(3, 90)
    if layout == "standing":
        style = str(rng.choice(STYLES, p=[0.42, 0.14, 0.2, 0.19, 0.05]))
        stage.add_cluster(random_cluster(rng, int(rng.integers(2, 13)), style, colours))
    elif layout == "lying":
        style = str(rng.choice(STYLES, p=[0.03, 0.54, 0.03, 0.2, 0.2]))
        stage.add_cluster(random_cluster(rng, int(rng.integers(1, 8)), style, colours), tip=-90)
        elevation = 90 - min(abs(rng.normal(0, 21)), 62)
        if rng.random() < 0.36:  # as its builder sees it: upright, and from the near edge of the table
            bearing, elevation = rng.normal(0, 15), rng.uniform(48, 85)
            stage.on_print = rng.random() < 0.65
    elif layout == "loose":
        square, crowded = rng.random() < 0.3, rng.random() < 0.6
        for _ in range(rng.choice([1, 1, 2, 3, 4, 6])):
            pieces = random_cluster(rng, int(rng.choice([1, 1, 1, 1, 2, 3])), "free", colours)
            heading = rng.normal(0, 4) if square else rng.uniform(0, 360)
            stage.add_cluster(pieces, heading=heading, gap=rng.uniform(0, 0.3) if crowded else rng.uniform(0.5, 3))
        elevation = rng.uniform(20, 70) if rng.random() < 0.55 else rng.uniform(70, 90)
    if layout == "odd" or rng.random() < 0.025:
        stage.add_odd_part()
    if layout == "standing" and rng.random() < 0.12:
        stage.add_cluster(random_cluster(rng, int(rng.integers(1, 5)), "free", colours), heading=rng.uniform(0, 360))
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        stage.add_stone()
    for _ in range(rng.integers(1, 4) if layout == "empty" else rng.choice([0, 0, 0, 0, 1, 2])):
        stage.add_clutter()
    if layout in ("standing", "loose") and rng.random() < 0.06:
        stage.add_baseplate()
    elif layout == "standing" and rng.random() < 0.08:
        stage.add_baseplate(int(rng.choice([8, 8, 8, 10, 12, 16])), rng.choice([0.16, 0.16, 0.4]))
    return stage, bearing, elevation


def aimed(rng: Generator, stage: Stage, bearing: float, elevation: float, pitch: float, studs_away: float) -> Camera:
    points = np.concatenate([stage.points(kinds.PIECE), stage.points(kinds.ODD)])
    if not len(points) or rng.random() < 0.05:
        points = np.concatenate([points, stage.points(kinds.CLUTTER)]).clip(-12, 12)
    target = points[rng.integers(len(points), size=3)].mean(axis=0) + rng.normal(0, 12 / pitch, 3) * [1, 1, 0.2]
    distance = max(studs_away, np.linalg.norm(points - target, axis=1).max() + 5, 130 / pitch)
    roll = rng.normal(0, 4) if rng.random() < 0.9 else rng.uniform(0, 360)
    straight = looking_at(target, distance, bearing, elevation, roll, pitch * distance, np.zeros(2))
    off_axis = np.array([*rng.normal(0, 0.14, 2), 1])
    swing = facing(off_axis).T
    focal_px = straight.focal_px / float(np.linalg.norm(off_axis))
    return Camera(swing @ straight.rotation, swing @ straight.shift, focal_px, SIDE_PX / 2 - off_axis[:2] * focal_px)


def dazzle(rng: Generator, scene: Scene, camera: Camera) -> None:
    """Moves a lamp to where level faces mirror it, as they do a window behind the table."""
    lamp, way = scene.lamps[0], camera.position / np.linalg.norm(camera.position) * [-1, -1, 1]
    way += rng.normal(0, 0.13, 3)
    lamp["position"] = np.linalg.norm(lamp["position"]) * np.array([*way[:2], max(way[2], 0.2)])
    lamp["spread"] = log_uniform(rng, 0.12, 0.7)


def _camouflaged(rng: Generator, scene: Scene) -> Scene:
    """The table takes nearly the colour of something on it, so that only shading tells a piece from its shadow."""
    if not len(scene.solids):
        return scene
    colour = rng.choice(scene.solids["albedo"]) * np.exp(rng.normal(0, 0.1, 3) + rng.normal(-0.1, 0.25)) + 0.02
    return scene._replace(table=scene.table._replace(colour=np.minimum(colour, 0.88)))


def labelled(rng: Generator, scene: Scene, camera: Camera) -> tuple[Floats, Floats]:
    """Linear light, and its labels as stored."""
    labels = truth(scene, camera, SIDE_PX, SIDE_PX)
    labels[..., :COLOUR_INDEX] *= LABEL_STEPS
    return render(rng, scene, camera, SIDE_PX, SIDE_PX), np.rint(labels).clip(-127, 127)


def random_crop(rng: Generator) -> Crop:
    """Most crops are near the pitch at which koans are read; the others teach the network to find them."""
    stage, bearing, elevation = _arranged(rng)
    scene = stage.scene(dull_light=rng.random() < 0.35)
    pitch = log_uniform(rng, *[(17, 30), (4, 17), (30, 50)][rng.choice(3, p=[0.7, 0.24, 0.06])])
    camera = aimed(rng, stage, bearing, elevation, pitch, log_uniform(rng, 11, 70))
    if rng.random() < 0.16 and not stage.on_print:
        scene = _camouflaged(rng, scene)
    elif rng.random() < 0.14:  # larger studs bring the markers into the crop
        scene = on_mat(rng, scene, log_uniform(rng, 8, 30))
    if rng.random() < 0.2:
        dazzle(rng, scene, camera)
        if rng.random() < 0.4:  # a varnished table mirrors that light too, but not where the koan blocks it
            varnished = scene.table._replace(gloss=rng.uniform(0.6, 2), roughness=log_uniform(rng, 0.03, 0.3))
            scene = scene._replace(table=varnished)
    return *labelled(rng, scene, camera), np.zeros(3)


def write_shard(folder: Path, number: int, crop: Callable[[Generator], Crop]) -> None:
    path = folder / f"{number:05}.npy"
    if not path.exists():
        rng = np.random.default_rng([1, number])
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            np.save(file, np.array([crop(rng) for _ in range(SHARD_CROPS)], CROP))
        unfinished.rename(path)
