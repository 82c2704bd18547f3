"""Writes a picture as SVG with no ids, styles or scripts, so that a page can inline any number of them."""

from html import escape
from itertools import groupby

from kiosk.drawing.picture import Area, Label, Line, Mark, Picture, Point


def to_svg(picture: Picture) -> str:
    """The marks of a piece are in groups with `data-piece` set to its index, so that a page can tell what is tapped."""
    body = ""
    for piece, marks in groupby(picture.marks, key=lambda mark: mark.piece):
        elements = "".join(map(_element, marks))
        body += elements if piece is None else f'<g data-piece="{piece}">{elements}</g>'
    view_box = " ".join(map(_number, picture.bounds))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" role="img" fill="none" stroke-linecap="round"'
        ' stroke-linejoin="round" font-family="sans-serif" text-anchor="middle">'
        f"<title>{escape(picture.title)}</title>{body}</svg>\n"
    )


def _element(mark: Mark) -> str:
    match mark:
        case Area(points, fill):
            return f'<polygon points="{_points(points)}" fill="{fill}"/>'
        case Line(points, colour, width):
            return f'<polyline points="{_points(points)}" stroke="{colour}" stroke-width="{_number(width)}"/>'
        case Label((x, y), text, colour, size):
            place = f'x="{_number(x)}" y="{_number(y)}" dy=".35em"'
            return f'<text {place} font-size="{_number(size)}" fill="{colour}">{escape(text)}</text>'


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"
