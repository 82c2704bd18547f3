"""Renders only the part of a photo that the reader looks at closely, to learn what comes after the evidence."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.mat_finding import MatView
from calibration.white import even_white
from vision import channels
from vision.arrays import Ints
from vision.camera import LATTICE_STUDS, STUD_MM, Camera, facing
from vision.evidence import Attitudes, Eye
from vision.training.mat_crops import paper_light
from vision.training.scene import Scene
from vision.training.sensor import photographed, photographed_on_mat
from vision.training.tracer import render
from vision.view import Sight, View

_MARGIN_STUDS = 1.3


def _mat_view(camera: Camera) -> MatView:
    """Enough of one to hold a camera upright, as the mat does."""
    size_px, markers = (2 * camera.centre_px).astype(int).tolist(), {0: np.zeros((4, 2))}
    return MatView(
        camera.rotation, camera.shift * STUD_MM, camera.focal_px, size_px, markers, 0, even_white(np.ones(3))
    )


def glimpse(
    rng: Generator,
    eye: Eye,
    scene: Scene,
    camera: Camera,
    boxes: Ints,
    pitches_px: tuple[float, float],
    attitudes: Attitudes,
    on_mat: bool = False,
) -> Sight | None:
    """The scene's first cluster, with its true camera. The pitches are the photo's, and the one it is looked at in."""
    group, (pitch, seen_pitch) = scene.groups[0], pitches_px
    own = camera.moved(group["turn"], group["origin"])
    corners = (boxes[:, [[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)]] * LATTICE_STUDS).reshape(-1, 3)
    own = own.scaled(float(pitch * own.depth(corners.mean(axis=0)) / own.focal_px))
    pixels, margin = own.project(corners), _MARGIN_STUDS * pitch
    own = replace(own, centre_px=own.centre_px - pixels.min(axis=0) + margin)
    width, height = ((np.ptp(pixels, axis=0) / 2 + margin).astype(int) * 2).tolist()
    light = render(rng, scene, replace(camera, focal_px=own.focal_px, centre_px=own.centre_px), width, height)
    taken = (
        photographed_on_mat(rng, light, paper_light(rng, scene, camera)) if on_mat else photographed(rng, light, 0.5)
    )
    evidence = eye.look(np.rint(255 * taken).astype(np.uint8), (0, 0, width, height), seen_pitch / pitch, attitudes)
    count, numbers = cv2.connectedComponents((evidence.solid > 0.5).astype(np.uint8))
    if count < 2:
        return None
    largest, mat = numbers == 1 + np.bincount(numbers.ravel())[1:].argmax(), _mat_view(camera) if on_mat else None
    view = View(evidence, largest, seen_pitch / channels.STRIDE, mat=mat)
    own = own.scaled(float(evidence.scale.mean()))
    view.focal_px, view.centre_px = own.focal_px, own.centre_px
    return Sight(view, own, facing(own.rays(view.middle)) @ own.rotation[:, 2])
