"""Finds the lumps of bricks in a photo at low resolution, and looks again at each at the network's best pitch."""

from dataclasses import replace
from itertools import compress

import numpy as np

from calibration.mat_finding import MatView
from vision import channels
from vision.arrays import Mask, Picture
from vision.blobs import CLEAR_STUDS, Blob, blobs_in
from vision.evidence import AS_IT_IS, EVERY_WAY, UPRIGHT, Attitudes, Evidence, Eye, Window
from vision.on_mat import is_on_stage, pitch_px, specks, stage_window
from vision.rhythm import stud_rhythm

_GLANCES_PX = (320, 144)  # long sides: the second is for close-ups
_FINEST_PX = 26.0  # to a stud, if the photo has them: plates and seams show better than at the usual pitch
_MARGIN_STUDS = 1.6
_LEAST_AREA_STUDS = 0.6
_MOST_PIXELS = 640 * 480  # of one look, which bounds time and memory
_MOST_LEADS = 24
_HOPELESS = 0.7
_LEAST_CERTAINTY, _STUDLESS_CERTAINTY = 0.8, 0.87
_LEAST_PITCH_PX = 7.0  # any finer, and printed dots pass for studs
_LEAST_MERIT = 1.9
_FAINT_STUDS = 0.45
_NEARLY = 1.85
_MOST_ZOOM = 4.0
_MAT_GLANCE_PITCH_PX = 9.0
_LEAD = 0.4
_SURE_ON_PRINT = 0.88
_MAT_PITCHES_PX = 25.0, 27.0


def _framing(blob: Blob, stretch: float = 1, finest_px: float = channels.PITCH_PX) -> tuple[Window, float]:
    """The window and the zoom for a better look, if the pitch is `stretch` times what it seems."""
    points, photo_pitch = blob.outer_points, stretch * blob.photo_pitch
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.maximum(_MARGIN_STUDS * photo_pitch, (6 * photo_pitch - (high - low)) / 2)
    low, high = np.maximum(low - margin, 0).astype(int), np.ceil(np.minimum(high + margin, blob.evidence.photo_size))
    wanted_px = np.clip(photo_pitch, *(_MAT_PITCHES_PX if blob.on_print else (channels.PITCH_PX, finest_px)))
    zoom = min(wanted_px / photo_pitch, np.sqrt(_MOST_PIXELS / np.prod(high - low)), _MOST_ZOOM)
    return (int(low[0]), int(low[1]), int(high[0]), int(high[1])), float(zoom)


def _holds(window: Window, blob: Blob, room_studs: float) -> bool:
    points, room = blob.outer_points, room_studs * blob.photo_pitch
    low = np.maximum(points.min(axis=0) - room, 0)
    high = np.minimum(points.max(axis=0) + room, blob.evidence.photo_size)
    return bool((low >= window[:2]).all() and (high <= window[2:]).all())


def _seen_again(eye: Eye, lead: Blob, window: Window, zoom: float, attitudes: Attitudes = AS_IT_IS) -> list[Blob]:
    """The largest comes first."""
    evidence = eye.look(lead.evidence.photo, window, zoom, attitudes)
    blobs = blobs_in(evidence, evidence.solid > 0.5, lead.mat)
    blobs = [blob for blob in blobs if blob.area_studs > _LEAST_AREA_STUDS and blob.overlaps(lead, 0.25)]
    return sorted(blobs, key=lambda blob: -blob.mask.sum())


def _followed(eye: Eye, lead: Blob, stretch: float) -> list[Blob]:
    """What the lead turns out to be, once the window holds it and the zoom suits it; then what fell away from it."""
    shed: list[Blob] = []
    if lead.certainty < _LEAD and not _seen_again(eye, lead, *_framing(lead, stretch)):
        return []  # most specks are stones or shadows, and half a look tells
    for _ in range(3):
        window, zoom = _framing(lead, stretch)
        blobs = _seen_again(eye, lead, window, zoom, UPRIGHT if lead.on_print else AS_IT_IS)
        if not blobs:
            return []
        lead, stretch = blobs[0], blobs[0].stretch
        shed += blobs[1:]
        if lead.certainty < _HOPELESS or (
            _holds(window, lead, 0.7) and 0.85 < _framing(lead, stretch)[1] / zoom < 1.15
        ):
            break
    return [lead, *shed]


def _best_look(eye: Eye, first: Blob) -> Blob:
    """Two bricks with a faint seam look like one of twice the size, so faint studs earn looks at other zooms."""
    needs_rhythm = first.side_on and (first.studs < CLEAR_STUDS or first.top_share < 0.035)
    if needs_rhythm and (rhythm := stud_rhythm(first.evidence, first.mask, first.pitch)):
        return replace(closer_look(eye, replace(first, rhythm=rhythm)), rhythm=rhythm)
    if first.on_print:  # the mat gives the scale, so it was followed at the best zoom already
        return first
    looks = [first]
    for stretch in (0.6, 1.6) if first.studs < CLEAR_STUDS and first.certainty > _HOPELESS else ():
        looks += [blob for blob in _followed(eye, first, stretch)[:1] if blob.share_of(first.photo_points) > 0.6]
    best = max(looks, key=lambda blob: blob.merit + 0.08 * (blob is first))
    return closer_look(eye, best) if best.certainty > _HOPELESS else best


def closer_look(eye: Eye, blob: Blob, stretch: float = 1) -> Blob:
    """The cleanest evidence for the blob, if its pitch is `stretch` times what it seems."""
    standing = blob.studs > CLEAR_STUDS and not blob.side_on
    finest_px, attitudes = (_FINEST_PX, UPRIGHT) if standing or blob.on_print else (channels.PITCH_PX, EVERY_WAY)
    window, zoom = _framing(blob, stretch, finest_px)
    blob = next(iter(_seen_again(eye, blob, window, zoom, attitudes)), blob)
    if _holds(window, blob, 0.2):
        return blob
    # Cleaner evidence may bring out a faint piece that runs on past the window.
    return next(iter(_seen_again(eye, blob, _framing(blob)[0], zoom, attitudes)), blob)


def _is_bricks(blob: Blob, clearest: Blob) -> bool:
    """Print and furniture can look like bricks, but seldom have studs, or the size of the bricks beside them."""
    least_certainty = _LEAST_CERTAINTY if blob.studs > _FAINT_STUDS else _STUDLESS_CERTAINTY
    if blob.certainty < least_certainty or (blob.evidence.at_frame(blob.mask) and blob.merit < CLEAR_STUDS + 2 * 0.9):
        return False
    if blob.on_print and blob.certainty > _SURE_ON_PRINT and abs(np.log(blob.stretch)) < 0.4:
        return True
    odd_size = abs(np.log(blob.photo_pitch / clearest.photo_pitch))
    if odd_size < 0.25 and (blob.studs > _FAINT_STUDS or (blob.certainty > 0.94 and blob is not clearest)):
        return True
    return bool(blob.merit > max(_LEAST_MERIT, clearest.merit - 0.45 + 0.35 * odd_size))


def _glances(eye: Eye, photo: Picture, mat: MatView | None) -> list[Evidence]:
    if mat:
        return [eye.look(photo, stage_window(mat), min(_MAT_GLANCE_PITCH_PX / pitch_px(mat, np.zeros(3)), 1.5))]
    whole = (0, 0, photo.shape[1], photo.shape[0])
    return [eye.look(photo, whole, min(side / max(whole), 1.5)) for side in _GLANCES_PX]


def _lead_pixels(glance: Evidence, mat: MatView | None) -> Mask:
    parts = glance.solid > _LEAD
    return parts | specks(mat, glance, parts) if mat and mat.is_printed else parts


def find_blobs(eye: Eye, photo: Picture, mat: MatView | None = None) -> tuple[list[Blob], bool]:
    """The blobs of bricks, and whether something else came close to being one. On a mat, only the stage counts."""

    def in_play(blob: Blob) -> bool:
        return mat is None or is_on_stage(mat, blob.photo_points)

    leads = [blob for glance in _glances(eye, photo, mat) for blob in blobs_in(glance, _lead_pixels(glance, mat), mat)]
    leads = [lead for lead in leads if lead.certainty > _LEAST_CERTAINTY or in_play(lead)]
    leads = [lead for lead in leads if lead.area_studs / lead.stretch**2 > _LEAST_AREA_STUDS / 2]
    leads.sort(key=lambda lead: -lead.merit)
    found: list[Blob] = []
    lost_a_lead = False  # such as a 1x1 plate that a stone half hides
    for _ in range(_MOST_LEADS):
        leads = [lead for lead in leads if sum(blob.share_of(lead.photo_points) for blob in found) < 0.6]
        if not leads:
            break
        blobs = _followed(eye, lead := leads.pop(0), lead.stretch)
        lost_a_lead |= lead.on_print and lead.certainty > _LEAD and not blobs and in_play(lead)
        if new := [blob for blob in blobs if in_play(blob) and not any(blob.overlaps(other, 0.3) for other in found)]:
            # What fell away from the lead may run past the window that was chosen for the rest.
            best = _best_look(eye, new[0] if new[0] is blobs[0] else closer_look(eye, new[0], new[0].stretch))
            # The closer look may join it to a blob that was found before.
            found = [*(other for other in found if best.share_of(other.photo_points) < 0.6), best]
            leads += new[1:]
    found = [blob for blob in found if blob.certainty > 0.9 or blob.photo_pitch > _LEAST_PITCH_PX]
    clearest = max(found, key=lambda blob: blob.merit, default=None)
    verdicts = [clearest is not None and _is_bricks(blob, clearest) for blob in found]
    near_miss = lost_a_lead or any(
        blob.has_faint_patch if kept else blob.merit > _NEARLY for blob, kept in zip(found, verdicts, strict=True)
    )
    return list(compress(found, verdicts)), near_miss
