"""What the reader makes of one or more photos."""

from dataclasses import dataclass
from typing import Literal

from referee.koan import Koan

Status = Literal["sure", "unsure", "none"]
DoubtKind = Literal["colour", "size", "seam", "presence", "unexplained", "odd part", "cut off", "views disagree"]
Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Doubt:
    """One open question. `piece` indexes the koan's pieces, or is None if it is about the whole picture."""

    kind: DoubtKind
    piece: int | None
    question: str
    advice: str


@dataclass(frozen=True, slots=True)
class Outline:
    """The visible part of one piece in one photo, as a polygon in fractions of the photo's width and height."""

    view: int
    piece: int
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    """`koan` is None exactly when the status is "none"."""

    status: Status
    koan: Koan | None = None
    doubts: tuple[Doubt, ...] = ()
    outlines: tuple[Outline, ...] = ()
