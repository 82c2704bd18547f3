"""Finds clusters in a photo where they hide each other, from how they stand in a photo that shows them apart.

This holds only if they were turned together, or the camera was moved.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Mask
from vision.camera import LATTICE_STUDS, PLATE_STUDS, Camera, turn_about
from vision.lattice.pose import turn_at
from vision.lattice.raster import NOTHING, painted
from vision.lattice.search import Fit, reposed, scored
from vision.parting import shared_out
from vision.view import Sight, View

_LEAST_MATCH, _CLEAR_MATCH = 0.7, 0.92  # of the pixels that are drawn or seen, those that are both
_LEAST_SHOWN_STUDS = 0.5
_REACHES_STUDS = (0.6, 0.45, 0.3)


class _Drawing(NamedTuple):
    """Where the clusters would be in one view."""

    view: View
    cameras: list[Camera]
    shown: list[Mask]


def _on_table(fit: Fit, sight: Sight, photo_points: Floats) -> Floats:
    """As complex numbers, in the fit's own frame."""
    spots = sight.camera.on_table(sight.view.evidence.from_photo(photo_points), fit.boxes[:, 2].min() * PLATE_STUDS)
    return np.asarray(spots @ (1, 1j, 0))


def _placing(fit: Fit, anchor: Fit, sight: Sight) -> tuple[Floats, Floats]:
    """The turn and the origin of a fit in the anchor's frame. `sight` is the anchor's, in the fit's last photo."""
    corners = fit.boxes[:, [[x, y, 2] for x in (0, 3) for y in (1, 4)]].reshape(-1, 3) * LATTICE_STUDS
    corners[:, 2], own = corners[:, 2].min(), fit.sights[-1]
    ours, theirs = (
        corners @ (1, 1j, 0),
        _on_table(anchor, sight, own.view.evidence.to_photo(own.camera.project(corners))),
    )
    angle = np.angle(np.vdot(ours - ours.mean(), theirs - theirs.mean()))
    origin = theirs.mean() - np.exp(1j * angle) * ours.mean()
    rise = anchor.boxes[:, 2].min() * PLATE_STUDS - corners[0, 2]
    return turn_about(2, float(angle)), np.array([origin.real, origin.imag, rise])


def _camera_for(view: View, sight: Sight) -> Camera:
    """The sight's camera, for another part of the same photo."""
    here, there = sight.view.evidence, view.evidence
    scaled = sight.camera.scaled(float(there.scale.mean() / here.scale.mean()))
    return replace(scaled, centre_px=there.from_photo(here.to_photo(sight.camera.centre_px)))


def _drawing(view: View, fits: Sequence[Fit], cameras: list[Camera]) -> _Drawing:
    layers = [painted(camera.lens(), fit.boxes, *view.own.shape) for fit, camera in zip(fits, cameras, strict=True)]
    nearest = np.argmin([np.where(labels != NOTHING, depths, np.inf) for depths, labels in layers], axis=0)
    return _Drawing(view, cameras, [(nearest == n) & (labels != NOTHING) for n, (_, labels) in enumerate(layers)])


def _whole_views(fits: Sequence[Fit]) -> list[View]:
    """One for each blob, however it was cut up."""
    views: dict[int, View] = {}
    for view in (fit.sights[0].view for fit in fits):
        other = views.setdefault(id(view.evidence), view)
        views[id(view.evidence)] = view if other is view else view.changed(own=view.own | other.own)
    return list(views.values())


def _drawings(fits: Sequence[Fit], views: Sequence[View], anchors: Iterable[Fit]) -> Iterator[list[_Drawing]]:
    for anchor in anchors:
        sights = {id(sight.view.evidence.photo): sight for sight in anchor.sights}
        here = [sights.get(id(fit.sights[-1].view.evidence.photo)) for fit in fits]
        if (there := sights.get(id(views[0].evidence.photo))) and all(here):
            placings = [_placing(fit, anchor, sight) for fit, sight in zip(fits, filter(None, here), strict=True)]
            yield [_drawing(view, fits, [_camera_for(view, there).moved(*each) for each in placings]) for view in views]


def _match(drawings: Sequence[_Drawing]) -> float:
    masks = [(view.own, np.any(shown, axis=0) & view.heeded) for view, _, shown in drawings]
    return float(
        sum((seen & drawn).sum() for seen, drawn in masks) / sum((seen | drawn).sum() for seen, drawn in masks)
    )


def _lands_on_parts(fit: Fit, number: int, drawings: Sequence[_Drawing]) -> bool:
    middles = (fit.boxes[:, :3] + fit.boxes[:, 3:]) / 2 * LATTICE_STUDS
    spots = ((view, view.evidence.to_photo(cameras[number].project(middles))) for view, cameras, _ in drawings)
    return sum(view.evidence.share_in(view.own, points) for view, points in spots) >= 0.5


def _sight(fit: Fit, number: int, drawings: Sequence[_Drawing]) -> Sight | None:
    view, cameras, shown = max(drawings, key=lambda each: (each.shown[number] & each.view.own).sum())
    if (shown[number] & view.own).sum() < _LEAST_SHOWN_STUDS * view.pitch**2:
        return None
    view = view.changed(own=shared_out(view.own, shown)[number])
    sight = Sight(view, cameras[number], turn_at(cameras[number], view.middle)[:, 2])
    return reposed(scored([sight], fit.boxes), _REACHES_STUDS).sights[0]


def sights_in_crowd(apart: Sequence[Fit], crowded: Sequence[Fit], anchors: Iterable[Fit]) -> list[Sight | None]:
    """For each cluster `apart`, its sight in the photo of the `crowded` ones, or none if it is hidden there.

    `anchors` are fits to both photos. The list is empty if by none of them do the clusters stand as they did.
    """
    best, best_match = [], _LEAST_MATCH
    for drawings in _drawings(apart, _whole_views(crowded), anchors):
        match = _match(drawings)
        if match > best_match and all(_lands_on_parts(fit, number, drawings) for number, fit in enumerate(apart)):
            best, best_match = drawings, match
        if best_match > _CLEAR_MATCH:
            break
    return [_sight(fit, number, best) for number, fit in enumerate(apart) if best]
