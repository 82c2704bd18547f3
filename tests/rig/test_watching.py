"""When the watcher speaks."""

import pytest
from tabletop_photos import Shot, develop

from vision.watching import RESTING_SECONDS, UPSET_SECONDS, Watcher

from .acting import FPS, Scene, picture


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


def test_a_mat_that_has_slid_is_an_upset_and_not_a_hand():
    before, after = (develop(Shot(size=(480, 270), distance=370, aim=(x, 0, 0)).table()) for x in (-60, -40))
    first, second = settlings([before] * 2 + [after] * 20)
    assert second - first <= 2 + UPSET_SECONDS * FPS
