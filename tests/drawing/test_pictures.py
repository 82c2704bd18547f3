from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw

from kiosk.drawing.graph import graph_picture
from kiosk.drawing.isometric import koan_picture
from kiosk.drawing.palette import HIGHLIGHT, PALETTE
from kiosk.drawing.picture import Area, Bounds, Label, Line
from kiosk.drawing.raster import to_image
from kiosk.drawing.sheet import reading_sheet
from kiosk.drawing.svg import to_svg
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece
from vision.reading import Doubt, Outline, Reading

PAIR = Koan((Piece("red", 0, 0, 0, 4, 2, 3), Piece("blue", 2, 0, 3, 2, 4, 3)))
PIXELS_A_MM = 5
RIGHT, DOWN, AWAY = np.array([[1, 1, 0], [1, -1, -2], [-1, 1, -1]]) / np.sqrt([[2], [6], [3]])
LATTICE_MM = np.array([8, 8, 3.2])


def painted_owners(picture):
    """Which piece each pixel shows, counting from 1."""
    areas = [mark for mark in picture.marks if isinstance(mark, Area)]
    left, top, width, height = Bounds.of(areas)
    image = Image.new("L", (round(width * PIXELS_A_MM), round(height * PIXELS_A_MM)))
    for area in areas:
        corners = [((x - left) * PIXELS_A_MM, (y - top) * PIXELS_A_MM) for x, y in area.points]
        ImageDraw.Draw(image).polygon(corners, area.piece + 1)
    return np.asarray(image)


def traced_owners(koan, shape):
    """The same by casting a ray through every third pixel, at boxes and at a few discs for each stud."""
    boxes = [np.array([(p.x, p.y, p.z), (p.x + p.dx, p.y + p.dy, p.z + p.dz)]) * LATTICE_MM for p in koan.pieces]
    corners = np.array([corner for box in boxes for corner in product(*box.T)])
    rows, columns = (np.indices(shape)[:, ::3, ::3] + 0.5) / PIXELS_A_MM
    across = columns + (corners @ RIGHT).min()
    down = rows - shape[0] / PIXELS_A_MM + (corners @ DOWN).max()
    origins = across[..., None] * RIGHT + down[..., None] * DOWN
    nearest, owners = np.full(rows.shape, np.inf), np.zeros(rows.shape, int)
    for number, box in enumerate(boxes, 1):
        crossings = [(corner - origins) / AWAY for corner in box]
        enters = np.minimum(*crossings).max(axis=-1)
        hits = [np.where(enters < np.maximum(*crossings).min(axis=-1), enters, np.inf)]
        for height in (0.4, 0.85, 1.3, 1.7):
            distance = (box[1, 2] + height - origins[..., 2]) / AWAY[2]
            spot = origins[..., :2] + distance[..., None] * AWAY[:2]
            over_piece = ((box[0, :2] < spot) & (spot < box[1, :2])).all(axis=-1)
            hits.append(np.where(over_piece & (np.linalg.norm(spot % 8 - 4, axis=-1) < 2.4), distance, np.inf))
        distance = np.min(hits, axis=0)
        owners[distance < nearest] = number
        nearest = np.minimum(nearest, distance)
    return owners


def test_pieces_and_studs_hide_each_other_as_a_ray_caster_says(tangled_koans):
    lumps = [koan for koan in tangled_koans if len(koan.pieces) > 6 and len(koan.clusters()) == 1]
    assert len(lumps) >= 8
    for koan in lumps:
        painted = painted_owners(koan_picture(koan))
        traced = traced_owners(koan, painted.shape)
        clear_of_edges = np.all([np.roll(traced, by, (0, 1)) == traced for by in product((-1, 0, 1), repeat=2)], axis=0)
        assert (painted[::3, ::3] == traced)[clear_of_edges].all()


def test_clusters_do_not_cover_each_other():
    tower = [Piece("red", 2, 0, z, 2, 2, 3) for z in range(0, 15, 3)]
    behind = Piece("blue", 0, 3, 0, 1, 1, 1)
    alone, together = (painted_owners(koan_picture(Koan((behind, *others)))) for others in ([], tower))
    assert (together == 1).sum() == pytest.approx((alone == 1).sum(), rel=0.05)


def test_turns_show_the_far_side():
    turned = Koan(tuple(piece.turned().turned() for piece in PAIR.pieces))
    assert koan_picture(PAIR, turns=2) == koan_picture(turned) != koan_picture(PAIR)


def test_only_highlighted_pieces_are_outlined_brightly():
    marks = koan_picture(PAIR, highlight=[1]).marks
    assert {mark.piece for mark in marks if isinstance(mark, Line) and mark.colour == HIGHLIGHT} == {1}


def test_a_number_lies_on_its_own_piece(tangled_koans):
    for koan in tangled_koans[:14]:
        picture = koan_picture(koan, numbered=True)
        plain = [mark for mark in picture.marks if not isinstance(mark, Area) or mark.fill != "#ffffff"]
        owners = painted_owners(picture._replace(marks=plain))
        left, top, _, _ = Bounds.of(mark for mark in plain if isinstance(mark, Area))
        labels = [mark for mark in picture.marks if isinstance(mark, Label)]
        assert len(labels) > len(koan.pieces) / 2
        for label in labels:
            x, y = round((label.centre[0] - left) * PIXELS_A_MM), round((label.centre[1] - top) * PIXELS_A_MM)
            assert int(label.text) in owners[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3]


def test_svg_groups_marks_by_piece_and_keeps_text_as_text():
    koan = Koan((PAIR.pieces[0]._replace(colour="<script>&"), PAIR.pieces[1]))
    for picture in (koan_picture(koan), graph_picture(koan)):
        svg = ElementTree.fromstring(to_svg(picture))
        assert "<script>& 2x4 brick" in svg.find("{*}title").text
        assert {group.get("data-piece") for group in svg.findall("{*}g")} == {"0", "1"}
        assert svg.find(".//{*}script") is None


def test_the_graph_names_pieces_and_counts_studs_with_upper_layers_higher():
    labels = {mark.text: mark.centre[1] for mark in graph_picture(PAIR).marks if isinstance(mark, Label)}
    assert set(labels) == {"1. red", "2. blue", "2x4 brick", "4"}
    assert labels["2. blue"] < labels["4"] < labels["1. red"]


def test_every_colour_has_its_own_fill():
    assert len({PALETTE[colour] for colour in COLOURS}) == len(COLOURS)


def test_pixels_put_blue_above_red():
    red, _, blue = np.asarray(to_image(koan_picture(PAIR), 120, 90), int).transpose(2, 0, 1)
    assert red.shape == (90, 120)
    assert np.nonzero(blue - red > 80)[0].mean() < np.nonzero(red - blue > 80)[0].mean()


def test_the_sheet_outlines_a_doubted_piece_on_the_right_view():
    photos = [np.full((300, 400, 3), 90, np.uint8)] * 2
    outline = Outline(view=1, piece=1, points=((0.3, 0.3), (0.6, 0.3), (0.6, 0.6)))
    reading = Reading("unsure", PAIR, (Doubt("size", 1, "Is it longer?", "Turn it."),), (outline,))
    bright = (np.asarray(reading_sheet(photos, reading)) == ImageColor.getrgb(HIGHLIGHT)).all(axis=-1)
    assert [panel.any() for panel in np.array_split(bright, 4, axis=1)] == [False, True, True, False]
