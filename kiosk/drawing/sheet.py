"""One picture that shows a reading: the pieces drawn over each photo, beside the koan and its graph."""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from kiosk.drawing.graph import graph_picture
from kiosk.drawing.isometric import koan_picture
from kiosk.drawing.palette import HIGHLIGHT, INK, PAPER, fill_of, ink_on
from kiosk.drawing.picture import Area, Bounds, Line, Mark, Picture, Point, badge, closed
from kiosk.drawing.raster import to_image
from kiosk.reading_text import doubt_line, headline
from vision.reading import Reading

_PANEL = 560
_MOST_COLUMNS = 4
_MARGIN = 16
_TEXT_SIZE = 20
_LINE_HEIGHT = 28


def reading_sheet(photos: Sequence[NDArray[np.uint8]], reading: Reading, caption: str = "") -> Image.Image:
    panels = [_marked_photo(photo, view, reading) for view, photo in enumerate(photos)]
    if reading.koan:
        pictures = koan_picture(reading.koan, highlight=_doubted(reading), numbered=True), graph_picture(reading.koan)
        panels += [to_image(_roomy(picture), _PANEL, _PANEL) for picture in pictures]
    columns = min(len(panels), _MOST_COLUMNS)
    step = _PANEL + _MARGIN
    width, text_top = _MARGIN + columns * step, _MARGIN + -(-len(panels) // columns) * step
    texts = [caption, headline(reading), *map(doubt_line, reading.doubts)]
    lines = [line for text in texts for line in wrap(text, round(width / (0.56 * _TEXT_SIZE)))]

    sheet = Image.new("RGB", (width, text_top + len(lines) * _LINE_HEIGHT + _MARGIN), PAPER)
    for place, panel in enumerate(panels):
        row, column = divmod(place, columns)
        left, top = column * step + (_PANEL - panel.width) // 2, row * step + (_PANEL - panel.height) // 2
        sheet.paste(panel, (_MARGIN + left, _MARGIN + top))
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(_TEXT_SIZE)
    for row, line in enumerate(lines):
        draw.text((_MARGIN, text_top + row * _LINE_HEIGHT), line, INK, font)
    return sheet


def _doubted(reading: Reading) -> set[int]:
    return {doubt.piece for doubt in reading.doubts if doubt.piece is not None}


def _roomy(picture: Picture, least: float = 90) -> Picture:
    """Keeps a koan of one small piece from filling its panel."""
    bounds = picture.bounds
    return picture._replace(bounds=bounds.padded(max(0, least - bounds.width) / 2, max(0, least - bounds.height) / 2))


def _marked_photo(photo: NDArray[np.uint8], view: int, reading: Reading) -> Image.Image:
    height, width = photo.shape[:2]
    outlines = [
        (outline.piece, tuple((x * width, y * height) for x, y in outline.points))
        for outline in reading.outlines
        if outline.view == view and outline.points
    ]
    bounds = _close_up([point for _, points in outlines for point in points], width, height)
    pixel = max(bounds.width, bounds.height) / _PANEL
    lines: list[Mark] = []
    badges: list[Mark] = []
    for index, points in outlines:
        lines.append(Line(closed(points), INK, 3.5 * pixel))
        lines.append(Line(closed(points), HIGHLIGHT if index in _doubted(reading) else PAPER, 2 * pixel))
        fill = fill_of(reading.koan.pieces[index].colour) if reading.koan else PAPER
        badges += badge(_thickest_part(points), str(index + 1), 11 * pixel, fill, ink_on(fill))
    size = max(1, round(bounds.width / pixel)), max(1, round(bounds.height / pixel))
    box = bounds.left, bounds.top, bounds.left + bounds.width, bounds.top + bounds.height
    backdrop = Image.fromarray(photo).resize(size, box=box)
    return to_image(Picture("", bounds, (*lines, *badges)), *size, backdrop)


def _thickest_part(polygon: tuple[Point, ...], cells: int = 48) -> Point:
    """The middle of a partly hidden piece may lie on the piece that hides it."""
    left, top, width, height = Bounds.of([Area(polygon, INK)])
    cell = max(width, height, 1) / cells
    mask = Image.new("L", (3 * cells, 3 * cells))
    corners = [((x - left) / cell + cells, (y - top) / cell + cells) for x, y in closed(polygon)]
    ImageDraw.Draw(mask).polygon(corners, 255)
    depth = np.asarray(mask.filter(ImageFilter.GaussianBlur(cells / 6)), int) * np.asarray(mask)
    rows, columns = np.nonzero(depth == depth.max())
    middle = len(rows) // 2
    return left + (int(columns[middle]) - cells) * cell, top + (int(rows[middle]) - cells) * cell


def _close_up(points: Sequence[Point], width: int, height: int) -> Bounds:
    """The part of the photo round the koan, since a koan is often small in its frame."""
    if not points:
        return Bounds(0, 0, width, height)
    xs, ys = zip(*points, strict=True)
    side = max(1.6 * max(max(xs) - min(xs), max(ys) - min(ys)), _PANEL / 2)
    across, down = min(round(side), width), min(round(side), height)
    left = min(max(round((min(xs) + max(xs) - across) / 2), 0), width - across)
    top = min(max(round((min(ys) + max(ys) - down) / 2), 0), height - down)
    return Bounds(left, top, across, down)
