"""What can happen in a game. These are the stored format: a field's name and meaning never change.

Every reading, verdict, proof and random draw is in an event, so a replay computes none of them again.
"""

from typing import Annotated, Literal

from pydantic import Field

from referee.box import Box
from referee.game.values import (
    Consequence,
    Difficulty,
    Draft,
    Ending,
    Mode,
    Offer,
    PieceKind,
    Role,
    Stone,
    Value,
    Verdict,
    Wording,
)


class Joined(Value):
    type: Literal["joined"] = "joined"
    name: str
    phone: str | None


class PhoneChanged(Value):
    type: Literal["phone_changed"] = "phone_changed"
    seat: int
    phone: str | None


class PresenceChanged(Value):
    type: Literal["presence_changed"] = "presence_changed"
    seat: int
    present: bool


class BoxChanged(Value):
    type: Literal["box_changed"] = "box_changed"
    box: Box


class HouseRuleSet(Value):
    type: Literal["house_rule_set"] = "house_rule_set"
    standing_only: bool


class RoundStarted(Value):
    type: Literal["round_started"] = "round_started"
    mode: Mode
    master: int | None
    difficulty: Difficulty


class RuleProposed(Value):
    type: Literal["rule_proposed"] = "rule_proposed"
    rule: Wording


class RuleRefused(Value):
    type: Literal["rule_refused"] = "rule_refused"
    why: str


class RuleSet(Value):
    type: Literal["rule_set"] = "rule_set"
    rule: Wording
    rating: Difficulty | None = None


class Offered(Value):
    """The solver's koans for the opening or the open guess. None at all means that it could not tell."""

    type: Literal["offered"] = "offered"
    offers: tuple[Offer, ...]


class PieceLacked(Value):
    type: Literal["piece_lacked"] = "piece_lacked"
    piece: PieceKind


class Drafted(Value):
    """The koan on the bench, or with `number` the new reading of an old koan. None clears it."""

    type: Literal["drafted"] = "drafted"
    draft: Draft | None
    number: int | None = None


class HoldSet(Value):
    type: Literal["hold_set"] = "hold_set"
    holding: bool


class StoneChosen(Value):
    type: Literal["stone_chosen"] = "stone_chosen"
    stone: Stone | None


class Called(Value):
    type: Literal["called"] = "called"
    seat: int | None
    mondo: bool
    fists: bool = False
    voters: tuple[int, ...] = ()


class Voted(Value):
    type: Literal["voted"] = "voted"
    seat: int
    stone: Stone


class VoterSkipped(Value):
    type: Literal["voter_skipped"] = "voter_skipped"
    seat: int


class FistsOpened(Value):
    type: Literal["fists_opened"] = "fists_opened"


class KoanMarked(Value):
    """`uncounted` are the Mondo voters whose stones were in their fists, so that the table has to say who was right."""

    type: Literal["koan_marked"] = "koan_marked"
    draft: Draft
    verdict: Verdict
    role: Role
    seat: int | None
    picks: dict[int, Stone] = Field(default_factory=dict)
    uncounted: tuple[int, ...] = ()


class Tallied(Value):
    type: Literal["tallied"] = "tallied"
    picks: dict[int, Stone]


class StonesMoved(Value):
    """The only event that changes a player's green stones."""

    type: Literal["stones_moved"] = "stones_moved"
    seat: int
    stones: int
    why: Literal["mondo", "guess", "refund", "correction", "by hand"]


class TurnPassed(Value):
    type: Literal["turn_passed"] = "turn_passed"
    seat: int | None


class Guessed(Value):
    """A guess that the marked koan `refuted_by` contradicts is closed at once, and is never paid for."""

    type: Literal["guessed"] = "guessed"
    seat: int | None
    guess: Wording
    paid: bool
    refuted_by: int | None = None


class GuessProved(Value):
    type: Literal["guess_proved"] = "guess_proved"
    bound: int


class GuessReturned(Value):
    """The open guess gets no counter-example: a marked koan refutes it after all, or nobody can decide it."""

    type: Literal["guess_returned"] = "guess_returned"
    refuted_by: int | None


class PiecesAsked(Value):
    type: Literal["pieces_asked"] = "pieces_asked"
    pieces: tuple[PieceKind, ...]


class Advised(Value):
    type: Literal["advised"] = "advised"
    koans: tuple[int, ...]


class TakenApart(Value):
    type: Literal["taken_apart"] = "taken_apart"
    koans: tuple[int, ...]


class HintGiven(Value):
    type: Literal["hint_given"] = "hint_given"
    hint: str


class CorrectionJudged(Value):
    type: Literal["correction_judged"] = "correction_judged"
    verdict: Verdict
    consequences: tuple[Consequence, ...]


class CorrectionApplied(Value):
    type: Literal["correction_applied"] = "correction_applied"


class RoundEnded(Value):
    type: Literal["round_ended"] = "round_ended"
    how: Ending


class Undone(Value):
    """Takes back the latest step that can be undone: see `history.History`."""

    type: Literal["undone"] = "undone"


Event = Annotated[
    Joined
    | PhoneChanged
    | PresenceChanged
    | BoxChanged
    | HouseRuleSet
    | RoundStarted
    | RuleProposed
    | RuleRefused
    | RuleSet
    | Offered
    | PieceLacked
    | Drafted
    | HoldSet
    | StoneChosen
    | Called
    | Voted
    | VoterSkipped
    | FistsOpened
    | KoanMarked
    | Tallied
    | StonesMoved
    | TurnPassed
    | Guessed
    | GuessProved
    | GuessReturned
    | PiecesAsked
    | Advised
    | TakenApart
    | HintGiven
    | CorrectionJudged
    | CorrectionApplied
    | RoundEnded
    | Undone,
    Field(discriminator="type"),
]
