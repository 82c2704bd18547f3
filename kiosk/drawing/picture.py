"""A picture as flat marks in painting order. x runs right and y down, in any unit.

A mark's `piece` is the index of the koan's piece that it shows, if any.
"""

from collections.abc import Iterable, Sequence
from math import cos, radians, sin, sqrt
from typing import NamedTuple

from kiosk.drawing.palette import INK, PAPER

Point = tuple[float, float]


class Area(NamedTuple):
    points: tuple[Point, ...]
    fill: str
    piece: int | None = None


class Line(NamedTuple):
    points: tuple[Point, ...]
    colour: str
    width: float
    piece: int | None = None


class Label(NamedTuple):
    centre: Point
    text: str
    colour: str
    size: float
    piece: int | None = None


Mark = Area | Line | Label


class Bounds(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> "Bounds":
        """Labels are taken to lie on other marks."""
        xs, ys = zip(*(point for mark in marks if not isinstance(mark, Label) for point in mark.points), strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def padded(self, x: float, y: float) -> "Bounds":
        return Bounds(self.left - x, self.top - y, self.width + 2 * x, self.height + 2 * y)


class Picture(NamedTuple):
    title: str
    bounds: Bounds
    marks: tuple[Mark, ...]

    @classmethod
    def shelved(cls, title: str, blocks: Sequence[Sequence[Mark]], gap: float) -> "Picture":
        """Stands blocks of marks side by side, on as many shelves as keep the picture from being a thin strip."""
        boxes = [Bounds.of(block) for block in blocks]
        shelf_width = 1.5 * sqrt(sum((box.width + gap) * (box.height + gap) for box in boxes))
        shelves: list[list[int]] = [[]]
        for index, box in enumerate(boxes):
            used = sum(boxes[other].width + gap for other in shelves[-1])
            if used and used + box.width / 2 > shelf_width:
                shelves.append([])
            shelves[-1].append(index)
        marks: list[Mark] = []
        floor = 0.0
        for shelf in shelves:
            floor += max(boxes[index].height for index in shelf) + gap
            left = -sum(boxes[index].width + gap for index in shelf) / 2
            for index in shelf:
                box = boxes[index]
                marks += (_moved(mark, left - box.left, floor - box.height - box.top) for mark in blocks[index])
                left += box.width + gap
        return cls(title, Bounds.of(marks).padded(gap / 3, gap / 3), tuple(marks))


def _moved(mark: Mark, right: float, down: float) -> Mark:
    if isinstance(mark, Label):
        return mark._replace(centre=(mark.centre[0] + right, mark.centre[1] + down))
    return mark._replace(points=tuple((x + right, y + down) for x, y in mark.points))


def of_piece(index: int, marks: Iterable[Mark]) -> list[Mark]:
    return [mark._replace(piece=index) for mark in marks]


def closed(points: tuple[Point, ...]) -> tuple[Point, ...]:
    return (*points, points[0])


def arc(centre: Point, radius_x: float, radius_y: float, start: int = 0, stop: int = 360) -> tuple[Point, ...]:
    """Part of an ellipse, clockwise in degrees from its right-hand end."""
    angles = map(radians, range(start, stop + 1, 15))
    return tuple((centre[0] + radius_x * cos(angle), centre[1] + radius_y * sin(angle)) for angle in angles)


def badge(centre: Point, text: str, radius: float, fill: str = PAPER, ink: str = INK) -> list[Mark]:
    """A number in a ring."""
    ring = arc(centre, radius, radius)
    return [Area(ring, fill), Line(ring, INK, radius / 9), Label(centre, text, ink, radius * 1.25)]
