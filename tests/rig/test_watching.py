"""When the watcher speaks, and what it makes of a second view."""

import numpy as np
import pytest

from vision.reading import Doubt, Outline, Reading
from vision.watching import RESTING_SECONDS, Watcher
from vision.watching_turns import is_one_koan

from .acting import FPS, Scene, picture, tower


def settlings(frames):
    watcher = Watcher()
    return [number for number, frame in enumerate(frames) if watcher.see(frame, number / FPS)]


@pytest.mark.parametrize(
    ("colour", "looks"),
    [
        ("white", {}),
        ("grey", {"skin": (0.05, 0.03, 0.02)}),
        ("black", {"light": (0.2, 0.15, 0.08), "noise": 5, "slope": 0.6}),
        ("red", {"mat": False}),
    ],
)
def test_one_brick_is_noticed_once_and_only_when_a_lingering_hand_has_left(colour, looks):
    scene = Scene(**looks).wait().reach(linger=3, colours=[colour])
    left_at = len(scene.frames) - 6
    assert settlings(scene.reach().frames) == [1, left_at + 1]


def test_a_shadow_a_change_of_exposure_and_goings_on_beside_the_stage_are_not_changes():
    scene = Scene(colours=["red"]).wait().wait(slope=0.4).wait(light=(0.7, 0.6, 0.5)).wait(hand=(190, 0))
    assert settlings(scene.frames) == [1]


def test_what_is_left_lying_over_the_stage_stops_counting_as_a_hand():
    scene = Scene().wait().wait(RESTING_SECONDS + 1, hand=(60, 0))
    taken_away_at = len(scene.frames)
    first, furniture, last = settlings(scene.wait(colours=["red"]).frames)
    assert (first, furniture > RESTING_SECONDS * FPS, last) == (1, True, taken_away_at + 1)


def test_darkness_is_an_upset_and_another_size_of_frame_starts_afresh():
    watcher, lit = Watcher(), picture(["red"])
    frames = [lit] * 2 + [0 * lit] * 13 + [lit[:200]] * 2
    answers = [watcher.see(frame, number / FPS) for number, frame in enumerate(frames)]
    assert [answer.upset for answer in answers if answer] == [False, True, False]


def seen(colours, spans, doubts=()):
    """One view of pieces side by side."""
    boxes = [np.array([(a, 4), (b, 4), (b, 6), (a, 6)]) / 10 for a, b in spans]
    outlines = tuple(Outline(0, piece, tuple(map(tuple, box))) for piece, box in enumerate(boxes))
    return Reading("unsure" if doubts else "sure", tower(*colours), doubts, outlines)


@pytest.mark.parametrize(
    ("alone", "same"),
    [
        (seen(["blue", "red"], [(6, 8), (2.05, 6)]), True),
        (seen(["red"], [(2, 6)]), False),
        (seen(["red", "blue", "red"], [(2, 6), (6, 8), (8, 9)]), False),
        (seen(["red", "green"], [(2, 6), (6, 8)]), False),
        (seen(["red", "green"], [(2, 6), (6, 8)], (Doubt("colour", 1, "", ""),)), True),
        (seen(["red", "red", "blue"], [(2, 4), (4, 6), (6, 8)]), False),
        (seen(["red", "red", "blue"], [(2, 4), (4, 6), (6, 8)], (Doubt("seam", 1, "", ""),)), True),
        (Reading("none"), False),
    ],
)
def test_views_are_of_one_koan_if_reading_them_together_changes_only_what_was_in_doubt(alone, same):
    assert is_one_koan(seen(["red", "blue"], [(2, 6), (6, 8)]), {0: (alone, 0)}) == same
