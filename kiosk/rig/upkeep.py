"""Looks the rig over now and then. It mends what it can, and has the kiosk report the rest."""

import math

from calibration.advice import Advice
from calibration.arrays import Floats, Picture
from calibration.drift import review
from calibration.mat_finding import find_mat
from hardware.camera import Camera
from kiosk.rig.state import Rig

_BETWEEN_RELOCKS_SECONDS = 120


class Upkeep:
    def __init__(self, rig: Rig, camera: Camera) -> None:
        self._rig, self._camera = rig, camera
        self._before: list[Advice] = []
        self._relocked_at = -math.inf

    def survey(self, rgb: Picture, seconds: float) -> Floats | None:
        """Gives the stage's outline in the picture, if that is known."""
        profile, view = self._rig.profile, find_mat(rgb)
        advice = review(rgb, view, profile)
        # What shows only once is a sleeve or a passing shadow.
        lasting, self._before = [item for item in advice if item in self._before], advice
        self._rig.notice = lasting[0].words if lasting else ""
        is_badly_exposed = any(item.fault in ("too dark", "too bright") for item in lasting)
        if is_badly_exposed and seconds - self._relocked_at > _BETWEEN_RELOCKS_SECONDS:
            self._relocked_at = seconds
            self._camera.relock()
        if view is None and profile and profile.fits(rgb) and not advice:
            view = profile.fixed_view(rgb)
        return view.stage_outline() if view else None
