"""Small edits to a koan. Whatever is edited, the other pieces rise or fall until the result can be built."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod
from typing import Annotated, Literal, TypeVar

from pydantic import Field, NonNegativeInt

from referee.catalogue import BRICK, CATALOGUE, PLATE, Shape
from referee.game.values import KnownColour, KnownShape, Refused, Value
from referee.koan import Piece, at_origin, clutching, groups, overlapping, touching
from referee.koan_file import MAX_PIECES

Pieces = tuple[Piece, ...]
_T = TypeVar("_T")
_STEPS = {"x+": (1, 0), "x-": (-1, 0), "y+": (0, 1), "y-": (0, -1)}


class Recolour(Value):
    kind: Literal["colour"] = "colour"
    piece: NonNegativeInt
    colour: KnownColour


class Resize(Value):
    kind: Literal["size"] = "size"
    piece: NonNegativeInt
    shape: KnownShape


class Split(Value):
    """`choice` indexes the piece's `splits`."""

    kind: Literal["split"] = "split"
    piece: NonNegativeInt
    choice: NonNegativeInt = 0


class Merge(Value):
    """`choice` indexes the piece's `merges`."""

    kind: Literal["merge"] = "merge"
    piece: NonNegativeInt
    choice: NonNegativeInt = 0


class Move(Value):
    kind: Literal["move"] = "move"
    piece: NonNegativeInt
    way: Literal["x+", "x-", "y+", "y-", "up", "down", "turn"]


class Add(Value):
    """With no `piece` to put it by, the new piece stands apart. It comes last in the koan."""

    kind: Literal["add"] = "add"
    colour: KnownColour
    shape: KnownShape
    piece: NonNegativeInt | None = None
    place: Literal["on", "under", "beside"] = "on"


class Remove(Value):
    kind: Literal["remove"] = "remove"
    piece: NonNegativeInt


Mend = Annotated[Recolour | Resize | Split | Merge | Move | Add | Remove, Field(discriminator="kind")]


def mended(pieces: Pieces, mend: Mend) -> tuple[Pieces, tuple[int | None, ...]]:
    """The new pieces, and for each the index that it had before, or None if the mend made it."""
    if mend.piece is not None and mend.piece >= len(pieces):
        raise Refused(f"There is no piece {mend.piece + 1}.")
    kept: list[tuple[Piece, int | None]] = [(piece, i) for i, piece in enumerate(pieces)]
    edited, sinks = mend.piece, False
    match mend:
        case Recolour():
            kept[mend.piece] = pieces[mend.piece]._replace(colour=mend.colour), edited
        case Resize():
            kept[mend.piece] = _resized(pieces, mend.piece, mend.shape), edited
        case Split():
            first, *rest = _chosen(splits(pieces[mend.piece]), mend.choice, "This piece cannot be split that way.")
            kept[mend.piece] = first, edited
            kept += [(part, None) for part in rest]
        case Merge():
            others = _chosen(merges(pieces, mend.piece), mend.choice, "Those pieces do not make one plain piece.")
            kept[mend.piece] = _hull([pieces[mend.piece], *(pieces[i] for i in others)]), edited
            kept = [entry for entry in kept if entry[1] not in others]
        case Move():
            kept[mend.piece] = _moved(pieces, mend.piece, mend.way), edited
            sinks = mend.way == "down"
        case Add():
            kept.append((_added(pieces, mend), None))
            edited, sinks = len(pieces), mend.place == "under"
        case Remove():
            del kept[mend.piece]
    if len(kept) > MAX_PIECES:
        raise Refused(f"A koan has at most {MAX_PIECES} pieces.")
    return settled([piece for piece, _ in kept], edited, sinks), tuple(origin for _, origin in kept)


def settled(pieces: Sequence[Piece], edited: int | None = None, sinks: bool = False) -> Pieces:
    """Lifts each piece out of those below it, then drops what nothing holds.

    Where the edited piece meets another at its own height it climbs on top, unless it `sinks` underneath.
    """
    placed: dict[int, Piece] = {}
    for i in sorted(range(len(pieces)), key=lambda i: (pieces[i].z, (i == edited) != sinks)):
        piece = pieces[i]
        while any(overlapping(piece, other) for other in placed.values()):
            piece = piece.shifted(z=1)
        placed[i] = piece
    result = [placed[i] for i in range(len(pieces))]
    while loose := {p for stack in groups(result, clutching) if min(p.z for p in stack) > 0 for p in stack}:
        result = [piece.shifted(z=-1) if piece in loose else piece for piece in result]
    return at_origin(result) if result else ()


def splits(piece: Piece) -> list[Pieces]:
    """The ways in which a piece could really be two plain pieces, or three plates. The most even comes first."""
    ways: list[Pieces] = [
        *((piece._replace(dx=at), piece._replace(x=piece.x + at, dx=piece.dx - at)) for at in range(1, piece.dx)),
        *((piece._replace(dy=at), piece._replace(y=piece.y + at, dy=piece.dy - at)) for at in range(1, piece.dy)),
    ]
    ways.sort(key=lambda way: (way[0].shape.length == piece.shape.length, abs(_volume(way[0]) - _volume(way[1]))))
    if piece.dz == BRICK:
        ways.append(tuple(piece._replace(z=piece.z + z, dz=PLATE) for z in range(BRICK)))
    return [way for way in ways if all(part.shape in CATALOGUE for part in way)]


def merges(pieces: Pieces, index: int) -> list[tuple[int, ...]]:
    """The sets of other pieces that would make one plain piece with this one."""
    piece = pieces[index]
    beside = [(i,) for i, other in enumerate(pieces) if touching(piece, other)]
    column = [i for i, other in enumerate(pieces) if i != index and other._replace(z=piece.z)[1:] == piece[1:]]
    return [
        others
        for others in (*beside, *combinations(column, 2))
        if (hull := _hull(parts := [piece, *(pieces[i] for i in others)])).shape in CATALOGUE
        and _volume(hull) == sum(map(_volume, parts))
    ]


def _chosen(choices: Sequence[tuple[_T, ...]], choice: int, complaint: str) -> tuple[_T, ...]:
    if choice >= len(choices):
        raise Refused(complaint)
    return choices[choice]


def _volume(piece: Piece) -> int:
    return prod(piece.shape)


def _hull(parts: Sequence[Piece]) -> Piece:
    x, y, z = min(p.x for p in parts), min(p.y for p in parts), min(p.z for p in parts)
    dx, dy = max(p.x + p.dx for p in parts) - x, max(p.y + p.dy for p in parts) - y
    return Piece(parts[0].colour, x, y, z, dx, dy, max(p.z + p.dz for p in parts) - z)


def _shaped(like: Piece, shape: Shape) -> Piece:
    dx, dy = (shape.length, shape.width) if like.dx >= like.dy else (shape.width, shape.length)
    return like._replace(dx=dx, dy=dy, dz=shape.height)


def _centred(piece: Piece, on: Piece) -> Piece:
    return piece._replace(x=on.x + (on.dx - piece.dx) // 2, y=on.y + (on.dy - piece.dy) // 2)


def _resized(pieces: Pieces, index: int, shape: Shape) -> Piece:
    """Keeps whichever corner lets the other pieces stay where they are."""
    old = pieces[index]
    new = _shaped(old, shape)
    corners = [new.shifted(x, y) for x in (0, old.dx - new.dx) for y in (0, old.dy - new.dy)]
    others = pieces[:index] + pieces[index + 1 :]
    return min(corners, key=lambda c: sum(2 * overlapping(c, other) - clutching(c, other) for other in others))


def _moved(pieces: Pieces, index: int, way: str) -> Piece:
    piece = pieces[index]
    if way in _STEPS:
        return piece.shifted(*_STEPS[way])
    if way == "turn":
        return _centred(piece._replace(dx=piece.dy, dy=piece.dx), piece)
    for candidate in _heights(pieces, piece, way):
        if settled([*pieces[:index], candidate, *pieces[index + 1 :]], index, way == "down")[index].z != piece.z:
            return candidate
    raise Refused(f"Nothing would hold this piece any further {way}.")


def _heights(pieces: Pieces, piece: Piece, way: str) -> Iterator[Piece]:
    """The piece at each height, nearest first, where it would meet the table or pass or meet another piece."""
    levels = {0} | {z for other in pieces for z in (other.z, other.z + other.dz, other.z - piece.dz) if z > 0}
    for z in sorted(levels, reverse=way == "down"):
        if z > piece.z if way == "up" else z < piece.z:
            yield piece._replace(z=z)


def _added(pieces: Pieces, mend: Add) -> Piece:
    if mend.piece is None:
        start = max((piece.x + piece.dx + 2 for piece in pieces), default=0)
        return Piece(mend.colour, start, 0, 0, mend.shape.length, mend.shape.width, mend.shape.height)
    by = pieces[mend.piece]
    new = _shaped(by._replace(colour=mend.colour), mend.shape)
    if mend.place == "beside":
        sides = [new.shifted(x=by.dx), new.shifted(y=by.dy), new.shifted(x=-new.dx), new.shifted(y=-new.dy)]
        return min(sides, key=lambda side: any(overlapping(side, other) for other in pieces))
    return _centred(new, by)._replace(z=by.z + by.dz if mend.place == "on" else max(0, by.z - new.dz))
