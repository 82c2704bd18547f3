"""A koan as a graph: a node for each piece, an edge for each contact."""

from itertools import combinations
from typing import Literal, NamedTuple

from referee.catalogue import Shape
from referee.koan import Koan, clutching, shared_extent, touching


class Node(NamedTuple):
    """Layers are the heights at which undersides lie, numbered from 1 at the table."""

    colour: str
    shape: Shape
    layer: int


class Contact(NamedTuple):
    """Piece `a` is on piece `b`, held by `studs` studs, or beside it and held by none."""

    kind: Literal["on", "beside"]
    a: int
    b: int
    studs: int


class Graph(NamedTuple):
    """Nodes are in the order of the koan's pieces, and contacts index them."""

    nodes: tuple[Node, ...]
    contacts: tuple[Contact, ...]


def graph_of(koan: Koan) -> Graph:
    undersides = sorted({piece.z for piece in koan.pieces})
    nodes = tuple(Node(piece.colour, piece.shape, undersides.index(piece.z) + 1) for piece in koan.pieces)
    contacts = []
    for (i, a), (j, b) in combinations(enumerate(koan.pieces), 2):
        if clutching(a, b):
            x, y, _ = shared_extent(a, b)
            upper, lower = (i, j) if a.z > b.z else (j, i)
            contacts.append(Contact("on", upper, lower, x * y))
        elif touching(a, b):
            contacts.append(Contact("beside", i, j, 0))
    return Graph(nodes, tuple(contacts))


def graph_to_dict(graph: Graph) -> dict[str, list[dict[str, str | int]]]:
    return {
        "nodes": [
            {"colour": node.colour, "size": node.shape.size, "kind": node.shape.kind, "layer": node.layer}
            for node in graph.nodes
        ],
        "contacts": [contact._asdict() for contact in graph.contacts],
    }
