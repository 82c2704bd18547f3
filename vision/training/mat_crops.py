"""Training crops for the network that reads the mat, where the ground, the scale and the light's colour are known."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from calibration.mat import STAGE_MM
from referee.koan import Piece
from vision.arrays import Floats
from vision.camera import STUD_MM, Camera, turn_about
from vision.training import materials
from vision.training.crops import SIDE_PX, Crop, aimed, dazzle, labelled
from vision.training.koans import STYLES, random_cluster, random_colours
from vision.training.scene import PIECE, Scene
from vision.training.staging import Stage, log_uniform, on_mat
from vision.training.tracer import render

_SWATCH_PX = 6
_LAYOUTS = {"standing": 0.69, "several": 0.11, "tiny": 0.09, "lying": 0.05, "odd": 0.04, "empty": 0.02}
_DRAB = ("grey", "grey", "grey", "black", "brown", "tan", "white")  # easily taken for the stage, a shadow or each other


def _arranged(rng: Generator, duplo: bool) -> tuple[Stage, float]:
    """A stage, with the camera's elevation."""
    stage, colours = Stage(rng, duplo), random_colours(rng)
    if rng.random() < 0.25:
        colours = [*colours[:1], *rng.choice(_DRAB, 2).tolist()]
    layout = rng.choice(list(_LAYOUTS), p=list(_LAYOUTS.values()))
    elevation = rng.uniform(17, 52) if rng.random() < 0.88 else rng.uniform(8, 90)
    if layout == "standing":
        style = str(rng.choice(STYLES, p=[0.48, 0.18, 0.16, 0.12, 0.06]))
        stage.add_cluster(random_cluster(rng, int(rng.integers(2, 15)), style, colours))
    elif layout == "several":
        for count in rng.integers(1, 5, rng.integers(1, 5)).tolist():
            stage.add_cluster(random_cluster(rng, count, "free", colours), 0, rng.uniform(0, 360), rng.uniform(0.1, 3))
    elif layout == "tiny":  # or a small thing by itself would nearly always be an odd part or a stone
        for _ in range(rng.integers(1, 4)):
            piece = Piece(str(rng.choice(colours)), 0, 0, 0, int(rng.choice([1, 1, 2])), 1, int(rng.choice([1, 3])))
            stage.add_cluster([piece], 0, rng.uniform(0, 360), rng.uniform(0.5, 4))
    elif layout == "lying":
        style = str(rng.choice(STYLES, p=[0.03, 0.54, 0.03, 0.2, 0.2]))
        stage.add_cluster(random_cluster(rng, int(rng.integers(1, 8)), style, colours), tip=-90)
        elevation = rng.uniform(30, 90)
    if layout == "odd" or rng.random() < 0.03:
        stage.add_odd_part()
    for _ in range(rng.choice([0, 0, 1, 2])):
        stage.add_stone()
    if layout == "empty" or rng.random() < 0.08:
        stage.add_clutter()
    if layout == "standing" and rng.random() < 0.09:
        studded = rng.random() < 0.6
        stage.add_baseplate(int(rng.choice([8, 8, 10, 12, 16])), 0.16 if studded else 0.04, studded)
    return stage, elevation


def _on_hard_shadow(rng: Generator, scene: Scene, camera: Camera, corners: Floats) -> Camera:
    """Makes a lamp small and strong, and aims at the koan's foot: such a shadow has the shape of a dark piece."""
    lamp = scene.lamps[0]
    lamp["spread"], lamp["power"] = log_uniform(rng, 0.01, 0.25), np.full(3, log_uniform(rng, 1.5, 10))
    return _centred(camera, rng.choice(corners) * (1, 1, 0.1), SIDE_PX) if len(corners) else camera


def _by_the_far_edge(rng: Generator, scene: Scene, camera: Camera) -> Scene:
    """Ends the mat within the crop. The top of a tall koan is seen against the table, which may be any colour."""
    spot = camera.on_table(rng.uniform(0.2, 0.8, 2) * SIDE_PX) @ turn_about(2, scene.table.heading)
    eye, edges = camera.position @ turn_about(2, scene.table.heading), scene.table.edges.copy()
    axis = int(np.abs(spot - eye)[:2].argmax())
    edges[2 * axis + (spot[axis] > eye[axis])] = spot[axis]
    return scene._replace(table=scene.table._replace(edges=edges))


def _centred(camera: Camera, point: Floats, side_px: int) -> Camera:
    return replace(camera, centre_px=camera.centre_px - camera.project(point) + side_px / 2)


def from_any_printer(rng: Generator, scene: Scene) -> Scene:
    texture = materials.mat_print(int(rng.integers(materials.MAT_PRINTS)))
    return scene._replace(table=scene.table._replace(texture=texture))


def paper_light(rng: Generator, scene: Scene, camera: Camera) -> Floats:
    """What the camera would get from bare paper in the middle of the stage."""
    bare = scene._replace(groups=scene.groups[:0], table=scene.table._replace(texture=np.ones((2, 2, 3), np.float32)))
    swatch = render(rng, bare, _centred(camera, np.zeros(3), _SWATCH_PX), _SWATCH_PX, _SWATCH_PX)
    return np.asarray(swatch.mean(axis=(0, 1)))


def mat_crop(rng: Generator) -> Crop:
    duplo = rng.random() < 0.04
    stage, elevation = _arranged(rng, duplo)
    stud_mm = STUD_MM * (1 + duplo) / rng.uniform(0.92, 1.02)
    scene = from_any_printer(rng, on_mat(rng, stage.scene(dull_light=rng.random() < 0.1), stud_mm))
    place = np.append(rng.uniform(-0.85, 0.85, 2) * rng.random() ** 0.5 * STAGE_MM / stud_mm, 0)
    scene.groups["origin"] += turn_about(2, scene.table.heading) @ place
    pitch = log_uniform(rng, *[(22, 29), (17, 22), (6, 17)][rng.choice(3, p=[0.73, 0.13, 0.14])])
    camera = aimed(rng, stage, rng.uniform(0, 360), elevation, pitch, log_uniform(rng, 20, 70))
    if rng.random() < 0.13:
        dazzle(rng, scene, camera)
    elif rng.random() < 0.2:
        scene = _by_the_far_edge(rng, scene, camera)
    elif rng.random() < 0.35:
        camera = _on_hard_shadow(rng, scene, camera, stage.points(PIECE))
    return *labelled(rng, scene, camera), paper_light(rng, scene, camera)
