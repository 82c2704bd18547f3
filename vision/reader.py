"""From photos of a koan to a reading."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from calibration.contrast import NO_CONTRAST
from calibration.mat_finding import find_mat
from calibration.profile import Profile
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece, clutching, groups, touching
from vision.agreement import show_one_koan
from vision.arrays import Floats, Picture
from vision.clusters import clusters_in
from vision.colour import colour_odds
from vision.doubts import TURN, doubts_about
from vision.evidence import MAT_WEIGHTS, Eye, Network
from vision.finding import find_blobs
from vision.fusion import fused
from vision.lattice.misfit import labels_of
from vision.lattice.raster import FACES
from vision.lattice.search import Fit, as_piece
from vision.lattice.settling import settled
from vision.lighting import RealColours
from vision.on_mat import balanced, true_light, veil_in
from vision.reading import Doubt, Outline, Reading
from vision.threads import side_by_side
from vision.tiebreak import decided
from vision.warm_up import warm_up

_DISAGREEMENT = Doubt(
    "views disagree", None, "Do all the photos show the same koan?", "Photograph it again without changing it."
)
_NEAR_MISS = Doubt("unexplained", None, "Is there another piece, apart from these?", "Clear away all but the koan.")


def _buildable(pieces: Sequence[Piece]) -> list[tuple[Piece, ...]]:
    """The pieces as clusters that can stand. A stack that nothing seems to hold becomes a cluster of its own."""
    clusters = []
    for lump in groups(pieces, touching):
        stacks = groups(lump, clutching)
        clusters += [lump] if len({min(piece.z for piece in stack) for stack in stacks}) == 1 else stacks
    return clusters


def _outlines(fit: Fit, numbers: Sequence[int], photos: Sequence[Picture]) -> Iterator[Outline]:
    for sight in fit.sights:
        evidence, owners = sight.view.evidence, labels_of(sight, fit.boxes) // FACES
        view = [photo is evidence.photo for photo in photos].index(True)
        for box, number in enumerate(numbers):
            contours, _ = cv2.findContours((owners == box).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            if contours:
                corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 1.2, True).reshape(-1, 2)
                points = (evidence.to_photo(corners + 0.5) / evidence.photo_size).round(4).tolist()
                yield Outline(view, number, tuple(map(tuple, points)))


@dataclass(frozen=True)
class Study:
    """What one photo shows by itself. Readings of several photos are made from these, so one can serve again."""

    photo: Picture
    clusters: Sequence[Fit]
    near_miss: bool
    left_out: bool  # something on the mat's stage is surely a part, and yet no boxes fit it
    veil: float
    contrast: Floats


def _real_colours(profile: Profile, studies: Sequence[Study]) -> RealColours:
    """The profile's were measured by the same camera, with its stray light and its contrast."""
    veil = round(max(study.veil for study in studies), 2)  # rounded, so that their palette is kept
    contrast = studies[-1].contrast.round(1)
    lights = ((name, true_light(np.array(rgb), veil, contrast)) for name, rgb in profile.colours.items())
    return tuple((name, tuple(light.tolist())) for name, light in lights)


class Reader:
    """Building one loads the compiled search, so keep it."""

    def __init__(self, eye: Eye | None = None) -> None:
        self._eye, self._mat_eye = eye or Network(), eye or Network(MAT_WEIGHTS)
        warm_up()

    def read(
        self, photos: Sequence[Picture], colours: Collection[str] = COLOURS, profile: Profile | None = None
    ) -> Reading:
        """`photos` are RGB views of one koan, `colours` those that it may hold, and `profile` their camera's."""
        return self.conclude(side_by_side(partial(self.study, profile=profile), photos), colours, profile)

    def study(self, photo: Picture, profile: Profile | None = None) -> Study:
        mat = profile.mat_in(photo) if profile else find_mat(photo)
        veil, contrast = (veil_in(photo, mat), mat.white.contrast) if mat else (0, NO_CONTRAST)
        photo = balanced(photo, mat, veil) if mat else photo.view()  # a photo that is given twice is still two views
        eye = self._mat_eye if mat and mat.is_printed else self._eye
        blobs, near_miss = find_blobs(eye, photo, mat)
        by_blob = [clusters_in(eye, blob) for blob in blobs]
        left_out = any(blob.on_print and not fits for blob, fits in zip(blobs, by_blob, strict=True))
        return Study(photo, [fit for fits in by_blob for fit in fits], near_miss, left_out, veil, contrast)

    def conclude(
        self, studies: Sequence[Study], colours: Collection[str] = COLOURS, profile: Profile | None = None
    ) -> Reading:
        clusters: list[list[Fit]] = []
        may_lack = all(study.near_miss for study in studies) or any(study.left_out for study in studies)
        doubts = [_NEAR_MISS] if may_lack else []
        for number, study in enumerate(studies):
            clusters, agree = fused(clusters, study.clusters)
            if number and not agree:
                doubts.append(_DISAGREEMENT)
        if not clusters:
            return Reading("none")

        real, photos = _real_colours(profile, studies) if profile else (), [study.photo for study in studies]
        lumps: list[tuple[Piece, ...]] = []
        outlines: list[Outline] = []
        together = [settled(best) for best, *_ in clusters]
        if len(studies) > 1 and not show_one_koan([study.clusters for study in studies], together, colours):
            doubts.append(_DISAGREEMENT)
        decisions = [decided(fit, fits[1:]) for fit, fits in zip(together, clusters, strict=True)]
        all_odds = colour_odds([decision.fit for decision in decisions], colours, real)
        for decision, odds in zip(decisions, all_odds, strict=True):
            fit, names = decision.fit, [COLOURS[colour] for colour in odds.argmax(axis=1)]
            pieces = list(map(as_piece, fit.boxes.tolist(), names))
            parts, before = _buildable(pieces), sum(map(len, lumps))
            in_order = [piece for part in parts for piece in part]
            numbers = [before + in_order.index(piece) for piece in pieces]
            lumps += parts
            outlines += _outlines(fit, numbers, photos)
            if len(parts) > 1:
                doubts.append(Doubt("unexplained", None, "Does a hidden piece hold these together?", TURN))
            neighbours = [other.fit for other in decisions if other is not decision]
            for doubt in doubts_about(decision, pieces, odds, neighbours):
                doubts.append(doubt if doubt.piece is None else replace(doubt, piece=numbers[doubt.piece]))
        koan = Koan.of_clusters(lumps)
        return Reading("unsure" if doubts else "sure", koan, tuple(dict.fromkeys(doubts)), tuple(outlines))
