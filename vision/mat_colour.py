"""A small network has the last word on colours on the mat, where it can set each face against paper and stage."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Ints
from vision.evidence import kept_session
from vision.lattice.raster import FACES, TOP_FACE
from vision.lighting import tone_features
from vision.on_mat import USUAL_PAPER
from vision.swatches import Swatches, ground_pixels, paper_by, shades_of

COLOUR_WEIGHTS = Path(__file__).with_name("mat_colour.onnx")
FACTS, _MIDDLING = 23, slice(3, 6)  # where a face's middling tone is among them
_FACE_VIVIDNESS, _STAGE_VIVIDNESS = 4, 12  # weights of hue against brightness; the stage's varies least
_PALETTES_SAY = 0.35  # the network alone trusts the habits of its own renderer too far
_FOOT_PERCENTILE = 60  # of a cluster's rows: what lies round it from there down is the stage


class Clues(NamedTuple):
    """To the colours of one or more clusters."""

    facts: Floats  # (face, FACTS)
    weights: Floats  # (face)
    pieces: Ints  # (face)
    lights: Ints  # (face): a number shared by those that look the same way in one photo
    said: Floats  # (piece, colour): the evidence network's log odds
    odds: Floats  # the palette's
    clusters: Ints  # (piece)

    def inputs(self) -> dict[str, Floats]:
        """For the colour network."""
        owners = self.pieces == np.arange(len(self.said))[:, None]
        members, lit_alike, tones = (
            owners * self.weights,
            self.lights[:, None] == self.lights,
            self.facts[:, _MIDDLING].T,
        )
        # For each two pieces: how many of their faces share a light, and how those differ in each part of their tone.
        shared = members @ lit_alike @ members.T
        steps = members @ (np.abs(tones[:, None] - tones[..., None]) * lit_alike) @ members.T / (shared + 1e-3)
        named = {
            "facts": np.column_stack([self.facts, np.exp(self.odds[self.pieces])]),
            "lit_alike": lit_alike * self.weights,
            "members": members,
            "said": self.said,
            "odds": self.odds,
            "company": (self.clusters[:, None] == self.clusters) - np.eye(len(self.said)),
            "contrasts": np.dstack([*np.sqrt(steps), np.sqrt(shared)]),
        }
        return {name: values.astype(np.float32) for name, values in named.items()}


def _tones(shades: Floats, vividness: float) -> Floats:
    """The middling shade, and how the dark and the bright one differ from it."""
    dark, middling, bright = tone_features(shades) * (1, vividness, vividness) + (1.5, 0, 0)
    return np.concatenate([2 * (dark - middling), middling, 2 * (bright - middling)])


def clues_in(cluster: Swatches, odds: Floats) -> Clues:
    """`odds` are the palette's."""
    boxes, facts, rest = cluster.fit.boxes, [], []
    for number, (sight, faces) in enumerate(zip(cluster.fit.sights, cluster.faces, strict=True)):
        view = sight.view
        assert view.mat is not None
        paper, foot = paper_by(view.mat, [view]) / USUAL_PAPER, np.percentile(np.nonzero(view.own)[0], _FOOT_PERCENTILE)
        stage = _tones(shades_of(ground_pixels(view, int(foot))) / paper, _STAGE_VIVIDNESS)
        for face in faces:
            pose = face.side == TOP_FACE, np.log(face.area_studs + 0.02) / 2, face.facing, face.is_plate
            is_lowest = boxes[face.piece, 2] == boxes[:, 2].min()
            facts.append([*_tones(face.shades / paper, _FACE_VIVIDNESS), *stage, *pose, is_lowest])
            rest.append((face.trust**0.5, face.piece, FACES * number + face.side))
    weights, pieces, lights = np.reshape(rest, (-1, 3)).T
    opinions = np.log(cluster.said + 1e-4), np.log(odds + 1e-5)
    return Clues(np.reshape(facts, (-1, FACTS)), weights, pieces.astype(int), lights, *opinions, np.zeros(len(boxes)))


def refined(clues: Clues) -> Floats:
    """Shape (piece, colour). No colour's odds are zero."""
    log_odds = kept_session(COLOUR_WEIGHTS).run(None, clues.inputs())[0] if len(clues.facts) else clues.odds
    log_odds = (1 - _PALETTES_SAY) * log_odds + _PALETTES_SAY * clues.odds
    return np.asarray(np.exp(log_odds - log_odds.max(axis=1, keepdims=True), dtype=float))
