"""Joins the clusters of several photos into clusters that explain them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product

import numpy as np

from referee.catalogue import COLOURS
from vision.arrangement import sights_in_crowd
from vision.arrays import Floats, Ints
from vision.carving import carved, united
from vision.lattice.alignment import alignments, seatings
from vision.lattice.misfit import labels_of
from vision.lattice.raster import NOTHING
from vision.lattice.search import Fit, grown, improved, reposed, scored
from vision.lattice.settling import is_poor, polished
from vision.parting import CLUSTER_COST
from vision.swatches import network_odds
from vision.view import Sight

_FINALISTS = 3
_MOST_PAIRS, _ANCHORS_A_PAIR = 12, 4
_MOST_REGROWN = 6
_PROMISING = 0.7
_COVERED = 0.75
_ALIKE = 0.35
_APART_DOUBT = 0.975  # parts of one cluster, fitted apart, always gain a little
_FAR_SIDE_BONUS = 0.5  # people are asked to turn the koan half round, so that breaks ties
_HOPELESS, _LEAST_AGREEMENT = 0.5, 0.6  # of the scores that the two had alone


def _merit(fit: Fit) -> float:
    one, other = fit.sights[0].camera.rotation[2, :2], fit.sights[-1].camera.rotation[2, :2]
    return fit.score - _FAR_SIDE_BONUS * float(one @ other)


def _regrown(sights: tuple[Sight, ...], one: Ints, other: Ints) -> Fit | None:
    """Built afresh from the boxes that both readings share, as each view alone may have misjudged every depth."""
    shared = one[(one[:, None] == other).all(axis=2).any(axis=1)]
    return improved(grown(reposed(scored(sights, shared))), thorough=False) if len(shared) else None


def _seated(first: Fit, second: Fit) -> Iterator[Fit]:
    """Each fit's boxes in the other's view, for where one view alone was misread too badly to be aligned."""
    for sight in seatings(first.boxes, second.sights[0]):
        yield scored([*first.sights, sight], first.boxes)
    for sight in seatings(second.boxes, first.sights[0]) if len(first.sights) == 1 else ():
        yield scored([sight, *second.sights], second.boxes)


def _aligned(first: Fit, second: Fit) -> Iterator[tuple[Fit, Ints]]:
    """For each way to lay them on each other: whichever's boxes suit both views better, and the second's boxes."""
    for moved in alignments(first, second, network_odds(first) @ network_odds(second).T):
        sights = first.sights + moved.sights
        yield max(scored(sights, first.boxes), scored(sights, moved.boxes), key=lambda fit: fit.score), moved.boxes


def _joined(first: Fit, second: Fit) -> list[Fit]:
    """Fits to the views of both, best first."""
    trials = list(_aligned(first, second))
    ranked = sorted((trial for trial, _ in trials), key=_merit, reverse=True)
    close = [trial for trial in ranked[1:_FINALISTS] if trial.score > ranked[0].score - 0.15 * abs(ranked[0].score)]
    finalists = [improved(reposed(trial), thorough=False) for trial in (ranked[0], *close)]
    if max(fit.score for fit in finalists) < _HOPELESS * (first.score + second.score):
        return sorted(finalists, key=_merit, reverse=True)
    for trial, boxes in trials[:_MOST_REGROWN]:
        if is_poor(max(finalists, key=_merit)) and (fit := _regrown(trial.sights, first.boxes, boxes)):
            finalists.append(fit)
    if is_poor(leader := max(finalists, key=_merit)):
        seated = sorted(_seated(first, second), key=_merit, reverse=True)
        finalists += [improved(fit, thorough=False) for fit in seated[:2] if fit.score > _PROMISING * leader.score]
    best, *rest = sorted(finalists, key=_merit, reverse=True)
    return [polished(best), *rest]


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


def _colour_volumes(fits: Sequence[Fit]) -> Floats:
    volumes = [network_odds(fit).T @ fit.volumes for fit in fits]
    return np.reshape(volumes, (-1, len(COLOURS)))


def _likenesses(known: Sequence[Fit], seen: Sequence[Fit]) -> Floats:
    """By how much there is of each colour; and where that leaves a choice, by how well the shapes agree."""
    ours, theirs = _colour_volumes(known), _colour_volumes(seen)
    likenesses = np.minimum(ours[:, None], theirs).sum(axis=2) / np.maximum(ours[:, None], theirs).sum(axis=2)
    alike = likenesses > _ALIKE
    for i, j in np.argwhere(alike):
        agreement = 1.0
        if alike[i].sum() + alike[:, j].sum() > 2:
            agreement = max(fit.score for fit, _ in _aligned(known[i], seen[j])) / (known[i].score + seen[j].score)
        likenesses[i, j] = 1 + agreement  # ahead of all that are not alike
    return np.asarray(likenesses)


def _matched(known: Sequence[list[Fit]], seen: Sequence[Fit]) -> tuple[list[list[Fit]], bool]:
    """A cluster with no match may have been hidden before, and joins the rest.

    But if an earlier one has no match either, the two are likelier one cluster that was changed or misread.
    """
    likenesses = _likenesses([fits[0] for fits in known], seen)
    result, unmatched, matched = list(known), set(range(len(seen))), set()
    for i, j in sorted(np.ndindex(likenesses.shape), key=lambda pair: -likenesses[pair]):
        if i not in matched and j in unmatched:
            fits = _joined(known[i][0], seen[j])
            if fits[0].score > _LEAST_AGREEMENT * (known[i][0].score + seen[j].score):
                result[i] = fits
                matched.add(i)
                unmatched.remove(j)
    newcomers = [[seen[j]] for j in sorted(unmatched)] if len(matched) == len(known) else []
    result += newcomers
    kept = [fits for fits in result if not any(_covers(other, fits[0]) for other, *_ in result)]
    lone = [*(known[i][0] for i in range(len(known)) if i not in matched), *(seen[j] for j in unmatched)]
    return kept, all(any(_covers(fits[0], stray) for fits in kept) for stray in lone)


def _total(clusters: Sequence[list[Fit]]) -> float:
    return sum(fits[0].score - CLUSTER_COST for fits in clusters)


def _paired(known: Sequence[list[Fit]], seen: Sequence[Fit]) -> tuple[list[list[Fit]], bool]:
    if known and seen and len(known) != len(seen):
        # Clusters that stand apart in one photo may overlap in the other; or one may have been taken for several.
        bests = [fits[0] for fits in known]
        if len(seen) < len(known):
            trials = [(bests, carved(seen, bests)), (united(bests), seen)]
        else:
            trials = [(carved(bests, seen), seen), (bests, united(seen))]
        results = [_matched([[fit] for fit in a], b) for a, b in trials if len(a) == len(b)]
        if agreed := [clusters for clusters, agree in results if agree]:
            best = max(agreed, key=lambda clusters: _total(clusters) * _APART_DOUBT ** len(clusters))
            if not any(is_poor(fits[0]) for fits in best):
                return best, True
            # Or one photo simply missed a cluster.
            return max((best, True), _matched(known, seen), key=lambda result: _total(result[0]))
    return _matched(known, seen)


def _with_sight(fit: Fit, sight: Sight | None) -> Fit:
    return polished(improved(scored([*fit.sights, sight], fit.boxes), thorough=False)) if sight else fit


def _anchors(known: Sequence[Fit], seen: Sequence[Fit]) -> Iterator[Fit]:
    """Guesses at how the two photos' cameras stand to each other. A cluster that is symmetrical gives several."""
    for first, second in islice(product(known, seen), _MOST_PAIRS):
        for moved in alignments(first, second, network_odds(first) @ network_odds(second).T)[:_ANCHORS_A_PAIR]:
            yield replace(first, sights=first.sights + moved.sights)


def _as_arranged(known: Sequence[Fit], seen: Sequence[Fit], joint: Sequence[Fit]) -> Iterator[list[list[Fit]]]:
    """The clusters of whichever photo shows more of them apart, found again in the other."""
    for apart, crowded in ((known, seen), (seen, known)):
        may_hide = len(apart) >= max(2, len(crowded)) and all(len(fit.sights) == 1 for fit in crowded)
        if may_hide and (sights := sights_in_crowd(apart, crowded, chain(joint, _anchors(known, seen)))):
            yield [[fit] for fit in map(_with_sight, apart, sights)]


def fused(known: Sequence[list[Fit]], seen: Sequence[Fit]) -> tuple[list[list[Fit]], bool]:
    """Adds one more photo's clusters, and says whether each found its match. A cluster is its fits, best first."""
    clusters, agree = _paired(known, seen)
    joint = [fit for fit, *_ in clusters if len(fit.sights) > 1]
    if not (known and seen) or (agree and len(known) == len(seen) and not any(map(is_poor, joint))):
        return clusters, agree
    best = max(_as_arranged([fits[0] for fits in known], seen, joint), key=_total, default=[])
    return (best, True) if best and _total(best) > _total(clusters) - (not agree) else (clusters, agree)
