"""What each clue in the evidence is worth to a hypothesis, next to a square stud of the right kind of face.

`vision.training.weighing` fits the worths that ship, starting from `FIRST_WORTHS`.
"""

import json
from collections.abc import Mapping
from pathlib import Path

Worths = Mapping[str, float]

# For a stud of edge that a hypothesis draws: round a box, between two of its faces, or between like faces of two.
EDGE_KINDS = ("outline", "crease", "seam")
EDGE_CLUES = ("length", "on top", "haze", "edge", "nearby edge", "outline", "clear", "bent")
_FIRST_EDGES = (
    (0.72, 0, 0.8, 1.2, 0, 0.8, 0, 0),
    (0.72, 0, 0.8, 2.0, 0, -0.8, 0, 0),
    (0.58, 0, 1.0, 0.5, 0, 1.1, 2.4, 2.4),
)
FIRST_WORTHS: Worths = {
    "face": 1.0,
    "height": 0.4,
    "stud": 1.6,
    "stud count": 0.48,
    "colour": 0.9,
    **{
        f"{kind}: {clue}": worth
        for kind, row in zip(EDGE_KINDS, _FIRST_EDGES, strict=True)
        for clue, worth in zip(EDGE_CLUES, row, strict=True)
    },
}

WORTHS_FILE = Path(__file__).with_name("worths.json")
WORTHS: Worths = json.loads(WORTHS_FILE.read_text())
