"""Notices that a rig is no longer as it was calibrated, where that matters."""

import numpy as np

from calibration.advice import NO_MAT, Advice, advice_on
from calibration.arrays import Picture
from calibration.glimpse import shift_since
from calibration.mat_finding import MatView
from calibration.profile import Profile

_MOST_SHIFT = 0.03
_MOST_CAST = 0.5  # in the log of the ratio between two channels

MOVED = Advice("moved", "The camera has moved since it was calibrated. Calibrate it again, in Settings.")
_OTHER_CAMERA = Advice("other camera", "This is not the camera that was calibrated. Calibrate it, in Settings.")
_RECOLOURED = Advice("light changed", "The light has changed colour. If colours are misread, calibrate again.")


def review(rgb: Picture, view: MatView | None, profile: Profile | None) -> list[Advice]:
    """`view` is the mat in this frame. While that shows, a knock to the camera mends itself, and is no fault."""
    advice = advice_on(rgb, view)
    if profile is None or (view is None and advice):
        return advice
    if not profile.fits(rgb):
        return [*advice, _OTHER_CAMERA]
    if view is None and profile.has_mat:
        return [NO_MAT]
    if view is None and shift_since(profile.glimpse, rgb) > _MOST_SHIFT:
        return [MOVED]
    cast = np.ptp(np.log((view or profile.fixed_view(rgb)).white_at(np.zeros(2)) / profile.white))
    return [*advice, _RECOLOURED] if profile.colours and cast > _MOST_CAST else advice
