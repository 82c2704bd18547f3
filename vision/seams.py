"""Decides where rows and stacks of one colour are cut into pieces, by the hairlines in the photos' own pixels.

The search cannot: whether a seam shows depends on the light on each face, so one face may outweigh all the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from vision.arrays import Floats, Ints
from vision.evidence import kept_session
from vision.lattice.habits import surprise
from vision.lattice.prior import stands_as_well
from vision.lattice.rivals import Rival
from vision.lattice.runs import Run, cuttings, joints_of, runs_of
from vision.lattice.search import Fit, scored
from vision.seam_patches import joined, patches_of
from vision.threads import side_by_side

SEAM_WEIGHTS = Path(__file__).with_name("seams.onnx")
_ROUNDS = 4
_PLAIN_SEAM, _FAINT_HANDICAP = (6.0, 16.0), 1.8  # in log odds


@dataclass(frozen=True)
class Recutting:
    """Other boxes for a run, and by how many log odds the present ones lead them."""

    run: Run
    boxes: Ints
    lead: float

    def as_rival(self, fit: Fit) -> Rival:
        box = next(box for box in self.run.members if fit.boxes[box].tolist() not in self.boxes.tolist())
        return Rival(box, self.lead, replace(fit, boxes=_replaced(fit.boxes, [self])))


def runs_in(fit: Fit) -> list[Run]:
    return list(runs_of(fit.boxes, fit.colours))


def _seam_log_odds(fit: Fit) -> Iterator[tuple[Run, Floats]]:
    """For each place in each run, how much the photos speak for a seam."""
    runs = runs_in(fit)
    seen = [*runs, *joints_of(fit.boxes, fit.colours)]
    patches = joined(side_by_side(lambda sight: patches_of(sight, fit.boxes, seen), fit.sights))
    ends = np.cumsum([0, *(len(run.places) for run in seen)])
    network = kept_session(SEAM_WEIGHTS)
    said = network.run(None, patches.inputs(ends[-1]))[0] if len(patches.lines) else np.zeros(ends[-1])
    # Where some seams are plain to see, a faint line is less likely to be one.
    handicap = np.interp(said.max(initial=0), _PLAIN_SEAM, (0, _FAINT_HANDICAP))
    return zip(runs, np.split(said - handicap, ends[1:]), strict=False)


def _replaced(boxes: Ints, changes: Sequence[Recutting]) -> Ints:
    kept = np.delete(boxes, [box for change in changes for box in change.run.members], axis=0)
    return np.concatenate([kept, *(change.boxes for change in changes)])


def _recuttings(fit: Fit) -> Iterator[Recutting]:
    """The best other way to cut each run, of those that could be built."""
    colours, present_surprise = fit.colours, surprise(fit.boxes, fit.colours)
    for run, seams in _seam_log_odds(fit):
        now, rest = fit.boxes[list(run.members)], np.delete(fit.boxes, run.members, axis=0)
        present, rest_colours = run.log_odds(now, seams) - present_surprise, np.delete(colours, run.members).tolist()
        others = []
        for odds, boxes in cuttings(run, seams):
            if not np.array_equal(boxes, now):
                mix = np.concatenate([rest, boxes]), rest_colours + [colours[run.members[0]]] * len(boxes)
                others.append(Recutting(run, boxes, present - odds + surprise(*mix)))
        others.sort(key=lambda other: other.lead)
        yield from islice((other for other in others if stands_as_well(_replaced(fit.boxes, [other]), fit.boxes)), 1)


def recut(fit: Fit) -> tuple[Fit, list[Recutting]]:
    """The fit with its runs cut where their seams are, and the next best way to cut each, likeliest first."""
    for rounds_left in reversed(range(_ROUNDS)):
        others = sorted(_recuttings(fit), key=lambda other: other.lead)
        changes: list[Recutting] = []
        for other in others:
            if other.lead < 0 and all(set(other.run.members).isdisjoint(each.run.members) for each in changes):
                changes.append(other)
        if not changes or not rounds_left:
            break
        fit = scored(fit.sights, _replaced(fit.boxes, changes))
    return fit, others
