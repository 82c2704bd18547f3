"""Koans made by small changes: a piece removed, recoloured, resized, moved or added."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from referee.box import Box
from referee.catalogue import Shape
from referee.koan import ImpossibleKoanError, Koan, Piece
from referee.solver.balance import tower

Pieces = tuple[Piece, ...]
_STEPS_PER_PIECE = 6
_TRIES_PER_PIECE = 8
_SHARE_OF_TOWERS = 0.2
_SHARE_SET_APART = 0.06


def built(pieces: Pieces) -> Koan | None:
    """The koan, lowered to the table if its bottom layer is gone; None if it cannot be built."""
    floor = min((piece.z for piece in pieces), default=0)
    try:
        return Koan(tuple(piece.shifted(z=-floor) for piece in pieces) if floor else pieces)
    except ImpossibleKoanError:
        return None


def random_placing(pieces: Sequence[Piece], colour: str, shape: Shape, rng: Random) -> Piece:
    """A new piece on, under or beside one of the pieces. It may collide with another."""
    dx, dy = rng.sample((shape.width, shape.length), 2)
    host = rng.choice(pieces)
    x, y = rng.randrange(host.x - dx + 1, host.x + host.dx), rng.randrange(host.y - dy + 1, host.y + host.dy)
    if rng.random() < 0.5:  # people mostly build flush
        x, y = rng.choice((host.x, host.x + host.dx - dx)), rng.choice((host.y, host.y + host.dy - dy))
    where = rng.choices(("on", "under", "beside x", "beside y"), (14, 1, 2, 2))[0]
    if where == "beside x":
        x = rng.choice((host.x - dx, host.x + host.dx))
    if where == "beside y":
        y = rng.choice((host.y - dy, host.y + host.dy))
    z = {"on": host.z + host.dz, "under": host.z - shape.height}.get(where, host.z)
    return Piece(colour, x, y, z, dx, dy, shape.height)


def _resized(piece: Piece, shape: Shape) -> Iterator[Piece]:
    for dx, dy in {(shape.width, shape.length), (shape.length, shape.width)}:
        for x in {piece.x, piece.x + piece.dx - dx}:
            for y in {piece.y, piece.y + piece.dy - dy}:
                yield Piece(piece.colour, x, y, piece.z, dx, dy, shape.height)


def _replaced(pieces: Pieces, i: int, new: Piece) -> Pieces:
    """What was above the old piece rises or sinks with the new one's top."""
    top, rise = pieces[i].z + pieces[i].dz, new.dz - pieces[i].dz
    return tuple(new if j == i else p.shifted(z=rise) if rise and p.z >= top else p for j, p in enumerate(pieces))


def _in_place(pieces: Pieces, i: int, box: Box) -> Iterator[Pieces]:
    changed = [pieces[i]._replace(colour=colour) for colour in box.colours]
    changed += [new for shape in box.shapes for new in _resized(pieces[i], shape)]
    return (_replaced(pieces, i, new) for new in changed if new != pieces[i])


def simple_edits(koan: Koan, box: Box) -> list[Pieces]:
    """Every removal, recolouring and resizing, whether or not it can be built."""
    pieces = koan.pieces
    removals = [pieces[:i] + pieces[i + 1 :] for i in range(len(pieces))]
    return removals + [edit for i in range(len(pieces)) for edit in _in_place(pieces, i, box)]


def random_edit(pieces: Pieces, box: Box, rng: Random) -> Pieces:
    i = rng.randrange(len(pieces))
    rest = pieces[:i] + pieces[i + 1 :]
    match rng.choice(("add", "add", "move", "remove", "change") if rest else ("add", "change")):
        case "add":
            return (*pieces, random_placing(pieces, rng.choice(box.colours), rng.choice(box.shapes), rng))
        case "move":
            return (*rest, random_placing(rest, pieces[i].colour, pieces[i].shape, rng))
        case "remove":
            return rest
    return _random_change(pieces, box, rng)


def _random_change(pieces: Pieces, box: Box, rng: Random) -> Pieces:
    i, colour = rng.randrange(len(pieces)), rng.choice(box.colours)
    match rng.choice(("recolour", "swap colours", "resize")):
        case "recolour":
            return _replaced(pieces, i, pieces[i]._replace(colour=colour))
        case "resize":
            return _replaced(pieces, i, rng.choice(list(_resized(pieces[i], rng.choice(box.shapes)))))
    swap = {colour: pieces[i].colour, pieces[i].colour: colour}
    return tuple(piece._replace(colour=swap.get(piece.colour, piece.colour)) for piece in pieces)


def random_koan(box: Box, size: int, rng: Random) -> Koan:
    """Up to `size` pieces. Many koans keep to a few colours or shapes, as players' do, so that "all alike" turns up."""
    kinds = box.kinds()
    for attribute in (0, 1):
        values = list(dict.fromkeys(kind[attribute] for kind in kinds))
        kept = rng.sample(values, min(len(values), rng.choice((1, 2, 3, len(values), len(values)))))
        kinds = [kind for kind in kinds if kind[attribute] in kept]
    if rng.random() < _SHARE_OF_TOWERS and box.supplies(koan := tower(rng.choices(kinds, k=size))):
        return koan
    koan = tower([rng.choice(kinds)])
    for _ in range(_TRIES_PER_PIECE * size):
        if len(koan.pieces) == size:
            break
        piece = random_placing(koan.pieces, *rng.choice(kinds), rng)
        if rng.random() < _SHARE_SET_APART:
            piece = piece._replace(x=max(p.x + p.dx for p in koan.pieces) + 2, z=0)
        if piece.z >= 0 and (grown := built((*koan.pieces, piece))) and box.supplies(grown):
            koan = grown
    return koan


def shuffled(koan: Koan, box: Box, is_as_good: Callable[[Koan], bool], rng: Random) -> Koan:
    """A random walk among koans that serve as well, so that the solver's habits say nothing about the rule."""
    for _ in range(_STEPS_PER_PIECE * (len(koan.pieces) + 2)):
        changed = built(_random_change(koan.pieces, box, rng))
        if changed and box.supplies(changed) and is_as_good(changed):
            koan = changed
    return Koan.of_clusters(koan.clusters())
