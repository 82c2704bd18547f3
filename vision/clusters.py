"""Reads one photo's blobs as clusters, each with a lattice and a camera of its own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

import cv2
import numpy as np

from referee.koan import groups, touching
from vision import channels
from vision.arrays import Mask
from vision.baseplates import as_table, baseplate_in
from vision.blobs import Blob
from vision.camera import LATTICE_STUDS
from vision.evidence import Eye
from vision.finding import closer_look
from vision.lattice.misfit import labels_of, misfit
from vision.lattice.proposals import around
from vision.lattice.raster import FACES
from vision.lattice.search import NO_BOXES, Fit, as_piece, extended, grown, improved, reposed, scored
from vision.lattice.settling import polished
from vision.lattice.starts import starts
from vision.view import View

_WIDE_REACHES_STUDS = (0.5, 0.35, 0.2)
_MOST_STARTS, FEW_STARTS = 10, 4
_MOST_PLACINGS = 50
_WRONG_ZOOM = 0.28
_OFF_RHYTHM = 0.3
_LEAST_SCORE = 2.0
_GOOD_MISFIT = 0.25
_LEAST_PART_STUDS = 1.0
_FIRM = 0.7
CLUSTER_COST = 1.2
_CLEAR_GAIN = 1.22
_POOR_MISFIT = 1.2
_ASKEW = np.radians(7)


def _stretch(fit: Fit) -> float:
    """The fit's pitch, as a multiple of its view's."""
    (sight,) = fit.sights
    middle = fit.boxes.reshape(-1, 3).mean(axis=0) * LATTICE_STUDS
    return float(sight.camera.focal_px / sight.camera.depth(middle) / sight.view.pitch)


def _merit(fit: Fit) -> float:
    """Fewer and larger bricks explain a face with unseen seams better, but not the rhythm of its studs."""
    off_rhythm = fit.sights[0].view.rhythm is not None and abs(np.log(_stretch(fit))) > 0.15
    return fit.score - _OFF_RHYTHM * off_rhythm * abs(fit.score)


def best_fit(view: View, most_starts: int = _MOST_STARTS) -> Fit | None:
    """Tries one first camera after another, until a fit leaves little unexplained or keeps coming back."""
    fits: list[Fit] = []
    best_rough, pieces_placed = 0.0, 0
    enough = 2 if view.on_print else 3  # the mat leaves few cameras to choose from
    for sight, cells in islice(starts(view), most_starts):
        seeds = extended([sight], NO_BOXES, around(cells, 9, 1.2), cells, 3)
        if not seeds:
            continue
        seed = max((reposed(seed, _WIDE_REACHES_STUDS) for seed in seeds), key=lambda fit: fit.score)
        fit = reposed(grown(seed), _WIDE_REACHES_STUDS)
        best_rough, pieces_placed = max(best_rough, fit.score), pieces_placed + len(fit.boxes)
        if fit.score > 0.9 * best_rough:
            fit = improved(fit, thorough=False)
        fits = sorted([*fits, fit], key=_merit, reverse=True)
        repeats = sum(other.score > 0.98 * fits[0].score for other in fits)
        good = misfit(fits[0].sights[0], fits[0].boxes).total < _GOOD_MISFIT * repeats**2
        if (good and len(fits) >= enough - 1) or repeats >= enough or pieces_placed > _MOST_PLACINGS:
            break
    return polished(fits[0]) if fits else None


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
    parted = patches(firm & (maps[channels.PARTING] < 0.15), pitch)
    if len(parted) > 1:
        yield shared_out(blob.mask, parted)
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


def _askew(a: Fit, b: Fit) -> bool:
    """Whether two fits stand the same way up, with lattices that run different ways."""
    between = a.sights[0].camera.rotation.T @ b.sights[0].camera.rotation
    return bool(between[2, 2] > 0.95 and abs(np.angle((between[0, 0] + 1j * between[1, 0]) ** 4)) / 4 > _ASKEW)


def _parted(blob: Blob, whole: Fit) -> list[Fit]:
    """`whole` is the blob's best fit as one cluster."""
    best, best_score = [whole], whole.score * (1 if blob.from_above else 1.02)
    view = whole.sights[0].view
    for parts in _partitions(blob, whole):
        fits = [fit for part in parts if part.any() and (fit := best_fit(view.changed(own=part), FEW_STARTS))]
        score = sum(fit.score for fit in fits) - CLUSTER_COST * (len(fits) - 1)
        # Parts of one cluster, fitted apart, always gain a little; but they agree about the lattice.
        loose = blob.from_above and sum(len(fit.boxes) for fit in fits) < 1.4 * len(fits)
        askew = all(_askew(a, b) for a, b in combinations(fits, 2))
        apart = loose or askew or _falls_apart(whole) or score > _CLEAR_GAIN * whole.score
        if apart and score > best_score and all(fit.score > _LEAST_SCORE for fit in fits):
            best, best_score = fits, score
    return best


def _standing_apart(fit: Fit) -> list[Fit]:
    """Clusters that happen to share a lattice, each as a fit of its own: another photo may show them apart."""
    (sight,), lumps = fit.sights, _lumps(fit)
    if len(lumps) == 1 or len({fit.boxes[boxes, 2].min() for boxes in lumps}) > 1:
        return [fit]
    return [
        scored([replace(sight, view=sight.view.changed(own=part))], fit.boxes[boxes])
        for boxes, part in zip(lumps, _shares(fit, lumps), strict=True)
        if part.any()
    ]


def _view(blob: Blob) -> View:
    return View(blob.evidence, blob.mask, blob.pitch, blob.rhythm, blob.mat)


def clusters_in(eye: Eye, blob: Blob) -> list[Fit]:
    whole = best_fit(_view(blob))
    if whole and not blob.rhythm and abs(np.log(_stretch(whole))) > _WRONG_ZOOM:
        blob = closer_look(eye, blob, _stretch(whole))
        whole = best_fit(_view(blob))
    wholes = [(blob, whole)]
    if whole and (baseplate := baseplate_in(whole)) is not None:
        bare = as_table(blob.evidence, baseplate)
        standing = [replace(blob, evidence=bare, mask=part) for part in patches(blob.mask & ~baseplate, blob.pitch)]
        wholes = [(part, best_fit(_view(part))) for part in standing]
    fits = [fit for part, whole in wholes if whole for fit in _parted(part, whole)]
    return [part for fit in fits for part in _standing_apart(fit) if part.score > _LEAST_SCORE]
