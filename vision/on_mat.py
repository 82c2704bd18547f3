"""What the printed mat, when it is in a photo, says of a patch of that photo."""

import cv2
import numpy as np

from calibration.arrays import LINEAR
from calibration.contrast import NO_CONTRAST, USUAL_INK
from calibration.mat_finding import MatView
from vision.arrays import Floats, Mask, Picture
from vision.camera import STUD_MM, Camera
from vision.evidence import Evidence, Window
from vision.highlights import mended

USUAL_PAPER = 0.6
_MOST_VEIL = 0.15  # of the paper
_TOE = 0.3  # of what is darker than the veil, so much is kept
_LEVELS = np.arange(256)
_PAPER_LEVEL = int(np.searchsorted(LINEAR, USUAL_PAPER))
_BRIGHTEST_PAPER = 1.8  # times the most that the camera can record
_TALLEST_MM = 160.0
_OVERHANG_MM = 30.0
_FOOT_SLACK_MM = 6.0
_SLICES = 3
_SPECK_LEVELS = 14, 36  # at the first, a shadow may tie a speck to a larger part
_SPECK_STUDS, _BORDER_MM = (0.5, 8.0), 3.0


def _shares(light: Floats, paper: Floats) -> Floats:
    return np.asarray(light / (paper + 1e-3))


def true_light(recorded: Floats, veil: float, contrast: Floats) -> Floats:
    """Linear RGB without the camera's contrast and the lens's veil. All light is a share of the paper's."""
    light = recorded ** (1 / contrast)
    return np.asarray(np.maximum((light - veil) / (1 - veil), _TOE * light))


def in_usual_light(photo: Picture, paper: Floats, veil: float = 0, contrast: Floats = NO_CONTRAST) -> Picture:
    """The photo with that linear RGB of bare paper brought to one neutral level, which leaves room for glints."""
    shares = _shares(LINEAR[:, None], paper)
    curves = np.interp(USUAL_PAPER * true_light(shares, veil, contrast), LINEAR, _LEVELS)
    usual = cv2.LUT(photo, np.rint(curves[None]).astype(np.uint8, order="C"))
    return mended(usual, photo, _PAPER_LEVEL) if paper.max() > 1 else usual


def is_burnt_out(mat: MatView) -> bool:
    """Whether the photo is so bright that even a grey brick may be pure white in it, and an orange one yellow."""
    return bool(mat.is_printed and _paper(mat).mean() > _BRIGHTEST_PAPER)


def _paper(mat: MatView) -> Floats:
    """A bare table's photos are not dimmed: only the mat's network knows burnt-out white when it is made grey."""
    paper = mat.white_at(np.zeros(2))
    return paper if mat.is_printed else paper * min(1, USUAL_PAPER / (paper.min() + 1e-3))


def veil_in(photo: Picture, mat: MatView) -> float:
    """The stray light in the lens, as a share of the paper's. It makes black bricks grey, and the markers' ink too."""
    darkest = np.percentile(LINEAR[photo[::8, ::8]].sum(axis=2), 0.05) / _paper(mat).sum()  # pale ink is no veil
    return float(np.clip(mat.white.ink - USUAL_INK, 0, min(darkest, _MOST_VEIL)))


def balanced(photo: Picture, mat: MatView, veil: float) -> Picture:
    return in_usual_light(photo, _paper(mat), veil, mat.white.contrast)


def balanced_paper(mat: MatView, point_mm: Floats) -> Floats:
    """The linear RGB that paper would have at a point of the balanced photo."""
    on_stage = np.clip(point_mm[:2], np.negative(mat.stage_mm), mat.stage_mm)
    return USUAL_PAPER * true_light(_shares(mat.white_at(on_stage), _paper(mat)), 0, mat.white.contrast)


def stage_window(mat: MatView) -> Window:
    """Holds all that can stand on the stage."""
    x, y = np.add(mat.stage_mm, _OVERHANG_MM)
    top = min(_TALLEST_MM, 0.7 * mat.position_mm[2])
    pixels = mat.project(np.stack(np.meshgrid([-x, x], [-y, y], [0, top]), axis=-1).reshape(-1, 3))
    (left, upper), (right, lower) = (
        np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, mat.size_px).astype(int).tolist()
    )
    return left, upper, right, lower


def specks(mat: MatView, glance: Evidence, parts: Mask) -> Mask:
    """Small things that stand out from the plain stage and from larger parts. A glance can miss a lone 1x1."""
    pixels, pitch = glance.pixels(), pitch_px(mat, np.zeros(3)) * glance.scale[0]
    corners = mat.project(np.subtract(mat.stage_mm, _BORDER_MM) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
    stage = cv2.fillConvexPoly(np.zeros(parts.shape, np.uint8), glance.from_photo(corners).astype(np.int32), (1,))
    is_bare = (stage > 0) & ~parts
    if not is_bare.any():
        return is_bare
    pixels = np.where(is_bare[..., None], pixels, np.median(pixels[is_bare][::7], axis=0).astype(np.uint8))
    contrast = cv2.absdiff(cv2.blur(pixels, (2, 2)), cv2.medianBlur(pixels, 2 * round(2 * pitch) + 1)).max(axis=2)
    found = np.zeros_like(parts)
    for level in _SPECK_LEVELS:
        _, numbers, boxes, _ = cv2.connectedComponentsWithStats(stage & (contrast > level) | parts)
        is_speck = np.digitize(boxes[:, cv2.CC_STAT_AREA] / pitch**2, _SPECK_STUDS) == 1
        found |= is_speck[numbers] & (numbers > 0)
    return found


def _hidden_spots(mat: MatView, photo_points: Floats) -> Floats:
    """The spots on the table that a thing hides, from the camera."""
    camera = Camera(mat.rotation, mat.shift_mm / STUD_MM, mat.focal_px, np.array(mat.size_px) / 2)
    return np.asarray(STUD_MM * camera.on_table(photo_points) - mat.position_mm)


def foot_mm(mat: MatView, photo_points: Floats) -> Floats:
    """Where a thing meets the table: the nearest of the spots that it hides."""
    spots = _hidden_spots(mat, photo_points)
    away = np.linalg.norm(spots, axis=1)
    return np.asarray(mat.position_mm + spots[away <= np.percentile(away, 8)].mean(axis=0))


def is_on_stage(mat: MatView, photo_points: Floats) -> bool:
    """A thing that lies across the stage's edge is on it, so each upright slice of it has a foot of its own."""
    x, y, _ = _hidden_spots(mat, photo_points).T
    spots = x + 1j * y
    from_the_right = photo_points[np.argsort(np.angle(spots * spots.mean().conjugate()))]
    feet = np.array([foot_mm(mat, part) for part in np.array_split(from_the_right, _SLICES) if len(part)])
    return bool((np.abs(feet[:, :2]) < np.add(mat.stage_mm, _FOOT_SLACK_MM)).all(axis=1).any())


def pitch_px(mat: MatView, point_mm: Floats) -> float:
    return float(STUD_MM * mat.focal_px / (mat.rotation[2] @ point_mm + mat.shift_mm[2]))
