"""The shipped network and the search together, on the sample pictures and on altered copies of them."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from kiosk.samples import SAMPLES
from referee.catalogue import COLOURS
from referee.koan import Koan, Piece
from vision.doubts import doubts_about
from vision.lattice.rivals import Rival
from vision.photo import load_photo
from vision.tiebreak import Decision

LABELS = {
    label["photos"][0].removesuffix(".jpg").removesuffix("-a"): label
    for label in map(json.loads, (SAMPLES / "labels.jsonl").read_text().splitlines())
}


def photos(name):
    return [load_photo(SAMPLES / photo) for photo in LABELS[name]["photos"]]


def koan(name):
    return Koan(tuple(Piece(**brick) for brick in LABELS[name]["bricks"]))


def kinds(reading):
    return {doubt.kind for doubt in reading.doubts}


@pytest.mark.parametrize("name", [name for name, label in LABELS.items() if label["check"] == "koan"])
def test_a_standing_koan_is_read_exactly(reader, name):
    assert reader.read(photos(name)).koan.same_as(koan(name))


def test_a_lying_koan_is_read_at_any_turn(reader):
    def fronts(found):
        return sorted((piece.colour, piece.z, max(piece.dx, piece.dy)) for piece in found.pieces)

    (photo,) = photos("lying-stairs")
    for quarters in (0, 1, 2):
        reading = reader.read([np.ascontiguousarray(np.rot90(photo, quarters))])
        assert fronts(reading.koan) == fronts(koan("lying-stairs"))


@pytest.mark.parametrize("name", ["bridge", "red-on-blue"])
def test_a_plain_koan_is_sure(reader, name):
    reading = reader.read(photos(name))
    assert (reading.status, reading.doubts) == ("sure", ())


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (480, 640)])
@pytest.mark.parametrize("spread", [0, 255])
def test_a_blank_or_noisy_picture_of_any_size_has_no_koan(reader, shape, spread):
    photo = np.random.default_rng(0).integers(0, spread + 1, (*shape, 3), np.uint8)
    assert reader.read([photo]).status == "none"


def test_marker_stones_are_no_koan(reader):
    assert reader.read(photos("no-koan")).status == "none"


def test_an_odd_part_is_never_sure(reader):
    assert reader.read(photos("odd-part")).status != "sure"


def test_a_koan_cut_by_the_frame_says_so(reader):
    (photo,) = photos("red-on-blue")
    (left, right) = (end(x for o in reader.read([photo]).outlines for x, _ in o.points) for end in (min, max))
    reading = reader.read([np.ascontiguousarray(photo[:, : int((left + 0.85 * (right - left)) * photo.shape[1])])])
    assert reading.status == "unsure"
    assert "cut off" in kinds(reading)


def test_photos_of_two_koans_disagree(reader):
    reading = reader.read([photos("bridge")[0], photos("crosswise")[1]])
    assert reading.status == "unsure"
    assert kinds(reading) & {"views disagree", "unexplained"}


def test_the_same_photo_twice_settles_nothing(reader):
    photo = photos("crosswise")[0]
    once, twice = reader.read([photo]), reader.read([photo, photo.copy()])
    assert once.status == twice.status == "unsure"


@pytest.mark.parametrize("light", [(0.45, 0.45, 0.45), (1.0, 0.9, 0.75), (0.85, 0.93, 1.0)])
def test_dim_warm_and_cold_light_change_no_colour(reader, light):
    relit = [(photo * np.array(light)).astype(np.uint8) for photo in photos("bridge")]
    assert reader.read(relit).koan.same_as(koan("bridge"))


@pytest.mark.parametrize("scale", [0.4, 3])
def test_the_size_of_the_photo_does_not_matter(reader, scale):
    (photo,) = photos("red-on-blue")
    resized = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert reader.read([resized]).koan.same_as(koan("red-on-blue"))


@pytest.mark.parametrize(("best", "second", "doubted"), [("white", "grey", True), ("yellow", "orange", False)])
def test_white_grey_and_black_need_better_odds_than_other_colours(reader, best, second, doubted):
    (fit,) = reader.study(*photos("lone-brick")).clusters
    odds = np.array([[{best: 0.85, second: 0.15}.get(colour, 0) for colour in COLOURS]])
    doubts = doubts_about(Decision(fit, [], []), koan("lone-brick").pieces, odds)
    assert any(doubt.kind == "colour" for doubt in doubts) == doubted


@pytest.mark.parametrize(("margins", "doubted"), [([2.5], True), ([3.5], False), ([3.5, 3.5], True)])
def test_the_odds_of_long_shots_add_up(reader, margins, doubted):
    (fit,) = reader.study(*photos("lone-brick")).clusters
    longer, pieces = replace(fit, boxes=fit.boxes + np.array([0, 0, 0, 1, 0, 0])), koan("lone-brick").pieces
    decision = Decision(fit, [Rival(0, margin, longer) for margin in margins], [])
    assert any(doubt.kind == "size" for doubt in doubts_about(decision, pieces, np.eye(1, len(COLOURS)))) == doubted


def test_only_the_colours_of_the_box_are_named(reader):
    reading = reader.read(photos("red-on-blue"), ("orange", "azure", "white"))
    assert [piece.colour for piece in sorted(reading.koan.pieces, key=lambda piece: piece.z)] == ["azure", "orange"]


def test_each_outline_lies_on_its_own_piece(reader):
    (photo,) = photos("red-on-blue")
    reading = reader.read([photo])
    assert len(reading.outlines) == 2
    for outline in reading.outlines:
        mask = np.zeros(photo.shape[:2], np.uint8)
        cv2.fillPoly(mask, [np.int32(np.array(outline.points) * photo.shape[1::-1])], 1)
        strongest = np.median(photo[mask > 0], axis=0).argmax()
        assert strongest == {"red": 0, "blue": 2}[reading.koan.pieces[outline.piece].colour]
