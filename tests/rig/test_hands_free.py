"""The camera's table, played with no tap to read a koan."""

import asyncio
from contextlib import closing
from functools import partial
from itertools import count

import cv2
import pytest
from PIL import Image

from hardware.camera import Camera, Frame
from hardware.replay import Video
from kiosk.rig.lookout import Lookout
from kiosk.web.venue import Venue
from kiosk.workers.looking import Looker
from referee.game import actions as act
from referee.game import stage
from referee.game.ledger import Ledger
from referee.game.mends import Add
from referee.game.values import KIOSK, Doubt, Sighting

from ..game.tabletop import LONG_BRICKS, A, Tabletop, wall
from ..web.cafe import FakeSolver, InThread, serving, wait_for
from .acting import FPS, SHOT, Scene, TowerReader, picture, tower

RULES = {"judge": "no piece is blue", "round": LONG_BRICKS}


class Evening:
    """A venue whose lookout is handed each frame in turn, so that no test waits on a clock."""

    def __init__(self, folder):
        self.reader, self.loop, self._numbers = TowerReader(), asyncio.new_event_loop(), count()
        self.ledger = Ledger(folder / "koan.sqlite3")
        self.venue = Venue(self.ledger, InThread(Looker(self.reader)), InThread(FakeSolver()), solver_beat=0.001)
        self.loop.run_until_complete(self.venue.start())
        self.table, self.lookout = self.venue.tables[1], Lookout(self.venue, camera=None)

    def close(self):
        self.loop.run_until_complete(self.venue.close_tables())
        self.loop.close()
        self.ledger.close()

    def do(self, *actions):
        for action in actions:
            self.loop.run_until_complete(self.table.act(KIOSK, str(next(self._numbers)), action))

    def start(self, mode):
        """The rule is set behind the solver's back, which knows only red walls."""
        top = Tabletop.opened("Ana", "Ben", "Cy", mode=mode, rule=RULES[mode], phones=False)
        self.loop.run_until_complete(self.table.record(*(event for step in top.steps for event in step.events)))

    def play(self, frames):
        for rgb in frames:
            number = next(self._numbers)
            self.loop.run_until_complete(self.lookout.see(Frame(rgb, number, number / FPS)))

    def watch(self, scene):
        self.play(scene.frames)
        scene.frames.clear()

    @property
    def round(self):
        return self.table.game.round

    @property
    def marked(self):
        return [(colours_of(koan.draft), len(koan.draft.sighting.photos)) for koan in self.round.koans]

    @property
    def bench(self):
        return self.round.bench and (colours_of(self.round.bench), len(self.round.bench.sighting.photos))


def colours_of(draft):
    return " ".join(piece.colour for piece in sorted(draft.koan.pieces, key=lambda piece: piece.z))


@pytest.fixture
def evening(tmp_path):
    with closing(Evening(tmp_path)) as evening:
        yield evening


def replayed(frames, path):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, SHOT.size)
    for rgb in frames:
        writer.write(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
    writer.release()
    ticks = iter([0, *((number + 0.5) / FPS for number in range(len(frames)))])
    now = [next(ticks)]
    with closing(Video(path, lambda: now[0])) as video:
        for now[0] in ticks:
            yield video.read()


def test_a_replayed_video_of_a_round_gives_each_koan_exactly_once(evening, tmp_path):
    scene = Scene().wait().reach(colours=["red", "blue"], linger=2)
    scene.reach().reach(turn=195).reach(at=(-8, 5))  # touched, turned, and nudged
    scene.reach(colours=["red", "blue", "yellow"])  # changed where it stands
    scene.reach(colours=["green"], turn=60).wait(1.5, light=(0.01,) * 3).wait(1.5)  # swapped; the lights go and return
    scene.reach(colours=[]).reach(colours=["green"])  # taken away, and its twin is built
    evening.start("judge")
    evening.play(replayed(scene.frames, tmp_path / "round.avi"))
    assert evening.marked == [("red blue", 2), ("red blue yellow", 1), ("green", 2), ("green", 1)]
    assert [koan.verdict.stone for koan in evening.round.koans] == ["black", "black", "white", "white"]


def test_in_a_round_a_turn_adds_a_view_a_change_starts_afresh_and_a_marked_koan_is_not_offered_again(evening):
    scene = Scene().wait()
    evening.start("round")
    evening.watch(scene.reach(colours=["red", "green"]))
    assert evening.bench == ("red green", 1)
    evening.watch(scene.reach(turn=190))
    assert evening.bench == ("red green", 2)
    evening.watch(scene.reach(colours=["red"]))
    assert evening.bench == ("red", 1)
    evening.do(act.CallMaster())
    evening.watch(scene.reach(turn=100))
    assert (evening.bench, evening.marked[2:]) == (None, [("red", 1)])


def test_a_koan_put_down_early_waits_and_is_read_once(evening):
    scene = Scene().wait()
    evening.watch(scene.reach(colours=["green"]).reach(colours=["red"]))
    evening.start("round")
    evening.watch(scene.wait())
    evening.do(act.Undo())
    evening.watch(scene.wait())
    assert (evening.reader.calls, evening.bench) == ([1], None)


def left_by_a_hand(colours):
    return [*Scene().wait().frames, picture(colours, hand=(20, 0)), picture(colours)]


def test_the_reading_begins_as_the_hands_leave_and_counts_only_once_the_stage_has_stayed_still(evening):
    evening.start("judge")
    evening.play(left_by_a_hand(["red"]))
    evening.loop.run_until_complete(asyncio.wait(asyncio.all_tasks(evening.loop)))
    assert (evening.reader.calls, evening.marked) == ([1], [])
    evening.watch(Scene(colours=["red"]).wait())
    assert (evening.reader.calls, evening.marked) == ([1], [("red", 1)])


def test_a_koan_that_loses_a_brick_just_after_the_hands_leave_is_marked_as_it_comes_to_rest(evening):
    evening.start("judge")
    evening.play(left_by_a_hand(["red", "blue"]))
    evening.watch(Scene(colours=["red"]).wait())
    assert evening.marked == [("red", 1)]


def test_a_reading_begun_before_a_tap_does_not_join_a_koan_that_the_tap_discarded(evening):
    evening.start("round")
    evening.watch(Scene().wait().reach(colours=["red"]))
    evening.play([picture(["red"], hand=(20, 0)), picture(["red"], turn=190)])
    evening.do(act.Discard())
    evening.watch(Scene(colours=["red"], turn=190).wait())
    assert evening.bench == ("red", 1)


def test_mends_outlast_a_turn_and_a_koan_entered_by_hand_outlasts_the_camera(evening):
    scene, add = Scene().wait(), partial(Add, colour="yellow", shape=(2, 4, 3))
    evening.start("round")
    evening.watch(scene.reach(colours=["red"]))
    evening.do(act.MendKoan(mend=add(piece=0)))
    evening.watch(scene.reach(turn=190))
    assert evening.bench == ("red yellow", 1)
    evening.do(act.Discard(), act.MendKoan(mend=add(piece=None)))
    evening.watch(scene.reach(colours=["green"]))
    assert evening.bench == ("yellow", 0)


def test_when_just_judging_a_new_side_can_change_the_stone_but_not_the_masters_own():
    top = Tabletop.opened("Ana", mode="judge")
    doubts = (Doubt(kind="size", piece=0, question="", advice=""),)

    def turn_to_show(koan):
        sighting = Sighting(source="camera", photos=("a", "b"), koan=koan)
        top.do(KIOSK, **dict(stage.response(top.game, sighting, was_emptied=False)))
        return top.game.phase, [koan.verdict.stone for koan in top.round.koans]

    top.show(KIOSK, wall(4), photos=("a",), doubts=doubts)
    assert turn_to_show(wall(3)) == ("build", ["black"])
    top.do(A, "hold", holding=True).show(KIOSK, wall(2), photos=("a",), doubts=doubts)
    top.do(A, "choose_stone", stone="white").do(A, "call_master")
    assert turn_to_show(wall(2)) == ("build", ["black", "white"])


def test_the_server_watches_its_camera(tmp_path):
    Image.fromarray(picture(["red"])).save(tmp_path / "stage.png")
    camera = Camera(tmp_path / "stage.png")
    with camera, serving(tmp_path, equip=lambda venue: venue.duties.append(Lookout(venue, camera).run)) as cafe:
        cafe.reader.will_see(tower("red"))
        cafe.kiosk.do("start", mode="judge").say("set_rule", "every brick is at least 4 long")
        assert [koan["stone"] for koan in wait_for(lambda: cafe.kiosk.round["koans"])] == ["white"]
