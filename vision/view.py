"""Turns a blob's evidence into what a hypothesis gains or loses at each pixel. Scores are in square studs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from calibration.mat_finding import MatView
from vision import channels
from vision.arrays import Floats, Mask
from vision.camera import Camera, facing
from vision.edgels import edgels
from vision.evidence import Evidence
from vision.rhythm import Rhythm

EDGE_WORTH = 2.0  # of one stud of edge
EDGE_BAR = 0.36  # an edge fainter than this counts against a hypothesis that draws it
SEAM_WORTH = 5.0
SEAM_COST = 1.6  # less than its worth, as real seams are often too fine to see
STUD_WORTH = 1.6
STUD_BAR = 0.3
COLOUR_WORTH = 0.9
_WRONG_HEIGHT = 0.4
_HIDDEN_COST = 0.08  # of lying where another cluster may be in front
STANDING = np.cos(np.radians(25))  # between a cluster's up and the mat's; otherwise it is lying
_TILT_COST, _WIDE_COST = 4.0, 20.0
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_USUAL_FOCAL = 0.95  # of the photo's long side


class Gains(NamedTuple):
    """Maps for the compiled scorer. Faces are numbered 2 * axis, plus 1 for the high side."""

    face: Floats  # (face, row, column)
    height: Floats  # (brick or plate, row, column), added on side faces
    edge: Floats  # (outline, crease or seam, towards the next column or row, row, column)
    line: Floats  # either kind of edge, by the stud, with some tolerance
    stud: Floats
    colour: Floats  # (row, column, colour)
    room: Mask  # where a piece could be at all


class View:
    """The evidence for one cluster in one photo. `own` is its patch; other patches may hide parts of it."""

    def __init__(
        self, evidence: Evidence, own: Mask, pitch: float, rhythm: Rhythm | None = None, mat: MatView | None = None
    ) -> None:
        self.evidence, self.own, self.pitch, self.rhythm, self.mat = evidence, own, pitch, rhythm, mat
        maps, square = evidence.maps, np.ones((3, 3), np.uint8)
        others = (evidence.solid > 0.5) & ~own
        near_own = cv2.dilate(own.astype(np.uint8), square) > 0
        self.heeded = ~others
        near_others = cv2.dilate(others.astype(np.uint8), square, iterations=2) > 0
        edges_heeded = near_own | ~near_others
        edge_share = edges_heeded * np.where(near_others, 0.5, 1)  # the neighbour claims the rest
        self.edges = np.minimum(1, maps[channels.OUTLINE] + maps[channels.CREASE]) * edges_heeded
        self.edgels = edgels(self.edges, near_own)
        # Seen from the side, every stud may be faint, and yet their spacing is what gives the scale.
        self.studs = maps[channels.STUD] * self.heeded * np.float32(0.85 / max(0.25, maps[channels.STUD].max()))
        self.focal_px = float((mat.focal_px if mat else _USUAL_FOCAL * evidence.photo_size.max()) * evidence.scale[0])
        self.centre_px = evidence.from_photo(evidence.photo_size / 2)

        self.middle = np.argwhere(own).mean(axis=0)[::-1]
        self.up = maps[channels.UP][:, own].mean(axis=1)

        rows, columns = own.shape
        pixels = np.stack(np.meshgrid(np.arange(columns) + 0.5, np.arange(rows) + 0.5), axis=-1)
        frames = facing(Camera(np.eye(3), np.zeros(3), self.focal_px, self.centre_px).rays(pixels))
        self._normals = np.einsum("rcji,jrc->irc", frames, maps[channels.NORMAL]).astype(np.float32)

        # A faint line on a clean face is a seam; a haze of the same strength is not.
        bar = EDGE_BAR + 0.4 * np.sqrt(cv2.morphologyEx(self.edges, cv2.MORPH_OPEN, np.ones((6, 6), np.uint8)))
        boost = (cv2.dilate(self.edges, np.ones((5, 5), np.uint8)) + 0.02) ** -0.5  # louder, but no wider
        outline, crease = (0.6 * self.edges + 0.4 * maps[[channels.OUTLINE, channels.CREASE]]) * boost - bar
        seam = 0.3 * self.edges + 0.7 * maps[channels.OUTLINE]
        seam = (0.5 * seam + 0.5 * cv2.dilate(seam, _CROSS)) * boost - bar  # the camera was not fitted to it
        # Only a line on a flat face earns a seam's worth, or a sliver along any edge would claim it.
        facets = np.moveaxis(maps[channels.NORMAL] * evidence.solid, 0, -1)
        bend = np.linalg.norm(cv2.morphologyEx(facets, cv2.MORPH_GRADIENT, square), axis=-1)
        seam_worth = SEAM_COST + (SEAM_WORTH - SEAM_COST) * np.clip(1.5 - 2.5 * bend, 0, 1)
        kinds = np.stack([EDGE_WORTH * outline, EDGE_WORTH * crease, np.where(seam > 0, seam_worth, SEAM_COST) * seam])
        # Counting steps between pixels makes a line of average slope 4 / pi times too long.
        kinds *= edge_share / pitch * np.pi / 4
        between = np.stack([(kinds + np.roll(kinds, -1, axis)) / 2 for axis in (2, 1)], axis=1)
        area, plate, colours = self.heeded / pitch**2, maps[channels.PLATE], maps[channels.COLOUR]
        self._gains = (
            -_WRONG_HEIGHT * area * maps[channels.SIDE] * np.stack([plate, 1 - plate]),
            between,
            EDGE_WORTH * edge_share * ((0.6 * self.edges + 0.4 * cv2.dilate(self.edges, square)) * boost - bar - 0.05),
            STUD_WORTH * self.heeded * (self.studs - STUD_BAR),
            np.moveaxis(COLOUR_WORTH * area * evidence.solid * (colours - colours.max(axis=0)), 0, -1),
        )
        self._gains = tuple(np.ascontiguousarray(gain, np.float32) for gain in self._gains)  # type: ignore[assignment]
        self._room = cv2.dilate((evidence.solid > 0.3).astype(np.uint8), square, iterations=2) > 0

    def changed(self, evidence: Evidence | None = None, own: Mask | None = None) -> "View":
        return View(evidence or self.evidence, self.own if own is None else own, self.pitch, self.rhythm, self.mat)

    def gains(self, rotation: Floats) -> Gains:
        maps = self.evidence.maps
        x, y = np.tensordot(rotation[:, :2].T.astype(np.float32), self._normals, 1)
        leads = np.stack([-x - np.abs(y), x - np.abs(y), -y - np.abs(x), y - np.abs(x)])
        sides = maps[channels.SIDE] * np.clip(0.5 + leads, 0, 1)
        faces = np.concatenate([sides, maps[[channels.UNDERSIDE, channels.TOP]]])
        faces += 0.7 * maps[channels.ODD_PART] - maps[channels.BACKGROUND]
        faces = np.where(self.heeded, faces, np.float32(-_HIDDEN_COST)) / np.float32(self.pitch**2)
        return Gains(faces, *self._gains, self._room)


@dataclass(frozen=True)
class Sight:
    """A view, and the camera that maps a cluster's lattice into it."""

    view: View
    camera: Camera
    expected_up: Floats  # in the frame of `facing`; it holds the camera where the edges say little

    @cached_property
    def gains(self) -> Gains:
        return self.view.gains(self.camera.rotation)

    @cached_property
    def cost(self) -> float:
        """Of a camera that is unlikely: tilted against the network's word, or with a very wide lens."""
        camera, view = self.camera, self.view
        ray = camera.rays(view.middle)
        tilt = np.linalg.norm(view.up) - view.up @ facing(ray) @ camera.rotation[:, 2]
        if view.mat and camera.rotation[:, 2] @ view.mat.rotation[:, 2] > STANDING:
            return 0.0
        width = max(0.0, np.log(view.focal_px / camera.focal_px) - 0.25) + max(0.0, np.hypot(*ray[:2]) - 0.55)
        return float(_TILT_COST * min(tilt, 0.25) + _WIDE_COST * width**2)

    @cached_property
    def lens(self) -> Floats:
        return self.camera.lens()
