"""A koan as a short text that fits in the address of its picture, which a browser can then keep for good."""

from threading import Condition
from typing import Literal

from cachetools import LRUCache, cached

from kiosk.drawing.isometric import koan_picture
from kiosk.drawing.picture import Label, Picture, badge, of_piece
from kiosk.drawing.svg import to_svg
from referee.game.values import Refused
from referee.koan import Koan, Piece
from referee.koan_file import koan_from_dict

Labels = Literal["none", "numbers", "large", "colours"]
_LETTERS = {"black": "Bk", "brown": "Br", "grey": "Gy", "pink": "Pk", "purple": "Pu"}
_BADGE_MM = 3.6
_REMEMBERED_BYTES = 8_000_000


def code_of(koan: Koan) -> str:
    """Such as "red.0.0.0.4.2.3_blue.2.0.3.2.4.3"."""
    return "_".join(".".join(map(str, piece)) for piece in koan.pieces)


def drawing(code: str, turns: int, highlight: frozenset[int], labels: Labels) -> str:
    try:
        koan = koan_from_dict(
            {"bricks": [dict(zip(Piece._fields, p.split("."), strict=True)) for p in code.split("_")]}
        )
    except ValueError as error:
        raise Refused(f"That koan cannot be drawn: {error}") from None
    picture = koan_picture(koan, turns, highlight, numbered=labels != "none")
    if labels == "large":
        picture = _relabelled(picture, [str(number) for number in range(1, len(koan.pieces) + 1)])
    elif labels == "colours":
        picture = _relabelled(picture, [_LETTERS.get(piece.colour, piece.colour[0].upper()) for piece in koan.pieces])
    return to_svg(picture)


def _relabelled(picture: Picture, texts: list[str]) -> Picture:
    """Covers each piece's number with a badge that can be read in a small picture."""
    marks = list(picture.marks)
    for mark in picture.marks:
        if isinstance(mark, Label) and mark.piece is not None:
            marks += of_piece(mark.piece, badge(mark.centre, texts[mark.piece], _BADGE_MM))
    return picture._replace(marks=tuple(marks))


# Every screen at a table asks for a new koan at once. With the condition, one draws it while the rest wait.
remembered_drawing = cached(LRUCache(_REMEMBERED_BYTES, getsizeof=len), condition=Condition())(drawing)
