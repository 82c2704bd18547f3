"""Measures how a camera bends its tones, from the mat's grey and black.

Phones and webcams add contrast to sRGB. Under a warm or dim light that turns grey tan, and pink red.
"""

import numpy as np

from calibration.arrays import LINEAR, Floats
from calibration.mat import STAGE_GREY

USUAL_INK = 0.065  # of the paper
NO_CONTRAST = np.ones(3)
_LEAST, _MOST, _WIDEST = 0.5, 1.9, 0.5  # past these powers, something lies on the stage
_SLIGHT = 0.06  # a print's own tint does as much


def contrast_of(greys: Floats, ink: float) -> Floats:
    """For each channel, the power to which light seems to be raised. `greys` are spots of the stage.

    They and the ink are shares of the paper. A dark print darkens only the stage, and contrast the ink as well.
    """
    powers = np.log(greys) / np.log(LINEAR[STAGE_GREY])
    is_bare = (powers.min(axis=1) > _LEAST) & (powers.max(axis=1) < _MOST) & (np.ptp(powers, axis=1) < _WIDEST)
    if is_bare.mean() < 0.5:
        return NO_CONTRAST
    powers = np.median(powers[is_bare], axis=0)
    powers *= max(1, min(powers.mean(), np.log(ink) / np.log(USUAL_INK))) / powers.mean()
    return powers if np.abs(powers - 1).max() > _SLIGHT else NO_CONTRAST
