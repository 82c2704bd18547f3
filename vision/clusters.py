"""Reads one photo's blobs as clusters, each with a lattice and a camera of its own."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from vision import channels
from vision.arrays import Mask, Picture
from vision.evidence import Eye
from vision.finding import Blob, find_blobs
from vision.lattice.misfit import misfit
from vision.lattice.proposals import around
from vision.lattice.search import NO_BOXES, Fit, extended, grown, improved, reposed
from vision.lattice.starts import starts
from vision.view import View

_WIDE_REACHES_STUDS = (0.5, 0.35, 0.2)
_MOST_STARTS = 12
_LEAST_SCORE = 1.5
_GOOD_MISFIT = 0.25
_LEAST_PART_STUDS = 1.0
_CLUSTER_COST = 1.5
_POOR_MISFIT = 0.8
_SEEN_FROM_ABOVE = 0.65  # the share of top faces at which a piece hides little of its neighbours


def best_fit(view: View) -> Fit | None:
    """Tries one first camera after another, until a fit leaves little unexplained or keeps coming back."""
    fits: list[Fit] = []
    for sight, cells in islice(starts(view), _MOST_STARTS):
        seeds = extended([sight], NO_BOXES, around(cells, 9, 1.2), cells, 1)
        if not seeds:
            continue
        fit = reposed(grown(reposed(seeds[0], _WIDE_REACHES_STUDS)), _WIDE_REACHES_STUDS)
        if not fits or fit.score > 0.85 * fits[0].score:
            fit = improved(fit, thorough=False)
        fits = sorted([*fits, fit], key=lambda fit: -fit.score)
        repeats = sum(other.score > fits[0].score - 0.4 for other in fits)
        if misfit(fits[0].sights[0], fits[0].boxes).total < _GOOD_MISFIT * repeats**2 or repeats == 3:
            break
    return reposed(improved(fits[0])) if fits else None


def _patches(mask: Mask, pitch: float) -> list[Mask]:
    count, numbers, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return [numbers == n for n in range(1, count) if boxes[n, cv2.CC_STAT_AREA] > _LEAST_PART_STUDS * pitch**2]


def _shared_out(mask: Mask, cores: list[Mask]) -> list[Mask]:
    """Each pixel of the mask goes to the nearest core."""
    distances = [cv2.distanceTransform((~core).astype(np.uint8), cv2.DIST_L2, 3) for core in cores]
    return [mask & (np.argmin(distances, axis=0) == number) for number in range(len(cores))]


def _partitions(blob: Blob, whole: Fit) -> Iterator[list[Mask]]:
    """Ways in which the blob may be several clusters that meet only in the picture."""
    maps, pitch = blob.evidence.maps, blob.pitch
    firm = blob.mask & (blob.evidence.solid > 0.8)
    parted = _patches(firm & (maps[channels.PARTING] < 0.15), pitch)
    if len(parted) > 1:
        yield _shared_out(blob.mask, parted)
    left = misfit(whole.sights[0], whole.boxes)
    pieces = _patches(firm & (maps[channels.OUTLINE] < 0.3), pitch)
    if left.total < _POOR_MISFIT or len(pieces) < 2:
        return
    pieces = _shared_out(blob.mask, pieces)
    unexplained = np.array([left.where[piece].mean() for piece in pieces])
    poor = [piece for piece, share in zip(pieces, unexplained, strict=True) if share > max(0.02, unexplained.min() * 2)]
    if poor:
        rest = np.any(poor, axis=0)
        yield [blob.mask & ~rest, *_patches(rest, pitch)]
    if maps[channels.TOP][blob.mask].mean() > _SEEN_FROM_ABOVE:
        yield pieces


def clusters_of(blob: Blob, whole: Fit, depth: int = 2) -> list[Fit]:
    """`whole` is the blob's best fit as one cluster."""
    best, best_score = [whole], whole.score - _CLUSTER_COST
    for parts in _partitions(blob, whole) if depth else []:
        fits = []
        for part in (Blob(blob.evidence, part) for part in parts):
            if fit := best_fit(View(part.evidence, part.mask, part.pitch)):
                fits += clusters_of(part, fit, depth - 1)
        score = sum(fit.score * (fit.sights[0].view.pitch / blob.pitch) ** 2 - _CLUSTER_COST for fit in fits)
        if score > best_score:
            best, best_score = fits, score
    return best


def clusters_in(eye: Eye, photo: Picture) -> list[Fit]:
    fits = []
    for blob in find_blobs(eye, photo):
        if whole := best_fit(View(blob.evidence, blob.mask, blob.pitch)):
            fits += clusters_of(blob, whole)
    return [fit for fit in fits if fit.score > _LEAST_SCORE]
