"""Decides whether a blob is one cluster, or several that meet only in the picture."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

import cv2
import numpy as np

from referee.koan import groups, touching
from vision import channels
from vision.arrays import Ints, Mask
from vision.blobs import Blob
from vision.camera import PLATE_STUDS
from vision.lattice.alignment import grafted
from vision.lattice.first_fit import FEW_STARTS, GOOD_MISFIT, best_fit
from vision.lattice.misfit import box_totals, labels_of, misfit
from vision.lattice.raster import FACES
from vision.lattice.search import Fit, as_piece, improved, reposed, scored
from vision.lattice.settling import polished
from vision.view import View

LEAST_SCORE = 2.0
CLUSTER_COST = 1.2
_LEAST_PART_STUDS = 1.0
_FIRM = 0.7
_GAIN, _CLEAR_GAIN = 1.02, 1.22
_POOR_MISFIT = 1.2
_ASKEW = np.radians(7)
_LEVEL = 0.94


def patches(mask: Mask, pitch: float) -> list[Mask]:
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return [numbers == n for n in range(1, count) if boxes[n, cv2.CC_STAT_AREA] > _LEAST_PART_STUDS * pitch**2]


def piece_patches(view: View) -> list[Mask]:
    """The parts of a view that its outlines enclose."""
    return patches(view.own & (view.evidence.solid > _FIRM) & (view.evidence.maps[channels.OUTLINE] < 0.3), view.pitch)


def shared_out(mask: Mask, cores: list[Mask]) -> list[Mask]:
    """Each pixel of the mask goes to the nearest core."""
    distances = [cv2.distanceTransform((~core).astype(np.uint8), cv2.DIST_L2, 3) for core in cores]
    return [mask & (np.argmin(distances, axis=0) == number) for number in range(len(cores))]


def _lumps(fit: Fit) -> list[list[int]]:
    """The numbers of its boxes, in groups that touch."""
    pieces = list(map(as_piece, fit.boxes.tolist()))
    return [[pieces.index(piece) for piece in lump] for lump in groups(pieces, touching)]


def _falls_apart(fit: Fit) -> bool:
    """A lone piece is no sign of another cluster, as what holds it may be hidden."""
    sizes = list(map(len, _lumps(fit)))
    return fit.on_print and len(sizes) > 1 and min(sizes) > 1


def _shares(fit: Fit, lumps: list[list[int]]) -> list[Mask]:
    (sight,) = fit.sights
    owners = labels_of(sight, fit.boxes) // FACES
    return shared_out(sight.view.own, [np.isin(owners, boxes) for boxes in lumps])


def _partitions(blob: Blob, whole: Fit) -> Iterator[list[Mask]]:
    """Ways in which the blob may be several clusters that meet only in the picture."""
    maps, pitch = blob.evidence.maps, blob.pitch
    firm, pieces = blob.mask & (blob.evidence.solid > _FIRM), piece_patches(whole.sights[0].view)
    if len(pieces) < 2 or (blob.side_on and not blob.on_print):
        return
    if blob.from_above:
        yield shared_out(blob.mask, pieces)
        return
    cores = patches(firm & (maps[channels.PARTING] < 0.15), pitch)
    if len(cores) > 1:
        yield shared_out(blob.mask, cores)
    if _falls_apart(whole):
        yield _shares(whole, _lumps(whole))
    left = misfit(whole.sights[0], whole.boxes)
    if left.total > _POOR_MISFIT:
        pieces = shared_out(blob.mask, pieces)
        unexplained = np.array([left.where[piece].mean() for piece in pieces])
        poor = [
            piece for piece, share in zip(pieces, unexplained, strict=True) if share > max(0.03, unexplained.min() * 2)
        ]
        if poor:
            rest = np.any(poor, axis=0)
            yield [blob.mask & ~rest, *patches(rest, pitch)]


def _all_askew(fits: Sequence[Fit]) -> bool:
    """Whether the fits stand the same way up, with lattices that all run different ways."""
    turns = (a.sights[0].camera.rotation.T @ b.sights[0].camera.rotation for a, b in combinations(fits, 2))
    return all(turn[2, 2] > 0.95 and abs(np.angle((turn[0, 0] + 1j * turn[1, 0]) ** 4)) / 4 > _ASKEW for turn in turns)


def _boxes_mostly_in(part: Mask, fit: Fit) -> Ints:
    (sight,) = fit.sights
    return fit.boxes[2 * box_totals(sight, fit.boxes, part) > box_totals(sight, fit.boxes, sight.view.own)]


def _fit_to(part: Mask, whole: Fit) -> Fit | None:
    """The whole's own boxes, if they explain the part; or else new ones."""
    (sight,) = whole.sights
    view = sight.view.changed(own=part)
    if view.on_print and len(boxes := _boxes_mostly_in(part, whole)):
        fit = reposed(scored([replace(sight, view=view)], boxes))
        if np.isfinite(fit.score) and misfit(fit.sights[0], boxes).total < 2 * GOOD_MISFIT:
            return fit
    return best_fit(view, FEW_STARTS)


def _joined(fits: Sequence[Fit], view: View) -> Fit:
    """The parts as one cluster. A search of the whole finds it hard to cross a joint that is out of sight."""
    first, *others = sorted(fits, key=lambda fit: -fit.score)
    fit = reduce(grafted, others, scored([replace(first.sights[0], view=view)], first.boxes))
    return improved(reposed(fit), thorough=False)


def _stand_level(fits: Sequence[Fit]) -> bool:
    """On the mat, the camera is equally high above the foot of every cluster."""
    if not all(fit.on_print and fit.sights[0].stands_on_mat for fit in fits):
        return True
    heights = [fit.sights[0].camera.position[2] - fit.boxes[:, 2].min() * PLATE_STUDS for fit in fits]
    return bool(min(heights) > _LEVEL * max(heights))


def parted(blob: Blob, first: Fit) -> list[Fit]:
    """`first` is a fit of the blob as one cluster. Its parts, joined again, may give a better one."""
    whole = first
    splits: list[tuple[float, list[Fit]]] = []
    for parts in _partitions(blob, first):
        fits = [fit for part in parts if part.any() and (fit := _fit_to(part, first))]
        if len(fits) > 1:
            joined = _joined(fits, whole.sights[0].view)
            whole = polished(joined) if joined.score > _GAIN * whole.score else whole
        if all(fit.score > LEAST_SCORE for fit in fits):
            splits.append((sum(fit.score for fit in fits) - CLUSTER_COST * (len(fits) - 1), fits))
    for score, fits in sorted(splits, key=lambda split: -split[0]):
        # Parts of one cluster, fitted apart, always gain a little; but they agree about the lattice.
        loose = blob.from_above and sum(len(fit.boxes) for fit in fits) < 1.4 * len(fits)
        may_be_apart = loose or _falls_apart(whole) or score > _CLEAR_GAIN * whole.score
        apart = _all_askew(fits) or (may_be_apart and _stand_level(fits))
        if apart and score > whole.score * (1 if blob.from_above else _GAIN):
            return fits
    return [whole]


def standing_apart(fit: Fit) -> list[Fit]:
    """Clusters that happen to share a lattice, each as a fit of its own: another photo may show them apart."""
    (sight,), lumps = fit.sights, _lumps(fit)
    if len(lumps) == 1 or len({fit.boxes[boxes, 2].min() for boxes in lumps}) > 1:
        return [fit]
    return [
        scored([replace(sight, view=sight.view.changed(own=part))], fit.boxes[boxes])
        for boxes, part in zip(lumps, _shares(fit, lumps), strict=True)
        if part.any()
    ]
