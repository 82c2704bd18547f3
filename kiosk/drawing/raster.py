"""Paints a picture as pixels."""

from PIL import Image, ImageDraw, ImageFont

from kiosk.drawing.palette import PAPER
from kiosk.drawing.picture import Area, Label, Line, Picture, Point

_OVERSAMPLING = 3  # Pillow does not smooth edges, so paint large and shrink


def to_image(picture: Picture, width: int, height: int, backdrop: Image.Image | None = None) -> Image.Image:
    """The picture, centred and as large as fits, on white or on a backdrop stretched to the same size."""
    size = (width * _OVERSAMPLING, height * _OVERSAMPLING)
    image = backdrop.resize(size, Image.Resampling.NEAREST) if backdrop else Image.new("RGB", size, PAPER)
    bounds = picture.bounds
    scale = min(image.width / bounds.width, image.height / bounds.height)
    left = (image.width - bounds.width * scale) / 2 - bounds.left * scale
    top = (image.height - bounds.height * scale) / 2 - bounds.top * scale

    def placed(*points: Point) -> list[Point]:
        return [(left + x * scale, top + y * scale) for x, y in points]

    draw = ImageDraw.Draw(image)
    for mark in picture.marks:
        match mark:
            case Area(points, fill):
                draw.polygon(placed(*points), fill)
            case Line(points, colour, line_width):
                pixels = max(1, round(line_width * scale))
                draw.line(placed(*points), colour, pixels)
                for corner in placed(*points):
                    draw.circle(corner, (pixels - 1) / 2, colour)
            case Label(centre, text, colour, text_size):
                draw.text(placed(centre)[0], text, colour, ImageFont.load_default(max(1, text_size * scale)), "mm")
    return image.reduce(_OVERSAMPLING)
