"""Runs every compiled loop once, so that no reading waits for the compiler or its cache."""

import numpy as np

from referee.catalogue import COLOURS
from vision import channels
from vision.camera import Camera
from vision.differences import differences
from vision.evidence import Evidence
from vision.lattice.misfit import misfit
from vision.lattice.pose import refitted, squared_up
from vision.lattice.proposals import around
from vision.lattice.search import NO_BOXES, extended
from vision.lighting import lights_by_table, measured_odds
from vision.view import Sight, View


def warm_up() -> None:
    side = 16
    maps = np.zeros((channels.COUNT, side, side), np.float32)
    view = View(
        Evidence(maps, np.zeros(2), np.ones(2), np.zeros((side, side, 3), np.uint8)), np.ones((side, side), bool), 8.0
    )
    sight = Sight(view, Camera(np.eye(3), np.array([0, 0, 4.0]), 32.0, view.centre_px), np.array([0, 0, 1.0]))
    cell = np.array([[0, 0, 0, 1, 1, 1]])
    (fit,) = extended([sight], NO_BOXES, around(cell, 1, 1.2), cell, 1)
    misfit(refitted(sight, fit.boxes), fit.boxes)
    differences(fit, [fit])
    squared_up(sight, np.zeros(3))
    measured_odds(np.full((1, 3), 0.5), np.ones(1), lights_by_table(np.ones(3)), np.ones((1, len(COLOURS))))
