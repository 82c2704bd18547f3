"""A koan: pieces on the stud lattice. `x` and `y` count studs, `z` counts plates up from the table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from referee.catalogue import Shape


class ImpossibleKoanError(ValueError):
    """The pieces cannot be built as given."""


class Piece(NamedTuple):
    colour: str
    x: int
    y: int
    z: int
    dx: int
    dy: int
    dz: int

    @property
    def shape(self) -> Shape:
        return Shape(min(self.dx, self.dy), max(self.dx, self.dy), self.dz)

    def shifted(self, x: int = 0, y: int = 0, z: int = 0) -> "Piece":
        return self._replace(x=self.x + x, y=self.y + y, z=self.z + z)

    def turned(self) -> "Piece":
        """A quarter turn anticlockwise about the z axis."""
        return self._replace(x=-self.y - self.dy, y=self.x, dx=self.dy, dy=self.dx)


def shared_extent(a: Piece, b: Piece) -> tuple[int, int, int]:
    """How far two pieces overlap along x, y and z: 0 where they meet, negative across a gap."""
    return (
        min(a.x + a.dx, b.x + b.dx) - max(a.x, b.x),
        min(a.y + a.dy, b.y + b.dy) - max(a.y, b.y),
        min(a.z + a.dz, b.z + b.dz) - max(a.z, b.z),
    )


def overlapping(a: Piece, b: Piece) -> bool:
    return min(shared_extent(a, b)) > 0


def touching(a: Piece, b: Piece) -> bool:
    least, middle, _ = sorted(shared_extent(a, b))
    return least == 0 and middle > 0


def clutching(a: Piece, b: Piece) -> bool:
    """One is directly on the other, studs engaged."""
    x, y, z = shared_extent(a, b)
    return z == 0 and x > 0 and y > 0


def groups(pieces: Iterable[Piece], joined: Callable[[Piece, Piece], bool]) -> list[tuple[Piece, ...]]:
    """The sets of pieces that `joined` links, directly or through others."""
    found: list[tuple[Piece, ...]] = []
    for piece in pieces:
        near = [group for group in found if any(joined(piece, other) for other in group)]
        found = [group for group in found if group not in near]
        found.append((*(other for group in near for other in group), piece))
    return found


def at_origin(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """The pieces shifted so that they start at x = y = z = 0."""
    pieces = tuple(pieces)
    x, y, z = min(p.x for p in pieces), min(p.y for p in pieces), min(p.z for p in pieces)
    return tuple(piece.shifted(-x, -y, -z) for piece in pieces)


def quarter_turns(pieces: Iterable[Piece]) -> list[tuple[Piece, ...]]:
    """The pieces in each of their four headings, at the origin."""
    turns = [at_origin(pieces)]
    for _ in range(3):
        turns.append(at_origin(piece.turned() for piece in turns[-1]))
    return turns


@dataclass(frozen=True, slots=True)
class Koan:
    """Pieces that can be built: none overlap, and each is on the table or held by studs to one that is."""

    pieces: tuple[Piece, ...]

    def __post_init__(self) -> None:
        if not self.pieces:
            raise ImpossibleKoanError("a koan needs at least one piece")
        for (i, a), (j, b) in combinations(enumerate(self.pieces, 1), 2):
            if overlapping(a, b):
                raise ImpossibleKoanError(f"pieces {i} and {j} overlap")
        for stack in self.stacks():
            lowest = min(stack, key=lambda piece: piece.z)
            if lowest.z != 0:
                fault = "floats: no studs hold it to a piece on the table" if lowest.z > 0 else "is below the table"
                raise ImpossibleKoanError(f"piece {self.pieces.index(lowest) + 1} {fault}")

    @classmethod
    def of_clusters(cls, clusters: Iterable[Iterable[Piece]]) -> "Koan":
        """Stands each cluster on the table, in a row with gaps between. The pieces keep their order."""
        pieces: list[Piece] = []
        for cluster in clusters:
            start = max((piece.x + piece.dx + 2 for piece in pieces), default=0)
            pieces += [piece.shifted(x=start) for piece in at_origin(cluster)]
        return cls(tuple(pieces))

    def clusters(self) -> list[tuple[Piece, ...]]:
        return groups(self.pieces, touching)

    def stacks(self) -> list[tuple[Piece, ...]]:
        return groups(self.pieces, clutching)

    def canonical(self) -> tuple[tuple[Piece, ...], ...]:
        """A value that two koans share exactly when they are the same koan."""
        return tuple(sorted(min(tuple(sorted(turn)) for turn in quarter_turns(c)) for c in self.clusters()))

    def same_as(self, other: "Koan") -> bool:
        return self.canonical() == other.canonical()
