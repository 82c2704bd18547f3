"""Ways to finish a rule that is being typed. They depend on the text and the box alone."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from referee.catalogue import COLOURS
from referee.rules.parsing import MAX_CHARACTERS, is_understood

if TYPE_CHECKING:
    from referee.box import Box

_MOST_TRIES = 60
_ENDINGS = """
{a} piece | a {a} piece | is {a} | is on the table | is on top | touches a {b} piece | is on a {b} piece | on the table
pieces | piece | the same colour | are the same size | two pieces | than {b} pieces | {a} pieces than {b} pieces | is even
pieces is odd | piece is {a} | {a} | on a {b} piece | touching a {b} piece | studs long | bricks high | colours | layers
there is a {a} piece | every piece is {a} | is a {a} piece | at least two {a} pieces | exactly one {a} piece | a {size}
number of pieces | of the pieces are {a} | top piece is {a} | symmetrical | different colours | and no {b} piece
"""


def complete(text: str, box: "Box | None" = None, limit: int = 6) -> list[str]:
    """Whole texts that begin with `text` and are understood."""
    if len(text) > MAX_CHARACTERS // 4:
        return []
    tries = islice(dict.fromkeys(_continuations(text, box)), _MOST_TRIES)
    return list(islice((whole for whole in tries if whole != text and is_understood(whole, box)), limit))


def _continuations(text: str, box: "Box | None") -> Iterator[str]:
    colours = box.colours if box else COLOURS
    fresh = [*(colour for colour in colours if colour not in text.lower()), *colours, *colours]
    size = f"{box.shapes[-1].width}x{box.shapes[-1].length}" if box else "2x4"
    endings = re.split(r" \| |\n", _ENDINGS.strip().format(a=fresh[0], b=fresh[1], size=size))
    begun = re.split(r"\W", text)[-1].lower()
    stem = text[: len(text) - len(begun)]
    if begun:
        tails = [" ".join(ending.split()[at:]) for ending in endings for at in range(len(ending.split()))]
        finishing = [tail for tail in (*colours, *tails) if tail.startswith(begun)]
        yield from (stem + tail for tail in finishing)
        text = stem + min((tail.split()[0] for tail in finishing), key=len, default=begun) + " "
    yield from (text + ending for ending in endings)
