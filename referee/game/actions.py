"""What people can do. A `seat` that is left out means the actor's own, or at the kiosk the student on turn."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, StringConstraints

from referee.catalogue import CATALOGUE, COLOURS
from referee.game.mends import Mend
from referee.game.values import Difficulty, KnownColour, KnownShape, Mode, PieceKind, Sighting, Stone, Value
from referee.rules import MAX_CHARACTERS

MAX_NAME = 20
# Control characters, lone surrogates, and the marks that reorder the text round them.
_UNPRINTABLE = ("Cc", "Cs")
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def _one_line(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(c) in _UNPRINTABLE or unicodedata.bidirectional(c) in _REORDERING for c in text):
        raise ValueError("use printable characters only")
    if all(unicodedata.category(c) == "Cf" for c in text):
        raise ValueError("type something first")
    return text


Name = Annotated[str, StringConstraints(max_length=MAX_NAME), AfterValidator(_one_line)]
Sentence = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS), AfterValidator(_one_line)]
Numbers = Annotated[frozenset[PositiveInt], Field(max_length=100)]


class AddPlayer(Value):
    """Seats someone who has no phone."""

    type: Literal["add_player"] = "add_player"
    name: Name


class SetPresence(Value):
    """Leaves the game, or comes back to it."""

    type: Literal["set_presence"] = "set_presence"
    seat: PositiveInt
    present: bool


class DropPhone(Value):
    """Signs a player's phone out, so that they play on at the kiosk."""

    type: Literal["drop_phone"] = "drop_phone"
    seat: PositiveInt


class SetBox(Value):
    type: Literal["set_box"] = "set_box"
    colours: Annotated[tuple[KnownColour, ...], Field(min_length=1, max_length=len(COLOURS))]
    shapes: Annotated[tuple[KnownShape, ...], Field(min_length=1, max_length=len(CATALOGUE))]


class SetHouseRule(Value):
    """Whether only the koans still standing refute a guess for free."""

    type: Literal["set_house_rule"] = "set_house_rule"
    standing_only: bool


class Start(Value):
    type: Literal["start"] = "start"
    mode: Mode
    master: PositiveInt | None = None
    difficulty: Difficulty = "easy"


class Worded(Value):
    """`reading` is the read-back that the speaker agreed to, or null to have the Master judge `text` by hand."""

    text: Sentence
    reading: Sentence | None


class SetRule(Worded):
    type: Literal["set_rule"] = "set_rule"


class MakeGuess(Worded):
    type: Literal["guess"] = "guess"
    seat: PositiveInt | None = None


class PickCluster(Value):
    type: Literal["pick_cluster"] = "pick_cluster"
    cluster: NonNegativeInt
    wanted: bool


class MendKoan(Value):
    type: Literal["mend"] = "mend"
    mend: Mend


class KeepPhoto(Value):
    """Forgets the reading, and keeps the koan as a photo for the Master to mark by eye."""

    type: Literal["keep_photo"] = "keep_photo"


class Discard(Value):
    """Clears the bench, or gives up a correction."""

    type: Literal["discard"] = "discard"


class Hold(Value):
    """When just judging: keeps the next verdict back until it is called for."""

    type: Literal["hold"] = "hold"
    holding: bool


class ChooseStone(Value):
    """The Master's own verdict on the koan on the bench. It stays secret until the stone is given."""

    type: Literal["choose_stone"] = "choose_stone"
    stone: Stone | None


class CallMaster(Value):
    type: Literal["call_master"] = "call_master"


class CallMondo(Value):
    """With `fists`, even those who have phones vote with real stones."""

    type: Literal["call_mondo"] = "call_mondo"
    fists: bool = False


class Vote(Value):
    type: Literal["vote"] = "vote"
    stone: Stone


class SkipVoter(Value):
    type: Literal["skip_voter"] = "skip_voter"
    seat: PositiveInt


class OpenFists(Value):
    type: Literal["open_fists"] = "open_fists"


class Tally(Value):
    """Who, of those with stones in their fists, was right."""

    type: Literal["tally"] = "tally"
    right: Numbers


class MoveStone(Value):
    """When just judging: gives a green stone, or takes one."""

    type: Literal["move_stone"] = "move_stone"
    seat: PositiveInt
    stones: Literal[1, -1]


class EndTurn(Value):
    """Ends the turn, or skips a student who has not built."""

    type: Literal["end_turn"] = "end_turn"


class Present(Value):
    """The Master marks the koan on the bench as an opening koan or a counter-example."""

    type: Literal["present"] = "present"
    stone: Stone | None = None


class Accept(Value):
    """Marks one of the referee's own koans: the Master takes it, or the table says that the house's is built."""

    type: Literal["accept"] = "accept"
    offer: NonNegativeInt = 0


class Lack(Value):
    """Asks for another of the referee's koans, without this piece."""

    type: Literal["lack"] = "lack"
    piece: PieceKind


class ReturnGuess(Value):
    """The Master gives the stone back: the marked `koan` refutes the guess, or it needs rewording."""

    type: Literal["return_guess"] = "return_guess"
    koan: PositiveInt | None = None


class Concede(Value):
    type: Literal["concede"] = "concede"


class Reveal(Value):
    """Ends the round with no winner."""

    type: Literal["reveal"] = "reveal"


class AskHint(Value):
    type: Literal["hint"] = "hint"


class AskPieces(Value):
    type: Literal["ask_pieces"] = "ask_pieces"
    pieces: Annotated[tuple[PieceKind, ...], Field(min_length=1, max_length=16)]


class TakeApart(Value):
    type: Literal["take_apart"] = "take_apart"
    koans: Numbers


class Reopen(Value):
    """Starts to correct a marked koan."""

    type: Literal["reopen"] = "reopen"
    koan: PositiveInt


class Rejudge(Value):
    """Gives the corrected koan its stone, by the rule or by the Master's word, and shows what follows."""

    type: Literal["rejudge"] = "rejudge"
    stone: Stone | None = None


class ApplyCorrection(Value):
    type: Literal["apply_correction"] = "apply_correction"


class Undo(Value):
    type: Literal["undo"] = "undo"


Request = Annotated[
    AddPlayer
    | SetPresence
    | DropPhone
    | SetBox
    | SetHouseRule
    | Start
    | SetRule
    | MakeGuess
    | PickCluster
    | MendKoan
    | KeepPhoto
    | Discard
    | Hold
    | ChooseStone
    | CallMaster
    | CallMondo
    | Vote
    | SkipVoter
    | OpenFists
    | Tally
    | MoveStone
    | EndTurn
    | Present
    | Accept
    | Lack
    | ReturnGuess
    | Concede
    | Reveal
    | AskHint
    | AskPieces
    | TakeApart
    | Reopen
    | Rejudge
    | ApplyCorrection
    | Undo,
    Field(discriminator="type"),
]
"""The actions that a screen may send as they are. The server makes the rest, from what it has checked itself."""


class Join(Value):
    type: Literal["join"] = "join"
    name: Name
    phone: str


class TakeSeat(Value):
    type: Literal["take_seat"] = "take_seat"
    seat: PositiveInt
    phone: str


class Show(Value):
    """Puts what the reader saw on the bench."""

    type: Literal["show"] = "show"
    sighting: Sighting


class AddView(Value):
    """When just judging: the latest koan, which has its stone already, has been read again with one more side."""

    type: Literal["add_view"] = "add_view"
    sighting: Sighting


Action = Request | Join | TakeSeat | Show | AddView
