"""Whether the views of a scene settle its koan, or leave some piece or some piece's end out of sight."""

from collections.abc import Iterator, Sequence

import numpy as np

from referee.catalogue import CATALOGUE
from referee.koan import Piece, clutching, groups, overlapping
from vision.arrays import Ints
from vision.camera import Camera
from vision.lattice.raster import FACES, painted
from vision.training.scene import Scene

_LEAST_STUDS = 0.25  # the area by which another koan must look different
_SHRINK = 0.5


def boxes_of(pieces: Sequence[Piece]) -> Ints:
    return np.array([(p.x, p.y, p.z, p.x + p.dx, p.y + p.dy, p.z + p.dz) for p in pieces], np.int64).reshape(-1, 6)


def _neighbours(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """The koans that lack one piece or have one end of a piece moved. The others keep their numbers."""
    for number, p in enumerate(pieces):
        others = [*pieces[:number], *pieces[number + 1 :]]
        changed = [p._replace(dx=0, dy=0, dz=0)]
        for step in (-2, -1, 1, 2):
            changed += [p._replace(x=p.x - back * step, dx=p.dx + step) for back in (0, 1)]
            changed += [p._replace(y=p.y - back * step, dy=p.dy + step) for back in (0, 1)]
        for piece in changed:
            if piece.dz and (piece.shape not in CATALOGUE or any(overlapping(piece, other) for other in others)):
                continue
            stacks = groups([*others, piece] if piece.dz else others, clutching)
            if all(min(each.z for each in stack) == 0 for stack in stacks):
                yield [*pieces[:number], piece, *pieces[number + 1 :]]


def shows_whole(pieces: Sequence[Piece], cameras: Sequence[Camera]) -> bool:
    """The cameras are in the cluster's own frame."""
    cameras = [camera.scaled(_SHRINK) for camera in cameras]

    def owners(camera: Camera, koan: Sequence[Piece]) -> Ints:
        columns, rows = np.rint(2 * camera.centre_px).astype(int).tolist()
        return np.asarray(painted(camera.lens(), boxes_of(koan), rows, columns)[1] // FACES)

    seen = [(camera, owners(camera, pieces), camera.focal_px / camera.depth(np.zeros(3))) for camera in cameras]
    return all(
        sum((owners(camera, other) != true).sum() / pitch**2 for camera, true, pitch in seen) > _LEAST_STUDS
        for other in _neighbours(pieces)
    )


def settles(scene: Scene, clusters: Sequence[Sequence[Piece]], cameras: Sequence[Camera]) -> bool:
    """By geometry alone, and each cluster by itself: a seam counts as seen however faint it is."""
    return all(
        shows_whole(cluster, [camera.moved(group["turn"], group["origin"]) for camera in cameras])
        for cluster, group in zip(clusters, scene.groups, strict=False)
    )
