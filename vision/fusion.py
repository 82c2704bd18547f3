"""Joins the clusters of several photos into clusters that explain them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from vision.arrays import Floats, Ints
from vision.camera import LATTICE_STUDS, turn_about
from vision.colour import network_odds
from vision.lattice.misfit import labels_of, misfit
from vision.lattice.raster import NOTHING
from vision.lattice.rivals import settled
from vision.lattice.search import Fit, grown, improved, reposed, scored
from vision.view import Sight

_ALIGNMENTS = 14
_FINALISTS = 3
_MOST_REGROWN = 6
_COVERED = 0.75
_POOR_MISFIT = 1.0
_FAR_SIDE_BONUS = 0.5  # people are asked to turn the koan half round, so that breaks ties
_LEAST_AGREEMENT = 0.6  # of the scores that the two had alone


def _turned(boxes: Ints, quarters: int) -> Ints:
    turn = np.rint(turn_about(2, quarters * np.pi / 2)).astype(np.int64)
    one, other = boxes[:, :3] @ turn.T, boxes[:, 3:] @ turn.T
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def _moved(fit: Fit, quarters: int, shift: Ints) -> Fit:
    back = turn_about(2, -quarters * np.pi / 2)
    sights = [replace(sight, camera=sight.camera.moved(back, -back @ (shift * LATTICE_STUDS))) for sight in fit.sights]
    return Fit(_turned(fit.boxes, quarters) + np.tile(shift, 2), tuple(sights), fit.score)


def _alignments(first: Fit, second: Fit, likeness: Floats) -> list[Fit]:
    """`second` in the frames in which its pieces lie most on the like pieces of `first`."""
    overlaps: Counter[tuple[int, ...]] = Counter()
    a = first.boxes
    for quarters in range(4):
        b = _turned(second.boxes, quarters)
        i, j = np.nonzero(likeness >= min(0.1, likeness.max()))
        gaps = a[i] - b[j]
        shifts = np.unique(np.concatenate([gaps[:, [x, y, 5]] for x, y in product((0, 3), (1, 4))]), axis=0)
        low = np.maximum(a[None, :, None, :3], b[None, None, :, :3] + shifts[:, None, None])
        high = np.minimum(a[None, :, None, 3:], b[None, None, :, 3:] + shifts[:, None, None])
        common = np.maximum(high - low, 0).prod(axis=-1)
        either = (a[:, 3:] - a[:, :3]).prod(axis=1)[:, None] + (b[:, 3:] - b[:, :3]).prod(axis=1) - common
        merits = (common / either * (likeness + 0.1)).sum(axis=(1, 2))
        overlaps.update({(quarters, *shift): merit for shift, merit in zip(shifts.tolist(), merits, strict=True)})
    return [_moved(second, key[0], np.array(key[1:])) for key, _ in overlaps.most_common(_ALIGNMENTS)]


def _merit(fit: Fit) -> float:
    one, other = fit.sights[0].camera.rotation[2, :2], fit.sights[-1].camera.rotation[2, :2]
    return fit.score - _FAR_SIDE_BONUS * float(one @ other)


def _is_poor(fit: Fit) -> bool:
    return max(misfit(sight, fit.boxes).total for sight in fit.sights) > _POOR_MISFIT


def _regrown(sights: tuple[Sight, ...], one: Ints, other: Ints) -> Fit | None:
    """Built afresh from the boxes that both readings share, as each view alone may have misjudged every depth."""
    shared = one[(one[:, None] == other).all(axis=2).any(axis=1)]
    return improved(grown(reposed(scored(sights, shared))), thorough=False) if len(shared) else None


def _joined(first: Fit, second: Fit) -> list[Fit]:
    """Fits to the views of both, best first."""
    trials = []
    for moved in _alignments(first, second, network_odds(first) @ network_odds(second).T):
        sights = first.sights + moved.sights
        better = max(scored(sights, first.boxes), scored(sights, moved.boxes), key=lambda fit: fit.score)
        trials.append((better, moved.boxes))
    ranked = sorted((trial for trial, _ in trials), key=_merit, reverse=True)
    close = [trial for trial in ranked[1:_FINALISTS] if trial.score > ranked[0].score - 0.15 * abs(ranked[0].score)]
    finalists = [improved(reposed(trial), thorough=False) for trial in (ranked[0], *close)]
    for trial, boxes in trials[:_MOST_REGROWN]:
        if _is_poor(max(finalists, key=_merit)) and (fit := _regrown(trial.sights, first.boxes, boxes)):
            finalists.append(fit)
    best, *rest = sorted(finalists, key=_merit, reverse=True)
    return [settled(best), *rest]


def _covers(fit: Fit, stray: Fit) -> bool:
    """Whether a fit to several photos draws its boxes over what one photo took for a cluster of its own."""
    if len(stray.sights) > 1 or len(fit.sights) == 1:
        return False
    view = stray.sights[0].view
    points = view.evidence.photo_points(view.own)
    shares = [
        sight.view.evidence.share_in(labels_of(sight, fit.boxes) != NOTHING, points)
        for sight in fit.sights
        if sight.view.evidence.photo is view.evidence.photo
    ]
    return max(shares, default=0) > _COVERED


def fused(known: Sequence[list[Fit]], seen: Sequence[Fit]) -> tuple[list[list[Fit]], bool]:
    """Adds one more photo's clusters. Each cluster is a list of fits, best first.

    Also says whether each cluster found its match. A cluster with none may have been hidden before, and joins the
    rest; but if an earlier one has no match either, the two are likelier one cluster that was changed or misread.
    """
    pairs = []
    for (i, (first, *_)), (j, second) in product(enumerate(known), enumerate(seen)):
        ours, theirs = (
            network_odds(fit).T @ (fit.boxes[:, 3:] - fit.boxes[:, :3]).prod(axis=1) for fit in (first, second)
        )
        pairs.append((np.minimum(ours, theirs).sum() / np.maximum(ours, theirs).sum(), i, j))
    result, unmatched, matched = list(known), set(range(len(seen))), set()
    for _, i, j in sorted(pairs, reverse=True):
        if i not in matched and j in unmatched:
            fits = _joined(known[i][0], seen[j])
            if fits[0].score > _LEAST_AGREEMENT * (known[i][0].score + seen[j].score):
                result[i] = fits
                matched.add(i)
                unmatched.remove(j)
    newcomers = [[seen[j]] for j in sorted(unmatched)] if len(matched) == len(known) else []
    result += newcomers
    kept = [fits for fits in result if not any(_covers(other, fits[0]) for other, *_ in result)]
    return kept, len(matched) == len(known) == len(seen)
