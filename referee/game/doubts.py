"""Whether a doubt could change a verdict. The answer depends on the rule, so it is for the Master alone."""

from collections.abc import Iterator

from referee.box import Box
from referee.game import mends
from referee.game.judging import stone_by
from referee.game.values import Doubt, Wording
from referee.koan import Koan


def could_change_stone(rule: Wording, koan: Koan, doubt: Doubt, box: Box) -> bool:
    """True also where the doubt is too vague to try out."""
    rivals = [mends.mended(koan.pieces, mend)[0] for mend in _rival_mends(koan, doubt, box)]
    stone = stone_by(rule, koan)
    return not rivals or any(not pieces or stone_by(rule, Koan(pieces)) != stone for pieces in rivals)


def _rival_mends(koan: Koan, doubt: Doubt, box: Box) -> Iterator[mends.Mend]:
    if (piece := doubt.piece) is None:
        return
    if doubt.kind == "colour":
        yield from (mends.Recolour(piece=piece, colour=colour) for colour in box.colours)
    if doubt.kind == "size":
        yield from (mends.Resize.model_construct(piece=piece, shape=shape) for shape in box.shapes)
    if doubt.kind == "seam":
        yield from (mends.Split(piece=piece, choice=i) for i in range(len(mends.splits(koan.pieces[piece]))))
        yield from (mends.Merge(piece=piece, choice=i) for i in range(len(mends.merges(koan.pieces, piece))))
    if doubt.kind == "presence":
        yield mends.Remove(piece=piece)
