"""Ways to finish a rule that is being typed. They depend on the text and the box alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from referee.catalogue import COLOURS
from referee.rules.parsing import is_understood

if TYPE_CHECKING:
    from referee.box import Box

_LONGEST_COMPLETED = 200
_MOST_TRIES = 24
_NUMBERS = ("two", "three", "four", "five", "six")
_JOINING = ("and", "or", "but", "if", "then", "unless")
_SAME_WORDS = {"brick": "piece", "block": "piece", "bricks": "pieces", "blocks": "pieces", "color": "colour"}
# Typing is carried on only if the whole of its last clause is a stretch of one of these: half a match makes nonsense.
_MODELS = """
there is a COLOUR piece
there is no COLOUR piece
every piece is COLOUR
there are exactly NUMBER pieces
all pieces are the same colour
a COLOUR piece is on a COLOUR piece
there is exactly one COLOUR piece
there is a SIZE
there is a plate
there are at least NUMBER COLOUR pieces
there are at most NUMBER colours
there are more COLOUR pieces than COLOUR pieces
there are as many COLOUR pieces as COLOUR pieces
there is an odd number of COLOUR pieces
there is an even number of pieces
it has a COLOUR piece and a COLOUR piece
it has a COLOUR piece or a SIZE
it has only COLOUR pieces
it has exactly NUMBER layers
it is exactly NUMBER bricks high
it is symmetrical
it contains a COLOUR SIZE
all pieces are the same size
all pieces are different colours
every COLOUR piece is on the table
every COLOUR piece touches a COLOUR piece
every piece is at least NUMBER studs long
every layer is one colour
each piece is a different size
no piece overhangs
no COLOUR piece touches a COLOUR piece
no two pieces are the same colour
nothing is on a COLOUR piece
some piece is on a smaller piece
some COLOUR piece is under a COLOUR piece
some COLOUR piece is above a COLOUR piece
some COLOUR piece is beside a COLOUR piece
a COLOUR piece is on top
the top piece is COLOUR
the bottom piece is a SIZE
the biggest piece is on the table
the smallest piece is on top
the number of COLOUR pieces is even
the total number of studs is a multiple of NUMBER
more than half of the pieces are COLOUR
if there is a COLOUR piece then there is a COLOUR piece
"""


def complete(text: str, box: "Box | None" = None, limit: int = 6) -> list[str]:
    """Whole texts that go on from `text` and are understood."""
    if len(text) > _LONGEST_COMPLETED:
        return []
    tries = islice(dict.fromkeys(_continuations(text, box)), _MOST_TRIES)
    return list(islice((whole for whole in tries if whole != text and is_understood(whole, box)), limit))


def _continuations(text: str, box: "Box | None") -> Iterator[str]:
    *typed, begun = re.split(r"\s+", text.lower().lstrip())
    colours = sorted(box.colours if box else COLOURS, key=lambda colour: colour in typed)
    sizes = [f"{shape.width}x{shape.length}" for shape in reversed(box.shapes)] if box else ["2x4", "2x2"]
    fillers: dict[str, Sequence[str]] = {"COLOUR": colours, "SIZE": sizes, "NUMBER": _NUMBERS}

    clause = typed[max((at + 1 for at, word in enumerate(typed) if word in _JOINING), default=0) :]

    def fits(word: str, slot: str) -> bool:
        return _SAME_WORDS.get(word, word) in fillers.get(slot, (slot,)) or (slot == "NUMBER" and word.isdecimal())

    found = []
    for model in (line.split() for line in _MODELS.strip().splitlines()):
        for at, slot in enumerate(model):
            agreeing = [*map(fits, reversed(typed), reversed(model[:at])), False].index(False)
            carries_on = agreeing >= len(clause) if at and (clause or begun) else at == 0 and not clause
            word = next((word for word in fillers.get(slot, (slot,)) if word.startswith(begun)), None)
            if word and (carries_on or agreeing == at > 1):
                words = [word]
                for later in model[at + 1 :]:
                    options = fillers.get(later, (later,))
                    words.append(next((option for option in options if option not in words), options[0]))
                found.append((-agreeing, agreeing < at, text[: len(text) - len(begun)] + " ".join(words)))
    yield from (whole for *_, whole in sorted(found, key=lambda option: option[:2]))
    last_words = (*colours, *sizes, "piece", "pieces", "plate", "plates", "colour", "size", "table", "top", "bottom")
    yield from (text + word[len(begun) :] for word in last_words if begun and word.startswith(begun))
