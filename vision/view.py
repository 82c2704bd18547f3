"""Turns a blob's evidence into what a hypothesis gains or loses at each pixel. Scores are in square studs."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.mat_finding import MatView
from calibration.pose import USUAL_FOCAL
from vision import channels
from vision.arrays import Floats, Ints, Mask, compiled, widened
from vision.camera import Camera, facing
from vision.edgels import edgels
from vision.evidence import Evidence, peaks
from vision.lattice.scoring import Canvas, Gains, canvas_of
from vision.rhythm import Rhythm
from vision.worths import EDGE_CLUES, EDGE_KINDS, WORTHS, Worths

_EDGE_BAR = 0.36  # an edge fainter than this is more likely noise
_HIDDEN_COST = 0.08  # of lying where another cluster may be in front
_STANDING = np.cos(np.radians(25))  # between a cluster's up and the mat's; otherwise it is lying
_TILT_COST, _WIDE_COST, _UPSET_COST = 4.0, 20.0, 0.5
_CANVASES = 3
_SQUARE = np.ones((3, 3), np.uint8)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@compiled
def _face_gains(rotation: Floats, normals: Floats, surfaces: Floats, faces: Floats) -> None:
    """All are (channel, pixel). `surfaces`: the gain of any side, more for the right one; an underside; a top."""
    xx, xy, xz = np.float32(rotation[0, 0]), np.float32(rotation[1, 0]), np.float32(rotation[2, 0])
    yx, yy, yz = np.float32(rotation[0, 1]), np.float32(rotation[1, 1]), np.float32(rotation[2, 1])
    for face in range(4):
        sign = np.float32(2 * (face % 2) - 1)
        ax, ay, az, bx, by, bz = (xx, xy, xz, yx, yy, yz) if face < 2 else (yx, yy, yz, xx, xy, xz)
        for i in range(faces.shape[1]):
            x, y, z = normals[0, i], normals[1, i], normals[2, i]
            lead = sign * (ax * x + ay * y + az * z) - abs(bx * x + by * y + bz * z)
            share = min(max(np.float32(0.5) + lead, np.float32(0)), np.float32(1))
            faces[face, i] = surfaces[0, i] + surfaces[1, i] * share
    for face in range(4, 6):
        for i in range(faces.shape[1]):
            faces[face, i] = surfaces[face - 2, i]


def _edge_clues(evidence: Evidence, edges: Floats) -> Floats:
    """A map for each of `EDGE_CLUES`. Those that speak against an edge are negative."""
    maps = evidence.maps
    # A faint line on a clean face is a seam; a haze of the same strength is not.
    haze = np.sqrt(cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((6, 6), np.uint8)))
    boost = (cv2.dilate(edges, np.ones((5, 5), np.uint8)) + 0.02) ** -0.5  # louder, but no wider
    edge, nearby, outline = boost * np.stack([edges, cv2.dilate(edges, _CROSS), maps[channels.OUTLINE]])
    clear = np.maximum(0, 0.3 * edge + 0.7 * outline - 0.4 * haze - _EDGE_BAR)
    # A line where the surface bends belongs to the edge there, and no sliver along it may claim it as a seam.
    facets = np.moveaxis(maps[channels.NORMAL] * evidence.solid, 0, -1)
    bend = np.linalg.norm(cv2.morphologyEx(facets, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)), axis=-1)
    bent = clear * np.clip(2 * bend - 0.6, 0, 1)
    return np.stack([-np.ones_like(edges), -maps[channels.TOP], -haze, edge, nearby, outline, clear, -bent])


class View:
    """The evidence for one cluster in one photo. `own` is its patch; other patches may hide parts of it."""

    def __init__(
        self, evidence: Evidence, own: Mask, pitch: float, rhythm: Rhythm | None = None, mat: MatView | None = None
    ) -> None:
        self.evidence, self.own, self.pitch, self.rhythm, self.mat = evidence, own, pitch, rhythm, mat
        maps = evidence.maps
        others = (evidence.solid > 0.5) & ~own
        near_own = widened(own)
        self.heeded = ~others
        near_others = widened(others, 2)
        edges_heeded = near_own | ~near_others
        self._edge_share = edges_heeded * np.where(near_others, 0.5, 1)  # the neighbour claims the rest
        self.edges = np.minimum(1, maps[channels.OUTLINE] + maps[channels.CREASE]) * edges_heeded
        self.edgels = edgels(self.edges, near_own)
        # Seen from the side, every stud may be faint, and yet their spacing is what gives the scale.
        self.studs = maps[channels.STUD] * self.heeded * np.float32(0.85 / max(0.25, maps[channels.STUD].max()))
        self.clear_studs = peaks(self.studs) & (self.studs > 0.55)
        self.edgeless = self.heeded & (cv2.dilate(self.edges, _SQUARE) < 0.15)
        self.focal_px = float((mat.focal_px if mat else USUAL_FOCAL * evidence.photo_size.max()) * evidence.scale[0])
        self.centre_px = evidence.from_photo(evidence.photo_size / 2)

        self.middle = np.argwhere(own).mean(axis=0)[::-1]
        self.up = maps[channels.UP][:, own].mean(axis=1)

        rows, columns = own.shape
        pixels = np.stack(np.meshgrid(np.arange(columns) + 0.5, np.arange(rows) + 0.5), axis=-1)
        frames = facing(Camera(np.eye(3), np.zeros(3), self.focal_px, self.centre_px).rays(pixels))
        self._normals = np.einsum("rcji,jrc->irc", frames, maps[channels.NORMAL]).astype(np.float32, order="C")

        self._edge_clues = _edge_clues(evidence, self.edges)
        self._marks = self._marks_at(WORTHS)

    @property
    def on_print(self) -> bool:
        return self.mat is not None and self.mat.is_printed

    def changed(self, evidence: Evidence | None = None, own: Mask | None = None) -> "View":
        return View(evidence or self.evidence, self.own if own is None else own, self.pitch, self.rhythm, self.mat)

    def _marks_at(self, worths: Worths) -> tuple[Floats, ...]:
        """The gains that no camera changes."""
        maps, solid = self.evidence.maps, self.evidence.solid
        table = np.array([[worths[f"{kind}: {clue}"] for clue in EDGE_CLUES] for kind in EDGE_KINDS], np.float32)
        # Counting steps between pixels makes a line of average slope 4 / pi times too long.
        share = (self._edge_share / self.pitch).astype(np.float32)
        kinds = np.tensordot(table * np.float32(np.pi / 4), self._edge_clues, 1) * share
        clue = dict(zip(EDGE_CLUES, self._edge_clues, strict=True))
        area, plate, colours = self.heeded / np.float32(self.pitch**2), maps[channels.PLATE], maps[channels.COLOUR]
        faces = (
            0.7 * maps[channels.ODD_PART]
            - maps[channels.BACKGROUND]
            + np.stack(
                # The side of a black piece is easily taken for a hollow underside.
                [0.55 * maps[channels.UNDERSIDE], maps[channels.UNDERSIDE], maps[channels.TOP]]
            )
        )
        any_side, underside, top = np.where(self.heeded, faces, np.float32(-_HIDDEN_COST))
        tints = np.concatenate([worths["colour"] * (colours - colours.max(axis=0)), np.ones_like(colours[:1])])
        tallies = np.moveaxis(tints[:, ::2, ::2] * (4 * area * solid)[::2, ::2], 0, -1)
        marks = (
            worths["face"] / self.pitch**2 * np.stack([any_side, self.heeded * maps[channels.SIDE], underside, top]),
            -worths["height"] * area * maps[channels.SIDE] * np.stack([plate, 1 - plate]),
            np.stack([(kinds + np.roll(kinds, -1, axis)) / 2 for axis in (2, 1)], axis=1),
            share * (1.1 * clue["edge"] + 0.9 * clue["nearby edge"] + 0.8 * clue["haze"] - 0.82),
            self.heeded * (worths["stud"] * self.studs - worths["stud count"]),
            np.pad(tallies.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))),
        )
        room = widened(solid > 0.3, 2)
        return *(np.ascontiguousarray(mark, np.float32) for mark in marks), room

    def gains(self, rotation: Floats, worths: Worths = WORTHS) -> Gains:
        surfaces, *marks = self._marks if worths is WORTHS else self._marks_at(worths)
        faces = np.empty((6, *self.own.shape), np.float32)
        flat = (maps.reshape(len(maps), -1) for maps in (self._normals, surfaces, faces))
        _face_gains(np.ascontiguousarray(rotation), *flat)
        return Gains(faces, *marks)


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
    def stands_on_mat(self) -> bool:
        mat = self.view.mat
        return mat is not None and bool(self.camera.rotation[:, 2] @ mat.rotation[:, 2] > _STANDING)

    @cached_property
    def cost(self) -> float:
        """Of a camera that is unlikely: tilted against the network's word, very wide, or not upright."""
        if self.stands_on_mat:
            return 0.0
        camera, view = self.camera, self.view
        ray = camera.rays(view.middle)
        tilt = np.linalg.norm(view.up) - view.up @ facing(ray) @ camera.rotation[:, 2]
        width = max(0.0, np.log(view.focal_px / camera.focal_px) - 0.25) + max(0.0, np.hypot(*ray[:2]) - 0.55)
        upset = np.hypot(*camera.rotation[:2, 2]) + camera.rotation[1, 2]
        return float(_TILT_COST * min(tilt, 0.25) + _WIDE_COST * width**2 + _UPSET_COST * upset)

    @cached_property
    def end_on(self) -> Floats:
        """For x and y: 1 if the camera looks straight along that axis, down to 0 at about 25 degrees off it."""
        ray = self.camera.rays(self.view.middle)
        along = ray @ self.camera.rotation[:, :2] / np.linalg.norm(ray)
        return np.asarray(np.clip((np.abs(along) - 0.9) / 0.07, 0, 1))

    @cached_property
    def lens(self) -> Floats:
        return self.camera.lens()

    @cached_property
    def _canvases(self) -> dict[bytes, Canvas]:
        return {}

    def canvas(self, boxes: Ints) -> Canvas:
        """The search comes back to the same boxes several times in a row, so the last few are kept."""
        key, kept = boxes.tobytes(), self._canvases
        canvas = kept.pop(key, None) or canvas_of(self.lens, self.gains, boxes)
        if len(kept) == _CANVASES:
            del kept[next(iter(kept))]
        kept[key] = canvas
        return canvas
