"""A scene as the tracer takes it. Lengths are in studs, and the table is the plane z = 0."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats

BOX, BALL, CYLINDER, SLOPE = range(4)
CLUTTER, PIECE, ODD = range(3)
NO_STUDS, SOLID_STUDS, HOLLOW_STUDS = range(3)

# A solid is aligned with the axes of its group.
SOLID = np.dtype(
    [
        ("form", "i8"),
        ("role", "i8"),
        ("studs", "i8"),
        ("colour", "i8"),
        ("group", "i8"),
        ("pierced", "i8"),
        ("low", "f8", 3),
        ("high", "f8", 3),
        ("albedo", "f8", 3),
        ("lean", "f8", 3),  # no piece sits quite square, so neighbours catch the light differently
        ("seam", "f8"),  # how much of the scene's seam darkness this piece has
    ]
)
# A group's point p is at `turn @ p + origin` in the world. It owns solids `first` up to `stop`.
GROUP = np.dtype(
    [("turn", "f8", (3, 3)), ("origin", "f8", 3), ("low", "f8", 3), ("high", "f8", 3), ("first", "i8"), ("stop", "i8")]
)
LAMP = np.dtype([("position", "f8", 3), ("power", "f8", 3), ("spread", "f8")])


class Table(NamedTuple):
    """A textured rectangle above a textured floor."""

    texture: Floats
    colour: Floats
    floor_texture: Floats
    floor_colour: Floats
    heading: float
    texels_per_stud: float
    edges: Floats  # least x, greatest x, least y, greatest y, along the heading
    gloss: float
    roughness: float
    shade: float = 1.0  # of the texture round the koan, which the light that bounces off the table takes


class Finish(NamedTuple):
    """How the plastic looks."""

    wear: Floats
    scuffs: float
    ripple: float
    bevel: float
    chamfer: float  # the width of a flat facet along every edge, which glints where a dark seam would be
    chamfer_tilt: float  # the tangent of its angle to the face
    level_gap: float  # half the width of the seam between stacked pieces, which can close entirely
    level_depth: float  # and its darkness
    side_gap: float  # neighbours are moulded 0.2 mm apart, so their seam is never so faint
    side_depth: float
    gloss: float
    shininess: float
    glow: float  # light that passes through the plastic into its shadows
    lettering: float


class Scene(NamedTuple):
    solids: Floats
    groups: Floats
    lamps: Floats
    sky: Floats
    sky_slope: Floats
    table: Table
    finish: Finish
