"""A reading in words."""

from referee.describe import counted
from vision.reading import Doubt, Reading


def headline(reading: Reading) -> str:
    if reading.koan is None:
        return "no koan found"
    return f"{counted(len(reading.koan.pieces), 'piece')}, {reading.status}"


def doubt_line(doubt: Doubt) -> str:
    subject = "Doubt" if doubt.piece is None else f"Doubt about piece {doubt.piece + 1}"
    return f"{subject}: {doubt.question} {doubt.advice}".strip()
