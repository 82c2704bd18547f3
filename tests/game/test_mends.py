"""Mending a reading, and choosing among the clusters seen."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.box import load_box
from referee.catalogue import CATALOGUE, COLOURS, Shape
from referee.game import mends
from referee.game.doubts import could_change_stone
from referee.game.drafts import draft_of, first_draft, open_doubts, with_cluster, with_mend
from referee.game.judging import agreed
from referee.game.values import Doubt, Draft, Outline, Refused, Sighting
from referee.koan import Koan, Piece

from .tabletop import LONG_BRICKS, wall


def after(koan, *edits):
    draft = draft_of(koan) if koan else Draft()
    for edit in edits:
        draft = with_mend(draft, edit)
    return draft.koan


def brick(length):
    return Shape(2, length, 3)


def test_a_split_and_a_merge_undo_each_other():
    split = after(wall(4, 6), mends.Split(piece=1))
    assert sorted(piece.shape for piece in split.pieces) == [brick(2), brick(2), brick(6)]
    assert after(split, mends.Merge(piece=1)) == wall(4, 6)


def test_a_brick_can_be_three_plates_and_back():
    plates = after(wall(4), mends.Split(piece=0, choice=len(mends.splits(wall(4).pieces[0])) - 1))
    assert [piece.dz for piece in plates.pieces] == [1, 1, 1]
    assert after(plates, mends.Merge(piece=0)) == wall(4)


def test_pieces_that_make_no_plain_piece_do_not_merge():
    with pytest.raises(Refused):
        after(wall(4, 6), mends.Merge(piece=0))


def test_what_stands_on_a_piece_follows_its_height_or_its_removal():
    thin = after(wall(4, 6), mends.Resize(piece=0, shape=Shape(2, 6, 1)))
    assert [piece.z for piece in thin.pieces] == [0, 1]
    assert after(thin, mends.Resize(piece=0, shape=brick(6))) == wall(4, 6)
    assert after(wall(2, 4, 6), mends.Remove(piece=1)) == wall(2, 6)


def test_a_longer_piece_grows_away_from_its_neighbour():
    pair = Koan((Piece("red", 0, 0, 0, 2, 2, 3), Piece("blue", 2, 0, 0, 2, 2, 3)))
    assert [(p.x, p.z) for p in after(pair, mends.Resize(piece=0, shape=brick(4))).pieces] == [(0, 0), (4, 0)]


def test_a_piece_moves_past_another_or_off_its_edge():
    assert after(wall(4, 6), mends.Move(piece=0, way="up")).same_as(wall(6, 4))
    assert after(wall(4, 6), mends.Move(piece=1, way="down")).same_as(wall(6, 4))
    assert [p.z for p in after(wall(2, 2), *[mends.Move(piece=1, way="x+")] * 2).pieces] == [0, 0]
    with pytest.raises(Refused, match="further up"):
        after(wall(4, 6), mends.Move(piece=1, way="up"))


def test_a_whole_koan_is_entered_by_hand_with_a_piece_that_hangs():
    built = after(
        None,
        mends.Add(colour="red", shape=brick(2)),
        mends.Add(colour="red", shape=brick(6), piece=0),
        mends.Add(colour="blue", shape=Shape(2, 2, 1), piece=1, place="under"),
    )
    assert len(built.stacks()) == 1
    hanging = after(wall(6, 2), mends.Add(colour="blue", shape=Shape(2, 2, 1), piece=0, place="beside"))
    assert after(hanging, mends.Move(piece=2, way="up")).pieces[2].z == 2


_PIECE = st.integers(0, 4)
_MEND = st.one_of(
    st.builds(
        mends.Add,
        colour=st.sampled_from(COLOURS),
        shape=st.sampled_from(CATALOGUE),
        piece=st.none() | _PIECE,
        place=st.sampled_from(["on", "under", "beside"]),
    ),
    st.builds(mends.Resize, piece=_PIECE, shape=st.sampled_from(CATALOGUE)),
    st.builds(mends.Move, piece=_PIECE),
    st.builds(mends.Split, piece=_PIECE, choice=st.integers(0, 3)),
    st.builds(mends.Merge, piece=_PIECE, choice=st.integers(0, 1)),
    st.builds(mends.Remove, piece=_PIECE),
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(_MEND, min_size=5, max_size=20))
def test_any_mends_leave_a_koan_of_plain_pieces_that_can_be_built(edits):
    draft = draft_of(wall(3, 6, 4))
    for edit in edits:
        with suppress(Refused):
            draft = with_mend(draft, edit)  # a Koan refuses overlaps and floating pieces with another error
    pieces = draft.koan.pieces if draft.koan else ()
    assert all(piece.shape in CATALOGUE for piece in pieces)
    assert len(draft.origins) == len(pieces)


def table_photo(source):
    """A spare blue brick in the corner, and a red wall with a doubtful top in the middle."""
    spots = [(0.1, 0.1), (0.5, 0.6), (0.5, 0.4)]
    return Sighting(
        source=source,
        photos=("p",),
        koan=Koan.of_clusters([wall(2, colour="blue").pieces, wall(4, 6).pieces]),
        outlines=[Outline(view=0, piece=i, points=[spot]) for i, spot in enumerate(spots)],
        doubts=[Doubt(kind="seam", piece=i, question="One piece or two?", advice="turn it half round") for i in (0, 2)],
    )


def test_a_phone_photo_starts_with_the_middle_cluster_and_the_kiosk_camera_with_all():
    assert first_draft(table_photo("photo")).koan == wall(4, 6)
    assert len(first_draft(table_photo("camera")).koan.pieces) == 3


def test_adding_and_dropping_a_cluster_keeps_the_mends():
    draft = with_mend(first_draft(table_photo("photo")), mends.Recolour(piece=0, colour="green"))
    both = with_cluster(draft, 0, wanted=True)
    assert [piece.colour for piece in both.koan.pieces] == ["green", "red", "blue"]
    assert with_cluster(both, 0, wanted=False).koan == draft.koan
    assert with_cluster(both, 1, wanted=False).koan == wall(2, colour="blue")


def test_a_cluster_is_dropped_even_when_all_its_pieces_have_been_mended():
    draft = with_mend(first_draft(table_photo("camera")), mends.Recolour(piece=0, colour="green"))
    assert with_cluster(draft, 0, wanted=False).koan == wall(4, 6)


def test_a_doubt_follows_its_piece_until_that_is_mended():
    draft = first_draft(table_photo("photo"))
    assert [doubt.piece for doubt in open_doubts(draft)] == [1]
    assert open_doubts(with_mend(draft, mends.Split(piece=1))) == []


@pytest.mark.parametrize(
    ("kind", "matters"), [("colour", False), ("presence", False), ("seam", True), ("size", True), ("cut off", True)]
)
def test_the_master_is_told_whether_a_doubt_could_change_the_stone(kind, matters):
    box, doubt = load_box(), Doubt(kind=kind, piece=1, question="?", advice="")
    assert could_change_stone(agreed(LONG_BRICKS, LONG_BRICKS, box), wall(4, 6), doubt, box) is matters
