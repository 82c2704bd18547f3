"""A koan in words. People count pieces from 1, in the koan's own order."""

from collections import Counter

from referee.graph import Graph, graph_of
from referee.koan import Koan, Piece


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def piece_name(piece: Piece) -> str:
    return f"{piece.colour} {piece.shape.size} {piece.shape.kind}"


def with_article(words: str) -> str:
    """For words that begin with a colour."""
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def summary(koan: Koan) -> str:
    """One line, such as "3 pieces: 2 x red 2x4 brick, blue 1x2 plate"."""
    tally = Counter(map(piece_name, koan.pieces))
    names = ", ".join(name if number == 1 else f"{number} x {name}" for name, number in tally.items())
    return f"{counted(len(koan.pieces), 'piece')}: {names}"


def piece_list(koan: Koan) -> str:
    """A line for each piece: what it is, its layer, and what it is on or beside."""
    graph = graph_of(koan)
    names = [piece_name(piece) for piece in koan.pieces]
    width = max(map(len, names))
    return "\n".join(
        f"{index + 1:2}. {name:{width}}  layer {graph.nodes[index].layer}, {_place(graph, index)}"
        for index, name in enumerate(names)
    )


def _place(graph: Graph, index: int) -> str:
    stacked = [contact for contact in graph.contacts if contact.kind == "on"]
    on = [f"{c.b + 1} ({counted(c.studs, 'stud')})" for c in stacked if c.a == index]
    under = [f"{c.a + 1} ({counted(c.studs, 'stud')})" for c in stacked if c.b == index]
    beside = [
        str((c.b if c.a == index else c.a) + 1) for c in graph.contacts if c.kind == "beside" and index in (c.a, c.b)
    ]
    if graph.nodes[index].layer == 1:
        held = "on the table"
    elif on:
        held = "on " + " and ".join(on)
    else:
        held = "hanging under " + " and ".join(under)
    return f"{held}, beside {' and '.join(beside)}" if beside else held
