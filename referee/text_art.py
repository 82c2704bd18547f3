"""A koan from the side, in plain ASCII."""

from collections.abc import Sequence
from itertools import groupby

from referee.catalogue import BRICK
from referee.koan import Koan, Piece, quarter_turns

_COLUMNS_A_STUD = 4
_GAP = "   "


def side_view(koan: Koan) -> str:
    """Each cluster from its longer side, a row to a plate, with pieces numbered as in the list."""
    drawings = [_draw(cluster, [koan.pieces.index(p) for p in cluster]) for cluster in koan.clusters()]
    height = max(map(len, drawings))
    padded = [[" " * len(rows[0])] * (height - len(rows)) + rows for rows in drawings]
    return "\n".join(_GAP.join(row).rstrip() for row in zip(*padded, strict=True))


def _draw(cluster: Sequence[Piece], indices: Sequence[int]) -> list[str]:
    pieces = max(quarter_turns(cluster), key=lambda turn: max(p.x + p.dx for p in turn))
    width = max(p.x + p.dx for p in pieces) * _COLUMNS_A_STUD
    rows = [[" "] * width for _ in range(max(p.z + p.dz for p in pieces) + 1)]
    nearest = {
        (x, z): piece
        for piece in sorted(pieces, key=lambda piece: -piece.y)
        for x in range(piece.x, piece.x + piece.dx)
        for z in range(piece.z, piece.z + piece.dz)
    }
    for piece, index in zip(pieces, indices, strict=True):
        along, top = range(piece.x, piece.x + piece.dx), piece.z + piece.dz
        for z in range(piece.z, top):
            for shown, run in groupby(along, key=lambda x: nearest[x, z] == piece):
                if shown:
                    xs = list(run)
                    _write(rows[z], xs[0], _row(piece, index + 1, z - piece.z, len(xs)))
        for x in along:
            if (x, top) not in nearest:
                _write(rows[top], x, " __ ")
    return ["".join(row) for row in reversed(rows)]


def _write(row: list[str], x: int, text: str) -> None:
    row[x * _COLUMNS_A_STUD : x * _COLUMNS_A_STUD + len(text)] = text


def _row(piece: Piece, number: int, plates_up: int, studs: int) -> str:
    """One row of a stretch of the piece that nothing nearer hides."""
    inside = studs * _COLUMNS_A_STUD - 2
    label = f"{number} {piece.colour}"
    if len(label) > inside:
        label = str(number)
    if piece.dz < BRICK:
        return f"[{label:=^{inside}}]"
    if plates_up in (0, piece.dz - 1):
        return f"+{'':-^{inside}}+"
    return f"|{label if plates_up == piece.dz // 2 else '':^{inside}}|"
