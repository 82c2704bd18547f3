"""Marks a line of `koan read --json` against a line of `labels.jsonl`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from referee.koan import Koan, Piece, groups, quarter_turns, touching

Json = dict[str, Any]
Pieces = Sequence[Piece]


def _pieces(bricks: list[Json]) -> list[Piece]:
    return [Piece(*(brick[field] for field in Piece._fields)) for brick in bricks]


def _cells(pieces: Pieces) -> object:
    far_to_near = sorted(pieces, key=lambda piece: piece.y, reverse=True)
    return {cell: p.colour for p in far_to_near for cell in product(range(p.x, p.x + p.dx), range(p.z, p.z + p.dz))}


# What a label vouches for, by its `check`. A photo of a lying koan shows no depth, and a blurred one no seams.
_ASPECTS: dict[str, Callable[[Pieces], object]] = {
    "koan": lambda pieces: Koan(tuple(pieces)).canonical(),
    "front": lambda pieces: sorted(piece._replace(y=0, dy=0) for piece in pieces),
    "cells": _cells,
    "pieces": lambda pieces: sorted((piece.colour, piece.shape.size) for piece in pieces),
}


def _truths(label: Json) -> Iterator[Pieces]:
    """A label may allow a piece a second colour."""
    pieces = _pieces(label["bricks"])
    for colours in product(*({brick["colour"], brick.get("or_colour", brick["colour"])} for brick in label["bricks"])):
        yield quarter_turns(piece._replace(colour=colour) for piece, colour in zip(pieces, colours, strict=True))[0]


def shows_koan(label: Json) -> bool:
    return label.get("check", "koan") in _ASPECTS


def is_right(label: Json, answer: Json) -> bool:
    if not shows_koan(label):
        return answer["status"] == "none" or (label["check"], answer["status"]) == ("foreign", "unsure")
    aspect = _ASPECTS[label.get("check", "koan")]
    read = list(map(aspect, quarter_turns(_pieces(answer["bricks"])))) if answer["bricks"] else []
    return any(aspect(truth) in read for truth in _truths(label))


def _misread(cluster: Pieces, truth: Pieces) -> set[Piece]:
    """The cluster's pieces that are wrong where it lies best on the true koan; or else those beside a missing one."""
    placings = (
        {piece.shifted(ours.x - theirs.x, ours.y - theirs.y, ours.z - theirs.z) for piece in turn}
        for lump in groups(truth, touching)
        for turn in quarter_turns(lump)
        for ours, theirs in product(cluster, turn)
    )
    best = max(placings, key=lambda placed: (len(placed.intersection(cluster)), -len(placed)))
    return set(cluster) - best or {
        piece for piece, lost in product(cluster, best - set(cluster)) if touching(piece, lost)
    }


def doubts_a_wrong_piece(label: Json, answer: Json) -> bool:
    pieces, truth = _pieces(answer["bricks"]), _pieces(label["bricks"])
    wrong = {piece for cluster in groups(pieces, touching) for piece in _misread(cluster, truth)}
    return any(doubt["piece"] is not None and pieces[doubt["piece"]] in wrong for doubt in answer["doubts"])
