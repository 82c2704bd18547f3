"""Cuts up or joins the clusters of one photo, where another photo shows more or fewer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.lattice.alignment import alignments
from vision.lattice.first_fit import FEW_STARTS, best_fit
from vision.lattice.misfit import labels_of
from vision.lattice.raster import NOTHING
from vision.lattice.search import Fit, grown, improved, reposed, scored
from vision.parting import patches, piece_patches, shared_out
from vision.swatches import network_odds

_COVERED = 0.7


def _parts(whole: Fit, guide: Fit) -> list[Fit]:
    """The guide's boxes where they fit best, and a fit for each patch that they leave."""
    moved = alignments(guide, whole, network_odds(guide) @ network_odds(whole).T)
    found = reposed(max((scored(each.sights, guide.boxes) for each in moved), key=lambda fit: fit.score), (0.4, 0.25))
    (sight,), covered = found.sights, labels_of(found.sights[0], guide.boxes) != NOTHING
    view, pieces = sight.view, piece_patches(sight.view)
    is_taken = [covered[piece].mean() > _COVERED for piece in pieces]
    if all(is_taken) or not any(is_taken):
        return []
    own = np.any(np.compress(is_taken, shared_out(view.own, pieces), axis=0), axis=0)
    rest = [best_fit(view.changed(own=patch), FEW_STARTS) for patch in patches(view.own & ~own, view.pitch)]
    return [scored([replace(sight, view=view.changed(own=own))], guide.boxes), *filter(None, rest)]


def carved(fits: Sequence[Fit], guides: Sequence[Fit]) -> list[Fit]:
    """The fits, with some of them cut up so that there are as many as there are guides, if that can be done."""
    result = list(fits)
    while len(result) < len(guides):
        cuts = [
            (whole, parts)
            for whole in result
            for guide in guides
            if len(whole.sights) == 1 and 1 < len(parts := _parts(whole, guide)) <= len(guides) - len(result) + 1
        ]
        if not cuts:
            break
        whole, parts = max(cuts, key=lambda cut: sum(part.score for part in cut[1]) - cut[0].score)
        result = [*(fit for fit in result if fit is not whole), *parts]
    return result


def united(fits: Sequence[Fit]) -> list[Fit]:
    """The fits, with those that were cut from one blob made one again."""
    blobs: defaultdict[int, list[Fit]] = defaultdict(list)
    for fit in fits:
        blobs[id(fit.sights[0].view.evidence if len(fit.sights) == 1 else fit)].append(fit)
    result = []
    for parts in blobs.values():
        best = max(parts, key=lambda part: part.score)
        if len(parts) > 1:
            (sight,), own = best.sights, np.any([part.sights[0].view.own for part in parts], axis=0)
            best = improved(grown(scored([replace(sight, view=sight.view.changed(own=own))], best.boxes)))
        result.append(best)
    return result
