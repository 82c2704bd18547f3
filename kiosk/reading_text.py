"""A reading in words."""

from textwrap import indent

from referee.describe import counted, piece_list
from referee.text_art import side_view
from vision.reading import Doubt, Reading


def headline(reading: Reading) -> str:
    if reading.koan is None:
        return "no koan found"
    return f"{counted(len(reading.koan.pieces), 'piece')}, {reading.status}"


def doubt_line(doubt: Doubt) -> str:
    subject = "Doubt" if doubt.piece is None else f"Doubt about piece {doubt.piece + 1}"
    return f"{subject}: {doubt.question} {doubt.advice}".strip()


def report(reading: Reading) -> str:
    """What follows the headline: the pieces, the koan from the side, and the doubts."""
    parts = [piece_list(reading.koan), "", indent(side_view(reading.koan), "    "), ""] if reading.koan else []
    return "".join(f"\n{part}" for part in [*parts, *map(doubt_line, reading.doubts)])
