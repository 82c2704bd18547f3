"""Reads one photo's blobs as clusters, each with a lattice and a camera of its own."""

from itertools import islice

import cv2
import numpy as np

from vision import channels
from vision.arrays import Mask
from vision.finding import Blob
from vision.lattice.misfit import misfit
from vision.lattice.proposals import around
from vision.lattice.search import NO_BOXES, Fit, extended, grown, improved, reposed
from vision.lattice.starts import starts
from vision.view import View

_WIDE_REACHES_STUDS = (0.5, 0.35, 0.2)
_MOST_STARTS = 12
_GOOD_MISFIT = 0.25
_LEAST_PART_STUDS = 1.0
_FURTHER_CLUSTER_COST = 1.0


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


def _partitions(blob: Blob, whole: Fit) -> list[list[Mask]]:
    """Ways in which the blob may be several clusters that meet only in the picture."""
    maps, pitch, found = blob.evidence.maps, blob.pitch, []
    parted = _patches(blob.mask & (maps[channels.PARTING] < 0.15) & (blob.evidence.solid > 0.8), pitch)
    if len(parted) > 1:
        found.append(_shared_out(blob.mask, parted))
    left_over = _patches(misfit(whole.sights[0], whole.boxes).uncovered, pitch)
    if left_over:
        found.append([blob.mask & ~np.any(left_over, axis=0), *left_over])
    return [parts for parts in found if all(part.any() for part in parts)]


def clusters_of(blob: Blob, depth: int = 2) -> list[Fit]:
    view = View(blob.evidence, blob.mask, blob.pitch)
    whole = best_fit(view)
    if whole is None:
        return []
    best, best_score = [whole], whole.score
    for parts in _partitions(blob, whole) if depth else []:
        fits = [fit for part in parts for fit in clusters_of(Blob(blob.evidence, part), depth - 1)]
        score = sum(fit.score * (fit.sights[0].view.pitch / view.pitch) ** 2 - _FURTHER_CLUSTER_COST for fit in fits)
        if fits and score + _FURTHER_CLUSTER_COST > best_score:
            best, best_score = fits, score + _FURTHER_CLUSTER_COST
    return best
