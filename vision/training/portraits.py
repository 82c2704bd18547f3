"""Whole photos of a koan, as a player would take them, with their labels."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image

from calibration.mat import STAGE_MM
from referee.koan import Koan, Piece
from vision.arrays import Picture
from vision.camera import STUD_MM, Camera
from vision.training.koans import STYLES, random_cluster, random_colours, standing_cluster
from vision.training.scene import ODD, PIECE, Scene
from vision.training.sensor import photographed
from vision.training.staging import Stage, looking_at, on_mat
from vision.training.tracer import render
from vision.training.visibility import settles

_PLAIN_PX, _MAT_PX = (640, 480), (1152, 648)
_PLACINGS = 200


@dataclass(frozen=True)
class Sitting:
    """What to photograph. A lying koan gets one photo from above, a standing one `views` from opposite sides."""

    name: str
    clusters: Sequence[Sequence[Piece]]
    views: int = 2
    lying: bool = False
    duplo: bool = False
    baseplate: bool = False
    mat: bool = False
    odd_part: bool = False
    stones: int = 0
    posed: bool = False  # its long side faces the camera, on a pale table, and its seams are plain to see

    @property
    def size_px(self) -> tuple[int, int]:
        return _MAT_PX if self.mat else _PLAIN_PX


def random_sitting(rng: Generator, name: str, mat: bool = False) -> Sitting:
    colours, kind = random_colours(rng), rng.uniform(0.2 * mat, 1)
    if kind < 0.2:
        wall = random_cluster(rng, int(rng.integers(1, 9)), str(rng.choice(["wall", "row"])), colours)
        return Sitting(name, [wall], views=1, lying=True)
    sizes = rng.integers(1, 5, rng.integers(2, 4)) if kind < 0.3 else [min(16, 1 + int(rng.gamma(2.2, 2.2)))]
    styles = rng.choice(STYLES, len(sizes), p=[0.45, 0.22, 0.18, 0.1, 0.05])
    clusters = [
        standing_cluster(rng, int(size), str(style), colours) for size, style in zip(sizes, styles, strict=True)
    ]
    return Sitting(name, clusters, duplo=rng.random() < 0.1 and not mat, mat=mat, stones=int(rng.choice([0, 0, 1, 2])))


def _stood(rng: Generator, sitting: Sitting) -> Stage:
    """On the mat, players keep the koan within the stage, if it can be done."""
    for _ in range(_PLACINGS):
        stage = Stage(rng, sitting.duplo)
        for number, cluster in enumerate(sitting.clusters):
            stage.add_cluster(cluster, -90 * sitting.lying, rng.uniform(0, 360) if number else 0, gap=3)
        if not sitting.mat or (np.abs(stage.points(PIECE)[:, :2]) * STUD_MM < STAGE_MM).all():
            break
    return stage


def staged(rng: Generator, sitting: Sitting) -> tuple[Scene, list[Camera]]:
    stage = _stood(rng, sitting)
    if sitting.odd_part:
        stage.add_odd_part()
    for _ in range(sitting.stones):
        stage.add_stone()
    if sitting.baseplate:
        stage.add_baseplate()
    points = np.concatenate([stage.points(PIECE), stage.points(ODD), np.zeros((1, 3))])
    middle = (points.min(0) + points.max(0)) / 2
    radius = max(3.5, float(np.linalg.norm(points - middle, axis=1).max()))
    width, height = sitting.size_px
    focal_px = width * rng.uniform(0.75, 1.2)
    distance = radius * focal_px / (height * rng.uniform(0.3, 0.42))
    bearing, elevation = rng.uniform(0, 360), rng.uniform(65, 90) if sitting.lying else rng.uniform(20, 46)
    scene = stage.scene(bare_table=True)
    if sitting.posed:
        bearing = rng.uniform(20, 40) * rng.choice([-1, 1])
        table = scene.table._replace(colour=np.array([0.62, 0.5, 0.36]) ** rng.uniform(0.5, 1.6))
        finish = scene.finish._replace(level_gap=0.018, level_depth=0.9, side_gap=0.018, side_depth=1.0)
        scene = scene._replace(table=table, finish=finish)
    if sitting.mat:
        scene = on_mat(rng, scene, STUD_MM * (1 + sitting.duplo) / rng.uniform(0.94, 1))
        scene = scene._replace(table=scene.table._replace(heading=0.0))  # as `_stood` took it to lie
        distance = max(distance, focal_px / width * rng.uniform(0.9, 1.15) * 2 * scene.table.edges[1])
        middle = middle * [0, 0, 0.5] + rng.normal(0, 1, 3)
    centre = np.array(sitting.size_px) / 2
    bearings = [bearing + view * rng.normal(180, 12) for view in range(sitting.views)]
    cameras = [looking_at(middle, distance, b, elevation, rng.normal(0, 2), focal_px, centre) for b in bearings]
    return scene, cameras


def photos(rng: Generator, sitting: Sitting, staging: tuple[Scene, list[Camera]] | None = None) -> list[Picture]:
    scene, cameras = staging or staged(rng, sitting)
    lights = [render(rng, scene, camera, *sitting.size_px) for camera in cameras]
    camera_seed = rng.integers(2**32)
    return [np.rint(255 * photographed(np.random.default_rng(camera_seed), x, 0.4)).astype(np.uint8) for x in lights]


def write_set(folder: Path, sittings: Iterable[Sitting], seed: int) -> None:
    """Writes the photos, and `labels.jsonl` with a line for each sitting."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.jsonl").open("w", buffering=1) as labels:
        for sitting in sittings:
            names = [f"{sitting.name}-{side}.jpg" for side in "ab"] if sitting.views > 1 else [f"{sitting.name}.jpg"]
            rng = np.random.default_rng([seed, *sitting.name.encode()])
            scene, cameras = staging = staged(rng, sitting)
            for name, photo in zip(names, photos(rng, sitting, staging), strict=True):
                Image.fromarray(photo).save(folder / name, quality=88, optimize=True)
            pieces = Koan.of_clusters(sitting.clusters).pieces if sitting.clusters else ()
            check = "foreign" if sitting.odd_part else "none" if not pieces else "front" if sitting.lying else "koan"
            tags = {"pose": "lying" if sitting.lying else "standing"}
            label = {"photos": names, "check": check, "bricks": [piece._asdict() for piece in pieces], "tags": tags}
            shown = {
                key: sitting.lying or settles(scene, sitting.clusters, views)
                for key, views in (("first_photo_suffices", cameras[:1]), ("both_suffice", cameras))
            }
            print(json.dumps(label | shown), file=labels)
