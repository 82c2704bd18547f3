"""What the network should say of a scene, in the layout of `vision.channels`."""

import cv2
import numpy as np

from vision import channels
from vision.arrays import Floats, Ints, Mask, compiled
from vision.camera import STUD_MARK_STUDS, Camera, facing
from vision.training.rays import first_hit, vector
from vision.training.scene import ODD, PIECE, Scene
from vision.training.staging import corners
from vision.training.tracer import world_rays

# The colour is stored as one index, not as a channel for each name.
COLOUR_INDEX = channels.COLOUR.start


@compiled
def _hits(solids: Floats, groups: Floats, eye: Floats, rays: Floats) -> tuple[Floats, Ints, Floats]:
    depths, found, normals = np.zeros(len(rays)), np.zeros(len(rays), np.int64), np.zeros((len(rays), 3))
    for i in range(len(rays)):
        depths[i], found[i], normal = first_hit(solids, groups, vector(eye), vector(rays[i]), False)
        normals[i, 0], normals[i, 1], normals[i, 2] = normal
    return depths, found, normals


def _halved(picture: Floats) -> Floats:
    scale = 1 / channels.STRIDE
    return cv2.resize(picture.astype(np.float32), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _borders(numbers: Ints, within: Ints | None = None) -> Floats:
    """A soft line wherever `numbers` changes, and `within` is the same and not zero."""
    marked = np.zeros(numbers.shape, np.float32)
    for a, b in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        changes = numbers[a] != numbers[b]
        if within is not None:
            changes &= (within[a] == within[b]) & (within[a] != 0)
        marked[a][changes] = marked[b][changes] = 1
    return np.minimum(1, 1.6 * _halved(cv2.GaussianBlur(marked, (5, 5), 0.8)))


def _spots(scene: Scene, camera: Camera, points: list[Floats], shape: tuple[int, ...]) -> Floats:
    """A small bump at each point that the camera can see."""
    placed = np.concatenate([np.zeros((0, 3)), *points])
    visible: Mask = _hits(scene.solids, scene.groups, camera.position, placed - camera.position)[0] > 0.9995
    x, y = camera.project(placed[visible]).T / channels.STRIDE - 0.5
    across, down = (np.exp(-((np.arange(n) - at[:, None]) ** 2) / 2.6) for n, at in ((shape[1], x), (shape[0], y)))
    return np.asarray((down[:, :, None].astype("f4") * across[:, None].astype("f4")).max(axis=0, initial=0))


def _landmarks(scene: Scene) -> tuple[list[Floats], list[Floats]]:
    studs, piece_corners = [], []
    for solid in scene.solids[scene.solids["role"] == PIECE]:
        group, low, high = scene.groups[solid["group"]], solid["low"], solid["high"]
        grid = np.meshgrid(
            np.arange(low[0] + 0.5, high[0]), np.arange(low[1] + 0.5, high[1]), high[2] + STUD_MARK_STUDS
        )
        studs.append(np.stack(grid, axis=-1).reshape(-1, 3) @ group["turn"].T + group["origin"])
        piece_corners.append(corners(solid[None])[0] @ group["turn"].T + group["origin"])
    return studs, piece_corners


def truth(scene: Scene, camera: Camera, width: int, height: int) -> Floats:
    """Shape (height / STRIDE, width / STRIDE, COLOUR_INDEX + 1)."""
    labels = np.zeros((height // channels.STRIDE, width // channels.STRIDE, COLOUR_INDEX + 1), np.float32)
    if not len(scene.solids):
        labels[..., channels.BACKGROUND] = 1
        return labels
    rays = world_rays(camera, width, height)
    hits = _hits(scene.solids, scene.groups, camera.position, rays.reshape(-1, 3))
    depth, found, normal = (hit.reshape(height, width, *hit.shape[1:]) for hit in hits)
    role = np.where(found < 0, -1, scene.solids["role"][found])
    is_piece = role == PIECE
    face = np.select([normal[..., 2] > 0.5, normal[..., 2] < -0.5], [channels.TOP, channels.UNDERSIDE], channels.SIDE)
    surface = np.select([is_piece, role == ODD], [face, channels.ODD_PART], channels.BACKGROUND)
    for kind in range(channels.SURFACE.stop):
        labels[..., kind] = _halved(surface == kind)
    piece = (found + 1) * is_piece
    labels[..., channels.OUTLINE] = _borders(piece)
    labels[..., channels.CREASE] = _borders(np.abs(normal) @ np.arange(3.0), within=piece)
    labels[..., channels.PARTING] = _borders(scene.solids["group"][found], within=is_piece)
    for channel, points in zip((channels.STUD, channels.CORNER), _landmarks(scene), strict=True):
        labels[..., channel] = _spots(scene, camera, points, labels.shape)

    sampled = np.s_[:: channels.STRIDE, :: channels.STRIDE]
    inside = is_piece[sampled]
    solids = scene.solids[found[sampled][inside]]
    seen = rays[sampled][inside] @ camera.rotation.T
    axes = facing(seen) @ camera.rotation @ scene.groups["turn"][solids["group"]]
    heading = ((axes[:, 0, :2] + 1j * axes[:, 1, :2]) ** 4).sum(axis=1)
    labels[inside, channels.PLATE] = solids["high"][:, 2] - solids["low"][:, 2] < 1
    labels[inside, channels.NORMAL] = np.einsum("nij,nj->ni", axes, normal[sampled][inside])
    labels[inside, channels.UP] = axes[:, :, 2]
    labels[inside, channels.HEADING] = np.stack([heading.real, heading.imag], axis=-1)
    labels[inside, channels.LOG_PITCH] = np.log(camera.focal_px / depth[sampled][inside] / channels.PITCH_PX)
    labels[inside, COLOUR_INDEX] = solids["colour"]
    return labels
