"""Grows a set of boxes, and improves it by taking pieces out and building again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations

import numpy as np

from referee.koan import Piece, overlapping, touching
from vision.arrays import Floats, Ints
from vision.lattice.edits import encroachments, mergers, resizings, slabs, sliced, splits
from vision.lattice.misfit import labels_of, suspects
from vision.lattice.pose import refitted
from vision.lattice.prior import SHAPE_COSTS, add_colours, subtract_costs
from vision.lattice.proposals import around, halos, propose
from vision.lattice.raster import NOTHING
from vision.lattice.scoring import TALLIES, add_scores
from vision.view import Sight

MOST_PIECES = 24
NO_BOXES = np.zeros((0, 6), np.int64)
_SHORTLIST = 14
_MOST_MOVES = (24, 90)  # of a quick search, and of a thorough one
_FEW = 6
_MUCH_STUDS = 4.0
_BETTER = 1e-3

Move = tuple[tuple[int, ...], ...]  # the boxes to take out


@dataclass(frozen=True, eq=False)
class Fit:
    """One cluster, as boxes and a camera for each view of it."""

    boxes: Ints
    sights: tuple[Sight, ...]
    score: float

    @cached_property
    def key(self) -> frozenset[tuple[int, ...]]:
        return frozenset(map(tuple, self.boxes.tolist()))

    @property
    def volumes(self) -> Ints:
        """Of each box, in cells."""
        return np.asarray((self.boxes[:, 3:] - self.boxes[:, :3]).prod(axis=1))

    @property
    def on_print(self) -> bool:
        """Whether the printed mat is in every view."""
        return all(sight.view.on_print for sight in self.sights)

    @cached_property
    def colours(self) -> list[int]:
        """The one that suits each box best by the search's own score. `colour_odds` has the last word."""
        tallies = np.sum([sight.canvas(self.boxes).tallies for sight in self.sights], axis=0)
        return list(tallies[:, :-1].argmax(axis=1).tolist())


def as_piece(box: Sequence[int], colour: str = "") -> Piece:
    x0, y0, z0, x1, y1, z1 = box
    return Piece(colour, x0, y0, z0, x1 - x0, y1 - y0, z1 - z0)


def scores(sights: Sequence[Sight], kept: Ints, additions: Ints) -> Floats:
    """The score of `kept` with each set of `additions` (option, box, 6)."""
    options = np.empty((len(additions), len(kept) + additions.shape[1], 6), np.int64)
    options[:, : len(kept)], options[:, len(kept) :] = kept, additions
    result = np.full(len(options), -sum(sight.cost for sight in sights))
    end_on, standing = reduce(np.minimum, (sight.end_on for sight in sights)), all(s.stands_on_mat for s in sights)
    subtract_costs(options, SHAPE_COSTS, end_on, standing, result)
    colours = np.zeros((*options.shape[:2], TALLIES), np.float32)
    for sight in sights:
        add_scores(sight.lens, sight.gains, sight.canvas(kept), options, result, colours)
    add_colours(options, colours, result)
    return result


def scored(sights: Sequence[Sight], boxes: Ints) -> Fit:
    return Fit(boxes, tuple(sights), float(scores(sights, boxes, NO_BOXES[None])[0]))


def explained(fit: Fit) -> float:
    """The part of a fit's score that comes from the photos."""
    result, colours = np.zeros(1), np.zeros((1, len(fit.boxes), TALLIES), np.float32)
    for sight in fit.sights:
        add_scores(sight.lens, sight.gains, sight.canvas(fit.boxes), fit.boxes[None], result, colours)
    return float(result[0] + colours[..., :-1].max(axis=2).sum())


def reposed(fit: Fit, reaches_studs: tuple[float, ...] = (0.3, 0.2)) -> Fit:
    """With its cameras fitted afresh, if that helps."""
    moved = scored([refitted(sight, fit.boxes, reaches_studs) for sight in fit.sights], fit.boxes)
    return moved if moved.score > fit.score else fit


def _ranked(sights: Sequence[Sight], kept: Ints, additions: Ints, count: int) -> list[Fit]:
    values = scores(sights, kept, additions)
    best = [i for i in (-values).argsort()[:count].tolist() if values[i] > -np.inf]
    return [Fit(np.concatenate([kept, additions[i]]), tuple(sights), float(values[i])) for i in best]


def extended(sights: Sequence[Sight], kept: Ints, region: Ints, contacts: Ints, count: int) -> list[Fit]:
    """The best few ways to add one box."""
    boxes, gains = propose(sights, kept, region, contacts, _SHORTLIST)
    best = gains.max(initial=-np.inf)
    return _ranked(sights, kept, boxes[gains >= best - 0.5 * abs(best) - 1, None], count)


def enlarged(fit: Fit) -> list[Fit]:
    """The best way to add a piece that touches the rest, if there is one."""
    return extended(fit.sights, fit.boxes, around(fit.boxes, 3, 1.6), halos(fit.boxes), 1)


def _much_left(fit: Fit) -> bool:
    uncovered = [(s.view.own & (labels_of(s, fit.boxes) == NOTHING)).sum() / s.view.pitch**2 for s in fit.sights]
    return bool(sum(uncovered) > _MUCH_STUDS)


def grown(fit: Fit, region: Ints | None = None) -> Fit:
    """Adds boxes while that pays. With no `region` it grows anywhere, and the cameras follow."""
    while 0 < len(fit.boxes) < MOST_PIECES:
        reach = around(fit.boxes, 8, 2.4) if region is None else region
        bigger = extended(fit.sights, fit.boxes, reach, halos(fit.boxes), 1)
        if region is None and _best(bigger, fit) is fit and _much_left(fit):  # the next piece may hang on a hidden one
            bigger = extended(fit.sights, fit.boxes, reach, around(fit.boxes, 3, 1.6)[None], 1)
        if _best(bigger, fit) is fit:
            break
        fit = reposed(bigger[0]) if region is None else bigger[0]
    return fit


def rebuilt(fit: Fit, taken: Sequence[int], effort: int = 2) -> Iterator[Fit]:
    """Other ways to fill the place of some pieces."""
    sights, kept, gone = fit.sights, np.delete(fit.boxes, taken, axis=0), fit.boxes[list(taken)]
    region = around(gone, 3, 1.6)
    if len(kept):
        yield scored(sights, kept)
    yield from _ranked(sights, kept, np.concatenate([splits(box) for box in gone]), 1)
    if len(taken) == 1:
        yield from _ranked(sights, kept, resizings(gone[0]), 2)
        yield from _ranked(sights, kept, sliced(gone[0])[None], 1)
    options = extended(sights, kept, region, halos(kept) if len(kept) else gone, 3)
    for option in [option for option in options if option.key != fit.key][:effort]:
        yield grown(option, region)


def rearranged(fit: Fit) -> Iterator[Fit]:
    """Changes to several boxes at once, which no rebuilding of one would find."""
    for kept, new in (*mergers(fit.boxes), *slabs(fit.boxes), *encroachments(fit.boxes)):
        yield from _ranked(fit.sights, kept, new[None], 1)


def _moves(fit: Fit, thorough: bool) -> list[Move]:
    """The pieces near something unexplained, then their touching pairs. A thorough search tries every piece."""
    boxes: list[tuple[int, ...]] = list(map(tuple, fit.boxes.tolist()))
    doubtful = np.any([suspects(sight, fit.boxes) for sight in fit.sights], axis=0)
    moves: list[Move] = [(box,) for box, doubted in zip(boxes, doubtful, strict=True) if doubted or thorough]
    for a, b in combinations(range(len(boxes)) if thorough else (), 2):
        if (doubtful[a] or doubtful[b] or len(boxes) <= _FEW) and touching(as_piece(boxes[a]), as_piece(boxes[b])):
            moves.append((boxes[a], boxes[b]))
    return moves


def _best(fits: Iterable[Fit], fit: Fit) -> Fit:
    """`fit`, unless one of the others is a better koan."""
    best = max(fits, key=lambda other: other.score, default=fit)
    return best if best.score > fit.score + _BETTER and best.key != fit.key else fit


def improved(fit: Fit, thorough: bool = True) -> Fit:
    """Rebuilds pieces, alone and in pairs, until no rebuilding helps."""
    settled: set[Move] = set()
    moves_left = _MOST_MOVES[thorough]
    while moves_left:
        start = fit
        for move in _moves(fit, thorough):
            boxes = list(map(tuple, fit.boxes.tolist()))
            if move in settled or not set(move) <= set(boxes) or not moves_left:
                continue
            moves_left -= 1
            best = _best(rebuilt(fit, [boxes.index(box) for box in move], 1 + (thorough and len(move) == 1)), fit)
            if best is fit:
                settled.add(move)
            else:
                near = as_piece(around(np.array(list(best.key ^ fit.key)), 1, 0.4).tolist())
                settled = {done for done in settled if not any(overlapping(near, as_piece(box)) for box in done)}
                fit = reposed(best, (0.25,))
        while (best := _best(rearranged(fit), fit)) is not fit:
            fit = best
        fit = grown(fit)
        if fit.key == start.key:
            break
    return fit
