"""Names each piece's colour, from what the network says and from the photo's own pixels."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from calibration.arrays import linear
from referee.catalogue import COLOURS
from vision.arrays import Floats, Mask
from vision.lattice.raster import TOP_FACE
from vision.lattice.search import Fit
from vision.lighting import RealColours, lights_by_paper, lights_by_table, likeness, measured_odds
from vision.mat_colour import clues_in, refined
from vision.swatches import Face, Swatches, ground_pixels, normalised, paper_by, swatches_of
from vision.view import Sight, View

# The network's say on most pieces, its say on one that shows only a thin side, and the say of the measured colours.
_SAYS, _SAYS_ON_MAT = (0.9, 0.35, 0.7), (1.2, 0.9, 1.5)
_LEVEL = 0.9  # the cosine to the mat's up, above which a face is lit as the paper is
# Most bricks in most homes are of the six classic colours. The network already leans to white and black.
_CLASSIC = {"red": 1.5, "blue": 1.5, "yellow": 1.5, "green": 1.5, "white": 1.1, "black": 1.1}
_COMMONNESS = np.array([_CLASSIC.get(name, 1) for name in COLOURS])


def _columns(faces: Sequence[Face]) -> Iterator[Floats]:
    """Their pieces, colours, exposures and weights."""
    rows = ((face.piece, face.colour, face.exposure, face.trust * (0.5 + 0.5 * face.exposure)) for face in faces)
    return map(np.array, zip(*rows, strict=True))


def _best_lit(faces: Sequence[Face]) -> list[Face]:
    """One for each piece."""
    ranked = sorted(faces, key=lambda face: face.trust * face.colour.mean() * (1 + 0.5 * face.exposure))
    return list({face.piece: face for face in ranked}.values())


def _table(view: View) -> Floats:
    """The colour of the lit part of what lies round the cluster."""
    around = ground_pixels(view)
    return linear(np.median(around[around.sum(axis=1) >= np.median(around.sum(axis=1))], axis=0)) + 1e-3


def _lit_alike(seen: Sequence[tuple[Sight, list[Face]]], best_lit: list[Face]) -> Iterator[tuple[list[Face], Floats]]:
    """One photo's faces in groups that share a light, each with the odds of that light.

    On the mat, the faces that look one way make a group: a lamp behind the koan darkens them all by the same share.
    """
    views = [sight.view for sight, _ in seen]
    mat = views[0].mat
    if mat is None:
        yield best_lit, lights_by_table(np.median([_table(view) for view in views], axis=0))
    elif not mat.is_printed:
        yield best_lit, lights_by_paper(paper_by(mat, views))
    else:
        for sight, faces in seen:
            paper, rises = paper_by(mat, [sight.view]), np.abs(mat.rotation[:, 2] @ sight.camera.rotation)
            for side in {face.side for face in faces}:
                group = [face._replace(facing=1.0) for face in faces if face.side == side]
                yield group, lights_by_paper(paper, level=rises[side // 2] > _LEVEL)


def palette_odds(clusters: Sequence[Swatches], is_allowed: Mask | bool = True, real: RealColours = ()) -> list[Floats]:
    """As `colour_odds`, from the known shades of plastic under every light that could have lit each photo."""
    firsts = np.cumsum([0, *(len(cluster.said) for cluster in clusters)]).tolist()
    said = normalised(np.vstack([cluster.said for cluster in clusters]) * is_allowed)
    by_photo: defaultdict[int, list[tuple[Sight, list[Face]]]] = defaultdict(list)
    for cluster, first in zip(clusters, firsts, strict=False):
        for sight, faces in zip(cluster.fit.sights, cluster.faces, strict=True):
            numbered = [face._replace(piece=first + face.piece) for face in faces]
            by_photo[id(sight.view.evidence.photo)].append((sight, numbered))
    totals, trusts, alike = np.zeros_like(said), np.zeros(len(said)), np.zeros((len(said), len(said)))
    say, say_if_thin, measured_say = _SAYS_ON_MAT if all(cluster.fit.on_print for cluster in clusters) else _SAYS
    network_say = np.full((len(said), 1), say_if_thin)
    for seen in by_photo.values():
        best = [face for _, faces in seen for face in _best_lit(faces)]
        if not best:
            continue
        for faces, lights in _lit_alike(seen, best):
            pieces, colours, exposures, weights = _columns(faces)
            odds = measured_odds(colours, exposures, lights, normalised(said[pieces] ** 0.5), real)
            totals[pieces] += weights[:, None] * np.log(normalised(odds) + 1e-3)
            trusts[pieces] += weights
            # A plate's side is too thin for the network to tell its colour from its neighbours'.
            network_say[[face.piece for face in faces if face.side == TOP_FACE or not face.is_plate]] = say
        pieces, colours, _, weights = _columns(best)
        alike[np.ix_(pieces, pieces)] += np.outer(weights, weights) * np.log(likeness(colours)) / len(by_photo)
    odds = normalised(
        _COMMONNESS * said**network_say * np.exp(measured_say * totals / np.maximum(trusts, 0.7)[:, None])
    )
    np.fill_diagonal(alike, 0)
    company = np.log1p(np.expm1(alike)[..., None] * odds).sum(axis=1) / np.sqrt(max(1, len(odds) - 1))
    return np.split(normalised(odds * np.exp(company)), firsts[1:-1])


def colour_odds(fits: Sequence[Fit], allowed: Collection[str] = COLOURS, real: RealColours = ()) -> list[Floats]:
    """For each fit, shape (box, colour); each row sums to 1."""
    clusters, is_allowed = list(map(swatches_of, fits)), np.isin(COLOURS, list(allowed))
    return [
        normalised(refined(clues_in(cluster, odds)) * is_allowed) if cluster.fit.on_print else odds
        for cluster, odds in zip(clusters, palette_odds(clusters, is_allowed, real), strict=True)
    ]
