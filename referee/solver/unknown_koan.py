"""An unknown koan with its pieces in place: the symbolic twin of `referee.rules.judging.RealKoan`."""

from collections.abc import Sequence
from itertools import combinations, product
from math import gcd
from operator import attrgetter

from referee.box import Box
from referee.catalogue import Shape
from referee.koan import Koan, Piece, groups, touching
from referee.rules.world import Joint
from referee.solver.arithmetic import Binary, Number
from referee.solver.circuit import FALSE, TRUE, Circuit
from referee.solver.unknown_pieces import UnknownPieces

_AXES = (0, 1)
_CONFLICTS_WITHOUT_COORDINATES = 20_000


def _studs(shape: Shape) -> int:
    return shape.width * shape.length


class UnknownKoan(UnknownPieces):
    """Pieces are sorted from the table up, so a piece can only be on an earlier one.

    Whether two pieces are apart in plan starts as a free choice, and is tied to their coordinates only once a solution
    turns up. Most proofs never need coordinates, and a proof that holds without them holds with them.
    """

    def __init__(self, circuit: Circuit, box: Box, colour_matters: bool, most_pieces: int) -> None:
        super().__init__(circuit, box, colour_matters)
        self._longest = max(shape.length for shape in box.shapes)
        # Any koan fits this far either side of its first piece, with a gap between its clusters.
        self._reach = most_pieces * (self._longest + 1)
        self._levels: list[Number] = []
        self._tops: list[Number] = []
        self._sides: list[list[Number]] = []
        self._along_x: list[int] = []
        self._starts: list[list[Binary]] = []
        self._ends: dict[tuple[int, int], Binary] = {}
        self._beyond: dict[tuple[int, int, int, bool], int] = {}
        self._untied: list[tuple[int, int, int, bool]] = []
        self._grips: dict[tuple[int, int], Number] = {}
        self._joined: dict[Joint, list[list[int]]] = {"stack": [], "cluster": []}

    def _place(self, i: int) -> None:
        c, heights = self.circuit, [shape.height for shape in self.box.shapes]
        # Every height between the table and a piece is spanned by a lower piece, which bounds its level.
        self._levels.append(self.numbers.unknown(range(0, i * max(heights) + 1, gcd(*heights))))
        self._tops.append(self.total((self._levels[i], self.of_shape(i, attrgetter("height")))))
        length, width = self.of_shape(i, attrgetter("length")), self.of_shape(i, attrgetter("width"))
        along_x = c.fresh() if i else TRUE  # no rule can tell a koan from its quarter turn, or from its shift
        self._along_x.append(along_x)
        self._sides.append([self.choose(along_x, length, width), self.choose(along_x, width, length)])
        places = range((2 * self._reach).bit_length())
        middle = [TRUE if place == places[-1] else FALSE for place in places]
        self._starts.append([Binary(c, [*([c.fresh() for _ in places] if i else middle), FALSE]) for _ in _AXES])
        for j in range(i):
            c.require(-self._level_with(i, j), -self._overlap(i, j, 0), -self._overlap(i, j, 1))

    def _sort_key(self, i: int) -> list[Number]:
        return [self._levels[i], *super()._sort_key(i)]

    def _is_beyond(self, i: int, j: int, axis: int, with_a_gap: bool = False) -> int:
        """Piece i starts where j ends, or further on."""
        if (key := (i, j, axis, with_a_gap)) not in self._beyond:
            truth = self._beyond[key] = self.circuit.fresh()
            self._untied.append(key)
            self.circuit.require(-truth, self._is_beyond(i, j, axis) if with_a_gap else -self._is_beyond(j, i, axis))
        return self._beyond[key]

    def _overlap(self, i: int, j: int, axis: int) -> int:
        return self.both(-self._is_beyond(i, j, axis), -self._is_beyond(j, i, axis))

    def _meet(self, i: int, j: int, axis: int) -> int:
        pairs = ((i, j), (j, i))
        return self.any(self.both(self._is_beyond(a, b, axis), -self._is_beyond(a, b, axis, True)) for a, b in pairs)

    def _level_with(self, later: int, earlier: int) -> int:
        return -self.at_least(self._levels[later], self._tops[earlier])

    def _limit_crowding(self) -> None:
        """A piece has no more pieces on it, or under it, than it has studs. Coordinates imply this, but slowly."""
        pieces = range(len(self.present))
        for i in pieces:
            for crowd in (self.count(self.on(j, i) for j in pieces), self.count(self.on(i, j) for j in pieces)):
                self.circuit.require(self.at_least(self.of_shape(i, _studs), crowd))

    def _tie_to_coordinates(self) -> None:
        while self._untied:
            i, j, axis, with_a_gap = key = self._untied.pop()
            actual = self.numbers.exceeds(
                self.start(i, axis).bits, self.end(j, axis).bits, FALSE if with_a_gap else TRUE
            )
            self.circuit.require(-self._beyond[key], actual)
            self.circuit.require(self._beyond[key], -actual)

    # What a search asks

    def buildable(self) -> int:
        pieces = range(len(self.present))
        held = (
            self.any(self.both(self._grounded(j), self.joined(i, j, "stack")) for j in range(i + 1)) for i in pieces
        )
        return self.all(held)

    def _grounded(self, i: int) -> int:
        return -self._levels[i].at_least(1)

    def one_lump(self) -> int:
        return self.all(self.joined(i, 0, "stack") for i in range(len(self.present)))

    def surely_standing(self) -> int:
        """Each piece's centre is over a piece of its stack that is on the table. Some koans stand without that."""

        def centred_over(i: int, j: int, axis: int) -> int:
            twice_centre = self.numbers.binary_sum(self.start(i, axis).bits, self.end(i, axis).bits)
            low, high = ([FALSE, *edge.bits] for edge in (self.start(j, axis), self.end(j, axis)))
            return self.both(
                self.numbers.exceeds(twice_centre, low, TRUE), self.numbers.exceeds(high, twice_centre, TRUE)
            )

        def borne_by(i: int, j: int) -> int:
            return self.all(
                (self._grounded(j), self.joined(i, j, "stack"), *(centred_over(i, j, axis) for axis in _AXES))
            )

        pieces = range(len(self.present))
        return self.all(self.any((self._grounded(i), *(borne_by(i, j) for j in range(i)))) for i in pieces)

    def solve(self, assumed: Sequence[int], most_conflicts: int | None = None) -> bool | None:
        if self._untied and self.circuit.solve(assumed, _CONFLICTS_WITHOUT_COORDINATES) is False:
            return False
        if self._untied:
            self._limit_crowding()
            self._tie_to_coordinates()
        return self.circuit.solve(assumed, most_conflicts)

    def solution(self) -> Koan:
        pieces = []
        for i, (starts, level) in enumerate(zip(self._starts, self._levels, strict=True)):
            colour, shape = self._kind(i)
            x, y, z = map(self.numbers.value, (*starts, level))
            dx, dy = (
                (shape.length, shape.width) if self.circuit.is_true(self._along_x[i]) else (shape.width, shape.length)
            )
            pieces.append(Piece(colour, x, y, z, dx, dy, shape.height))
        return Koan.of_clusters(groups(pieces, touching))

    def as_solved(self) -> int:
        bits = [bit for starts in self._starts for start in starts for bit in start.bits]
        levels = [level.at_least(value) for level in self._levels for value in level.values]
        placing = (truth if self.circuit.is_true(truth) else -truth for truth in (*bits, *levels, *self._along_x))
        return self.all((super().as_solved(), *placing))

    # The world

    def level(self, i: int) -> Number:
        return self._levels[i]

    def start(self, i: int, axis: int) -> Binary:
        return self._starts[i][axis]

    def side(self, i: int, axis: int) -> Number:
        return self._sides[i][axis]

    def end(self, i: int, axis: int) -> Binary:
        if (i, axis) not in self._ends:
            bits = self.numbers.binary_sum(self.start(i, axis).bits, self.numbers.binary(self.side(i, axis)).bits)
            self._ends[i, axis] = Binary(self.circuit, bits[:-1])  # a start's top bit is clear, so nothing carries out
        return self._ends[i, axis]

    def on(self, i: int, j: int) -> int:
        if i <= j:
            return FALSE
        return self.all((self.equal(self._levels[i], self._tops[j]), self._overlap(i, j, 0), self._overlap(i, j, 1)))

    def beside(self, i: int, j: int) -> int:
        faces = (self.both(self._meet(i, j, axis), self._overlap(i, j, 1 - axis)) for axis in _AXES)
        return self.both(self._level_with(max(i, j), min(i, j)), self.any(faces))

    def grip(self, i: int, j: int) -> Number:
        if i <= j:
            return self.constant(0)
        if (i, j) not in self._grips:
            shared = [self.greatest((self.constant(1), self.least(self._reaches(i, j, axis)))) for axis in _AXES]
            studs = (self.of_shape(k, _studs) for k in (i, j))
            area = self.least((self.numbers.product(*shared), *studs))
            self._grips[i, j] = self.choose(self.on(i, j), area, self.constant(0))
        return self._grips[i, j]

    def _reaches(self, i: int, j: int, axis: int) -> list[Number]:
        """The overlap of two pieces along an axis is the least of these."""
        across = (self.excess(self.end(a, axis), self.start(b, axis)) for a, b in ((i, j), (j, i)))
        return [self.side(i, axis), self.side(j, axis), *across]

    def joined(self, i: int, j: int, joint: Joint) -> int:
        table = self._joined[joint]
        for new in range(len(table), len(self.present)):
            contacts = [self.on(new, k) for k in range(new)]
            if joint == "cluster":
                contacts = [self.circuit.either(on, self.beside(new, k)) for k, on in enumerate(contacts)]
            reached = [self.any(map(self.both, row, contacts)) for row in table]
            for a, b in product(range(new), repeat=2):
                table[a][b] = self.circuit.either(table[a][b], self.both(reached[a], reached[b]))
            for row, truth in zip(table, reached, strict=True):
                row.append(truth)
            table.append([*reached, TRUE])
        return table[i][j]

    def span(self, i: int, members: Sequence[int], axis: int, measured: Number) -> Number:
        """Bounds that are plain to us but hard to see in binary."""
        pieces, zero, one = range(len(members)), self.constant(0), self.constant(1)

        def adds(j: int) -> Number:
            """A piece lengthens its cluster by its side, less a stud unless it is end to end with another."""
            butts = (self.both(self.beside(j, k), self._meet(j, k, axis)) for k in pieces if k != j)
            whole = TRUE if j == i else self.any(butts)
            longer_by = self.choose(whole, self.side(j, axis), self.excess(self.side(j, axis), one))
            return self.choose(self.joined(i, j, "cluster"), longer_by, zero)

        two_apart = self.any(
            self.all((members[j], members[k], -self._overlap(j, k, axis))) for j, k in combinations(pieces, 2)
        )
        floors = [self.choose(members[j], self.side(j, axis), zero) for j in pieces]
        floors.append(self.choose(two_apart, self.constant(2), zero))
        return self.greatest((*floors, self.least((self.total(map(adds, pieces)), measured))))
