"""The immutable values that actions, events and the state share."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from referee.catalogue import CATALOGUE, COLOURS, Shape
from referee.koan import Koan

Stone = Literal["white", "black"]
Mode = Literal["judge", "round", "house"]
Role = Literal["opening", "master", "mondo", "counter-example"]
Ending = Literal["won", "revealed", "master left", "no rule"]
Source = Literal["photo", "camera", "sample"]
Difficulty = Literal["easy", "medium", "hard"]


class Refused(Exception):
    """The game does not allow this now. The message is for whoever tried."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def opposite(stone: Stone) -> Stone:
    return "black" if stone == "white" else "white"


def _known_colour(colour: str) -> str:
    if colour not in COLOURS:
        raise ValueError(f"the colours are {', '.join(COLOURS)}")
    return colour


def _known_shape(shape: Shape) -> Shape:
    if shape not in CATALOGUE:
        raise ValueError("not a plain brick or plate")
    return shape


KnownColour = Annotated[str, AfterValidator(_known_colour)]
KnownShape = Annotated[Shape, AfterValidator(_known_shape)]


class Actor(Value):
    """Who acts: a player from their own phone, the table's shared screen, or the solver."""

    kind: Literal["player", "kiosk", "solver"]
    seat: int | None = None


KIOSK = Actor(kind="kiosk")
SOLVER = Actor(kind="solver")


def player(seat: int) -> Actor:
    return Actor(kind="player", seat=seat)


class Wording(Value):
    """A rule or a guess as it was said, with its agreed read-back and its tree as JSON unless it is judged by hand."""

    text: str
    reading: str | None = None
    tree: str | None = None


class PieceKind(Value):
    colour: KnownColour
    shape: Shape


class Verdict(Value):
    """The reason, and the pieces that it points at, are secret until the round ends."""

    stone: Stone
    reason: str
    pieces: tuple[int, ...] = ()


class Offer(Value):
    """A koan that the solver proposes as an opening or a counter-example."""

    koan: Koan
    verdict: Verdict


class Doubt(Value):
    kind: str
    piece: int | None
    question: str
    advice: str


class Outline(Value):
    view: int
    piece: int
    points: tuple[tuple[float, float], ...]


class Sighting(Value):
    """All that the reader saw in some photos. Doubts and outlines index the pieces of `koan`."""

    source: Source = "photo"
    photos: tuple[str, ...] = ()
    koan: Koan | None = None
    doubts: tuple[Doubt, ...] = ()
    outlines: tuple[Outline, ...] = ()


class Draft(Value):
    """A koan as the table understands it: what was seen, less the clusters dropped, with any mends.

    `origins` gives each piece's index in the sighting, or None if it was made by hand.
    `answered` are the pieces of the sighting that have been mended, which ends any doubt about them.
    A `photo_only` draft has no `koan`: it is kept as a picture for the Master to mark.
    """

    sighting: Sighting = Field(default_factory=Sighting)
    koan: Koan | None = None
    origins: tuple[int | None, ...] = ()
    answered: tuple[int, ...] = ()
    clusters: tuple[int, ...] = ()
    mended: bool = False
    photo_only: bool = False


class Consequence(Value):
    """One thing that follows from a correction: for a guess, if `guess` numbers one, or else for a Mondo."""

    why: str
    seat: int | None = None
    stones: int = 0
    guess: int | None = None
    refuted: bool = False
