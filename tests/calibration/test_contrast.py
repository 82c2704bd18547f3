import numpy as np
import pytest

from calibration.arrays import LINEAR
from calibration.contrast import USUAL_INK, contrast_of
from calibration.mat import STAGE_GREY

GREY = LINEAR[STAGE_GREY]


def spots(*colours):
    return np.array([np.broadcast_to(colour, 3) for colour in colours])


@pytest.mark.parametrize("powers", [(1.3, 1.3, 1.3), (1.1, 1.25, 1.4)], ids=["white light", "warm light"])
def test_a_cameras_contrast_is_measured_though_a_brick_lies_on_the_stage(powers):
    greys = spots(*[GREY ** np.array(powers)] * 4, (0.6, 0.02, 0.02))
    assert contrast_of(greys, USUAL_INK ** np.mean(powers)) == pytest.approx(powers)


@pytest.mark.parametrize(
    ("stage", "ink"),
    [
        (GREY**1.4, USUAL_INK),
        (GREY**0.7, 0.03),
        (GREY ** np.array([0.97, 1, 1.04]), USUAL_INK),
        ((0.02, 0.25, 0.07), 0.03),
        ((0.4, 0.26, 0.14), 0.03),
        (1.0, 0.03),
    ],
    ids=["dark print", "pale print", "tinted print", "green baseplate", "cardboard", "white card"],
)
def test_the_print_and_what_covers_it_are_not_taken_for_contrast(stage, ink):
    assert contrast_of(spots(stage, stage), ink).tolist() == [1, 1, 1]
