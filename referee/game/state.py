"""Where a game stands. Seats, koans and guesses are numbered from 1, in the order in which they came."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from referee.box import Box, load_box
from referee.game.values import (
    Consequence,
    Difficulty,
    Draft,
    Ending,
    Mode,
    Offer,
    PieceKind,
    Refused,
    Role,
    Stone,
    Verdict,
    Wording,
)

Phase = Literal[
    "lobby",  # no round yet
    "rule",  # the Master is choosing
    "opening",  # the first white and black koans
    "build",  # a student builds, and calls
    "vote",  # Mondo: phones are voting
    "fists",  # Mondo: real stones are about to be shown
    "verdict",  # the Master judges by hand
    "tally",  # Mondo: who was right?
    "guess",  # the student may spend green stones
    "answer",  # a counter-example is due
    "correct",  # an old koan is being mended
    "apply",  # the table sees what the correction would change
    "over",
]


@dataclass(frozen=True, slots=True)
class Seat:
    """`phone` is a digest of the secret held by the player's phone, or None if they play at the kiosk."""

    number: int
    name: str
    phone: str | None
    present: bool = True


@dataclass(frozen=True, slots=True)
class Marked:
    """A koan with its stone. `awarded` are the seats that were given a green stone for its Mondo."""

    number: int
    draft: Draft
    verdict: Verdict
    role: Role
    seat: int | None
    picks: Mapping[int, Stone]
    awarded: frozenset[int] = frozenset()
    standing: bool = True
    corrected: bool = False


@dataclass(frozen=True, slots=True)
class Guess:
    """`koan` is the one that refuted or countered it. `paid` holds for as long as its green stone stays spent."""

    number: int
    seat: int | None
    wording: Wording
    paid: bool
    koans_before: int
    outcome: Literal["open", "refuted", "countered", "returned", "won"]
    koan: int | None = None


@dataclass(frozen=True, slots=True)
class Call:
    seat: int | None
    mondo: bool
    fists: bool
    voters: tuple[int, ...]
    picks: Mapping[int, Stone] = field(default_factory=dict)
    opened: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    number: int
    draft: Draft
    verdict: Verdict | None = None
    consequences: tuple[Consequence, ...] = ()


@dataclass(frozen=True, slots=True)
class Secrets:
    """All that only the Master may know while the round lasts, but for the reasons inside the verdicts."""

    proposed: Wording | None = None
    complaint: str | None = None
    rule: Wording | None = None
    rating: Difficulty | None = None
    chosen_stone: Stone | None = None
    offers: tuple[Offer, ...] | None = None
    lacking: tuple[PieceKind, ...] = ()
    advice: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class News:
    """The latest result: `number` is that of a koan, a guess or a hint, and `koans` those taken apart."""

    about: Literal["koan", "correction", "guess", "hint", "taken apart"]
    number: int = 0
    koans: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Round:
    """`master` is None when the house is Master. `built` says that the student on turn has had their stone."""

    number: int
    mode: Mode
    master: int | None
    difficulty: Difficulty
    secrets: Secrets = Secrets()
    koans: tuple[Marked, ...] = ()
    guesses: tuple[Guess, ...] = ()
    stones: Mapping[int, int] = field(default_factory=dict)
    opened: bool = False
    turn: int | None = None
    built: bool = False
    bench: Draft | None = None
    holding: bool = False
    call: Call | None = None
    uncounted: tuple[int, ...] = ()
    bound: int | None = None
    shortage: tuple[PieceKind, ...] | None = None
    hints: tuple[str, ...] = ()
    correction: Correction | None = None
    news: News | None = None
    ending: Ending | None = None

    @property
    def open_guess(self) -> Guess | None:
        return self.guesses[-1] if self.guesses and self.guesses[-1].outcome == "open" else None

    @property
    def draft(self) -> Draft | None:
        """The koan that photos and mends now go to."""
        return self.correction.draft if self.correction else self.bench

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The solver's koans that could be marked now. The house shows only one at a time."""
        taken = set() if self.opened else {koan.verdict.stone for koan in self.koans}
        offers = tuple(offer for offer in self.secrets.offers or () if offer.verdict.stone not in taken)
        return offers[:1] if self.mode == "house" else offers

    @property
    def plan(self) -> Offer | None:
        """The koan that the house asks the table to build."""
        return self.offers[0] if self.mode == "house" and self.offers and not self.ending else None

    @property
    def revealed(self) -> bool:
        """A round that the table ends without its Master keeps the secret, so that it can be undone unspoilt."""
        return self.ending in ("won", "revealed")

    def koan(self, number: int) -> Marked:
        if not 1 <= number <= len(self.koans):
            raise Refused(f"There is no koan {number}.")
        return self.koans[number - 1]

    def stones_of(self, seat: int | None) -> int:
        return 0 if seat is None else self.stones.get(seat, 0)


@dataclass(frozen=True, slots=True)
class Game:
    seats: tuple[Seat, ...] = ()
    box: Box = field(default_factory=load_box)
    standing_only: bool = False
    rounds: tuple[Round, ...] = ()

    @property
    def round(self) -> Round:
        if not self.rounds:
            raise Refused("No round has started.")
        return self.rounds[-1]

    @property
    def playing(self) -> bool:
        return bool(self.rounds) and self.round.ending is None

    @property
    def master(self) -> int | None:
        """The seat of the Master of a round that is being played, unless that is the house."""
        return self.round.master if self.playing else None

    @property
    def present(self) -> tuple[int, ...]:
        return tuple(seat.number for seat in self.seats if seat.present)

    @property
    def students(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.present if seat != self.master)

    @property
    def host(self) -> int | None:
        """The player who can do for the table what the kiosk can: the Master, or else whoever came first."""
        return self.master or next((s.number for s in self.seats if s.present and s.phone), None)

    @property
    def guesses_are_free(self) -> bool:
        """Two players or one have no Mondo and no green stones. Judging alone never counts the players."""
        return self.playing and self.round.mode != "judge" and len(self.present) <= 2

    @property
    def next_master(self) -> int | None:
        return after(next((r.master for r in reversed(self.rounds) if r.master), None), self.present)

    @property
    def awaited_voters(self) -> tuple[int, ...]:
        """Those who have yet to vote on their phones."""
        call = self.round.call
        if call is None or call.fists or call.opened:
            return ()
        return tuple(seat for seat in call.voters if seat not in call.picks and self.seat(seat).phone)

    @property
    def phase(self) -> Phase:
        if not self.playing:
            return "over" if self.rounds else "lobby"
        now = self.round
        if now.secrets.rule is None:
            return "rule"
        if now.correction:
            return "apply" if now.correction.verdict else "correct"
        if not now.opened:
            return "opening"
        if call := now.call:
            if self.awaited_voters:
                return "vote"
            all_on_phones = bool(call.voters) and len(call.picks) == len(call.voters)
            return "fists" if call.mondo and not call.opened and not all_on_phones else "verdict"
        if now.uncounted:
            return "tally"
        if now.open_guess:
            return "answer"
        return "guess" if now.built else "build"

    def seat(self, number: int) -> Seat:
        if not 1 <= number <= len(self.seats):
            raise Refused(f"There is no player {number}.")
        return self.seats[number - 1]

    def name(self, seat: int | None) -> str:
        return "The table" if seat is None else self.seat(seat).name


def after(seat: int | None, seats: tuple[int, ...]) -> int | None:
    """The next of `seats` round the table."""
    return next((other for other in seats if other > (seat or 0)), seats[0] if seats else None)
