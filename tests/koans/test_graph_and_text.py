from referee.describe import piece_list, summary, with_article
from referee.graph import Contact, graph_of
from referee.koan import Koan, Piece
from referee.text_art import side_view

KOAN = Koan(
    (
        Piece("red", 0, 0, 0, 4, 2, 3),
        Piece("blue", 2, 0, 3, 4, 1, 1),
        Piece("green", 4, 0, 2, 2, 2, 1),
        Piece("red", 20, 0, 0, 2, 4, 3),
    )
)


def test_the_graph_has_layers_and_contacts():
    graph = graph_of(KOAN)
    assert [node.layer for node in graph.nodes] == [1, 3, 2, 1]
    assert graph.contacts == (Contact("on", 1, 0, 2), Contact("beside", 0, 2, 0), Contact("on", 1, 2, 2))


def test_contacts_match_a_count_of_lattice_cells(tangled_koans):
    for koan in tangled_koans:
        owner = {
            (p.x + i, p.y + j, p.z + k): index
            for index, p in enumerate(koan.pieces)
            for i in range(p.dx)
            for j in range(p.dy)
            for k in range(p.dz)
        }
        on = [(owner.get((x, y, z + 1), a), a) for (x, y, z), a in owner.items()]
        beside = [(owner.get(cell, a), a) for (x, y, z), a in owner.items() for cell in ((x + 1, y, z), (x, y + 1, z))]
        assert set(graph_of(koan).contacts) == {
            *(Contact("on", a, b, on.count((a, b))) for a, b in on if a != b),
            *(Contact("beside", min(a, b), max(a, b), 0) for a, b in beside if a != b),
        }


def test_the_summary_counts_like_pieces():
    assert summary(KOAN) == "4 pieces: 2 x red 2x4 brick, blue 1x4 plate, green 2x2 plate"


def test_the_list_says_what_holds_each_piece():
    assert piece_list(KOAN).splitlines() == [
        " 1. red 2x4 brick    layer 1, on the table, beside 3",
        " 2. blue 1x4 plate   layer 3, on 1 (2 studs) and 3 (2 studs)",
        " 3. green 2x2 plate  layer 2, hanging under 2 (2 studs), beside 1",
        " 4. red 2x4 brick    layer 1, on the table",
    ]


def test_the_side_view_shows_each_cluster_from_its_long_side():
    assert side_view(KOAN).splitlines() == [
        "         __  __  __  __",
        " __  __ [====2 blue====]    __  __  __  __",
        "+--------------+[==3===]   +--------------+",
        "|    1 red     |           |    4 red     |",
        "+--------------+           +--------------+",
    ]


def test_a_partly_hidden_piece_is_labelled_where_it_shows():
    koan = Koan((Piece("red", 0, 1, 0, 4, 1, 3), Piece("tan", 0, 0, 0, 2, 1, 3)))
    assert side_view(koan).splitlines()[2] == "|2 tan ||1 red |"


def test_a_colour_takes_its_own_article():
    assert list(map(with_article, ["azure 1x2", "orange 2x2", "yellow 2x4"])) == [
        "an azure 1x2",
        "an orange 2x2",
        "a yellow 2x4",
    ]
